import { basename } from "node:path";
import vm from "node:vm";
import { regexOf } from "../system/expected.ts";
import { errorCode } from "../system/files.ts";
import { oneLine } from "../system/text.ts";
import { type Payload, specOf } from "./events.ts";

export type Matcher =
  | { readonly kind: "all" }
  | { readonly kind: "names"; readonly names: readonly string[] }
  | { readonly kind: "regex"; readonly regex: RegExp }
  | { readonly kind: "invalid" };

/** The `code` of the error for a pattern that was cut off. */
export const RAN_AWAY = "ERR_SCRIPT_EXECUTION_TIMEOUT";

/** Generous, because it is wall time: a busy machine must not make an ordinary pattern fail. */
const REGEX_DEADLINE_MS = 1000;

export function parseMatcher(text: string | undefined, event: string): Matcher {
  if (!text || text === "*" || !specOf(event).matchOn) return { kind: "all" };
  const barsOnly = event === "FileChanged" || event === "StopFailure";
  if ((barsOnly ? /^[\w|]+$/ : /^[\w ,|-]+$/).test(text)) {
    const names = text.split(/[|,]/).map((name) => name.trim());
    return { kind: "names", names: names.filter(Boolean) };
  }
  const regex = regexOf(text);
  return regex ? { kind: "regex", regex } : { kind: "invalid" };
}

/** Only V8's own watchdog can interrupt a regular expression. `what` names the pattern in the error. */
export function testInTime(what: string, test: () => boolean): boolean {
  try {
    return vm.runInNewContext("test()", { test }, { timeout: REGEX_DEADLINE_MS }) === true;
  } catch (error) {
    if (errorCode(error) !== RAN_AWAY) throw error;
    throw Object.assign(new Error(`its ${oneLine(what)} ran away, and was cut off`), { code: RAN_AWAY });
  }
}

/** The names that a tool goes by. */
export const namesOfTool = (name: string): string[] => (name === "Agent" ? [name, "Task"] : [name]);

/** Throws on a regular expression that runs away. */
export function matches(text: string | undefined, payload: Payload): boolean {
  const event = payload.hook_event_name;
  const matcher = parseMatcher(text, event);
  if (matcher.kind === "all" || matcher.kind === "invalid") return matcher.kind === "all";

  const { matchOn = "" } = specOf(event);
  const value = String(payload[matchOn] ?? "");
  const subjects = matchOn === "tool_name" ? namesOfTool(value) : [matchOn === "file_path" ? basename(value) : value];
  return subjects.some((subject) =>
    matcher.kind === "names"
      ? matcher.names.includes(subject)
      : testInTime(`matcher ${matcher.regex}`, () => matcher.regex.test(subject)),
  );
}
