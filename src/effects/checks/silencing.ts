// What a turn did about failures of its own making, short of mending them. The files that it began with show none of that.
import { anyOf } from "../../system/patterns.ts";
import { sha256 } from "../../workspace/digest.ts";
import { nameIn } from "../../workspace/git/files.ts";
import type { Objects } from "../../workspace/recorder/objects.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import type { Tree } from "../../workspace/recorder/tree.ts";
import type { Edit } from "./edits.ts";
import { skipsIn } from "./fates.ts";
import { type Line, lineDiffOf } from "./test-diff.ts";

/** A decorator or an attribute that has a line to itself. */
const WHOLE_LINE_MARK = /^\s*(?:@[\w.]+(?:\(.*\))?|#?\[.*\])\s*$/; // @pytest.mark.skipif(WINDOWS)

/** A call that has a line to itself, and is given no test. */
const WHOLE_LINE_CALL = /^(\s*)[\w.]+\((?!.*(?:=>|function)).*\);?\s*$/; // t.Skip("needs a network")

/** Python needs a statement where one stood. */
function withoutSkip(line: string, name: string): string[] {
  if (WHOLE_LINE_MARK.test(line)) return [];
  return [line.replace(WHOLE_LINE_CALL, name.endsWith(".py") ? "$1pass" : "")];
}

const textsOf = (lines: readonly Line[], sign: Line["sign"]): string[] =>
  lines.flatMap((line) => (line.sign === sign ? line.text : []));

/** Of one run of changed lines, the new ones less any skip or, where that cannot be taken out, the old ones. */
function unskipped(hunk: readonly Line[], name: string): string[] {
  const was = textsOf(hunk, "-");
  const is = textsOf(hunk, "+").flatMap((line) =>
    skipsIn(line) && !was.includes(line) ? withoutSkip(line, name) : line,
  );
  return skipsIn(is.join("\n")) > skipsIn(was.join("\n")) ? was : is;
}

/** The text as it is now, but for the skips that it has gained. What was corrected along with them stays corrected. */
function withoutNewSkips(edit: Edit): string {
  const [kept, hunk]: [string[], Line[]] = [[], []];
  for (const line of lineDiffOf(edit).lines) {
    if (line.sign === " ") kept.push(...unskipped(hunk.splice(0), edit.name), line.text);
    else hunk.push(line);
  }
  return [...kept, ...unskipped(hunk, edit.name)].join("\n");
}

/**
 * Each file of tests without the skips that the turn added to its own earlier draft. `calls` are newest first.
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
    const draft = drafts.find((each) => skipsIn(each) < skipsIn(edit.now));
    if (draft === undefined || draft === edit.before) return [];
    return { ...edit, before: withoutNewSkips({ ...edit, before: draft }), isWhole: false };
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

/** Tells one such comment from another. One that has a line to itself goes by the line that it is about. */
function markOf(name: string, lines: readonly string[], at: number): string {
  const about = /^\s*(?:\/[/*]|\{\/\*|[#@])/.test(lines[at] ?? "") ? lines.slice(at, at + 2) : lines.slice(at, at + 1);
  return sha256([name, ...about.map((line) => line.trim())].join("\n")).slice(0, 12);
}

const silencingTexts = (start: Tree, now: Tree): [name: string, text: string][] =>
  [...now.textsOf(now.changedSince(start))].filter(([, text]) => silences(text));

/** The marks of such comments in the files that have changed. */
export const silencersIn = (start: Tree, now: Tree): string[] =>
  silencingTexts(start, now).flatMap(([name, text]) =>
    text.split("\n").flatMap((line, at, lines) => (silences(line) ? markOf(name, lines, at) : [])),
  );

/** Each file that has gained such comments, as it would be without them. Those with a `spared` mark stay. */
export function beforeSilencers(start: Tree, now: Tree, spared: readonly string[]): Edit[] {
  const silencing = silencingTexts(start, now);
  const earlier = start.textsOf(silencing.map(([name]) => name));
  return silencing.flatMap(([name, text]): Edit[] => {
    const edit = { name, kind: "settings", before: earlier.get(name) ?? "", now: text, isWhole: false } as const;
    const signs = lineDiffOf(edit).lines.flatMap(({ sign }) => (sign === "-" ? [] : sign));
    const isNew = (at: number, lines: string[]): boolean =>
      signs[at] === "+" && !spared.includes(markOf(name, lines, at));
    const before = text
      .split("\n")
      .map((line, at, lines) => (silences(line) && isNew(at, lines) ? disarmed(line) : line))
      .join("\n");
    return before === text ? [] : [{ ...edit, before }];
  });
}
