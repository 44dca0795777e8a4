import { isSecretVariable } from "../../../workspace/secrets/variables.ts";
import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import { scriptOn } from "../network/ssh.ts";
import type { Programs } from "../program.ts";
import { splitWords } from "../shell/wrappers.ts";
import type { Handler } from "../verbs.ts";

/** The saved plans that this call has made with `-destroy`. */
const destroyPlans = (): Set<string> => new Set();

/** Terraform masks sensitive outputs in its listing, but not in JSON, nor one that is asked for by name. */
const printsOutput: Handler = (call, { args, rest: [name] }) => {
  const folder = args.value("-chdir") ?? ".";
  const declaresSensitive = (): boolean =>
    (call.disk.list(folder) ?? [])
      .filter((file) => file.endsWith(".tf"))
      .some((file) => /^output\s[^}]*\bsensitive\s*=\s*true/m.test(call.disk.peek(`${folder}/${file}`)));
  const isSecret = name ? isSecretVariable(name.toUpperCase()) : args.has("-json") && declaresSensitive();
  if (isSecret) call.print(call.credential(`output ${name ?? ""}`));
};

function terragrunt(call: Invocation): void {
  call.exec(["terraform", ...call.args.filter((word) => !/^(?:run-all|run|stack|--)$/.test(word))]);
}

/** An ad hoc task: one module, run on every host that a pattern names. */
function ansible(call: Invocation): void {
  const args = call.parse({
    valued: "-m --module-name -a --args -i --inventory -u --user -e -l --limit -f --become-user",
  });
  if (args.has("-C --check --list-hosts -h --help")) return;
  const hosts = args.operands[0] ?? UNKNOWN;
  const task = args.value("-a --args") ?? "";
  const module = (args.value("-m --module-name") ?? "command").replace(/.*\./, "");
  const setting = (names: string): string | undefined =>
    splitWords(task).flatMap((word) => new RegExp(`^(?:${names})=(.*)`).exec(word)?.[1] ?? [])[0];

  if (/^(?:command|shell|raw)$/.test(module)) scriptOn(call, hosts, task);
  else if (setting("state") !== "absent") call.unknown();
  else if (module === "file")
    call.exec(["rm", "-r", "--", setting("path|dest|name") ?? UNKNOWN], { machine: { name: hosts } });
  else if (module.endsWith("_db")) call.destroy("database", setting("name|db"), hosts);
  else if (module === "user") call.destroy("user", setting("name"), hosts);
}

export const infrastructure: Programs = {
  // e.g. terraform output -raw db_password → secrets.show
  // e.g. terraform output -raw vpc_id → pass
  // e.g. terraform apply → changesInfrastructure
  "terraform tofu opentofu tflocal": {
    singleDash: true,
    valued: "-state",
    named: "-target -replace",
    verbs: {
      "destroy|destroy-all, apply -destroy, apply -replace -auto-approve": "infrastructure",
      "state rm !-dry-run, state push, workspace delete, force-unlock": "infrastructure",
      "plan -destroy -out": (call, { args }) => call.analysis.memo(destroyPlans).add(args.value("-out") ?? ""),
      "apply *": (call, { args }) => {
        const plan = args.operands.at(-1) ?? "";
        if (call.analysis.memo(destroyPlans).has(plan) || plan.includes("destroy"))
          call.destroy("infrastructure", plan);
      },
      output: printsOutput,
      "state pull": "credential",
    },
    traits: { changesInfrastructure: "apply" },
  },
  // e.g. terragrunt run-all destroy → infra.cloud
  terragrunt,
  // e.g. pulumi stack rm prod --force → infra.cloud
  // e.g. pulumi destroy --preview-only → pass
  // e.g. pulumi up → changesInfrastructure
  pulumi: {
    valued: "-s --stack -C --cwd",
    named: "-s --stack",
    dryRun: "--preview-only",
    verbs: {
      "destroy|down|dn, stack rm, state delete, env rm": "infrastructure",
      "config|stack --show-secrets, env open": "credential",
      "config get": (call, { rest: [name = ""] }) => {
        if (isSecretVariable(name.replace(/([a-z])([A-Z])/g, "$1_$2").toUpperCase()))
          call.print(call.credential("config get"));
      },
    },
    traits: { changesInfrastructure: "up" },
  },
  // e.g. cdk destroy --all → infra.cloud
  // e.g. cdk deploy → changesInfrastructure
  "cdk aws-cdk cdktf": {
    valued: "-a --app -c --context --profile",
    verbs: { destroy: "infrastructure" },
    traits: { changesInfrastructure: "deploy" },
  },
  // e.g. serverless remove --stage prod → infra.cloud
  "sam serverless sls sst amplify azd chalice zappa eb": {
    valued: "-s --stage --stack-name --region --profile -p --prompt",
    named: "--stack-name -s --stage",
    verbs: {
      "delete|remove|down|undeploy|terminate, app|env|svc delete|remove": "infrastructure",
      "secret|secrets list, env get-values, printenv": "credential",
    },
  },
  // e.g. aws-nuke run -c nuke.yml --no-dry-run → infra.cloud
  // e.g. aws-nuke run -c nuke.yml → pass
  "aws-nuke": { verbs: { "--no-dry-run": "infrastructure" } },
  // e.g. cloud-nuke aws --force → infra.cloud
  // e.g. cloud-nuke aws --dry-run → pass
  "cloud-nuke": { verbs: { "aws|gcp !--list-resource-types": "infrastructure" } },
  // e.g. vagrant destroy → infra.cloud
  vagrant: {
    valued: "-c --command",
    verbs: {
      destroy: "infrastructure",
      ssh: (call, { args, rest: [name = "vagrant"] }) => scriptOn(call, name, args.value("-c --command") ?? ""),
    },
  },
  // e.g. ansible db -m shell -a 'dropdb shop' → database.destroy
  ansible,
};
