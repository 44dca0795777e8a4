import { join, relative } from "node:path";
import type { Gate } from "../../../system/config/schema.ts";
import { slashed } from "../../../system/paths.ts";
import { peekText } from "../../../workspace/peek-text.ts";
import type { Tree } from "../../../workspace/recorder/tree.ts";
import { isOtherTest, languageOf } from "./languages.ts";
import { changedRunners, mayDefineChecks } from "./runners.ts";
import { weakenedTests } from "./tests.ts";

const DEFINITIONS = ["package.json", "Makefile", "makefile", "GNUmakefile", "justfile"];

/** The files whose earlier text `tamperingIn` compares. */
const isWatched = (name: string): boolean =>
  languageOf(name) !== undefined || isOtherTest(name) || mayDefineChecks(name);

/** The changes since `start` that weaken what the gates prove. It judges the files, whatever wrote them. */
export function tamperingIn(start: Tree, changed: readonly string[], gates: readonly Gate[], folder: string): string[] {
  const { root } = start;
  const names = changed.filter(isWatched);
  if (names.length === 0) return [];
  const before = start.textsOf(names);
  const after = new Map<string, string>();
  for (const name of names) {
    const text = peekText(join(root, name));
    if (text !== undefined) after.set(name, text);
  }
  const beside = gates.flatMap(({ cwd = "." }) =>
    DEFINITIONS.map((name) => slashed(relative(root, join(folder, cwd, name)))),
  );
  const commands = gates.map(({ run }) => run);
  return [...weakenedTests(before, after), ...changedRunners(commands, start.textsOf(beside), before, after)];
}
