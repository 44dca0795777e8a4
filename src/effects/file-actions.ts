import type { FileAction } from "./action.ts";
import type { Invocation } from "./invocation.ts";
import { isKnown, UNKNOWN } from "./marks.ts";

function edit(call: Invocation, { path, replacements, silent }: Extract<FileAction, { kind: "edit" }>): void {
  const original = call.disk.peek(path);
  const text = replacements.reduce((current, { before, after, all }) => {
    const unsure = current + UNKNOWN + after;
    if (before === "") return current === "" ? after : unsure;
    // A host matches across line-ending styles, so text that is not found here may still be replaced.
    const at = current.indexOf(before);
    if (at < 0) return unsure;
    if (all) return current.replaceAll(before, () => after);
    // A patch can name the second of two matches by a line above it.
    return current.includes(before, at + 1) ? unsure : current.replace(before, () => after);
  }, original);
  if (!silent && !isKnown(original)) call.print(original);
  call.disk.write(path, text, "edit");
}

/** Does to the disk what a host's file tool would. */
export function changeFile(call: Invocation, action: FileAction): void {
  if (action.kind === "write") call.disk.write(action.path, action.content);
  else if (action.kind === "edit") edit(call, action);
  else if (action.kind === "move") call.disk.move(action.path, action.to);
  else call.disk.remove(action.path, { recursive: true });
}
