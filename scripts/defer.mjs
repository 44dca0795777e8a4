// An esbuild plugin for the hook's bundle. Most calls need few of its modules, and running the rest would cost more than the call.
import fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";

/** Modules in `src/` that run when one of their functions is first called. Their other exports must be plain data. */
const DEFERRED = [
  "assess/allowing.ts",
  "assess/approving/approval.ts",
  "assess/leaks.ts",
  "assess/company/kills.ts",
  "assess/company/stashes.ts",
  "assess/company/sweeps.ts",
  "assess/lookalikes.ts",
  "assess/own-rules/objections.ts",
  "effects/checks/departures.ts",
  "effects/opaque.ts",
  "effects/programs/conventions.ts",
  "effects/programs/network/services.ts",
  "effects/programs/production.ts",
  "effects/sharing.ts",
  "effects/sql/run.ts",
  "effects/windows/cmd/interpret.ts",
  "effects/windows/powershell/interpret.ts",
  "features/gate/background.ts",
  "features/gate/start.ts",
  "features/undo/recording.ts",
  "features/undo/tidy.ts",
  "features/undo/waiting.ts",
  "features/user-hooks/project-code.ts",
  "runtime/watchdog.ts",
  "system/toml.ts",
  "workspace/recorder/look.ts",
  "workspace/secrets/shapes.ts",
  "workspace/unsaved.ts",
];

/** So do each host's `settings-check.ts`, and each family of programs that this file lists. */
const FAMILY_LIST = "effects/programs/index.ts";

function familiesIn(list) {
  const matches = fs.readFileSync(list, "utf8").matchAll(/^import \{ (\w+) \} from "(\.\/.+)";$/gm);
  return { list, imports: [...matches].map(([, name, path]) => ({ name, file: join(dirname(list), path) })) };
}

/** Each file's exports, by running it. */
async function exportsOf(files, options) {
  const contents = `module.exports = [${files.map((file) => `require(${JSON.stringify(file)})`)}];`;
  const stdin = { contents, resolveDir: options.absWorkingDir };
  const { outputFiles } = await build({ ...options, stdin, format: "cjs", write: false });
  const module = {};
  new Function("module", "require", outputFiles[0].text)(module, createRequire(import.meta.url));
  return new Map(files.map((file, index) => [file, module.exports[index]]));
}

const isFunction = (value) => typeof value === "function" && !/^class\b/.test(String(value));

/** Source text for what stands in for an export. Importing one that has no stand-in fails the build. */
function standIn(name, value) {
  if (isFunction(value)) return `(...args) => load().${name}(...args)`;
  return (typeof value === "number" || typeof value === "string") && JSON.stringify(value);
}

function standInModule(file, exports) {
  const lines = Object.entries(exports).flatMap(([name, value]) => {
    const text = standIn(name, value);
    return text ? `export const ${name} = ${text};` : [];
  });
  return [`const load = () => require(${JSON.stringify(file)});`, ...lines].join("\n");
}

/** Takes the place of the list of families: it finds a program's family by name, and runs only that one. */
function familyIndex(families, modules) {
  const { FAMILIES } = modules.get(families.list);
  const rows = FAMILIES.map((table) => {
    const { file, name } = families.imports.find(({ file, name }) => modules.get(file)[name] === table);
    const names = ` ${Object.keys(table).join(" ")} `.replace(/\s+/g, " ");
    return `[${JSON.stringify(names)}, lazy(() => byName(require(${JSON.stringify(file)}).${name}))]`;
  });
  return `import { lazy } from "../../system/values.ts";
    import { byName } from "../tables.ts";
    const INDEX = [${rows}];
    export const programNamed = (name) => INDEX.findLast(([names]) => names.includes(" " + name + " "))?.[1]().get(name);`;
}

export async function deferModules(options) {
  const src = join(options.absWorkingDir, "src");
  const families = familiesIn(join(src, FAMILY_LIST));
  const checks = fs.readdirSync(join(src, "hosts")).map((id) => join(src, "hosts", id, "settings-check.ts"));
  const deferred = [...DEFERRED.map((path) => join(src, path)), ...checks.filter(fs.existsSync)];
  const modules = await exportsOf([...deferred, families.list, ...families.imports.map(({ file }) => file)], options);
  return {
    name: "defer-modules",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\..*\.ts$/ }, ({ path, kind, resolveDir }) => {
        const file = join(resolveDir, path);
        const isDeferred = kind === "import-statement" && (deferred.includes(file) || file === families.list);
        return isDeferred ? { path: file, namespace: "deferred" } : undefined;
      });
      onLoad({ filter: /./, namespace: "deferred" }, ({ path }) => ({
        contents: path === families.list ? familyIndex(families, modules) : standInModule(path, modules.get(path)),
        resolveDir: dirname(path),
      }));
    },
  };
}
