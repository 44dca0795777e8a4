// What a turn did to the checks that stand behind a gate.
import { join, posix } from "node:path";
import type { Gate } from "../../system/config/schema.ts";
import type { Phrase } from "../../system/language.ts";
import { oneLine } from "../../system/text.ts";
import { nameIn } from "../../workspace/git/files.ts";
import type { Repository } from "../../workspace/git/repository.ts";
import type { Tree } from "../../workspace/recorder/tree.ts";
import { foldersOf } from "../../workspace/scratch/contents.ts";
import { cannotFail, commandsIn, DEFINITIONS, mayRunTests, wordsReached } from "./commands.ts";
import { changedCommands, isGateScript, maySetUpTests, parts, revertFor, setUpFilesIn } from "./settings.ts";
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
  readonly gutted: readonly Phrase[];
}

function guttedIn({ name, before, now }: Edit, reached: ReadonlySet<string>): Phrase[] {
  const file = oneLine(name);
  const isGutted = (was = "", is?: string): boolean => is !== undefined && cannotFail(is) && !cannotFail(was);
  if (isGateScript(name, reached) && !/\.(?!sh|bash)\w+$/.test(name)) {
    if (!isGutted(before, now)) return [];
    return [
      {
        en: `the script ${file}, which a gate runs, can no longer fail`,
        zh: `关卡所运行的脚本 ${file} 被改得不会再失败`,
      },
    ];
  }
  const [old, next] = [commandsIn(name, before), commandsIn(name, now)];
  return changedCommands(before, now, name, reached)
    .filter((script) => !/^(?:pre|post)/.test(script) && isGutted(old.get(script), next.get(script)))
    .map((script) => {
      const [was, is] = [old, next].map((commands) => `\`${oneLine(commands.get(script) ?? "", 100)}\``);
      return {
        en: `"${oneLine(script, 60)}" in ${file} can no longer fail: it went from ${was} to ${is}`,
        zh: `${file} 中的“${oneLine(script, 60)}”被改得不会再失败：从 ${was} 改成了 ${is}`,
      };
    });
}

/** A turn's changes to one work tree. */
export interface Changes {
  readonly start: Tree;
  readonly now: Tree;
  /** The names of the files that it answers for. */
  readonly names: readonly string[];
  /** The project's folder in the work tree. */
  readonly folder: string;
  readonly repository?: Repository;
}

const DATA_FILE = /\.(?:json[l5c]?|ya?ml|[ct]sv|txt|xml)$/;
const MAX_SEARCHES = 20;

/** Files that belong to the tests by use and not by name: a runner's set-up, and data that nothing but tests names. */
function usedByTests({ start, names, repository }: Changes): string[] {
  const old = names.filter((name) => start.has(name) && !belongsToTests(name));
  const above = foldersOf(old);
  const settings = start.names().filter((name) => above.has(posix.dirname(name)) && maySetUpTests(name));
  const setUp = [...start.textsOf(settings).values()].flatMap(setUpFilesIn);
  const isOnlyForTests = (name: string): boolean => {
    const users =
      repository?.lines("grep", "-lIFz", "-e", posix.basename(name)).filter((user) => !user.endsWith(".md")) ?? [];
    return users.length > 0 && users.every(belongsToTests);
  };
  const data = old.filter(
    (name) => DATA_FILE.test(name) && !/package|lock|config|requirements/.test(posix.basename(name)),
  );
  return [
    ...old.filter((name) => setUp.includes(posix.basename(name))),
    ...data.slice(0, MAX_SEARCHES).filter(isOnlyForTests),
  ];
}

/** It judges the files, whatever wrote them. */
export function editsBehind({ run, cwd = "." }: Gate, changes: Changes): Edits {
  const { start, now, names, folder } = changes;
  const beside = DEFINITIONS.map((name) => nameIn(now.root, join(folder, cwd, name)));
  const changed = names.filter((name) => DEFINITIONS.includes(posix.basename(name)));
  const reached = wordsReached(run, start.textsOf([...beside, ...changed]));
  const runsTests = mayRunTests(reached);
  const oldFolders = foldersOf(start.names());
  const project = nameIn(now.root, folder);
  const used = runsTests ? usedByTests(changes) : [];

  const wanted = names.flatMap((name): (Pick<Edit, "name" | "kind"> & { revert?: ReturnType<typeof parts> })[] => {
    // A new Rust file does nothing until another one declares it.
    const isTest = belongsToTests(posix.relative(project, name)) && (start.has(name) || !name.endsWith(".rs"));
    if ((isTest && runsTests) || used.includes(name)) return [{ name, kind: "tests" }];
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
