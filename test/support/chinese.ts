// Tells whether any of Pawl's own English is left in a text that the person is shown.
import { expect } from "vitest";

export const ZH = { language: "zh" };

const NOT_PAWLS = [
  /^ {4}.*/gm, // a test's output and its diff
  /`[^`\n]*`|“[^”\n]*”/g, // commands, names and people's sentences
  /[\w~./]*pawl \w+ [\da-f]{6,}|\bPawl\b/g,
  /[\w~.*-]*[./][\w.*/-]*\w/g, // paths, and the ids of rules
];

/** `names` are the other words in it that are not Pawl's, such as those of a gate or a test. */
export function expectChinese(text, pattern, names = []) {
  expect(text).toMatch(pattern);
  const named = names.reduce((rest, name) => rest.replaceAll(name, " "), text);
  const own = NOT_PAWLS.reduce((rest, other) => rest.replace(other, " "), named);
  expect(own.match(/[a-z]{2,}/gi) ?? [], text).toEqual([]);
}
