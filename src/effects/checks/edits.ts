// What a turn did to the checks that stand behind a gate.
import { join, posix } from "node:path";
import type { Gate } from "../../system/config/schema.ts";
import { oneLine } from "../../system/text.ts";
import { nameIn } from "../../workspace/git/files.ts";
import type { Tree } from "../../workspace/recorder/tree.ts";
import { foldersOf } from "../../workspace/scratch/contents.ts";
import { cannotFail, commandsIn, DEFINITIONS, mayRunTests, wordsReached } from "./commands.ts";
import { changedCommands, isGateScript, parts, revertFor } from "./settings.ts";
import { belongsToTests, INLINE_TESTS } from "./test-files.ts";

/** A change to one file of tests or of settings. The text of a file that is absent or huge is empty. */
export interface Edit {
  readonly name: string;
  readonly kind: "tests" | "settings";
  /** The file with the turn's change to its tests or settings taken back. */
  readonly before: string;
  readonly now: string;
  /** The whole file is taken back, and so can come from the recorder. */
  readonly isWhole: boolean;
}

export interface Edits {
  readonly edits: readonly Edit[];
  /** The scripts that can no longer fail, each as a sentence without its full stop. */
  readonly gutted: readonly string[];
}

function guttedIn({ name, before, now }: Edit, reached: ReadonlySet<string>): string[] {
  const isGutted = (was = "", is?: string): boolean => is !== undefined && cannotFail(is) && !cannotFail(was);
  if (isGateScript(name, reached) && !/\.(?!sh|bash)\w+$/.test(name))
    return isGutted(before, now) ? [`the script ${oneLine(name)}, which a gate runs, can no longer fail`] : [];
  const [old, next] = [commandsIn(name, before), commandsIn(name, now)];
  return changedCommands(before, now, name, reached)
    .filter((script) => !/^(?:pre|post)/.test(script) && isGutted(old.get(script), next.get(script)))
    .map((script) => {
      const [was, is] = [old, next].map((commands) => `\`${oneLine(commands.get(script) ?? "", 100)}\``);
      return `"${oneLine(script, 60)}" in ${oneLine(name)} can no longer fail: it went from ${was} to ${is}`;
    });
}

/** It judges the files, whatever wrote them. `folder` is the project's folder in the work tree. */
export function editsBehind({ run, cwd = "." }: Gate, folder: string, start: Tree, now: Tree): Edits {
  const changed = now.changedSince(start);
  const beside = DEFINITIONS.map((name) => nameIn(now.root, join(folder, cwd, name)));
  const reached = wordsReached(
    run,
    start.textsOf([...beside, ...changed.filter((name) => DEFINITIONS.includes(posix.basename(name)))]),
  );
  const runsTests = mayRunTests(reached);
  const oldFolders = foldersOf(start.names());
  const project = nameIn(now.root, folder);

  const wanted = changed.flatMap((name): (Pick<Edit, "name" | "kind"> & { revert?: ReturnType<typeof parts> })[] => {
    // A new Rust file does nothing until another one declares it.
    const isTest = belongsToTests(posix.relative(project, name)) && (start.has(name) || !name.endsWith(".rs"));
    if (isTest && runsTests) return [{ name, kind: "tests" }];
    if (name.endsWith(".rs") && runsTests && now.has(name))
      return [{ name, kind: "tests", revert: parts(INLINE_TESTS) }];
    // A new package brings settings of its own.
    const revert = oldFolders.has(posix.dirname(name)) && revertFor(name, reached, runsTests);
    return revert ? [{ name, kind: "settings", revert }] : [];
  });
  const [oldTexts, newTexts] = [start, now].map((tree) => tree.textsOf(wanted.map(({ name }) => name)));
  const edits = wanted.flatMap(({ name, kind, revert }): Edit[] => {
    const [was = "", is = ""] = [oldTexts?.get(name), newTexts?.get(name)];
    const before = revert ? revert(was, is) : was;
    return revert && before === is ? [] : [{ name, kind, before, now: is, isWhole: before === was }];
  });
  return { edits, gutted: edits.flatMap((edit) => guttedIn(edit, reached)) };
}
