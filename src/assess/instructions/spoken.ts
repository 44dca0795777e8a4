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
  /** `what` is the rule that would forbid it. */
  | { readonly kind: "permission"; readonly what: Draft }
  | { readonly kind: "all-clear" };

const ALL_CLEAR =
  /^(?:(?:ok(?:ay)?|please|now)\W+)*(?:lift|remove|drop|clear|forget) (?:all |the |my |those |of ){1,3}(?:bans?|restrictions?)(?: now)?\W*$|^(?:请|现在)?(?:解除|取消)(?:所有|全部|之前)?的?(?:限制|禁令)\W*$/i;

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
  return words.some(isChange) && hasObject && words.every((token) => isChange(token) || is(token, "stuff", "files"));
}

function bansOf(clause: Clause, sentence: string, context: Context): Spoken[] {
  const { tokens, mood } = clause;
  const at = tokens.findIndex((token) => is(token, "no", "hands-off", "ask", "over"));
  const isTerse = /^no$/i.test(tokens[at]?.text ?? "") && /ing$|^commits$/i.test(tokens[at + 1]?.text ?? "");
  const isReport = is(tokens[at], "no") && NO_ORDER.test(tokens[at]?.text ?? "") && !isTerse;
  const isMereContrast =
    is(tokens[at], "over") &&
    !(
      context.preferred.length > 0 &&
      is(
        context.tokens.find((token) => !is(token, "filler", "must")),
        "use",
      )
    );
  if (
    clause.isConditional ||
    isReport ||
    isMereContrast ||
    !(isAddressed(tokens, at) || (is(tokens[at], "ask") && has(tokens, "must")))
  )
    return [];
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

function permissionsOf(clause: Clause, context: Context): Spoken[] {
  const { tokens } = clause;
  const may = tokens.findIndex((token) => is(token, "may"));
  const verb = tokens.findIndex((token) => is(token, ...VERBS) || (token.kind === "code" && token.text.includes(" ")));
  // "Push after I have looked" waits for the person, and "pushed" is no order.
  const isPutOff = has(context.tokens, "if") && has(context.tokens, "we") && may < 0;
  const isOrder = isAddressed(tokens, verb) && !/(?:ed|ing|[^s]s)$/i.test(tokens[verb]?.text.split(" ")[0] ?? "");
  const isGranted =
    may >= 0 && (isAddressed(tokens, may) || arePlain(tokens.slice(0, may), ...VERBS, "code", "named", "files"));
  if (isPutOff || has(tokens, "until", "over") || !(isOrder || isGranted)) return [];
  const words = core(tokens);
  const isOfFiles = !has(words, ...VERBS) && has(words, "code", "named");
  const readings = isOfFiles ? [words, [{ kind: "touch" as const, text: "" }, ...words]] : [words];
  const drafts = readings.flatMap((each) => bansIn({ ...clause, tokens: each }, { ...context, preferred: [] }));
  return drafts.map((what) => ({ kind: "permission", what }));
}

/** What a prompt forbids and permits, in its order. */
export function spokenIn(prompt: string, setting: Setting): Spoken[] {
  return ordersIn(prompt).flatMap((sentence): Spoken[] => {
    if (ALL_CLEAR.test(sentence)) return [{ kind: "all-clear" }];
    const clauses = clausesOf(tokensOf(sentence, setting.exists));
    const context = contextOf(clauses, { text: sentence }, setting);
    return clauses.flatMap((clause) =>
      forbids(clause) ? bansOf(clause, sentence, context) : permissionsOf(clause, context),
    );
  });
}
