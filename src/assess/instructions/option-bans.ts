// "Never pass `--no-verify`", "never build with --release".
import { exampleOf } from "../../effects/programs/acts.ts";
import { isCommand, spell } from "./code.ts";
import type { Context, Draft } from "./draft.ts";
import { arePlain, type Group, type Item } from "./groups.ts";
import { is, type Token } from "./tokens.ts";

/** Options that many programs have, each with its own meaning. */
const COMMON_OPTION = /^(?:-\w|--(?:force|all|yes|global|hard|watch|fix|write|update|verbose|quiet|help))$/;

/** "To get past a check" and "when committing" leave the ban whole. */
function isWhole(after: readonly Token[]): boolean {
  const first = after.find((token) => !is(token, "filler"));
  const saysWhen = after.every((token) => is(token, "if", "unknown") && /^when$|ing$/.test(token.text));
  return arePlain(after, "with", "code", "message") || is(first, "to") || saysWhen;
}

/** The program and verbs of the command that an option belongs to: the nearest before it, or else the next. */
function ownerOf(option: Token, context: Context): string | undefined {
  const tokens = context.tokens.flatMap((token) => token.inside ?? token);
  const isOwner = ({ kind, text }: Token): boolean => kind === "code" && isCommand(text, false, context);
  const owner =
    context.command ?? (tokens.slice(0, tokens.indexOf(option)).findLast(isOwner) ?? tokens.find(isOwner))?.text;
  return owner && spell(owner).head.slice(0, 3).join(" ");
}

export function optionBans({ object, after }: Item, { verbs }: Group, context: Context): Draft[] {
  if (!isWhole(after)) return [];
  const [option = ""] = object.text.split(" ");
  const ban = (where: Draft, command: string): Draft[] => [
    { ...where, args: [option], examples: { stops: [`${command} ${option}`] } },
  ];
  if (/^--(?:no-verify|amend)$/.test(option)) return ban({ program: "git" }, exampleOf("commit"));
  const [program, act] = [ownerOf(object, context), verbs.find((verb) => verb.act)?.act];
  if (program) return ban({ program }, program);
  if (act) return ban({ does: act }, exampleOf(act));
  return COMMON_OPTION.test(option) || !/^--[\w-]+$/.test(option) ? [] : ban({ direct: true }, "make");
}
