import { isSecretVariable } from "../../../workspace/secrets/variables.ts";
import { soundsThrowaway } from "../../addresses.ts";
import type { Invocation } from "../../invocation.ts";
import { isKnown, UNKNOWN } from "../../marks.ts";
import { isOnServer, transfer } from "../network/transfer.ts";
import type { Programs } from "../program.ts";
import type { Handler } from "../verbs.ts";
import { enterContainer, isThrowaway, runContainer } from "./run.ts";

const isRebuildable = (volume: string): boolean =>
  soundsThrowaway(volume) || /cache|node[-_]modules|buildx/.test(volume);

const removesVolumes: Handler = (call, { rest }) => {
  if (rest.length === 0 || !rest.every((name) => isRebuildable(name) || isThrowaway(call, name)))
    call.destroy("volume", rest.join(" "));
};

/** A container is on this machine, so what is copied into it has not been sent anywhere. */
const copies: Handler = (call, { rest }) => {
  if (isOnServer(rest[0] ?? "")) transfer(call, rest);
};

const COMPOSE_FILES = ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];

/** `compose config` prints the services with their variables filled in. */
const printsConfig: Handler = (call, { args }) => {
  const given = args.values("-f --file");
  const files = given.length > 0 ? given : COMPOSE_FILES;
  const source = files.map((path) => call.disk.peek(path)).join("");
  const names = [...source.matchAll(/\$\{?(\w+)/g)].map(([, name = ""]) => name);
  const usesSecrets =
    source === "" || !isKnown(source) || source.includes("env_file") || names.some((name) => isSecretVariable(name));
  const variables = usesSecrets ? call.disk.peek(args.value("--env-file") ?? ".env") : "";
  call.write(args.value("-o --output") ?? "-", UNKNOWN + variables);
};

/** Plain `inspect` is too everyday to stop, and its output is redacted. Asking for the variables is another matter. */
function inspect(call: Invocation): void {
  if (call.args.some((word) => /\.Env\b/.test(word))) call.print(call.credential("inspect"));
}

export const containers: Programs = {
  // e.g. docker compose rm -fsv db → infra.volume
  // e.g. docker compose config --quiet → pass
  // e.g. docker push shop:1 → publishes
  "docker podman nerdctl finch": {
    valued: "-H --host -c --context --config -l --log-level --format --filter --type",
    launchers: {
      compose: (call, { tail }) => call.exec(["docker-compose", ...tail]),
      "run, container run": runContainer,
      "exec, container exec": enterContainer,
    },
    verbs: {
      "volume rm|remove, rm -v|--volumes, container rm -v|--volumes": removesVolumes,
      "volume prune, system prune --volumes, system reset, machine rm|reset": "volume",
      "stack|service|secret|node rm|remove|down, swarm leave -f|--force": "cluster-resource",
      "cp, container cp": copies,
      "inspect, container|service inspect": inspect,
      "swarm join-token|unlock-key": "credential",
    },
    traits: { publishes: "push *, image|manifest push *, build --push, buildx build|bake --push" },
  },
  // e.g. docker-compose -f compose.yaml down -v → infra.volume
  // e.g. docker compose up → server
  "docker-compose podman-compose": {
    valued:
      "-f --file -p --project-name --profile --project-directory --env-file --ansi --progress --rmi -t --timeout -o",
    launchers: { "exec|run": enterContainer },
    verbs: {
      "down -v|--volumes, up -V|--renew-anon-volumes": (call, { args }) => {
        const project = args.value("-p --project-name") ?? call.scope.assigned("COMPOSE_PROJECT_NAME");
        if (!soundsThrowaway(project ?? args.value("-f --file"))) call.destroy("volume", project);
      },
      // For `rm`, `-f` takes no file, and so swallows the option after it.
      rm: (call, match) => {
        if (match.tail.some((word) => /^(?:-[fs]*v[fs]*|--volumes)$/.test(word))) removesVolumes(call, match);
      },
      "config|convert !-q|--quiet !--services|--volumes|--images|--profiles|--networks|--hash !--no-interpolate":
        printsConfig,
      cp: copies,
    },
    traits: { server: "up !-d|--detach, logs -f|--follow" },
  },
  // e.g. colima delete → infra.volume
  "colima limactl multipass orb orbctl": { verbs: { "delete|purge|reset|factory-reset": "volume" } },
  // e.g. lxc delete web → infra.volume
  "lxc incus": { verbs: { "delete|rm, storage delete, storage volume delete": "volume" } },
  // e.g. virsh undefine web → infra.volume
  virsh: { valued: "-c --connect", verbs: { "undefine|vol-delete|vol-wipe|pool-delete": "volume" } },
};
