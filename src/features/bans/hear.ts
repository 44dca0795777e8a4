// Brings a session's bans up to date with one prompt, and tells the person what was understood.

import type { EventContext } from "../../assess/assessment.ts";
import { settingIn } from "../../assess/instructions/code.ts";
import { type Spoken, spokenIn } from "../../assess/instructions/spoken.ts";
import { idOf, ruleInWords } from "../../assess/own-rules/describe.ts";
import type { InterceptorContext } from "../../engine/types.ts";
import { type Ban, bansOf, storeBans } from "../../records/bans.ts";
import { facts } from "../../records/journal/facts.ts";
import { BETWEEN_SENTENCES, forPerson, fromPawl, inEachLanguage, joined, type Phrase } from "../../system/language.ts";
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

const ANY_FILE: Phrase = { en: "change any file, in this turn", zh: "在本轮中改动任何文件" };

function describe({ rule, isForOneTurn }: Ban): Phrase {
  const what = isForOneTurn ? ANY_FILE : inEachLanguage((code) => oneLine(ruleInWords(rule)[code], 200));
  return rule.verdict === "ask" ? { en: `${what.en} without asking`, zh: `未经询问就${what.zh}` } : what;
}

const missingFrom = (others: readonly Ban[], bans: readonly Ban[]): Phrase[] =>
  bans.filter((ban) => !others.some(({ rule }) => idOf(rule) === idOf(ban.rule))).map(describe);

const LEADS = {
  whole: {
    lifted: { en: "Lifted", zh: "已解除禁令" },
    banned: { en: "Banned until you lift it", zh: "在你解除之前禁止" },
  },
  part: { lifted: { en: "Lifted in part", zh: "已部分解除禁令" }, banned: { en: "Still banned", zh: "仍然禁止" } },
} satisfies Record<string, Record<string, Phrase>>;

function sentenceOf(lead: Phrase, bans: readonly Phrase[]): Phrase[] {
  const list = joined(bans, { en: "; ", zh: "；" });
  return bans.length > 0 ? [{ en: `${lead.en}: ${list.en}.`, zh: `${lead.zh}：${list.zh}。` }] : [];
}

const inEnglish = (bans: readonly Phrase[]): string[] => bans.map(({ en }) => en);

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

  record(
    facts({
      ...(banned.length > 0 && { banned: inEnglish(banned) }),
      ...(lifted.length > 0 && { lifted: inEnglish(lifted) }),
    }),
  );
  const isPartLifted = spoken.every(({ kind }) => kind !== "ban") && banned.length > 0;
  const leads = isPartLifted ? LEADS.part : LEADS.whole;
  const sentences = [...sentenceOf(leads.lifted, lifted), ...sentenceOf(leads.banned, banned)];
  notify(forPerson(fromPawl(joined(sentences, BETWEEN_SENTENCES)), ctx));
}
