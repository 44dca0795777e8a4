// Whether a command would do as a gate: it checks, it ends, and it changes nothing.
import { type Effect, type EffectOf, hasTrait } from "../effect.ts";
import { does } from "../programs/acts.ts";

/** This errs towards a yes, for any program. The like lists in `plain/checks.ts` approve calls, so they must err towards a no. */
const FIXING_OPTION = /^(?:--fix\w*|--write|--apply|-u|--update(?:-?[sS]napshots?)?|--auto-?correct)$/;

/** A task such as `lint:fix`, `format` or `spotlessApply`. */
const FIXING_TASK = /(?:^|[:_-])(?:fix|format|fmt)$|Apply$/;

/** A task such as `lint`, `check:types` or `clippy`. */
const CHECKING_TASK = /(?:^|[:_-])(?:lint|check|typecheck|verify|validate|clippy|vet|rubocop)(?:$|[:_-])/;

/** Whether a check is told to rewrite what it finds. */
export const fixesFiles = ({ args }: EffectOf<"run">): boolean =>
  args.some((word) => FIXING_OPTION.test(word) || (FIXING_TASK.test(word) && !args.includes("--check")));

export function isFitForGate(effects: readonly Effect[]): boolean {
  const runs = effects.filter((effect) => effect.kind === "run");
  const checks = (run: EffectOf<"run">): boolean =>
    hasTrait(run, "check") || does(run, "test") || run.args.some((word) => CHECKING_TASK.test(word));
  const isUnfit = (run: EffectOf<"run">): boolean =>
    fixesFiles(run) || hasTrait(run, "server", "installs", "commits", "pushes", "publishes");
  return runs.some((run) => checks(run) && !hasTrait(run, "reads")) && !runs.some(isUnfit);
}
