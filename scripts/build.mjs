// Usage: node scripts/build.mjs [outDir]
// Bundles every dependency, so the installed package has none.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { jsonSchemaOf, withoutDescriptions } from "./config-schema.mjs";
import { bundleHook } from "./hook.mjs";
import { lazyBuiltins, separateFiles, sharedFs } from "./lazy.mjs";
import { bundleLibrary } from "./library.mjs";
import { licenceNotices } from "./notices.mjs";
import { bundlePage } from "./page.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const outDir = resolve(process.argv[2] ?? join(root, "dist"));
const { version } = JSON.parse(fs.readFileSync(join(root, "package.json"), "utf8"));

const ENTRIES = {
  cli: "src/cli/main.ts",
  program: "src/cli/program.ts",
  start: "src/runtime/start.ts",
  worker: "src/runtime/worker.ts",
  watcher: "src/runtime/watcher.ts",
  sender: "src/runtime/sender.ts",
  background: "src/runtime/background.ts",
};

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  target: "node20.19",
  // The CommonJS entry of jsonc-parser hides its imports from bundlers.
  mainFields: ["module", "main"],
  logLevel: "warning",
};

const commonJs = {
  ...common,
  format: "cjs",
  outdir: outDir,
  outExtension: { ".js": ".cjs" },
  // Turns import() into require(), which also works in a script that was started from the code cache.
  supported: { "dynamic-import": false },
  minifySyntax: true,
  minifyWhitespace: true,
  legalComments: "none",
  metafile: true,
};

const write = (name, data) => fs.writeFileSync(join(outDir, name), data);
const sha256 = (data) => createHash("sha256").update(data).digest("hex");

function emptyOutDir() {
  const names = fs.existsSync(outDir) ? fs.readdirSync(outDir) : [];
  const isOurs = outDir === join(root, "dist") || names.length === 0 || names.includes("hook.cjs");
  if (!isOurs) throw new Error(`${outDir} holds something other than a build, and building would delete it.`);
  for (const name of names) fs.rmSync(join(outDir, name), { recursive: true });
  fs.mkdirSync(outDir, { recursive: true });
}

/** What runs inside the hosts that load plugins. It decides nothing: it hands each event to the installed launcher. */
function pluginEntry() {
  const resolveDir = join(root, "src/hosts");
  const ids = fs.readdirSync(resolveDir).filter((id) => fs.existsSync(join(resolveDir, id, "plugin.ts")));
  return { resolveDir, contents: ids.map((id) => `export { ${id} } from "./${id}/plugin.ts";`).join("\n") };
}

async function bundleCommand() {
  const separate = {};
  const plugins = [lazyBuiltins, sharedFs, separateFiles(separate), withoutDescriptions];
  const main = await build({ ...commonJs, entryPoints: ENTRIES, external: ["./program.cjs"], plugins });
  await build({ ...commonJs, stdin: pluginEntry(), outdir: undefined, outfile: join(outDir, "plugin.cjs"), plugins });
  const metafiles = [
    await bundlePage(root, outDir),
    main.metafile,
    (await bundleHook(commonJs, common, plugins)).metafile,
  ];
  // A separate file may load further ones, which are only found in building it.
  for (let built = 0; built < Object.keys(separate).length; ) {
    const entries = Object.entries(separate).slice(built);
    built += entries.length;
    metafiles.push((await build({ ...commonJs, entryPoints: Object.fromEntries(entries), plugins })).metafile);
  }
  fs.chmodSync(join(outDir, "cli.cjs"), 0o755);
  for (const name of ["launcher.bash", "project-hook.bash"])
    fs.copyFileSync(join(root, "src/runtime", name), join(outDir, name));
  write("THIRD-PARTY-NOTICES.txt", licenceNotices(root, metafiles));
}

async function writeConfigSchema() {
  const entryPoints = ["src/system/config/schema.ts"];
  const { outputFiles } = await build({ ...common, entryPoints, format: "esm", write: false });
  const source = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  write("config.schema.json", `${JSON.stringify(jsonSchemaOf(source), null, 2)}\n`);
}

/** Lists what `pawl init` copies: everything but the library, which is `index.js` and the folders. */
function writeManifest() {
  const names = fs
    .readdirSync(outDir, { withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== "index.js")
    .map(({ name }) => name)
    .sort();
  const files = Object.fromEntries(names.map((name) => [name, sha256(fs.readFileSync(join(outDir, name)))]));
  const id = `${version}-${sha256(JSON.stringify(files)).slice(0, 12)}`;
  write("build.json", `${JSON.stringify({ v: 1, version, id, files }, null, 2)}\n`);
}

emptyOutDir();
await bundleCommand();
await writeConfigSchema();
await bundleLibrary(common, outDir);
writeManifest();
