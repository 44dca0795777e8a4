// "Never add Co-Authored-By", "no emoji in commit messages".
import { shellQuote } from "../../system/text.ts";
import type { Context, Draft } from "./draft.ts";
import { arePlain } from "./groups.ts";
import { has, is, type Token } from "./tokens.ts";

const CO_AUTHOR = ["Co-Authored-By:", "Co-Authored-By: Claude <noreply@anthropic.com>"] as const;
const GENERATED = [
  String.raw`/generated (?:with|by) \W*(?:claude|codex|copilot|cursor|gemini|ai\b)/i`,
  "Generated with Claude Code",
] as const;
const ASSISTANT = [String.raw`/(?<!\.)\b(?:claude|anthropic)\b(?!\.md)/i`, "Written by Claude"] as const;
const EMOJI = [String.raw`/\p{Emoji_Presentation}|\uFE0F/u`, "🎉"] as const;

const PREFIX = [
  String.raw`/^(?:feat|fix|chore|docs|style|refactor|perf|test|build|ci)(?:\(.*\))?!?:/`,
  "fix: mend the login",
] as const;

/** GitHub closes an issue on these only where its number follows. */
const CLOSING = /^(?:fix|close|resolve)(?:e?[sd])?(?= #|$)/i;

export const commitSaying = (message: string): string => `git commit -m ${shellQuote(message)}`;

function phrasesOf({ kind, text }: Token): (readonly [phrase: string, example: string])[] {
  if (kind === "assistant" || /^(?:claude|anthropic)$/i.test(text)) return [ASSISTANT];
  if (kind === "emoji") return [EMOJI];
  if (/co-?author|共同作者/i.test(text)) return [CO_AUTHOR];
  if (/generated (?:with|by)/i.test(text)) return [GENERATED];
  if (kind === "attribution") return [CO_AUTHOR, GENERATED];
  const keyword = CLOSING.exec(text)?.[0];
  if (keyword) return [[`${keyword} #`, `${keyword} #1`]];
  // A short word, such as "fix" or "wip", is banned as a whole message and not as a part of one.
  return is({ kind, text }, "code", "quote") && /^\[.+\]$|^[\w-]+-\w+:?$|^\w+:$|^#\w+-[\w-]+$/.test(text)
    ? [[text, text]]
    : [];
}

const isAttribution = ({ kind, text }: Token): boolean =>
  kind === "attribution" || (is({ kind, text }, "code", "quote") && /co-?author|generated with/i.test(text));

/** What a forbidding clause keeps out of the messages of commits and pull requests. */
export function messageBans(clause: readonly Token[], context: Context): Draft[] {
  const tokens = clause.flatMap((token) => token.inside ?? token);
  const firstWord = tokens
    .slice(tokens.findIndex((token) => is(token, "no", "over")))
    .find((token) => !arePlain([token]));
  // "Never forget the trailer" and "do not remove it" want the opposite.
  if (
    has(tokens, "delete", "without", "if") ||
    /^(?:forget|omit|skip|drop|strip|miss|忘|漏|省)/i.test(firstWord?.text ?? "")
  )
    return [];
  const isOfCommits = [...context.tokens, ...context.heading].some(
    ({ kind, act }) => kind === "message" || act === "commit",
  );
  const isKeyword = has(context.tokens, "message") && tokens.some(({ text }) => CLOSING.test(text));
  const isSigned = tokens.some(isAttribution) && (isOfCommits || tokens.some(({ text }) => /co-?author/i.test(text)));
  const isPrefix =
    is(firstWord, "use") &&
    has(tokens, "conventional") &&
    !tokens.some(({ text }) => /^(?:prs?|titles?|pull)\b/i.test(text));
  if (isPrefix) return [{ does: "commit", message: [PREFIX[0]], examples: { stops: [commitSaying(PREFIX[1])] } }];
  if (!has(tokens, "message") && !isSigned && !isKeyword) return [];
  const wanted = tokens.filter(
    (token) =>
      !(isSigned && token.kind === "assistant") &&
      (isAttribution(token) || is(token, "assistant", "emoji", "code", "quote")),
  );
  const found = new Map(wanted.flatMap(phrasesOf));
  if (found.size === 0) return [];
  const examples = { stops: [...found.values()].map(commitSaying), passes: [commitSaying("Update CLAUDE.md")] };
  return [{ message: [...found.keys()], examples }];
}
