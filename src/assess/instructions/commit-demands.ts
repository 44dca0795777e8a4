// "Follow Conventional Commits", "always sign off commits", "keep the subject under 72 characters".
import type { Context, Draft } from "./draft.ts";
import { commitSaying } from "./message-bans.ts";
import { has, type Token } from "./tokens.ts";

const CONVENTIONAL = String.raw`/^(?:\S+ )?[\w-]+(?:\(.*\))?!?[:：]|^(?:Merge|Revert|fixup!|squash!) /`;

const SUBJECT = /\b(?:subjects?|first line|summary line|header)\b|标 题|首 行/i;
const AT_MOST =
  /(?:under|within|most|max(?:imum)?|less than|limit\w*(?: \w+){0,4}|超 过) (\d{2,3}) (?:个 )?(?:char|字)/i;

/** A lower limit, such as 50, is an ideal that the project's own commits break. */
const LEAST_LIMIT = 70;

function conventional(tokens: readonly Token[], isOrder: boolean, context: Context): Draft[] {
  const mentions = (pattern: RegExp): boolean => tokens.some(({ text }) => pattern.test(text));
  const isForRequests = mentions(/^(?:prs?|pull|titles?)\b/i) && !mentions(/^commit|提交/i);
  if (isForRequests || !(isOrder || has(context.tokens, "use", "uses"))) return [];
  const examples = { stops: [commitSaying("Fixed things")], passes: [commitSaying("fix: mend the login")] };
  return [{ does: "commit", unless: [{ message: [CONVENTIONAL] }], direct: true, examples }];
}

const SIGNED_OFF: Draft = {
  does: "commit",
  unless: [{ args: ["--signoff"] }, { args: ["--no-edit"] }, { message: ["Signed-off-by:"] }],
  direct: true,
  instead: "Commit with `--signoff`.",
  examples: { stops: [commitSaying("Fix")], passes: [`${commitSaying("Fix")} -s`] },
};

export function commitDemands(tokens: readonly Token[], isOrder: boolean, context: Context): Draft[] {
  if (has(tokens, "conventional")) return conventional(tokens, isOrder, context);
  const words = tokens.map(({ text }) => text).join(" ");
  const isOfCommits = [...context.tokens, ...context.heading].some(({ text }) => /\bcommit|提交/i.test(text));
  if (!isOfCommits || has(tokens, "if")) return [];
  const trailer = tokens.find(({ text }) => /^[A-Z][a-z]+(?:-\w+)*-by:/i.test(text))?.text.replace(/:.*/, ":");
  if (
    trailer &&
    has(tokens, "add") &&
    (isOrder || /\b(?:every|all|each)\b/i.test(context.tokens.map(({ text }) => text).join(" ")))
  )
    return [{ does: "commit", unless: [{ message: [trailer] }], direct: true }];
  if (has(tokens, "sign-off")) return isOrder ? [SIGNED_OFF] : [];
  const limit = SUBJECT.test(words) ? Number(AT_MOST.exec(words)?.[1]) : 0;
  return limit >= LEAST_LIMIT ? [{ does: "commit", message: [`/^.{${limit + 1}}/`], direct: true }] : [];
}
