import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { isRecord, valueAt } from "../../system/values.ts";
import type { Tree } from "../../workspace/recorder/tree.ts";

/** Go, Cargo and Maven fetch what a manifest names as they build. These name what was installed beforehand. */
const NAMES_INSTALLED = /^(?:package\.json|package-lock\.json|pnpm-lock\.yaml|requirements.*\.txt|(?!Cargo).*\.lock)$/;

/** Each version that a file asks for, in a form that stays the same when others are added. */
function versionsIn(name: string, text: string): string[] {
  if (posix.basename(name) !== "package.json")
    return text.split("\n").flatMap((line) => (/\d\.\d/.test(line) ? line.trim().replace(/,$/, "") : []));
  const lists = ["dependencies", "devDependencies", "overrides"].map((key) => valueAt(parse(text), key));
  return lists.filter(isRecord).flatMap((list) => Object.entries(list).map((entry) => JSON.stringify(entry)));
}

/** Whether a package that `earlier` had was replaced or removed. What is installed then no longer fits that tree. */
export function hasOtherPackages(now: Tree, earlier: Tree): boolean {
  const names = now
    .changedSince(earlier)
    .filter((name) => NAMES_INSTALLED.test(posix.basename(name)) && earlier.has(name));
  const [before, after] = [earlier.textsOf(names), now.textsOf(names)];
  return names.some((name) => {
    const kept = new Set(versionsIn(name, after.get(name) ?? ""));
    // A lock file that is too large to read may hold any change.
    return !before.has(name) || versionsIn(name, before.get(name) ?? "").some((version) => !kept.has(version));
  });
}
