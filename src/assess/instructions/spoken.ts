// "Don't push yet", "stay out of migrations/", and later "you can push now".
import type { CommandRule, FileRule } from "../../system/config/own-rules.ts";
import { bansIn } from "./bans.ts";
import { type Clause, clausesOf, forbids, VERBS } from "./clauses.ts";
import type { Setting } from "./code.ts";
import { contextOf } from "./context.ts";
import type { Context, Draft } from "./draft.ts";
import { arePlain } from "./groups.ts";
import { ordersIn } from "./orders.ts";
import { insteadIn } from "./read.ts";
import { has, is, type Token, tokensOf } from "./tokens.ts";

export type Spoken =
  | { readonly kind: "ban"; readonly rule: CommandRule | FileRule; readonly isForOneTurn?: true }
  /** "You can push", or just "push". `what` is the rule that would forbid it. */
  | { readonly kind: "permission" | "order"; readonly what: Draft }
  | { readonly kind: "all-clear" };

const LIFTS_ALL = /(?:lift|remove|drop|clear|forget) (?:all |the |my |those |of ){1,3}(?:bans?|restrictions?)/.source;
const 全部解除 = /(?:解除|取消)(?:所有|全部|之前)?的?(?:限制|禁令)/.source;
const ALL_CLEAR = new RegExp(
  String.raw`^(?:(?:ok(?:ay)?|please|now|请|现在)[\s,]*)*(?:${LIFTS_ALL}|${全部解除})(?: now)?\W*$`,
  "i",
);

/** These report that something fails or is needless as often as they forbid it. */
const NO_ORDER =
  /^(?:cannot|no|不能|不再|不|不可以?|.*(?:forbidden|prohibited|banned|disallowed|allowed|permitted|supported).*)$/i;

/** The whole project, for "don't change anything". What its own scripts and tools write is no edit. */
const EVERYTHING: Draft = { paths: ["./"], direct: true };

/** What people call their work when they speak of committing or pushing it. */
const THE_WORK = /^(?:branch|fix(?:es)?|updates?|edits|progress|rest|both|current|latest|local|pr|分支|改动|修改)$/i;

const withoutTheWork = (tokens: readonly Token[]): readonly Token[] =>
  has(tokens, "act") && !has(tokens, "main", "code")
    ? tokens.filter((token, at) => !(THE_WORK.test(token.text) && has(tokens.slice(0, at), "act")))
    : tokens;

/** Whether nothing but the agent can be meant to obey: "the tests don't run" and "I don't push on Fridays" are no orders. */
function isAddressed(tokens: readonly Token[], at: number): boolean {
  const before = tokens.slice(0, Math.max(at, 0));
  // In Chinese the thing may come first, as in "package.json 别动".
  const mayLead = /^\p{Script=Han}/u.test(tokens[at]?.text ?? "") || is(tokens[at], "hands-off", "may");
  const isPlain = arePlain(before, ...(mayLead ? (["code", "named", "files", "stuff", "act"] as const) : []));
  return (
    at >= 0 &&
    isPlain &&
    (mayLead || !before.some(({ kind, text }) => kind === "it" || /^(?:is|are|agents?|ai)$/i.test(text)))
  );
}

function isAboutEverything(tokens: readonly Token[]): boolean {
  const words = tokens.filter((token) => !arePlain([token]) || token.kind === "it");
  const isChange = ({ kind, text }: Token): boolean => is({ kind, text }, "edit", "touch") || /^writ/i.test(text);
  const hasObject = has(words, "stuff") || tokens.some(({ text }) => /\bany\b|changes|edits|任何/i.test(text));
  const isOfSomeCode = tokens.some(({ text }) => /^(?:comments?|types?|lines?|statements?)$/i.test(text));
  return (
    words.some(isChange) &&
    hasObject &&
    !isOfSomeCode &&
    words.every((token) => isChange(token) || is(token, "stuff", "files"))
  );
}

