import type { KnownFacts } from "../../records/journal/facts.ts";
import type { Objection, Rule } from "../rule.ts";

/** Undo enforces this, since only trying shows whether a snapshot can be taken. */
export const noSnapshotRule: Rule = {
  id: "undo.unavailable",
  verdict: "ask",
  summary: "A loss that would pass, when no snapshot of it can be taken",
  translations: { zh: "Pawl 无法事先备份，执行后不能撤销" },
};

export const withoutSnapshot = ({ source, cause }: KnownFacts["noSnapshot"]): Objection => ({
  source,
  consequence: `could not be undone, because no snapshot can be taken: ${cause}`,
  instead: "Move the files aside, or let the person decide.",
});
