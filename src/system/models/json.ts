// JSON on its way to a model and back.

import { parseJson } from "../json.ts";
import { oneLine } from "../text.ts";
import { isRecord } from "../values.ts";

/** Outside text for a prompt, as one line of JSON. It can close no tag, and a host takes no `@path` in it for a file. */
export function asData(value: unknown): string {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/<(?=[/A-Za-z])|(?<![A-Za-z0-9])@|[\u2028\u2029]/g, escaped);
}

export const withoutThinking = (answer: string): string => answer.replace(/^\s*<think>.*?(?:<\/think>|$)/s, "").trim();

/** The outermost stretches of a text whose braces balance. */
function* bracedParts(text: string): Generator<string> {
  let [start, depth, inString] = [0, 0, false];
  for (let index = 0; index < text.length; index++) {
    const char = text[index];
    if (inString && char === "\\") index++;
    else if (char === '"' && depth > 0) inString = !inString;
    else if (inString) continue;
    else if (char === "{" && depth++ === 0) start = index;
    else if (char === "}" && depth > 0 && --depth === 0) yield text.slice(start, index + 1);
  }
}

/**
 * The object that a model answered with, whatever thinking, fence or remark it put around it. Of several it takes the
 * last that has one of `keys`: a model may repeat its input before it answers.
 */
export function findObject(answer: string, keys: readonly string[]): Record<string, unknown> | undefined {
  const objects = [...bracedParts(withoutThinking(answer))].map(parseJson).filter(isRecord);
  return objects.findLast((object) => keys.some((key) => key in object));
}

/** As `findObject`, but throws if there is none. */
export function objectIn(answer: string, keys: readonly string[]): Record<string, unknown> {
  const found = findObject(answer, keys);
  if (found) return found;
  throw new Error(
    `the model's answer is not the JSON that it was asked for: "${oneLine(withoutThinking(answer), 80)}"`,
  );
}
