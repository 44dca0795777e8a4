import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { FAMILIES } from "../../src/effects/programs/index.ts";
import { loadInstallers } from "../../src/hosts/load.ts";

/** Imports point down this list, never up. Of the first three, the ways in, only the command starts another: the inbox. */
const LAYERS = [
  "library",
  "cli",
  "inbox",
  "runtime",
  "hosts",
  "frameworks",
  "features",
  "assess",
  "records",
  "protocol",
  "effects",
  "workspace",
  "system",
  "engine",
];

const src = fileURLToPath(new URL("../../src", import.meta.url));
const files = fs.readdirSync(src, { recursive: true }).filter((name) => /\.tsx?$/.test(name));

const textOf = (file) => fs.readFileSync(path.join(src, file), "utf8");

const STATEMENT = /^(?:import|export)\s+(?:type\s+)?(?:[\w\s{},*$]*?\sfrom\s+)?"([^"]+)";/gm;
const CALL = /\b(?:import|require)\("([^"]+)"\)/g;

/** Type-only and late imports count like any other. */
const imports = files.flatMap((from) => {
  const names = [STATEMENT, CALL].flatMap((pattern) => [...textOf(from).matchAll(pattern)].map(([, name]) => name));
  return names.map((name) => ({
    from,
    name,
    to: name.startsWith(".") ? path.join(path.dirname(from), name) : undefined,
  }));
});

const layerOf = (file) => LAYERS.indexOf(file.split(path.sep)[0]);
const named = (list) => list.map(({ from, name }) => `${from} imports ${name}`);

test("the scan finds imports of each kind", () => {
  expect(imports).toContainEqual(expect.objectContaining({ from: "cli/program.ts", to: "cli/init.ts" }));
  expect(imports).toContainEqual(expect.objectContaining({ from: "cli/main.ts", to: "cli/program.ts" }));
  expect(imports).toContainEqual(expect.objectContaining({ from: "assess/assessment.ts", to: "protocol/caller.ts" }));
  expect(imports).toContainEqual(expect.objectContaining({ from: "cli/command.ts", name: "@clack/prompts" }));
});

test("every file is in a layer", () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
});

test("imports point down the layers", () => {
  expect(named(imports.filter(({ from, to }) => to && layerOf(to) < layerOf(from)))).toEqual([]);
});

/** `features/gate` for a file of that feature. */
const featureOf = (file) => /^features\/[^/]+/.exec(file ?? "")?.[0];

test("no feature imports another, and no host or framework imports one", () => {
  const isAbove = (file) => layerOf(file) < LAYERS.indexOf("hosts");
  const strangers = imports.filter(
    ({ from, to }) => featureOf(to) && featureOf(from) !== featureOf(to) && !isAbove(from),
  );
  expect(named(strangers)).toEqual([]);
});

describe("no feature names", () => {
  const naming = (pattern) =>
    files.filter(featureOf).flatMap((file) => (pattern.exec(textOf(file)) ?? []).map((word) => `${file}: ${word}`));
  const anyOf = (words) => `(?:${words.join("|")})`;

  test("a host", async () => {
    const installers = await loadInstallers();
    // A feature may have a cursor of its own, so a name counts as its makers write it, and an id only in quotes.
    const names = anyOf(installers.map(({ name }) => name.split(" ")[0]));
    const ids = anyOf(installers.map(({ host }) => host.id));
    const pattern = new RegExp(`(?:\\b${names}\\b(?![>,])|"${ids}"|CLAUDE_|\\bhost [!=]==? ")`);
    for (const text of ['host === "x"', '"codex"', "// for Claude Code", "env.CLAUDE_PID"])
      expect(text).toMatch(pattern);
    expect(naming(pattern)).toEqual([]);
  });

  test("a program", () => {
    const programs = new Set(FAMILIES.flatMap(Object.keys).flatMap((names) => names.trim().split(/\s+/)));
    // Many a program has an everyday word for its name. A comparison with a name, or a list of names, is no such word.
    const comparison = /\bprogram [!=]==? "|[A-Z/]\.(?:has|test|includes)\([\w.]*\bprogram\)/;
    const listsPrograms = (text) =>
      (text.match(/wordSet\([^)]+\)|\(\?:[\w|-]+\)|\[(?:\s*"[\w-]+",?)+\s*\]/g) ?? []).find((list) => {
        const words = list.replace("wordSet", "").match(/[\w-]+/g) ?? [];
        return words.length > 2 && words.filter((word) => programs.has(word)).length > words.length / 2;
      });
    for (const text of ['wordSet("ls cat rg")', "/(?:npm|pnpm|yarn) run/", '["jest", "vitest", "tsc"]'])
      expect(listsPrograms(text)).toBeTruthy();
    expect(naming(comparison)).toEqual([]);
    expect(files.filter(featureOf).flatMap((file) => listsPrograms(textOf(file)) ?? [])).toEqual([]);
  });
});

test("the engine imports no package and nothing of Node's", () => {
  expect(named(imports.filter(({ from, to }) => from.startsWith("engine/") && !to))).toEqual([]);
});

test("only the library's entry for plugins loads the features", () => {
  const light = imports.filter(({ from }) => from.startsWith("frameworks/") || from === "library/terminal.ts");
  expect(
    named(light.filter(({ to }) => to && !/^(?:frameworks|engine|system\/(?:values|text|result-shape|json))/.test(to))),
  ).toEqual([]);
});

/** A `catch` with no name for its error, or a rejection handler with no parameter. */
const DROPS_ERROR = /\bcatch\s*(?:\{|\(_)|\.catch\(\s*(?:async\s*)?\((?:\)|_)|\.then\(undefined,|"error", \(\)/;

test("no catch drops its error", () => {
  for (const code of ["} catch {", "p.catch(() => 1)", "p.then(undefined, f)", 's.on("error", () => 1)'])
    expect(code).toMatch(DROPS_ERROR);
  expect(files.filter((file) => DROPS_ERROR.test(textOf(file)))).toEqual([]);
});

test("no file leads back to itself, not even through a type", () => {
  const cycles = [];
  const done = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(" > "));
    if (trail.includes(file) || done.has(file)) return;
    for (const { from, to } of imports) if (from === file && to) visit(to, [...trail, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
  expect(cycles).toEqual([]);
});
