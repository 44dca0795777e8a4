// Turns a statement into rules, with no model. It becomes tokens, then clauses, then groups of verbs and their objects.
// Where a word is not understood, there is no rule.
import type { CommandRule, FileRule } from "../../system/config/own-rules.ts";
import { clip } from "../../system/text.ts";
import { bansIn } from "./bans.ts";
import { type Clause, forbids } from "./clauses.ts";
import type { Setting } from "./code.ts";
import { contextOf } from "./context.ts";
import type { Context } from "./draft.ts";
import { requirementsOf } from "./requirements.ts";
import { type Sentence, type Statement, sentencesIn } from "./statement.ts";
import { has } from "./tokens.ts";

export interface Understood {
  readonly rule: CommandRule | FileRule;
  /** The words only imply it. */
  readonly isImplied: boolean;
}

export interface Reading {
  readonly rules: readonly Understood[];
  /** Whether it forbids or demands something. */
  readonly isInstruction: boolean;
}

/** A short statement is quoted whole, since its other sentences say why or what else to do. */
function quoteOf({ text, lead }: Sentence, statement: Statement): string {
  const quote = statement.text.length <= 240 ? statement.text.replaceAll("\n", " ") : text;
  return clip(lead ? `${lead.replace(/[:：]$/, "")}: ${quote}` : quote, 400);
}

export function insteadIn({ preferred }: Context): string | undefined {
  const commands = preferred.slice(0, 3).map(({ written }) => `\`${written}\``);
  return commands.length > 0 ? `Use ${commands.join(" or ")}.` : undefined;
}

function rulesIn(clause: Clause, reason: string, context: Context): Understood[] {
  if (clause.isConditional) return [];
  const drafts = forbids(clause) ? bansIn(clause, context) : requirementsOf(clause, context);
  const verdict = clause.mood === "ask" || has(clause.tokens, "until") ? "ask" : "deny";
  return drafts.map(({ isImplied = false, examples, instead: own, ...draft }) => {
    const instead = own ?? ("paths" in draft || draft.direct ? insteadIn(context) : undefined);
    return {
      rule: { ...draft, verdict, reason, ...(instead && { instead }), ...(examples && { examples }) },
      isImplied,
    };
  });
}

export function read(statement: Statement, setting: Setting): Reading {
  const sentences = sentencesIn(statement, setting);
  const clauses = sentences.flatMap((sentence) => sentence.clauses);
  const context = contextOf(clauses, statement, setting);
  return {
    rules: (statement.isOccasional ? [] : sentences).flatMap((sentence) =>
      sentence.clauses.flatMap((each) => rulesIn(each, quoteOf(sentence, statement), context)),
    ),
    isInstruction: clauses.some(({ mood }) => mood !== "none" && mood !== "may"),
  };
}
