// What a call has against people's own rules, in their own words.
import type { EffectOf } from "../../effects/effect.ts";
import { commandLineOf } from "../../effects/programs/command-line.ts";
import type { FileAction } from "../../engine/effects.ts";
import { matchesWildcards } from "../../engine/wildcards.ts";
import type { OwnRule } from "../../system/config/own-rules.ts";
import { oneLine } from "../../system/text.ts";
import { lazy } from "../../system/values.ts";
import type { ProposedCall } from "../proposed-call.ts";
import type { Objection } from "../rule.ts";
import { breaksCommandRule } from "./commands.ts";
import { breachOfFileRule, type FileBreach, touchOf } from "./files.ts";

export interface Breach {
  readonly rule: OwnRule;
  /** The part of the call that is at fault. */
  readonly source: string;
  readonly run?: EffectOf<"run">;
  readonly file?: FileBreach;
}

/** People have hundreds of rules, so the loops here do no work for a rule that is about something else. */
export function breachesOf(rules: readonly OwnRule[], call: ProposedCall): Breach[] {
  const runs = lazy(() => call.effectsOfKind("run"));
  const touches = lazy(() => call.effects().flatMap((effect) => touchOf(effect, call) ?? []));
  const breaches: Breach[] = [];
  for (const rule of rules) {
    if ("paths" in rule) {
      for (const touch of touches()) {
        const file = breachOfFileRule(rule, touch, call);
        if (file) breaches.push({ rule, source: file.effect.source, file });
      }
    } else if ("name" in rule) {
      if (matchesWildcards(rule.name, call.tool.name)) breaches.push({ rule, source: call.tool.name });
    } else {
      for (const run of runs())
        if (breaksCommandRule(rule, run, call)) breaches.push({ rule, source: run.source, run });
    }
  }
  return breaches;
}

const VERBS: Readonly<Record<FileAction, string>> = {
  edit: "changes",
  create: "creates",
  delete: "deletes",
  read: "reads",
  commit: "commits",
};

/** A command without its message, which is new each time. */
function wordsOf(run: EffectOf<"run">): string {
  const words = run.messages.length > 0 ? commandLineOf(run).args.operands : run.args;
  return [run.program, ...words, ...run.branches.map((name) => `(${name})`)].join(" ");
}

function whatItDoes({ action, paths: [path = ""], added }: FileBreach, { show }: ProposedCall): string {
  return added ? `adds \`${oneLine(added, 40)}\` to ${show(path)}` : `${VERBS[action]} ${show(path)}`;
}

/** How a rule is named in a finding, and what the agent is told to do where the rule does not say. */
export interface Wording {
  name(rule: OwnRule): string;
  readonly instead: string;
}

const IN_CONFIG: Wording = {
  name({ source, reason = "" }) {
    if (source) return `a rule in ${source}${reason && `: "${reason}"`}`;
    return `a rule in Pawl's config${reason && `: ${reason.replace(/\.$/, "")}`}`;
  },
  instead: "Keep to that rule, and do not reach the same end another way. If you cannot, tell the person.",
};

export function objectionsTo(call: ProposedCall, rules: readonly OwnRule[], wording = IN_CONFIG): Objection[] {
  return breachesOf(rules, call).map(({ rule, source, run, file }) => ({
    source,
    verdict: rule.verdict,
    consequence: `${file ? `${whatItDoes(file, call)}, against` : "breaks"} ${wording.name(rule)}`,
    instead: oneLine(call.workspace.secrets.mask(rule.instead ?? wording.instead), 400),
    about: {
      under: rule,
      ...(file ? { label: `what ${VERBS[file.action]}`, paths: file.paths } : { label: run ? wordsOf(run) : source }),
    },
  }));
}
