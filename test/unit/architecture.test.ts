import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

/** Imports point down this list, never up. */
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

const STATEMENT = /^(?:import|export)\s+(type\s+)?(?:[\w\s{},*$]*?\sfrom\s+)?"([^"]+)";/gm;
const CALL = /\b(?:import|require)\("([^"]+)"\)/g;

/** `atLoad` is true for the imports that decide the order in which modules run. */
const imports = files.flatMap((from) => {
  const text = fs.readFileSync(path.join(src, from), "utf8");
  const found = [
    ...[...text.matchAll(STATEMENT)].map(([, type, name]) => ({ name, atLoad: !type })),
    ...[...text.matchAll(CALL)].map(([, name]) => ({ name, atLoad: false })),
  ];
  const resolve = (name) => (name.startsWith(".") ? path.join(path.dirname(from), name) : undefined);
  return found.map((entry) => ({ ...entry, from, to: resolve(entry.name) }));
});

const layerOf = (file) => LAYERS.indexOf(file.split(path.sep)[0]);
const named = (list) => list.map(({ from, name }) => `${from} imports ${name}`);

test("the scan finds imports of each kind", () => {
  expect(imports).toContainEqual(expect.objectContaining({ from: "cli/program.ts", to: "cli/init.ts", atLoad: true }));
  expect(imports).toContainEqual(expect.objectContaining({ from: "cli/main.ts", to: "cli/program.ts", atLoad: false }));
  expect(imports).toContainEqual(expect.objectContaining({ from: "cli/command.ts", name: "@clack/prompts" }));
});

test("every file is in a layer", () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
});

test("imports point down the layers", () => {
  expect(named(imports.filter(({ from, to }) => to && layerOf(to) < layerOf(from)))).toEqual([]);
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
  expect(files.filter((file) => DROPS_ERROR.test(fs.readFileSync(path.join(src, file), "utf8")))).toEqual([]);
});

test("no module needs itself in order to load", () => {
  const cycles = [];
  const done = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(" > "));
    if (trail.includes(file) || done.has(file)) return;
    for (const { from, to, atLoad } of imports) if (from === file && to && atLoad) visit(to, [...trail, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
  expect(cycles).toEqual([]);
});
