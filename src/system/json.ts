import { expecting } from "./expected.ts";

/** The value that a text holds; `undefined` if it is not JSON. */
export const parseJson = (text: string): unknown => expecting("SyntaxError", () => JSON.parse(text));

export const MAX_DEPTH = 200;

/** Looks at the text, because building sixteen million nested arrays would take seconds. */
export function isTooDeep(json: string): boolean {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < json.length && depth <= MAX_DEPTH; index++) {
    const char = json[index];
    if (char === "\\") index++;
    else if (char === '"') inString = !inString;
    else if (inString) continue;
    else if (char === "[" || char === "{") depth++;
    else if (char === "]" || char === "}") depth--;
  }
  return depth > MAX_DEPTH;
}
