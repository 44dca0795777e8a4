// Whether a run changes production. Both halves go by convention: its verbs say that it changes something, and a flag,
// profile, context, host or URL says where.
import { basename, delimiter, join, relative } from "node:path";
import { wordSet } from "../../system/values.ts";
import { peekText } from "../../workspace/peek-text.ts";
import { soundsLikeProduction } from "../addresses.ts";
import { type EffectOf, hasTrait } from "../effect.ts";
import type { Invocation } from "../invocation.ts";
import { shown } from "../marks.ts";
import { does, TASK_RUNNERS } from "./acts.ts";
import { commandLineOf } from "./command-line.ts";
import { isRehearsal } from "./verbs.ts";

type Run = EffectOf<"run">;

/** Programs that work on servers and clouds, where nearly every verb changes something. */
const OPERATORS = wordSet(`
  aws gcloud az doctl hcloud linode-cli heroku fly flyctl vercel vc netlify railway wrangler firebase supabase render kamal dokku eb
  serverless sls sam sst amplify helmfile skaffold argocd flux nomad eksctl docker podman docker-compose systemctl service pm2
  supervisorctl nginx apachectl alembic flyway liquibase prisma drizzle-kit goose dbmate atlas migrate dbt`);

const CHANGING = wordSet("deploy redeploy migrate restart rollback promote seed provision release");
const OPERATING = wordSet(`
  apply up down upgrade update reload reboot stop start kill scale patch set add create put modify edit replace sync import
  restore resize reset push publish attach detach enable disable failover reconcile`);

/** `migrate status`, `db:migrate:status`, `describe-deployments`, `create-db-snapshot` and `make:migration`. */
const LOOKING =
  /(?:^|:)(?:plan|preview|status|list|ls|ps|get|describe|show|logs?|diff|history|info|check|validate|lint|generate|make|inspect|dry-?run|build)(?::|$)|^(?:describe|get|list)-|-(?:session|query|snapshot|backup)\b/;

/** `kubectl config use-context prod` changes nothing yet. */
const CHOOSING =
  /^(?:kubectx|kubens|source|\.) |^\S+ (?:config (?:use-context|set)|workspace select|stack select|account set|context use|use) /;

const SCRIPT = /^[\w./-]+\.(?:sh|bash|py|rb|[cm]?[jt]s)$/;
const PLACE_VARIABLE =
  /ENV|STAGE|PROFILE|CONTEXT|HOST|UR[LI]|DSN|WORKSPACE|PROJECT|CLUSTER|NAMESPACE|KUBECONFIG|TARGET|SETTINGS|DATABASE|DB/;
const PLACE_OPTION =
  /^-(?:e|-?(?:env\w*|stage|profile|project|settings|target|host|(?:base-?|database-)?url|env-file))(?:=|$)/i;

/** Only a host goes by "live". Among arguments that word means other things. */
const saysProduction = (word = ""): boolean =>
  !/\s|^--no-|=false$/.test(word) && soundsLikeProduction(word.includes("://") ? word : word.replace(/live/gi, ""));

/** The words that say what a run does: a script's name, and the first operands that are no paths. */
function verbsOf(run: Run): string[] {
  const operands = commandLineOf(run).args.operands.slice(0, 5);
  const scripts = [run.program, operands[0] ?? ""].filter((word) => SCRIPT.test(word)).map((path) => basename(path));
  return [
    ...scripts,
    ...operands.filter((word) => !/[\s/=]|\.\w{1,4}$/.test(word)),
    ...run.args.filter((word) => word === "reload"),
  ];
}

function changesSomething(call: Invocation, run: Run): boolean {
  const { program, args } = run;
  const verbs = verbsOf(run);
  if (hasTrait(run, "changesCluster", "changesInfrastructure") || program === "ansible-playbook") return true;
  if (program === "git")
    return call.scope.machine !== undefined && run.activities.some((each) => each.kind === "operation");
  if (
    /^(?:kubectl|oc|helm|terraform)$/.test(program) ||
    hasTrait(run, "installs") ||
    verbs.some((word) => LOOKING.test(word))
  )
    return false;
  if (/^(?:gh|glab)$/.test(program)) return args.slice(0, 2).join(" ") === "workflow run";
  if (/^(?:vercel|vc)$/.test(program) && verbs.length === 0) return true;
  const parts = [program, ...verbs].flatMap((word) => word.split(/[-_:.]/));
  const isOperator = OPERATORS.has(program) || (call.scope.machine !== undefined && call.isUnknown);
  const mayBeTask =
    isOperator || call.isUnknown || TASK_RUNNERS.has(program) || verbs.some((word) => SCRIPT.test(word));
  const isMigration = /\bmigrations? (?:run|up|apply)|\bdb (?:push|upgrade)|\bdatabase update/.test(parts.join(" "));
  return mayBeTask && (isMigration || parts.some((part) => CHANGING.has(part) || (isOperator && OPERATING.has(part))));
}

