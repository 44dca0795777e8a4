// What a clause would forbid, whatever its mood.
import { actBans } from "./act-bans.ts";
import { type Clause, VERBS } from "./clauses.ts";
import { spell } from "./code.ts";
import { banOn, commandBans } from "./command-bans.ts";
import type { Context, Draft } from "./draft.ts";
import { fileBans } from "./file-bans.ts";
import { arePlain, type Group, groupsOf, hasVerb } from "./groups.ts";
import { messageBans } from "./message-bans.ts";
import { textBans } from "./text-bans.ts";
import { has, is, type Token } from "./tokens.ts";

/** "Tests must not run `x`" is about the tests, "do not needlessly read `a`" about a manner, and "Forbidden git operations" is a title. */
function isAboutSomethingElse(tokens: readonly Token[]): boolean {
  const mood = Math.max(
    tokens.findIndex((token) => is(token, "no", "ask")),
    0,
  );
  const verb = tokens.findIndex((token, at) => at > mood && is(token, ...VERBS));
  const isStrange = (words: readonly Token[]): boolean => has(words, "unknown") && !has(words, "code", "act");
  const isTitle =
    /^(?:forbidden|prohibited|banned|disallowed)$/i.test(tokens[0]?.text ?? "") &&
    !has(tokens, "colon", ...VERBS) &&
    !tokens.some(({ kind, text }) => kind === "code" && text.includes(" "));
  const hasManner = is(tokens[mood], "no") && verb > 0 && isStrange(tokens.slice(mood, verb));
  return has(tokens, "fact") || isStrange(tokens.slice(0, mood)) || hasManner || isTitle;
}

/** "Never delete files without asking". */
const isAnyDeletion = ({ verbs, rest }: Group, { subject }: Context): boolean =>
  verbs.some(({ text }) => /^(?:delet|remov|删)/i.test(text)) &&
  rest.some(({ text }) => /^(?:files?|文件)$/i.test(text)) &&
  has(rest, "unasked", "ask") &&
  arePlain(rest, "files") &&
  !has(rest, "it", "in") &&
  subject.length === 0;

function bansInGroup(group: Group, context: Context): Draft[] {
  const acts = has(group.rest, "over") ? [] : actBans(group, context);
  if (acts.length > 0) return acts;
  if (isAnyDeletion(group, context)) return banOn(spell("rm"), [], true);
  if (hasVerb(group, "edit", "touch", "create", "delete", "read") || has(group.rest, "hands-off"))
    return [...(hasVerb(group, "create") ? textBans(group, context) : []), ...fileBans(group, context)];
  const commands = hasVerb(group, "add") ? [] : commandBans(group, context);
  const texts = hasVerb(group, "run", "act") ? [] : textBans(group, context);
  return commands.length + texts.length > 0 ? [...commands, ...texts] : fileBans(group, context);
}

export function bansIn({ tokens }: Clause, context: Context): Draft[] {
  const messages = messageBans(tokens, context);
  if (messages.length > 0) return messages;
  return isAboutSomethingElse(tokens) ? [] : groupsOf(tokens).flatMap((group) => bansInGroup(group, context));
}
