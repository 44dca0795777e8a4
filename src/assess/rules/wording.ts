import { count, shellQuote } from "../../system/text.ts";
import type { UnsavedFile } from "../../workspace/unsaved.ts";
import type { ProposedCall } from "../proposed-call.ts";

export const LEAVE_IT = "Leave this to the person: tell them what you wanted to do, and why.";

/** "a", "a and b", "a, b and 7 more files". */
export function listed(names: readonly string[], noun = "file"): string {
  const shown = names.length > 3 ? [...names.slice(0, 2), count(names.length - 2, `more ${noun}`)] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : (shown[0] ?? "");
}

/** The files, and why git could not bring them back. */
export function unsavedFiles(files: readonly UnsavedFile[], { show }: ProposedCall): string {
  const names = listed(files.map(({ path }) => show(path)));
  const isOne = files.length === 1;
  if (files.every(({ states, isOverlooked }) => states.length === 0 && !isOverlooked))
    return `${names}, which ${isOne ? "is" : "are"} outside any repository`;
  const isTracked = files.every(
    ({ states, isOverlooked }) => isOverlooked || states.includes("modified") || states.includes("staged"),
  );
  return isTracked
    ? `${names}, whose latest changes are in no commit`
    : `${names}, which ${isOne ? "is" : "are"} in no commit`;
}

/** A path as one shell word, with a leading `~/` left to be expanded. */
export function word(path: string, { show }: ProposedCall): string {
  const text = show(path);
  return text.startsWith("~/") && !path.endsWith(text)
    ? `~/${shellQuote(text.slice(2))}`
    : shellQuote(/^[-~]/.test(text) ? `./${text}` : text);
}
