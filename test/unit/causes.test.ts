import fs from "node:fs";
import { expect, test } from "vitest";
import { LANGUAGES } from "../../src/assess/explain/languages/index.ts";
import { causeInWords, knownCauses } from "../../src/system/causes.ts";
import { findLanguageCode } from "../../src/system/language.ts";

const src = new URL("../../src/", import.meta.url);
const source = fs
  .readdirSync(src, { recursive: true })
  .filter((name) => name.endsWith(".ts") && !name.endsWith("causes.ts"))
  .map((name) => fs.readFileSync(new URL(name, src), "utf8").replaceAll("\\`", "`"))
  .join("\n");

const SLOT = /\{\w+\}/g;

test("each cause is still worded so where it arises", () => {
  const piecesOf = (text) => text.split(/\{\w+\}|[,.()]/).map((piece) => piece.trim());
  expect(knownCauses().flatMap(({ en }) => piecesOf(en).filter((piece) => !source.includes(piece)))).toEqual([]);
});

test("each cause is recognised as itself, and keeps all that it names", () => {
  const filled = (text) => text.replace(SLOT, (slot) => `<$&${slot.slice(1, -1)}>`);
  for (const { en, zh } of knownCauses()) {
    expect(causeInWords(filled(en))).toEqual({ en: filled(en), zh: filled(zh) });
    expect(new Set(zh.match(SLOT))).toEqual(new Set(en.match(SLOT)));
  }
});

test("a cause within a cause is translated, and one that is not Pawl's is kept", () => {
  expect(causeInWords("it could not start: there is no folder a").zh).toBe("无法启动：目录 a 不存在");
  expect(causeInWords("could not start: spawn EACCES").zh).toBe("无法启动：spawn EACCES");
  expect(causeInWords("ENOSPC: no space left on device").zh).toBe("ENOSPC: no space left on device");
});

test("each name of a language leads to it", () => {
  for (const { code, names } of LANGUAGES) for (const name of names) expect(findLanguageCode(name)).toBe(code);
});
