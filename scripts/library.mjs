// The part of the build that people import. Each entry comes as an ES module and as CommonJS, with types for both.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { ambientTypes } from "./ambient-types.mjs";
import { separateFiles } from "./lazy.mjs";

const CORE = "engine/index";
const PLUGINS = "library/plugins";

/** Sources by subpath, besides those two. */
const SMALL = {
  terminal: "library/terminal",
  pi: "frameworks/pi",
  "ai-sdk": "frameworks/ai-sdk",
  "openai-agents": "frameworks/openai-agents/index",
  langchain: "frameworks/langchain",
  "claude-agent-sdk": "frameworks/claude-agent-sdk",
};

const sourcesOf = (entries) =>
  Object.fromEntries(Object.entries(entries).map(([name, source]) => [name, `src/${source}.ts`]));

function write(file, text) {
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

/** The plugins load the same lazy files as the hook does, and start the same worker, from the folder above theirs. */
async function bundlePlugins(common, outDir) {
  const wanted = {};
  const fromAbove = {
    name: "separate-files-above",
    setup: ({ onResolve, onLoad }) =>
      separateFiles(wanted).setup({
        onLoad,
        onResolve: (options, resolve) =>
          onResolve(options, (args) => {
            const found = resolve(args);
            return found?.external ? { ...found, path: `.${found.path}` } : found;
          }),
      }),
  };
  await build({
    ...common,
    entryPoints: sourcesOf({ plugins: PLUGINS }),
    format: "cjs",
    outdir: join(outDir, "cjs"),
    supported: { "dynamic-import": false },
    define: { __dirname: "runtimeFolder" },
    banner: { js: '"use strict";\nconst runtimeFolder = require("node:path").dirname(__dirname);' },
    plugins: [fromAbove],
    minifySyntax: true,
    legalComments: "none",
  });
  const missing = Object.keys(wanted).find((name) => !fs.existsSync(join(outDir, `${name}.cjs`)));
  if (missing) throw new Error(`The plugins load ${missing}.cjs, which the command's build does not make.`);
  // Node would give `export *` a stray "module.exports" or "__esModule".
  const names = [
    ...fs.readFileSync(`${common.absWorkingDir}/src/${PLUGINS}.ts`, "utf8").matchAll(/^export function (\w+)/gm),
  ];
  write(
    join(outDir, "esm/plugins.js"),
    `export { ${names.map(([, name]) => name).join(", ")} } from "../cjs/plugins.js";\n`,
  );
}

/** The declaration files that the entries lead to, by name. */
function declarations(root) {
  const all = fs.mkdtempSync(join(os.tmpdir(), "pawl-types-"));
  try {
    const tsc = [join(root, "node_modules/typescript/bin/tsc"), "-p", "tsconfig.types.json", "--outDir", all];
    execFileSync(process.execPath, tsc, { cwd: root, stdio: "inherit" });
    const files = new Map([CORE, PLUGINS, ...Object.values(SMALL)].map((name) => [join(name), ""]));
    for (const name of files.keys()) {
      const text = fs.readFileSync(join(all, `${name}.d.ts`), "utf8").replace(/"(\.[^"]+)\.ts"/g, '"$1.js"');
      files.set(name, text);
      for (const [, path] of text.matchAll(/(?:from |import\()"([^"]+)"/g)) {
        if (!path.startsWith(".")) throw new Error(`The public types in ${name} need the package ${path}.`);
        const next = join(dirname(name), path.replace(/\.js$/, ""));
        if (!files.has(next)) files.set(next, "");
      }
    }
    return files;
  } finally {
    fs.rmSync(all, { recursive: true });
  }
}

export async function bundleLibrary(common, outDir) {
  const root = common.absWorkingDir;
  const { peerDependencies } = JSON.parse(fs.readFileSync(join(root, "package.json"), "utf8"));
  const small = { ...common, external: Object.keys(peerDependencies) };
  await Promise.all([
    build({ ...common, platform: "neutral", entryPoints: [`src/${CORE}.ts`], outfile: join(outDir, "index.js") }),
    build({ ...small, entryPoints: sourcesOf(SMALL), format: "esm", outdir: join(outDir, "esm") }),
    build({ ...small, entryPoints: sourcesOf({ index: CORE, ...SMALL }), format: "cjs", outdir: join(outDir, "cjs") }),
    bundlePlugins(common, outDir),
  ]);
  write(join(outDir, "cjs/package.json"), '{ "type": "commonjs" }\n');
  for (const [name, text] of declarations(root)) {
    for (const folder of ["types", "cjs/types"]) write(join(outDir, folder, `${name}.d.ts`), text);
  }
  fs.writeFileSync(join(outDir, "pawl-hooks.d.ts"), ambientTypes(join(outDir, "types/engine")));
}
