// Turns what a person wrote or said into rules, with no model. Where a word is not understood, there is no rule.
import type { CommandRule, FileRule } from "../../system/config/own-rules.ts";
import { clip } from "../../system/text.ts";
import { type Clause, clausesOf, FORBIDDING, isLead, VERBS } from "./clauses.ts";
import { isCommand, isPath, type Setting, type SpeltCommand, spell } from "./code.ts";
import { actBans, commandBans } from "./command-bans.ts";
import type { Context, Draft } from "./draft.ts";
import { fileBans, textBans } from "./file-bans.ts";
import { arePlain, groupsOf, hasVerb } from "./groups.ts";
import { messageBans } from "./message-bans.ts";
import { sentencesOf } from "./own-words.ts";
import { requirementsOf } from "./requirements.ts";
import { has, is, type Token, tokensOf } from "./tokens.ts";

/** A paragraph, an item of a list, a row of a table or a line of code. */
export interface Statement {
  readonly text: string;
  /** What introduces it, nearest first: the item that it is under, a line that ends in a colon, its heading. */
  readonly leads?: readonly string[];
  /** The command that it is a comment on. */
  readonly command?: string;
}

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

/** Longer than any instruction, and the time to read one grows faster than its length. */
const LONGEST_SENTENCE = 1000;

/** The mood and the verbs that a lead such as "Never modify:" or "Ask first" gives to what follows it. */
function inherited({ leads = [] }: Statement, { exists }: Setting): Token[] {
  for (const lead of leads) {
    const tokens = tokensOf(sentencesOf(lead).at(-1)?.slice(0, LONGEST_SENTENCE) ?? "", exists).flatMap(
      (token) => token.inside ?? token,
    );
    if (has(tokens, "may") || (has(tokens, "must") && !has(tokens, ...FORBIDDING))) return [];
    const last = clausesOf(tokens).findLast(({ tokens: own }) => has(own, ...FORBIDDING));
    if (!last) continue;
    // "Forbidden git operations" has a word for its topic. "Do's and don'ts" has both moods.
    const words = last.tokens.filter((token) => !is(token, "code", "unknown", "colon") && token.act !== "commit");
    const strangers = last.tokens.filter((token) => is(token, "unknown", "if")).length;
    const isMixed = /\bdo'?s\b|\bdo (?:and|&|\/|vs)/i.test(lead) || last.isConditional;
    if (isMixed || strangers > 2 || has(last.tokens, "if", "over") || !(isLead(words) || has(words, "hands-off")))
      return [];
    const kept = last.tokens.filter((token) => is(token, "no", "ask", "unasked", "hands-off", "direct", ...VERBS));
    const isAsk = last.mood === "ask" && has(kept, "no") && !has(kept, "unasked");
    return [
      ...kept,
      ...(isAsk ? [{ kind: "unasked" as const, text: "" }] : []),
      ...tokens.filter((token) => is(token, "generated")),
    ];
  }
  return [];
}

/** The first sentence of an item goes on from its lead, unless it has a mood of its own. */
function sentencesIn(statement: Statement, setting: Setting): { text: string; tokens: Token[]; isLed: boolean }[] {
  const lead = inherited(statement, setting);
  return sentencesOf(statement.text.replaceAll("\n", " ")).map((text, index) => {
    const tokens = tokensOf(text.length > LONGEST_SENTENCE ? "" : text, setting.exists);
    const [first] = clausesOf(tokens);
    const isLed = index === 0 && lead.length > 0 && first?.mood === "none";
    const own = has(first?.tokens.slice(0, 2) ?? [], ...VERBS) ? lead.filter((token) => !is(token, ...VERBS)) : lead;
    return { text, tokens: isLed ? [...own, ...tokens] : tokens, isLed };
  });
}

const forbids = ({ mood }: Clause): boolean => mood === "deny" || mood === "ask";

/** The commands that a clause tells the agent to run. */
function commandsWantedBy(clause: Clause, setting: Setting): string[] {
  const { tokens } = clause;
  if (forbids(clause) || !(has(tokens, "use", "uses", "run", "must", "instead") || arePlain(tokens, "code"))) return [];
  return tokens.flatMap(({ kind, text }) =>
    kind === "code" && isCommand(text, has(tokens, "run"), setting) ? text : [],
  );
}

/** The commands that a statement shows as the right ones. */
export function commandsIn(statement: Statement, setting: Setting): string[] {
  const clauses = sentencesIn(statement, setting).flatMap(({ tokens }) => clausesOf(tokens));
  const wanted = clauses.flatMap((clause) => commandsWantedBy(clause, setting));
  return statement.command && !clauses.some(forbids) ? [statement.command] : wanted;
}

