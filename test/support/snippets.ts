import fs from "node:fs";
import path from "node:path";
import { transformSync } from "esbuild";
import { writeFiles } from "./fixture.ts";
import { root } from "./package.ts";

/** A page's TypeScript blocks. `prints` has the comment after each `console.log`, which its output must hold. */
function snippetsOf(page) {
  const text = fs.readFileSync(path.join(root, "docs", page), "utf8");
  return [...text.matchAll(/^```ts\n(.*?)^```/gms)].map(({ 1: code, index }) => ({
    line: text.slice(0, index).split("\n").length,
    code,
    prints: [...code.matchAll(/console\.log\(.*; \/\/ (.+)/g)].map(([, printed]) => printed),
  }));
}

const needsFramework = ({ code }) => code.includes("withHooks");

/** The snippets of docs/library.md that run with nothing else installed. */
export const librarySnippets = () => snippetsOf("library.md").filter((snippet) => !needsFramework(snippet));

/** The rest of that page's snippets. */
export const frameworkSnippets = () => snippetsOf("library.md").filter(needsFramework);

/** Writes `code` into `dir` as `name.ts`, and beside it as the `name.js` that it returns. */
export function writeScript(dir, name, code) {
  writeFiles(dir, { [`${name}.ts`]: code, [`${name}.js`]: transformSync(code, { loader: "ts" }).code });
  return path.join(dir, `${name}.js`);
}

/** The arguments that have Node check these files strictly. */
export const typeCheck = (...args) => [
  path.join(root, "node_modules/typescript/bin/tsc"),
  ...["--noEmit", "--ignoreConfig", "--strict", "--module", "nodenext", "--target", "es2023"],
  ...args,
];
