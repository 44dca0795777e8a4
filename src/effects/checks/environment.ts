// The variables that a check runs with.
import { delimiter, join, posix } from "node:path";
import type { Env } from "../../system/place.ts";
import type { Tree } from "../../workspace/recorder/tree.ts";
import type { ScratchCopy } from "../../workspace/scratch/copy.ts";
import { belongsToTests } from "./test-files.ts";

/** The folder from which Python imports a file: `src`, or else the one above its outermost package. */
function importFolderOf(name: string, tree: Tree): string {
  let folder = posix.dirname(name);
  while (folder !== "." && tree.has(`${folder}/__init__.py`)) folder = posix.dirname(folder);
  return /^(?:.*?\/)?src(?=\/)/.exec(name)?.[0] ?? (folder === posix.dirname(name) ? "." : folder);
}

/**
 * `CI` keeps test runners out of watch mode. Pytest runs no test at all once one file fails to load, and stops at the first
 * failure if its settings say so. Either way an old failure would hide every new one.
 */
export const environmentForChecks = (env: Env): Env => ({
  CI: "true",
  ...env,
  PYTEST_ADDOPTS: `--continue-on-collection-errors --maxfail=0 ${env.PYTEST_ADDOPTS ?? ""}`.trim(),
});

/**
 * Keeps a check in a scratch copy from reading the work tree's code, or writing to its builds.
 * `differing` are the files that the copy has in other versions than the work tree `now`.
 */
export function environmentIn(copy: ScratchCopy, env: Env, now: Tree, differing: readonly string[]): Env {
  const moved: Env = Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, value && copy.inward(value)]),
  );
  // An environment outside the project may have it installed from the work tree.
  const modules = differing.filter((name) => name.endsWith(".py") && !belongsToTests(name));
  const imports = [...new Set(modules.map((name) => join(copy.root, importFolderOf(name, now))))];
  return {
    ...moved,
    ...(imports.length > 0 && { PYTHONPATH: [...imports, moved.PYTHONPATH ?? []].flat().join(delimiter) }),
    // In a shared folder, Cargo would take what it built from the copy for a fresh build of the work tree.
    ...((env.CARGO_TARGET_DIR || now.has("Cargo.toml")) && { CARGO_TARGET_DIR: join(copy.root, "target") }),
    ...(env.UV_PROJECT_ENVIRONMENT && { UV_PROJECT_ENVIRONMENT: ".venv" }),
  };
}
