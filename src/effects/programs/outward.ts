// What follows from a run as a whole, whichever program it is of.
import { hostIn, isLoopback } from "../addresses.ts";
import { type EffectOf, hasTrait } from "../effect.ts";
import type { Invocation } from "../invocation.ts";
import { noteProduction } from "./production.ts";

type Run = EffectOf<"run">;

const MAY_BE_PRODUCTION = /pro?d|live/i;
const CHOOSES_ELSEWHERE = /^(?:kubectl|oc|helm|terraform|tofu|aws|cdk|sam|serverless|sls)$/;

/** A registry on this machine, or one that is there for trying things out. */
const isTrialRegistry = (word: string): boolean =>
  /^test-?pypi$|test\.pypi\.org/.test(word) || (/[:/]/.test(word) && isLoopback(hostIn(word)));

function notePublishing(call: Invocation, { program, args, activities }: Run): void {
  const registries = [
    ...args.map((word) => word.replace(/^-[^=]*=/, "")),
    call.scope.assigned("npm_config_registry") ?? "",
  ];
  const feed = args[args.findIndex((word) => /^--?source$|^-s$/i.test(word)) + 1] ?? "";
  const isFolder = /nuget/.test(`${program} ${args[0]}`) && /^[./~]/.test(feed) && !feed.endsWith(".nupkg");
  if (isFolder || registries.some(isTrialRegistry)) return;
  const target = activities.flatMap((each) => (each.kind === "operation" ? each.target : []))[0];
  const isRelease = /^(?:gh|glab)$/.test(program);
  call.analysis.outward(
    "publish",
    isRelease ? "the repository's releases" : `the registry of ${program}`,
    isRelease ? "a release" : target,
  );
}

/** Call it once the run has been followed. */
export function noteOutward(call: Invocation, run: Run): void {
  const { scope, analysis } = call;
  const isPush = call.name === "dotnet" && run.args.slice(0, 2).join(" ") === "nuget push";
  const endsDraft = call.name === "gh" && /^release edit .*--draft=false/.test(run.args.join(" "));
  if (hasTrait(run, "publishes") || isPush || endsDraft) notePublishing(call, run);
  // Few calls say anything of production, and finding out what the others change would slow them all.
  const said = [
    analysis.source,
    ...run.args,
    scope.cwd,
    scope.machine?.name,
    ...scope.assignments().flat(),
    analysis.chosen,
  ];
  if (
    MAY_BE_PRODUCTION.test(`${said} ${analysis.workspace.place.env.DATABASE_URL}`) ||
    CHOOSES_ELSEWHERE.test(run.program)
  )
    noteProduction(call, run);
}
