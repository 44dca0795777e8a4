// esbuild plugins that keep what is slow to load off the path of an ordinary tool call.
import { createRequire } from "node:module";
import { isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** Each of these adds 2 to 6 ms to a start. */
const SLOW_BUILTINS = /^node:(?:child_process|crypto|zlib)$/;

/** A library may use a module in ways that the stand-ins here do not cover. */
const isOurs = ({ importer }) => importer !== "" && !/node_modules/.test(relative(src, importer));

const src = fileURLToPath(new URL("../src", import.meta.url));
const require = createRequire(import.meta.url);

/** Loads a slow built-in module on first use. Its functions may be imported by name; the rest through the default. */
export const lazyBuiltins = {
  name: "lazy-builtins",
  setup(build) {
    build.onResolve({ filter: SLOW_BUILTINS }, (args) =>
      args.kind === "import-statement" && isOurs(args) ? { path: args.path, namespace: "lazy" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => {
      const functions = Object.keys(require(path)).filter(
        (name) => /^[a-z]/.test(name) && typeof require(path)[name] === "function",
      );
      const lines = [
        `const load = () => require("${path}");`,
        "export default /* @__PURE__ */ new Proxy({}, { get: (_, name) => load()[name] });",
        ...functions.map((name) => `export const ${name} = (...args) => load().${name}(...args);`),
      ];
      return { contents: lines.join("\n") };
    });
  },
};

/** For each `import fs from "node:fs"`, esbuild would copy all of the module's properties at start-up. */
export const sharedFs = {
  name: "shared-fs",
  setup(build) {
    build.onResolve({ filter: /^node:fs$/ }, (args) =>
      args.kind === "import-statement" && isOurs(args) ? { path: args.path, namespace: "shared" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "shared" }, ({ path }) => {
      const lines = [
        `const fs = require("${path}");`,
        "export default fs;",
        "const member = (name) => fs[name];",
        ...Object.keys(require(path)).map((name) => `export const ${name} = /* @__PURE__ */ member("${name}");`),
      ];
      return { contents: lines.join("\n") };
    });
  },
};

/** The names of 17,000 packages. A rule needs them at once, so they are required when it first asks. */
const LARGE_DATA = "/popular.ts";

/** `features/memory/events.ts` becomes `lazy-memory-events`, and `@clack/prompts` becomes `lazy-clack-prompts`. */
function nameOf(entry) {
  const words = isAbsolute(entry) ? relative(src, entry).split(sep).slice(1) : entry.split("/");
  return ["lazy", ...words].join("-").replace(/@|\.ts$/g, "");
}

/**
 * Gives whatever our code loads with `await import()` a file of its own, with all that it imports, and adds it to
 * `entries`. Such a file has its own copy of each module, so they share no state and no classes.
 */
export const separateFiles = (entries) => ({
  name: "separate-files",
  setup(build) {
    const separate = (entry) => {
      entries[nameOf(entry)] = entry;
      return { path: `./${nameOf(entry)}.cjs`, external: true };
    };
    build.onResolve({ filter: /./ }, (args) => {
      if (args.namespace === "on-first-call") return separate(args.path);
      if (args.path.endsWith(LARGE_DATA) && isOurs(args))
        return { path: join(args.resolveDir, args.path), namespace: "on-first-call" };
      if (args.kind !== "dynamic-import" || args.path.startsWith("node:") || !isOurs(args)) return undefined;
      return separate(args.path.startsWith(".") ? join(args.resolveDir, args.path) : args.path);
    });
    build.onLoad({ filter: /./, namespace: "on-first-call" }, ({ path }) => ({
      contents: `export const popularIn = (registry) => require(${JSON.stringify(path)}).popularIn(registry);`,
    }));
  },
});
