// What a tool call means to the gates: where it could write.

import { resolve } from "node:path";
import { type Effect, type EffectOf, hasTrait } from "../../effects/effect.ts";
import { realPath } from "../../system/files.ts";
import { currentWorkTree, workTreeAt } from "../../workspace/work-trees.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** A redirection to a name that is known only at run time leaves no effect. */
const COMPUTED_TARGET = />\|? [^\s]*[$`]/;

/** Where a program starts, and the folders that it is sent to by the usual options. */
const foldersOf = ({ folder, args }: EffectOf<"run">): string[] =>
  [".", ...args.filter((_word, index) => /^(?:-C|--prefix|--cwd|--dir|--directory)$/.test(args[index - 1] ?? ""))].map(
    (each) => realPath(resolve(folder, each)),
  );

/** The roots of the project's work trees in which a call could change a file. */
export function workTreesWritten(effects: readonly Effect[], workspace: Workspace): string[] {
  const paths: string[] = [];
  const runs: EffectOf<"run">[] = [];
  const harmless = new Set<string>();
  let isOpenEnded = false;
  for (const effect of effects) {
    switch (effect.kind) {
      case "write":
      case "delete":
      case "chmod":
      case "delete-unknown":
        if (effect.path === undefined) isOpenEnded = true;
        else paths.push(effect.path);
        break;
      case "run":
        isOpenEnded ||= !hasTrait(effect, "reads", "wraps", "sparesFiles") || COMPUTED_TARGET.test(effect.source);
        runs.push(effect);
        if (hasTrait(effect, "reads", "sparesFiles")) harmless.add(effect.program);
        break;
      case "unknown":
        isOpenEnded ||= !harmless.has(effect.program);
        break;
      case "unreadable":
        isOpenEnded = true;
        break;
    }
  }
  if (isOpenEnded) paths.push(...runs.flatMap(foldersOf));
  const roots = paths.flatMap((path) => workTreeAt(path, workspace) ?? []);
  return [...new Set(isOpenEnded ? [currentWorkTree(workspace), ...roots] : roots)];
}