/** The paths that a statement describes, and not those that it says to edit or that others are made from. */
function subjectOf(clauses: readonly Clause[], setting: Setting): string[] {
  for (const { tokens } of clauses) {
    const flat = tokens.flatMap((token) => token.inside ?? token);
    const isSpelt = ({ kind, text }: Token): boolean => kind === "code" && isPath(text, has(flat, "files"), setting);
    const at = flat.findIndex(isSpelt);
    if (at < 0) continue;
    const before = flat.slice(0, at);
    const isDescribed = has(before, "generated")
      ? !is(before.at(-1), "from", "use", "with")
      : arePlain(before, "files", "stuff");
    if (!isDescribed || has(before, "edit", "run")) return [];
    const end = flat.findIndex((token, index) => index > at && !isSpelt(token) && !is(token, "and", "comma"));
    return flat
      .slice(at, end < 0 ? undefined : end)
      .filter(isSpelt)
      .map(({ text }) => text);
  }
  return [];
}

/** What a clause would forbid, whatever its mood. */
export function bansIn({ tokens }: Clause, context: Context): Draft[] {
  const messages = messageBans(tokens, context);
  if (messages.length > 0) return messages;
  // "Tests must not run `x`" is about the tests.
  const mood = tokens.findIndex((token) => is(token, "no", "ask"));
  const subject = tokens.slice(0, Math.max(mood, 0));
  if (has(tokens, "fact") || (has(subject, "unknown") && !has(subject, "code", "act"))) return [];
  // "Forbidden git operations" is a title.
  const isTitle =
    /^(?:forbidden|prohibited|banned|disallowed)$/i.test(tokens[0]?.text ?? "") && !has(tokens, "colon", ...VERBS);
  if (isTitle && tokens.filter((token) => is(token, "code")).every(({ text }) => !text.includes(" "))) return [];
  return groupsOf(tokens).flatMap((group) => {
    const isOfFiles = hasVerb(group, "edit", "touch", "create", "delete", "read") || has(group.rest, "hands-off");
    const acts = is(tokens[0], "over") ? [] : actBans(group, context);
    if (acts.length > 0) return acts;
    if (isOfFiles)
      return [
        ...textBans(hasVerb(group, "create") ? group : { verbs: [], rest: [] }, context),
        ...fileBans(group, context),
      ];
    const commands = hasVerb(group, "add") ? [] : commandBans(group, context);
    const texts = hasVerb(group, "run") ? [] : textBans(group, context);
    return commands.length + texts.length > 0 ? [...commands, ...texts] : fileBans(group, context);
  });
}

export function contextOf(clauses: readonly Clause[], statement: Statement, setting: Setting): Context {
  const heading = tokensOf(statement.leads?.at(-1)?.slice(0, LONGEST_SENTENCE) ?? "", setting.exists);
  const nearest = clausesOf(tokensOf(statement.leads?.[0]?.slice(0, LONGEST_SENTENCE) ?? "", setting.exists));
  const own = subjectOf(clauses, setting);
  const isOffered = (clause: Clause): boolean => has(clause.tokens, "use", "uses", "run", "must", "instead");
  const offered = clauses.filter((clause, at) => isOffered(clause) || is(clauses[at + 1]?.tokens[0], "over", "no"));
  return {
    ...setting,
    tokens: clauses.flatMap(({ tokens }) => tokens),
    preferred: offered.flatMap((clause) => commandsWantedBy(clause, setting)).map(spell),
    subject: own.length > 0 ? own : subjectOf(nearest.slice(0, 1), setting),
    command: statement.command,
    heading,
  };
}

const insteadOf = (preferred: readonly SpeltCommand[]): { instead?: string } =>
  preferred[0]
    ? {
        instead: `Use ${preferred
          .slice(0, 3)
          .map(({ text }) => `\`${text}\``)
          .join(" or ")}.`,
      }
    : {};

export function read(statement: Statement, setting: Setting): Reading {
  const sentences = sentencesIn(statement, setting).map((sentence) => ({
    ...sentence,
    clauses: clausesOf(sentence.tokens),
  }));
  const all = sentences.flatMap(({ clauses }) => clauses);
  const context = contextOf(all, statement, setting);
  const rules = sentences.flatMap(({ text, clauses, isLed }) => {
    // A short statement is quoted whole, since its other sentences say why or what else to do.
    const quote = statement.text.length <= 240 ? statement.text.replaceAll("\n", " ") : text;
    const lead = isLed
      ? statement.leads?.find((each) => inherited({ text: "", leads: [each] }, setting).length > 0)
      : undefined;
    const reason = clip(
      lead
        ? `${sentencesOf(lead)
            .at(-1)
            ?.replace(/[:：]$/, "")}: ${quote}`
        : quote,
      400,
    );
    return clauses.flatMap((clause) => {
      if (clause.isConditional) return [];
      const drafts = forbids(clause) ? bansIn(clause, context) : requirementsOf(clause, context);
      const verdict = clause.mood === "ask" || has(clause.tokens, "until") ? "ask" : "deny";
      return drafts.map(({ isImplied = false, examples, ...draft }): Understood => {
        const instead = "paths" in draft || draft.direct ? insteadOf(context.preferred) : {};
        return {
          rule: { ...draft, verdict, reason, ...(!draft.instead && instead), ...(examples && { examples }) },
          isImplied,
        };
      });
    });
  });
  return { rules, isInstruction: all.some(({ mood }) => mood !== "none" && mood !== "may") };
}
