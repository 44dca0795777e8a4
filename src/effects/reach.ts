// Where a call could write, and for how long.
import { resolve } from "node:path";
import { realPath } from "../system/files.ts";
import { currentWorkTree, workTreeAt } from "../workspace/work-trees.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Effect, type EffectOf, hasTrait } from "./effect.ts";

/** A redirection to a name that is known only at run time leaves no effect. */
const COMPUTED_TARGET = />\|? [^\s]*[$`]/;

/** Where a program starts, and the folders that it is sent to by the usual options. */
const foldersOf = ({ folder, args }: EffectOf<"run">): string[] =>
  [".", ...args.filter((_word, index) => /^(?:-C|--prefix|--cwd|--dir|--directory)$/.test(args[index - 1] ?? ""))].map(
    (each) => resolve(folder, each),
  );

export interface Reach {
  /** The roots of the project's work trees in which it could change a file. */
  readonly roots: readonly string[];
  /** Its effects may not name all that it changes. */
  readonly isOpenEnded: boolean;
  /** Neither is it open-ended, nor does it name a file to change, in the project or elsewhere. */
  readonly onlyReads: boolean;
}

export function reachOf(effects: readonly Effect[], workspace: Workspace): Reach {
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
  const real = (folder: string): string => (folder === workspace.place.cwd ? folder : realPath(folder));
  if (isOpenEnded) paths.push(currentWorkTree(workspace), ...[...new Set(runs.flatMap(foldersOf))].map(real));
  const roots = new Set(paths.flatMap((path) => workTreeAt(path, workspace) ?? []));
  return { roots: [...roots], isOpenEnded, onlyReads: paths.length === 0 };
}

/** Whether a call leaves something at work in the background. A server is taken to leave the project's files alone. */
export function outlastsCall(effects: readonly Effect[], isLeftByHost = false): boolean {
  const isWait = (effect: Effect): boolean => effect.kind === "run" && effect.program === "wait";
  const isLeft = effects.findLastIndex(({ kind }) => kind === "background") > effects.findLastIndex(isWait);
  return (isLeft || isLeftByHost) && !effects.some((effect) => hasTrait(effect, "server"));
}
