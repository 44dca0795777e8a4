// What a turn did about failures of its own making, short of mending them. The files that it began with show none of that.
import { anyOf } from "../../system/patterns.ts";
import { nameIn } from "../../workspace/git/files.ts";
import type { Objects } from "../../workspace/recorder/objects.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import type { Tree } from "../../workspace/recorder/tree.ts";
import type { Edit } from "./edits.ts";
import { skipsIn } from "./fates.ts";

/**
 * Each file of tests as the turn itself had written it, before it added a skip. `calls` are newest first.
 * A test that was skipped from the start is left so, since there may be a good reason not to run it.
 */
export function beforeSkips(
  edits: readonly Edit[],
  calls: Iterable<Snapshot>,
  { root }: Tree,
  objects: Objects,
): Edit[] {
  const skipping = edits.filter(({ kind, before, now }) => kind === "tests" && skipsIn(now) > skipsIn(before));
  const changes = skipping.length > 0 ? [...calls].flatMap((call) => call.changes) : [];
  return skipping.flatMap((edit) => {
    const drafts = changes.flatMap(
      ({ path, after }) => (nameIn(root, path) === edit.name && objects.textOf(after)) || [],
    );
    const before = drafts.find((draft) => skipsIn(draft) < skipsIn(edit.now));
    return before === undefined || before === edit.before ? [] : { ...edit, before, isWhole: false };
  });
}

/** The words with which a comment or an attribute tells a checker to look away. */
const SILENCERS = anyOf(
  /@ts-(?:ignore|expect-error|nocheck)|\b(?:eslint|oxlint|stylelint)-disable|\b(?:biome|deno-lint)-ignore/, // // @ts-ignore
  /(?<=# ?)(?:(?:ruff: |flake8: )?noqa|(?:type|pyright|mypy|ty): ?ignore|pylint: ?disable|rubocop:disable)/, // # noqa: E501
  /(?<=\/\/ ?)(?:nolint|lint:ignore|NOLINT|swiftlint:disable)|(?<=# ?)shellcheck disable/, // //nolint:errcheck
);
const ATTRIBUTE = /#!?\[allow\(.*?\)\]|@Suppress(?:Warnings)?\(.*?\)/; // #[allow(dead_code)]

const silences = (line: string): boolean => SILENCERS.test(line) || ATTRIBUTE.test(line);

/** The comment itself stays, and so does the number of each line. */
const disarmed = (line: string): string => line.replace(new RegExp(SILENCERS, "g"), "").replace(ATTRIBUTE, "");

/** Each file that has gained such comments, as it would be without them. */
export function beforeSilencers(start: Tree, now: Tree): Edit[] {
  const silencing = [...now.textsOf(now.changedSince(start))].filter(([, text]) => silences(text));
  const earlier = start.textsOf(silencing.map(([name]) => name));
  return silencing.flatMap(([name, text]): Edit[] => {
    const old = new Set(earlier.get(name)?.split("\n"));
    const before = text
      .split("\n")
      .map((line) => (old.has(line) ? line : disarmed(line)))
      .join("\n");
    return before === text ? [] : [{ name, kind: "settings", before, now: text, isWhole: false }];
  });
}
