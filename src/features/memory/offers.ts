// A memory is a wish. One that a hook could check is offered to the person as a rule.

import type { EventContext } from "../../assess/assessment.ts";
import { rulesSaidBy } from "../../assess/instructions/sentence-rules.ts";
import { idOf } from "../../assess/own-rules/describe.ts";
import { offeredAt, recordDecisions } from "../../records/decisions.ts";
import { ownRulesIn } from "../../system/config/own-rules.ts";
import { forPerson, type Phrase } from "../../system/language.ts";
import { pawlCommand } from "../../system/self.ts";
import { shellQuote, visible } from "../../system/text.ts";
import { scopesAt } from "./scope.ts";
import { type Memory, memoriesIn } from "./store.ts";

/** Older ones have had their offer. */
const LATEST = 20;
const OFFERS_A_START = 2;

/** The command that makes a rule of a memory, if it can be one and is none yet. */
export function commandToEnforce({ text, speaker, scope }: Memory, ctx: EventContext): string | undefined {
  const inForce = ownRulesIn(ctx.config.rules).map(idOf);
  const isNew = speaker === "person" && rulesSaidBy(text, ctx).some((rule) => !inForce.includes(idOf(rule)));
  const words = [pawlCommand(ctx.place), "rules add", ...(scope.kind === "user" ? ["--user"] : []), shellQuote(text)];
  return isNew && !text.startsWith("-") ? visible(words.join(" ")) : undefined;
}

const offerOf = (command: string): Phrase => ({
  en: `Pawl remembers something that it could also enforce. To make it a rule: ${command}`,
  zh: `Pawl 记住的一件事也可以强制执行。要把它变成规则，请运行：${command}`,
});

/** A notice for each such memory that has not been offered in this project. */
export function newOffers(ctx: EventContext): string[] {
  const offered = offeredAt(ctx.place);
  const offers = memoriesIn(scopesAt(ctx.place))
    .toSorted((a, b) => b.at.localeCompare(a.at))
    .slice(0, LATEST)
    .flatMap((memory) => {
      const command = offered.has(memory.id) ? undefined : commandToEnforce(memory, ctx);
      return command ? { id: memory.id, command } : [];
    })
    .slice(0, OFFERS_A_START);
  recordDecisions(
    ctx.place,
    offers.map(({ id }) => ({ type: "offered", id })),
  );
  return offers.map(({ command }) => forPerson(offerOf(command), ctx));
}
