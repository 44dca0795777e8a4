import { soundsLikeProduction, soundsThrowaway } from "../../addresses.ts";
import type { Args } from "../../options/args.ts";
import { execOn } from "../network/ssh.ts";
import { transfer } from "../network/transfer.ts";
import type { Programs } from "../program.ts";
import { type Handler, isOn } from "../verbs.ts";

/** `logs` takes this as a switch, so the manual leaves it out. */
const VALUED = "-f";

/** Objects that a controller makes again, or that only record something. */
const REBUILT = /^(?:po|pods?|jobs?|rs|replicasets?|ev|events?|leases?|endpoints|certificaterequests?)$/;
const STORAGE = /^(?:pvc?|persistentvolume(?:claim)?s?|volumesnapshots?)$/;

/** From `pod,svc name` or `pod/a svc/b`. */
function kindsOf(operands: readonly string[]): string[] {
  const typed = operands.filter((word) => word.includes("/"));
  const kinds = typed.length > 0 ? typed : (operands[0]?.split(",") ?? []);
  return kinds.map((kind) => kind.replace(/[./].*/, "").toLowerCase());
}

const placeOf = (args: Args): string => args.values("--context -n --namespace").join("/");

const deletes: Handler = (call, { args, rest }) => {
  const kinds = kindsOf(rest);
  if (kinds.length > 0 && kinds.every((kind) => REBUILT.test(kind)) && !isOn(args, "--all")) return;
  const thing = kinds.some((kind) => STORAGE.test(kind)) ? "volume" : "cluster-resource";
  call.destroy(thing, rest.join(" ") || args.value("-f --filename -k --kustomize"), placeOf(args));
};

const gets: Handler = (call, { args, rest }) => {
  if (!kindsOf(rest).some((kind) => /^secrets?$/.test(kind))) return;
  const format = args.values("-o --output --template").join(" ");
  const listsKeys = /range \$(\w+), *\$(\w+) *:= *\.data *\}\}(?!.*\$\2\b)/.test(format);
  if (/^(?:json|yaml)$|\.data\b|\{[.@]?\}/.test(format) && !listsKeys) call.print(call.credential("get secret"));
};

const enters: Handler = (call, { args, tail }) => {
  const own = call.parse({ valued: VALUED }, tail, "kubectl");
  if (own.has("--help")) return;
  const [pod = ""] = own.operands;
  execOn(call, [placeOf(args), pod].filter(Boolean).join("/"), own.operands.slice(own.beforeDashes ?? 1));
};

/** A new pod has no data of its own, but it reaches the cluster's services. */
const startsPod: Handler = (call, { args, rest: [, ...argv] }) => {
  if (!isOn(args, "--dry-run --help")) call.exec(argv, { machine: { name: `${placeOf(args)}/pod`, ephemeral: true } });
};

/** A dry run is the usual way to get this output, so it must not count as doing nothing. */
const printsNewSecret: Handler = (call, { tail }) => {
  const args = call.parse({}, tail, "kubectl");
  const files = args.values("--from-file --from-env-file").map((source) => call.read(source.replace(/.*=/, "")));
  call.print(call.analysis.taint.blur([...files, ...args.values("--from-literal")].join("")));
};

const deletesLocalCluster: Handler = (call, { args, rest }) => {
  const name = args.value("-n --name -p --profile") ?? rest[0];
  if (!soundsThrowaway(name)) call.destroy("cluster-resource", name);
};

export const kubernetes: Programs = {
  // e.g. kubectl config view --raw → secrets.show
  // e.g. kubectl get secrets -o name → pass
  // e.g. kubectl -n shop apply -f a.yml → changesCluster
  "kubectl oc kubecolor": {
    valued: VALUED,
    host: "--context -n --namespace",
    launchers: { "exec|rsh": enters, "run|debug": startsPod, "create secret -o|--output=json|yaml": printsNewSecret },
    verbs: {
      "delete, replace --force, apply --prune": deletes,
      "delete-project|drain, adm drain|prune": "cluster-resource",
      "scale --replicas=0": (call, { args, rest }) => {
        if (isOn(args, "--all") || soundsLikeProduction(placeOf(args)))
          call.destroy("cluster-resource", rest.join(" "), placeOf(args));
      },
      get: gets,
      "config view --raw|--flatten, create token, view-secret *, whoami -t|--show-token, extract --to=-": "credential",
      cp: (call, { rest }) => transfer(call, rest),
    },
    traits: {
      server: "get -w|--watch, port-forward, logs -f|--follow",
      changesCluster:
        "apply|create|patch|replace|scale|set|edit|label|annotate|cordon|taint|autoscale, rollout restart|undo",
    },
  },
  // e.g. kind delete cluster → infra.cluster
  "kind minikube k3d k3s k0s microk8s": {
    valued: "-n --name -p --profile",
    launchers: { kubectl: (call, { tail }) => call.exec(["kubectl", ...tail.slice(tail[0] === "--" ? 1 : 0)]) },
    verbs: { "delete cluster|clusters, cluster delete|rm, delete|reset": deletesLocalCluster },
  },
  // e.g. eksctl delete cluster -n shop → infra.cloud
  "eksctl kops clusterctl": { valued: "-n --name", named: "-n --name", verbs: { "delete|drain": "infrastructure" } },
  // e.g. kubeadm reset → infra.cloud
  "kubeadm talosctl": { verbs: { reset: "infrastructure" } },
  // e.g. helm -n production uninstall shop → infra.cluster
  // e.g. helm uninstall shop --dry-run → pass
  // e.g. helm --namespace shop upgrade web . → changesCluster
  helm: {
    valued: "-n --namespace --kube-context --kubeconfig --kube-as-user --kube-as-group -o --output",
    host: "--kube-context -n --namespace",
    verbs: { "uninstall|delete|del|un": "cluster-resource" },
    traits: { changesCluster: "install|upgrade|rollback", publishes: "push" },
  },
  // e.g. helmfile destroy → infra.cluster
  "helmfile skaffold tilt kapp istioctl": {
    valued: "-e --environment -f --file -l -n -p",
    verbs: { "destroy|delete|down|uninstall": "cluster-resource" },
  },
  // e.g. argocd app delete shop → infra.cluster
  argocd: {
    verbs: {
      "app|appset|proj|cluster delete|rm|delete-resource, app sync --prune|--force|--replace": "cluster-resource",
      "account generate-token, admin initial-password": "credential",
    },
  },
  // e.g. flux uninstall → infra.cluster
  flux: { valued: "-n --namespace", verbs: { "delete|uninstall": "cluster-resource" } },
  // e.g. velero backup delete daily → infra.cluster
  velero: {
    valued: "-n --namespace",
    verbs: { "backup|schedule delete, delete backup|schedule, uninstall": "cluster-resource" },
  },
  // e.g. nomad job stop shop → infra.cluster
  nomad: {
    singleDash: true,
    verbs: { "job stop, stop, namespace delete": "cluster-resource", "volume delete": "volume" },
  },
};
