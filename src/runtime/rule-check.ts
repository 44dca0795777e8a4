import { join } from "node:path";
import type { EventContext } from "../assess/assessment.ts";
import { ownRulesIn } from "../system/config/own-rules.ts";
import { languageCodeOf } from "../system/language.ts";
import { sessionDir } from "../system/session.ts";
import { readDocument, writeDocument } from "../system/store.ts";
import { sha256 } from "../workspace/digest.ts";

interface Checked {
  readonly v: 1;
  readonly digest: string;
}

/** Holds the rules to their examples when a session first loads them, and again once they have changed. */
export async function newExampleProblems(ctx: EventContext): Promise<string[]> {
  const rules = ownRulesIn(ctx.config.rules).filter(({ examples }) => examples);
  if (rules.length === 0) return [];
  const file = join(sessionDir(ctx.place.state, ctx.session), "checked-rules.json");
  const digest = sha256(JSON.stringify(rules));
  if (readDocument<Checked>(file, 1)?.digest === digest) return [];
  writeDocument<Checked>(file, { v: 1, digest });
  return (await import("../assess/own-rules/examples.ts")).exampleProblems(ctx, languageCodeOf(ctx));
}
