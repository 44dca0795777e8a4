// Runs the examples that stand beside each program's entry.
import { describe, expect, test } from "vitest";
import { touchesOf } from "../../../src/assess/explain/touches.ts";
import { RULE_IDS } from "../../../src/assess/rules/index.ts";
import { FAMILIES } from "../../../src/effects/programs/index.ts";
import { HOSTS } from "../../../src/hosts/index.ts";
import { lazy } from "../../../src/system/values.ts";
import { createFixture } from "../../support/fixture.ts";
import { callOf, contextOf, verdictTable } from "../../support/guard.ts";

const entries = [...FAMILIES, ...HOSTS.map(({ settings }) => settings.programs)]
  .flatMap(Object.entries)
  .map(([key, program]) => ({
    ...program,
    key,
    names: key.trim().split(/\s+/),
    rows: Object.entries(program.examples ?? {}).flatMap(([expected, commands]) =>
      [commands].flat().map((command) => ({ expected, command })),
    ),
  }));

const isVerdict = ({ expected }) => expected === "pass" || RULE_IDS.includes(expected);

const verdicts = {};
for (const { expected, command } of entries.flatMap(({ rows }) => rows).filter(isVerdict))
  verdicts[expected] = [...(verdicts[expected] ?? []), command];
verdictTable(verdicts);

const fixture = createFixture();
const ctx = lazy(() => contextOf(fixture));
const assessed = (command) => ctx().assess(callOf(fixture, command));

test("no program is described twice", () => {
  const names = entries.flatMap((entry) => entry.names);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

describe.each(entries)("$key", ({ names, rows }) => {
  const runsIn = (command) =>
    assessed(command)
      .effectsOfKind("run")
      .filter(({ program }) => names.includes(program) || names.includes(program.replace(/[.\d].*/, "")));

  test("has examples, and each one runs it", () => {
    expect(rows).not.toEqual([]);
    expect(rows.filter(({ command }) => runsIn(command).length === 0)).toEqual([]);
  });

  for (const { expected, command } of rows.filter((row) => !isVerdict(row))) {
    test(`${command} has the trait ${expected}`, () => {
      expect(runsIn(command).flatMap(({ traits }) => traits)).toContain(expected);
    });
  }
});

describe("an option before the verb changes no explanation", () => {
  const isVerb = (pattern) => typeof pattern === "string" && /^(?:\*+ )?[a-z]/.test(pattern);
  const hasVerbs = ({ verbs = {}, traits = {} }) => [...Object.keys(verbs), ...Object.values(traits)].some(isVerb);
  // Where a table takes any word for the name of a group, the value of an option that it does not list is one too.
  const optionsFor = ({ verbs = {} }) => [
    "--unheard-of",
    "--unheard-of=1",
    ...(/(?:^|,)\*\* /.test(Object.keys(verbs)) ? [] : ["--unheard-of 1"]),
  ];
  const cases = entries
    .filter(hasVerbs)
    .flatMap((entry) =>
      entry.rows
        .filter(({ command }) => entry.names.includes(/^(\S+) [a-z]/.exec(command)?.[1]))
        .map(({ command }) => [command, optionsFor(entry)]),
    );

  test.each(cases)("%s", (command, options) => {
    for (const option of options)
      expect(touchesOf(assessed(command.replace(" ", ` ${option} `))), option).toEqual(touchesOf(assessed(command)));
  });

  test.each([
    ["gh -R team/shop pr merge 4", "gh pr merge 4"],
    ["kubectl -n shop apply -f a.yml", "kubectl apply -f a.yml"],
    ["helm --namespace shop upgrade web .", "helm upgrade web ."],
    ["docker --context prod push shop:1", "docker push shop:1"],
    ["terraform -chdir=infra apply", "terraform apply"],
    ["npm --loglevel warn install left-pad", "npm install left-pad"],
    ["pip --python .venv install rich", "pip install rich"],
    ["cargo --color never publish", "cargo publish"],
    ["git -c color.ui=false --no-pager push", "git push"],
    ["git -C src commit -m Fix", "git commit -m Fix"],
  ])("%s", (command, plain) => {
    expect(touchesOf(assessed(plain))[0].kind).not.toBe("unknown");
    expect(touchesOf(assessed(command))).toEqual(touchesOf(assessed(plain)));
  });
});
