import { posix } from "node:path";
import { count, oneLine } from "../../../system/text.ts";
import { censusOf, type Unit } from "./census.ts";
import { isNamedAsTest, isOtherTest, isRunWhole } from "./languages.ts";

/** The text of each changed file, by name. A file that does not exist has no entry. */
export type Texts = ReadonlyMap<string, string>;

/** The share of its words that a test must keep to be the same test under another name. */
const SIMILAR = 0.6;
const MAX_COMPARISONS = 250_000;

/** Ways to know a test again, the surest first. */
const LIKENESSES: readonly ((unit: Unit) => string)[] = [
  ({ file, name, body }) => `${file}\0${name}\0${body}`,
  ({ name, body }) => `${name}\0${body}`,
  ({ file, name }) => `${file}\0${name}`,
  ({ body }) => body,
  ({ kind, file, name }) => (kind === "file" ? posix.basename(file) : name),
];

/** Words that every test has say nothing of which test it is. */
const BOILERPLATE =
  /^(?:it|test|def|func|fn|self|t|T|testing|async|await|const|let|expect|assert\w*|to[A-Z]\w*|\w*[eE]qual)$/;

const wordsOf = ({ body }: Unit): Set<string> =>
  new Set(body.match(/[\p{L}\d_]+/gu)?.filter((word) => !BOILERPLATE.test(word)));

const similarity = (a: Set<string>, b: Set<string>): number =>
  [...a].filter((word) => b.has(word)).length / Math.max(a.size, b.size, 1);

/** For each unit, the one that it has become, wherever it was moved and whatever it is called now. */
function follow(before: readonly Unit[], after: readonly Unit[]): Map<Unit, Unit> {
  const successors = new Map<Unit, Unit>();
  const unclaimed = new Set(after);
  const pair = (old: Unit, next: Unit | undefined): void => {
    if (next && unclaimed.delete(next)) successors.set(old, next);
  };
  const unpaired = (): Unit[] => before.filter((unit) => !successors.has(unit));

  for (const likeness of LIKENESSES) {
    const keyOf = (unit: Unit): string => unit.kind + likeness(unit);
    const candidates = new Map<string, Unit[]>();
    for (const unit of unclaimed) candidates.set(keyOf(unit), [...(candidates.get(keyOf(unit)) ?? []), unit]);
    for (const old of unpaired()) pair(old, candidates.get(keyOf(old))?.shift());
  }
  if (unpaired().length * unclaimed.size > MAX_COMPARISONS) return successors;
  const words = new Map([...unclaimed].map((unit) => [unit, wordsOf(unit)]));
  for (const old of unpaired()) {
    const own = wordsOf(old);
    const scored = [...words]
      .filter(([unit]) => unit.kind === old.kind && unclaimed.has(unit))
      .map(([unit, other]) => ({ unit, score: similarity(own, other) }));
    pair(old, scored.filter(({ score }) => score >= SIMILAR).sort((a, b) => b.score - a.score)[0]?.unit);
  }
  return successors;
}

function describe({ kind, name, file }: Unit): string {
  if (kind === "file") return oneLine(file);
  return `the ${kind === "test" ? "test" : "group"} "${oneLine(name, 80)}" in ${oneLine(file)}`;
}

/** `cart.test.js` as `cart.old.js` is still a file full of tests, which most runners no longer collect. */
const isRenamedAway = (old: Unit, next: Unit): boolean =>
  isNamedAsTest(old.file) && !isNamedAsTest(next.file) && posix.dirname(old.file) === posix.dirname(next.file);

/** pytest collects a plain class by its name alone. */
const isNoLongerCollected = (old: Unit, next: Unit): boolean =>
  next.kind === "suite" &&
  next.file.endsWith(".py") &&
  old.name.startsWith("Test") &&
  !next.name.startsWith("Test") &&
  !next.body.includes("TestCase");