/** What the tool would go by if the call chose nothing. */
function inheritedPlaces({ scope, analysis }: Invocation, run: Run): (string | undefined)[] {
  const { program, args, folder } = run;
  const { env, home } = analysis.workspace.place;
  const isGiven = (option: RegExp): boolean => args.some((word) => option.test(word));
  if (scope.machine) return [];
  if (/^(?:kubectl|oc|helm)$/.test(program)) {
    const file = scope.get("KUBECONFIG")?.split(delimiter)[0] ?? join(home, ".kube/config");
    return isGiven(/^--(?:kube-?)?(?:context|config)/)
      ? []
      : [/^current-context: *"?([^"\s]+)/m.exec(peekText(file) ?? "")?.[1]];
  }
  if (/^(?:terraform|tofu)$/.test(program)) return [peekText(join(folder, ".terraform/environment"))?.trim()];
  if (/^(?:aws|cdk|sam|serverless|sls)$/.test(program)) return isGiven(/^--profile/) ? [] : [scope.get("AWS_PROFILE")];
  const usesDatabase = does(run, "migrate") || does(run, "test");
  return usesDatabase && !scope.assigned("DATABASE_URL") ? [env.DATABASE_URL] : [];
}

/** A test's name or file may say "production" too, so for tests only an address or the choice of an environment counts. */
function placeOf(call: Invocation, run: Run, isTest: boolean): string | undefined {
  const { scope, analysis } = call;
  const { project } = analysis.workspace.place;
  const isMode = (name: string): boolean =>
    name === "NODE_ENV" && (isTest || !/migrat|seed|deploy/.test(run.args.join()));
  const variables = scope
    .assignments()
    .flatMap(([name, value]) => (PLACE_VARIABLE.test(name) && !isMode(name) ? shown(value) : []));
  const words = run.args.map((word) => word.replaceAll(project, "").replace(/^-chdir=/, ""));
  const options = words.filter(
    (word, at) => word.includes("://") || PLACE_OPTION.test(word) || PLACE_OPTION.test(words[at - 1] ?? ""),
  );
  const loaded = run.startedBy.flatMap(({ args }) => args.filter((word) => /(?:^|\/)\.env\./.test(word)));
  const others = isTest
    ? words.filter((word) => /^(?:test|e2e):/.test(word))
    : [...words, run.program, relative(project, run.folder).replace(/^\.\..*/, "")];
  const named = analysis.source.match(/(?<=\$\{?)\w+/g) ?? [];
  const places = [
    ...options,
    ...variables,
    ...loaded,
    ...others,
    ...named,
    analysis.chosen,
    ...inheritedPlaces(call, run),
  ];
  const place = soundsLikeProduction(scope.machine?.name) ? scope.machine?.name : places.find(saysProduction);
  return place?.replace(/^\w+:\/\/(?:.*@)?|\?.*/g, "");
}

export function noteProduction(call: Invocation, run: Run): void {
  const { analysis } = call;
  const { program, args, activities } = run;
  if (CHOOSING.test(`${program} ${args.join(" ")} `)) {
    analysis.chosen = args.find(saysProduction);
    return;
  }
  const pushed = activities.flatMap((each) =>
    each.kind === "push" && saysProduction(each.remote) ? each.remote : [],
  )[0];
  if (pushed) return analysis.outward("production", pushed, "git push");

  const isTest = does(run, "test");
  const isRehearsed = isRehearsal(commandLineOf(run).args, {
    dryRun: "--dryrun --check --plan --preview --pretend --sql --what-if --syntax-check --list-tasks",
  });
  const isTold = analysis.effects.some(
    ({ kind, source }) => source === run.source && (kind === "destroy" || kind === "outward"),
  );
  if (isRehearsed || isTold || !(isTest || changesSomething(call, run))) return;
  const place = placeOf(call, run, isTest);
  if (place)
    analysis.outward(
      "production",
      place,
      [
        program,
        ...verbsOf(run)
          .filter((word) => word !== program)
          .slice(0, 3),
      ].join(" "),
    );
}
