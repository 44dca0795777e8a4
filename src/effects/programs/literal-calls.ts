// Languages that Pawl does not evaluate. Only their calls that delete or start a shell are read, where given plain strings.
import type { Invocation } from "../invocation.ts";

const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;

const unquoted = (literal: string): string => literal.slice(1, -1).replace(/\\(["'\\])/g, "$1");

/** Strings and comments are matched too, so that a call inside one is passed over. */
const R_CALL = new RegExp(
  String.raw`${STRING}|#.*|\b(unlink|file\.remove|dir_delete|file_delete|system)\(\s*(${STRING}|c\([^()]*\))([^()]*)`,
  "g",
);

export function rCode(call: Invocation): void {
  const source = call.parse({ valued: "-e" }).values("-e").join("\n");
  for (const [, name, first = "", options = ""] of source.matchAll(R_CALL)) {
    const recursive = name === "dir_delete" || /^\s*,\s*(?:recursive\s*=\s*)?T/.test(options);
    for (const text of first.match(new RegExp(STRING, "g"))?.map(unquoted) ?? []) {
      if (name === "system") call.script(text);
      else call.disk.remove(text.replace(/^~(?=\/|$)/, call.scope.get("HOME") ?? "~"), { recursive });
    }
  }
  call.unknown();
}

export function appleScript(call: Invocation): void {
  const lines = call.parse({ valued: "-e -l -s" }).values("-e");
  const source = lines.length > 0 ? lines.join("\n") : (call.stdin() ?? "");
  for (const [, command] of source.matchAll(/"(?:[^"\\]|\\.)*"|--.*|\bdo (?:shell )?script\s+("(?:[^"\\]|\\.)*")/g))
    if (command) call.script(unquoted(command));
  const app = /\btell app(?:lication)? "(Messages|Mail|Microsoft Outlook)"/i.exec(source)?.[1];
  if (app && /\bsend\b/.test(source.replace(/"[^"]*"/g, ""))) call.analysis.message([], app);
  call.unknown();
}