/** "I can't push" reports, and "you never run the tests" complains. "No pushing" is an order. */
function isReport(tokens: readonly Token[], at: number): boolean {
  const [before = "", word = "", next = ""] = [at - 1, at, at + 1].map((index) => tokens[index]?.text);
  const isTerse = /^no$/i.test(word) && /ing$|^commits$/i.test(next);
  const isComplaint = /^you (?:never|don'?t|do not)$/i.test(`${before} ${word}`);
  return is(tokens[at], "no") && ((NO_ORDER.test(word) && !isTerse) || isComplaint);
}

/** "Use pnpm, not npm" forbids what it turns down. Other contrasts only describe. */
function isChoiceOfTool({ preferred, tokens }: Context): boolean {
  const opening = tokens.find((token) => !is(token, "filler", "must"));
  return preferred.length > 0 && is(opening, "use");
}

function bansOf(clause: Clause, sentence: string, context: Context): Spoken[] {
  const { tokens, mood } = clause;
  const at = tokens.findIndex((token) => is(token, "no", "hands-off", "ask", "over"));
  const isOrder = isAddressed(tokens, at) || (is(tokens[at], "ask") && has(tokens, "must"));
  if (clause.isConditional || !isOrder || isReport(tokens, at)) return [];
  if (is(tokens[at], "over") && !isChoiceOfTool(context)) return [];
  const said = { verdict: mood === "ask" ? "ask" : "deny", reason: sentence } as const;
  if (isAboutEverything(tokens)) return [{ kind: "ban", rule: { ...EVERYTHING, ...said }, isForOneTurn: true }];
  const instead = insteadIn(context);
  return bansIn({ ...clause, tokens: withoutTheWork(tokens) }, context).map(({ isImplied, examples, ...draft }) => ({
    kind: "ban",
    rule: { ...draft, ...said, ...(instead && { instead }) },
  }));
}

/** The verbs and objects of an order, without what it is for, where it goes or when it is to be done. */
function core(tokens: readonly Token[]): readonly Token[] {
  const first = tokens.findIndex((token) => is(token, ...VERBS, "code"));
  const isEnd = (token: Token, at: number): boolean =>
    at > first &&
    (is(token, "if", "with", "without", "because") ||
      (is(token, "to", "in") && !has(tokens.slice(at), "main", "code", "named")) ||
      (is(token, "to", "and") &&
        has(tokens.slice(0, at), "code", "named") &&
        !is(tokens[at + 1], "code", "main", "act")));
  const end = tokens.findIndex(isEnd);
  return withoutTheWork(tokens.slice(0, end < 0 ? undefined : end));
}

/** "Push to the feature branch" names a branch that Pawl cannot make out, but not the main one. */
function namesOtherBranch(tokens: readonly Token[]): boolean {
  const at = tokens.findIndex(({ text }) => /^(?:to|onto|到|至)$/i.test(text));
  return at >= 0 && has(tokens.slice(at), "unknown", "branch") && !has(tokens, "main");
}

const OFF_THE_MAIN_LINE: Draft = { does: "push", unless: [{ branch: ["main", "master"] }] };

function permissionsOf(clause: Clause, context: Context): Spoken[] {
  const { tokens } = clause;
  const may = tokens.findIndex((token) => is(token, "may"));
  const verb = tokens.findIndex((token) => is(token, ...VERBS) || (token.kind === "code" && token.text.includes(" ")));
  // "You can push once I have looked" is for later, and "pushed" is no order.
  const isPutOff = has(context.tokens, "if", "until");
  const isPast = /(?:ed|ing|[^s]s)$/i.test(tokens[verb]?.text.split(" ")[0] ?? "") || tokens.at(-1)?.text === "了";
  const isOrder = isAddressed(tokens, verb) && !isPast;
  const isGranted =
    may >= 0 && (isAddressed(tokens, may) || arePlain(tokens.slice(0, may), ...VERBS, "code", "named", "files"));
  if (isPutOff || has(tokens, "over") || !(isOrder || isGranted)) return [];
  const words = core(tokens);
  const isOfFiles = !has(words, ...VERBS) && has(words, "code", "named");
  const readings = isOfFiles ? [words, [{ kind: "touch" as const, text: "" }, ...words]] : [words];
  const bare = { ...context, preferred: [], editable: [] };
  const drafts = readings.flatMap((each) => bansIn({ ...clause, tokens: each }, bare));
  return drafts.map((what) => ({
    kind: isGranted ? "permission" : "order",
    what: "does" in what && what.does === "push" && namesOtherBranch(tokens) ? OFF_THE_MAIN_LINE : what,
  }));
}

const isCommandLine = (tokens: readonly Token[]): boolean =>
  is(tokens[0], "code") && /\S \S/.test(tokens[0]?.text ?? "") && !has(tokens, "no", "hands-off", "may");

/** What a prompt forbids and permits, in its order. */
export function spokenIn(prompt: string, setting: Setting): Spoken[] {
  return ordersIn(prompt).flatMap((sentence): Spoken[] => {
    if (ALL_CLEAR.test(sentence)) return [{ kind: "all-clear" }];
    const tokens = tokensOf(sentence, setting.exists);
    // A line that is only a command, among other lines, is pasted from a terminal.
    if (prompt.trim().includes("\n") && isCommandLine(tokens)) return [];
    const clauses = clausesOf(tokens);
    const context = contextOf(clauses, { text: sentence }, setting);
    return clauses.flatMap((clause) =>
      forbids(clause) ? bansOf(clause, sentence, context) : permissionsOf(clause, context),
    );
  });
}