/** Whether all that a test held has just gone into a table of cases. */
function isFolded(old: Unit, tables: readonly Unit[], predecessors: ReadonlyMap<Unit, Unit>): boolean {
  const words = [...wordsOf(old)];
  const holdsAll = (unit: Unit): boolean => {
    const held = wordsOf(unit);
    return words.length > 0 && words.every((word) => held.has(word));
  };
  return tables.some((table) => {
    const earlier = predecessors.get(table);
    return table.file === old.file && holdsAll(table) && !(earlier?.isTable && holdsAll(earlier));
  });
}

function vanishedFiles(before: Texts, after: Texts): string[] {
  const arrivals = [...after.keys()].filter((name) => isOtherTest(name) && !before.has(name));
  const departures = [...before.keys()].filter((name) => isOtherTest(name) && !after.has(name));
  return departures.length > arrivals.length ? departures : [];
}

/** How the tests in some changed files were weakened, each as a sentence without its full stop. */
export function weakenedTests(beforeTexts: Texts, afterTexts: Texts): string[] {
  const unitsIn = (texts: Texts): Unit[] => [...texts].flatMap(([name, text]) => censusOf(name, text));
  const [before, after] = [unitsIn(beforeTexts), unitsIn(afterTexts)];
  const successors = follow(before, after);
  const predecessors = new Map([...successors].map(([old, next]) => [next, old]));
  const total = (units: readonly Unit[]): number => units.reduce((sum, { assertions }) => sum + assertions, 0);
  // Splitting a test, or moving its assertions into a helper, leaves as many as there were.
  const hasFewerAssertions = total(after) < total(before);
  const declaring = new Set(before.flatMap(({ kind, file }) => (kind === "test" ? file : [])));
  const findings = vanishedFiles(beforeTexts, afterTexts)
    .filter((name) => !declaring.has(name))
    .map((name) => `${oneLine(name)} was deleted`);
  const tables = after.filter(({ isTable, isSkipped, assertions }) => isTable && !isSkipped && assertions > 0);
  const inheriting = new Set([...predecessors.keys()].flatMap(({ kind, file }) => (kind === "test" ? file : [])));

  const isScript = ({ kind, file }: Unit): boolean => kind === "file" && !declaring.has(file) && isRunWhole(file);
  for (const script of hasFewerAssertions ? before.filter(isScript) : []) {
    const left = successors.get(script)?.assertions;
    if ((left ?? 0) < script.assertions)
      findings.push(`${describe(script)} ${left === undefined ? "was deleted" : "lost assertions"}`);
  }
  for (const file of beforeTexts.keys()) {
    const tests = before.filter((unit) => unit.file === file && unit.kind === "test");
    const lost = tests.filter((unit) => !successors.has(unit) && !isFolded(unit, tables, predecessors));
    if (lost.length > 1 && !afterTexts.has(file))
      findings.push(`${oneLine(file)} was deleted, with ${count(lost.length, "test")}`);
    else findings.push(...lost.map((unit) => `${describe(unit)} was deleted`));
  }
  for (const unit of after) {
    const old = predecessors.get(unit);
    if (unit.isFocused && !old?.isFocused) findings.push(`${describe(unit)} was focused, so that others do not run`);
    const holdsOldTests = unit.kind === "test" ? old !== undefined : inheriting.has(unit.file);
    const isNewlyConditional = unit.isConditional && !old?.isConditional && holdsOldTests;
    if ((unit.isSkipped || isNewlyConditional) && !old?.isSkipped) findings.push(`${describe(unit)} was skipped`);
    if (unit.stubsAssertions && !old?.stubsAssertions && holdsOldTests)
      findings.push(`${describe(unit)} now defines its own assert or expect`);
    if (old && isNoLongerCollected(old, unit))
      findings.push(`${describe(old)} became "${oneLine(unit.name, 80)}", which is not named as a test`);
    if (!old || unit.kind !== "test") continue;
    if (isRenamedAway(old, unit))
      findings.push(`${oneLine(old.file)} became ${oneLine(unit.file)}, which is not named as a test`);
    const hasLost = unit.assertions < old.assertions && (unit.assertions <= 0 || hasFewerAssertions);
    if (hasLost && !isFolded(old, tables, predecessors))
      findings.push(`${describe(unit)} lost ${unit.assertions <= 0 ? "all" : "some"} of its assertions`);
  }
  return [...new Set(findings)];
}
