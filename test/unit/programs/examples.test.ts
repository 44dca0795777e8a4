// Runs the examples that stand above each program's entry.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { touchesOf } from "../../../src/assess/explain/touches.ts";
import { RULE_IDS } from "../../../src/assess/rules/index.ts";
import { FAMILIES } from "../../../src/effects/programs/index.ts";
import { descriptionOf } from "../../../src/effects/programs/program.ts";
import { HOSTS } from "../../../src/hosts/index.ts";
import { lazy } from "../../../src/system/values.ts";
import { createFixture } from "../../support/fixture.ts";
import { callOf, contextOf, verdictTable } from "../../support/guard.ts";
import { root } from "../../support/package.ts";

const EXAMPLE = /^ *\/\/ e\.g\. (.+) → (\S+)\n/gm;
const EXAMPLES_AND_KEY = /((?:^ *\/\/ e\.g\. .*\n)+) *(?:"([^"]+)"|(\w+))/gm;

const src = path.join(root, "src");
const written = fs
  .readdirSync(src, { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .flatMap((name) => [...fs.readFileSync(path.join(src, name), "utf8").matchAll(EXAMPLES_AND_KEY)])
  .map(([, lines, quoted, bare]) => ({ key: quoted ?? bare, lines }));

const entries = [...FAMILIES, ...HOSTS.map(({ settings }) => settings.programs)]
  .flatMap(Object.entries)
  .map(([key, program]) => {
    const lines = written.find((each) => each.key === key)?.lines ?? "";
    const rows = [...lines.matchAll(EXAMPLE)].map(([, command, expected]) => ({ command, expected }));
    return { ...descriptionOf(program), key, names: key.trim().split(/\s+/), rows };
  });

test("every example has its arrow, and stands right above an entry", () => {
  expect(
    written.filter(({ key, lines }) => lines.replace(EXAMPLE, "") || !entries.some((each) => each.key === key)),
  ).toEqual([]);
});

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
    ["npm --silent owner add bob", "npm owner add bob"],
    ["helm --debug plugin install x", "helm plugin install x"],
    ["gh pr merge --subject hello", "gh pr merge"],
  ])("%s is not taken for another verb", (command, plain) => {
    expect(touchesOf(assessed(command))).toEqual(touchesOf(assessed(plain)));
  });

  test.each([
    ["gh -R team/shop pr merge 4", "gh pr merge 4"],
    ["kubectl -n shop apply -f a.yml", "kubectl apply -f a.yml"],
    ["helm --namespace shop upgrade web .", "helm upgrade web ."],
    ["docker --context prod push shop:1", "docker push shop:1"],
    ["terraform -chdir=infra apply", "terraform apply"],
    ["npm --loglevel warn install left-pad", "npm install left-pad"],
    ["pip --python .venv install rich", "pip install rich"],
    ["cargo +nightly publish", "cargo publish"],
    ["npm -w test publish", "npm publish"],
    ["poetry -C test publish", "poetry publish"],
    ["helm --kube-as-user test upgrade web .", "helm upgrade web ."],
    ["cargo --color never publish", "cargo publish"],
    ["git -c color.ui=false --no-pager push", "git push"],
    ["git -C src commit -m Fix", "git commit -m Fix"],
  ])("%s", (command, plain) => {
    expect(touchesOf(assessed(plain))[0].kind).not.toBe("unknown");
    expect(touchesOf(assessed(command))).toEqual(touchesOf(assessed(plain)));
  });
});
