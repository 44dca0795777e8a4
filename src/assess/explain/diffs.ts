import { structuredPatch } from "diff";
import type { Action } from "../../effects/action.ts";
import { isKnown } from "../../effects/marks.ts";
import type { Caller } from "../../protocol/caller.ts";
import type { Diff } from "../../protocol/explanation.ts";
import { lstat } from "../../system/files.ts";
import { displayPath } from "../../system/paths.ts";
import { clip, oneLine, visible, withLf } from "../../system/text.ts";
import { peekText } from "../../workspace/peek-text.ts";
import type { ProposedCall } from "../proposed-call.ts";

const MAX_FILES = 10;
const MAX_LINES = 400;
const MAX_LINE_LENGTH = 1000;
/** Beyond this many changed lines, finding the shortest diff would keep a dialog waiting. */
const MAX_EDITS = 2000;

const linesIn = (text: string): string[] => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));

const wholesale = (before: string, after: string): string[] => [
  "@@",
  ...linesIn(before).map((line) => `-${line}`),
  ...linesIn(after).map((line) => `+${line}`),
];

/** The hunks of a unified diff. */
export function unified(before: string, after: string): string[] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MAX_EDITS });
  if (!patch) return wholesale(before, after);
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith("\\")),
  ]);
}

/** The change to one file. Where its new text is not known, an edit's own replacements stand in. */
function linesFor(path: string, text: string | undefined, action: Action | undefined, caller: Caller): string[] {
  const tidy = (content: string): string => withLf(caller.workspace.secrets.mask(content));
  const before = lstat(path) ? peekText(path) : "";
  const after = action?.kind === "write" ? action.content : text;
  if (before !== undefined && after !== undefined && isKnown(after) && !before.includes("\0"))
    return unified(tidy(before), tidy(after));
  if (action?.kind === "write") return wholesale("", tidy(action.content));
  return action?.kind === "edit"
    ? action.replacements.flatMap((each) => wholesale(tidy(each.before), tidy(each.after)))
    : [];
}

/** A diff for each file whose new text a call lets on. Of a secret file, it shows no line. */
export function diffsOf(call: ProposedCall): Diff[] {
  const { secrets } = call.workspace;
  const actions = call.actions();
  const writes = call.effects().filter((effect) => effect.kind === "write");
  const last = new Map(writes.map(({ path, text }) => [path, text]));
  const action = actions.length === 1 && last.size === 1 ? actions[0] : undefined;

  return [...last].slice(0, MAX_FILES).flatMap(([file, text]): Diff[] => {
    const all = linesFor(file, text, action, call);
    if (all.length === 0) return [];
    const countOf = (sign: string): number => all.filter((line) => line.startsWith(sign)).length;
    const path = oneLine(secrets.mask(displayPath(file, call.place)), 200);
    const sizes = { path, added: countOf("+"), removed: countOf("-") };
    if (secrets.isSecretFile(file)) return [{ ...sizes, lines: [], gap: "secret" }];
    const isLong = all.length > MAX_LINES || all.some((line) => line.length > MAX_LINE_LENGTH);
    const lines = all.slice(0, MAX_LINES).map((line) => visible(clip(line, MAX_LINE_LENGTH)));
    return [{ ...sizes, lines, ...(isLong && { gap: "long" }) }];
  });
}
