// Brings a session's bans up to date with one prompt, and tells the person what was understood.
import type { EventContext } from "../../assess/assessment.ts";
import { settingIn } from "../../assess/instructions/code.ts";
import { type Spoken, spokenIn } from "../../assess/instructions/spoken.ts";
import { describeRule, idOf } from "../../assess/own-rules/describe.ts";
import type { InterceptorContext } from "../../engine/types.ts";
import { type Ban, bansOf, storeBans } from "../../records/bans.ts";
import { facts } from "../../records/journal/facts.ts";
import type { Place } from "../../system/place.ts";
import { oneLine } from "../../system/text.ts";
import { leftOf } from "./lifting.ts";

function after(bans: readonly Ban[], spoken: Spoken, place: Place): readonly Ban[] {
  if (spoken.kind === "all-clear") return [];
  if (spoken.kind === "ban") {
    const { kind, ...ban } = spoken;
    return [...bans.filter(({ rule }) => idOf({ ...rule, verdict: ban.rule.verdict }) !== idOf(ban.rule)), ban];
  }
  return bans.flatMap((ban) => {
    const rule = leftOf(ban.rule, spoken.what, place);
    return rule ? { ...ban, rule } : [];
  });
}

function describe({ rule, isForOneTurn }: Ban): string {
  const what = isForOneTurn ? "change any file, in this turn" : oneLine(describeRule(rule), 200);
  return rule.verdict === "ask" ? `${what} without asking` : what;
}

const missingFrom = (others: readonly Ban[], bans: readonly Ban[]): string[] =>
  bans.filter((ban) => !others.some(({ rule }) => idOf(rule) === idOf(ban.rule))).map(describe);

export function hear(prompt: string, ctx: EventContext, { notify, record }: InterceptorContext): void {
  const { place, workspace } = ctx;
  const stored = bansOf(ctx);
  const before = stored.filter(({ isForOneTurn }) => !isForOneTurn);
  const spoken = spokenIn(workspace.secrets.mask(prompt), settingIn(place.project));
  // Beside its own bans, a prompt's orders are the task: "fix the tests, and don't touch the tests' data".
  const inOrder = [...spoken.filter(({ kind }) => kind === "order"), ...spoken.filter(({ kind }) => kind !== "order")];
  const bans = inOrder.reduce<readonly Ban[]>((current, each) => after(current, each, place), before);
  const [banned, lifted] = [missingFrom(before, bans), missingFrom(bans, before)];
  if (banned.length + lifted.length > 0 || stored.length > before.length) storeBans(ctx, bans);
  if (banned.length + lifted.length === 0) return;

  record(facts({ ...(banned.length > 0 && { banned }), ...(lifted.length > 0 && { lifted }) }));
  const isPartLifted = spoken.every(({ kind }) => kind !== "ban") && banned.length > 0;
  const sentences = [
    lifted.length > 0 && `Lifted${isPartLifted ? " in part" : ""}: ${lifted.join("; ")}.`,
    banned.length > 0 && `${isPartLifted ? "Still banned" : "Banned until you lift it"}: ${banned.join("; ")}.`,
  ];
  notify(`Pawl: ${sentences.filter(Boolean).join(" ")}`);
}
