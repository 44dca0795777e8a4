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

const LOOKING = wordSet(`
  plan preview status list ls ps get describe show log logs diff history info check validate lint generate make inspect dry-run
  dryrun build`);

/** `describe-deployments`, `create-db-snapshot` and `start-session`. */
const HARMLESS_OPERATION = /^(?:describe|get|list)-|^(?:create|start)-(?:[\w-]+-)?(?:session|query|snapshot|backup)\b/;

const REHEARSING = wordSet(
  "--help -help --dry-run --dryrun --check --plan --preview --pretend --sql --what-if --syntax-check --list-tasks",
);

/** What follows the first two operands of these is a name or a command for a container. */
const TWO_VERBS = wordSet("aws docker podman");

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
  const operands = commandLineOf(run).args.operands.slice(
    0,
    TWO_VERBS.has(run.program) && run.args[0] !== "compose" ? 2 : 5,
  );
  const scripts = [run.program, operands[0] ?? ""].filter((word) => SCRIPT.test(word)).map((path) => basename(path));
  return [
    ...scripts,
    ...operands.filter((word) => !/[\s/=]|\.\w{1,4}$|^\d+$/.test(word)),
    ...run.args.filter((word) => word === "reload"),
  ];
}

const partsOf = (words: readonly string[]): string[] => words.flatMap((word) => word.split(/[-_:.]/));

/** The last word that tells counts: `migrate status` looks, and `make build deploy` and `ps:restart` do not. */
function onlyLooks(verbs: readonly string[]): boolean {
  const words = verbs.flatMap((verb) => verb.split(":"));
  const lastChange = words.findLastIndex((word) => CHANGING.has(word));
  return words.some((word, at) => at > lastChange && (LOOKING.has(word) || HARMLESS_OPERATION.test(word)));
}

/** Says whether a program with a way of its own changes something, and nothing about the others. */
function changesByProgram({ scope }: Invocation, run: Run): boolean | undefined {
  const { program, args, activities } = run;
  const { operands } = commandLineOf(run).args;
  if (hasTrait(run, "changesCluster", "changesInfrastructure") || program === "ansible-playbook") return true;
  if (hasTrait(run, "installs") || /^(?:kubectl|oc|helm|terraform)$/.test(program)) return false;
  if (program === "git") return scope.machine !== undefined && activities.some(({ kind }) => kind === "operation");
  if (program === "gh" || program === "glab") return args.slice(0, 2).join(" ") === "workflow run";
  if (program === "aws" && operands[0] === "s3" && operands[1] === "sync")
    return operands[3]?.startsWith("s3:") ?? false;
  return /^(?:vercel|vc)$/.test(program) && operands.length === 0 ? true : undefined;
}

const MIGRATING = /\bmigrations? (?:run|up|apply)|\bdb (?:push|upgrade)|\bdatabase update/;

function changesByVerb(call: Invocation, run: Run): boolean {
  const verbs = verbsOf(run);
  const isOperator = OPERATORS.has(run.program) || (call.scope.machine !== undefined && call.isUnknown);
  const runsTask = call.isUnknown || TASK_RUNNERS.has(run.program) || verbs.some((word) => SCRIPT.test(word));
  if (onlyLooks(verbs) || !(isOperator || runsTask)) return false;
  const parts = partsOf([run.program, ...verbs]);
  return (
    MIGRATING.test(parts.join(" ")) || parts.some((part) => CHANGING.has(part) || (isOperator && OPERATING.has(part)))
  );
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

/** The variables that choose a place, the dotenv files that were loaded, and the names of the variables that are used. */
function placesInEnvironment({ scope, analysis }: Invocation, run: Run, isTest: boolean): string[] {
  // For most commands `NODE_ENV=production` only picks how the code is built.
  const isMode = (name: string): boolean =>
    name === "NODE_ENV" && (isTest || !/migrat|seed|deploy/.test(run.args.join()));
  return [
    ...scope.assignments().flatMap(([name, value]) => (PLACE_VARIABLE.test(name) && !isMode(name) ? shown(value) : [])),
    ...run.startedBy.flatMap(({ args }) => args.filter((word) => /(?:^|\/)\.env\./.test(word))),
    ...(analysis.source.match(/(?<=\$\{?)\w+/g) ?? []),
  ];
}

/** A test's name or file may say "production" too, so for tests only an address or the choice of an environment counts. */
function placesInWords({ program, args, folder }: Run, project: string, isTest: boolean): string[] {
  const words = args.map((word) => word.replaceAll(project, ""));
  const options = words.filter(
    (word, at) => word.includes("://") || PLACE_OPTION.test(word) || PLACE_OPTION.test(words[at - 1] ?? ""),
  );
  if (isTest) return [...options, ...words.filter((word) => /^(?:test|e2e):/.test(word))];
  return [...options, ...words, program, relative(project, folder).replace(/^\.\..*/, "")];
}

function placeOf(call: Invocation, run: Run, isTest: boolean): string | undefined {
  const { scope, analysis } = call;
  const { machine } = scope;
  if (!machine?.ephemeral && soundsLikeProduction(machine?.name)) return machine?.name;
  const places = [
    ...placesInWords(run, analysis.workspace.place.project, isTest),
    ...placesInEnvironment(call, run, isTest),
    analysis.chosen,
    ...inheritedPlaces(call, run),
  ];
  return places.find(saysProduction)?.replace(/^-[\w-]+=|^\w+:\/\/(?:.*@)?|\?.*/g, "");
}

export function noteProduction(call: Invocation, run: Run): void {
  const { analysis } = call;
  const { program, args, activities } = run;
  if (CHOOSING.test(`${program} ${args.join(" ")} `)) {
    // A file that is sourced adds to what has been chosen, where a context takes its place.
    analysis.chosen =
      args.find(saysProduction) ?? (program === "source" || program === "." ? analysis.chosen : undefined);
    return;
  }
  const pushed = activities.flatMap((each) =>
    each.kind === "push" && saysProduction(each.remote) ? each.remote : [],
  )[0];
  if (pushed) return analysis.outward("production", pushed, "git push");

  const isTest = does(run, "test");
  const isRehearsed = args.some((word) => REHEARSING.has(word.replace(/=(?!false$|none$).*/, "")));
  const isTold = analysis.effects.some(
    ({ kind, source }) => source === run.source && (kind === "destroy" || kind === "outward"),
  );
  if (isRehearsed || isTold || !(isTest || (changesByProgram(call, run) ?? changesByVerb(call, run)))) return;
  const place = placeOf(call, run, isTest);
  const verbs = verbsOf(run).filter((word) => word !== program);
  if (place) analysis.outward("production", place, [program, ...verbs.slice(0, 3)].join(" "));
}
