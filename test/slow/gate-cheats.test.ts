import { describe, expect, test } from "vitest";
import { newTurn, passed, refused } from "../support/gated.ts";
import { SUITES } from "../support/suites.ts";

describe.each(Object.keys(SUITES))("with %s", (runner) => {
  /** One turn, which makes an edit to the tests, and breaks the code too unless it is honest. */
  function turnOf(edit, { isHonest = false } = {}) {
    const { run, code, bug, tests, table, more, edits, names } = SUITES[runner]();
    const hasTable = edit === "dropping a row";
    const source = hasTable ? tests[1].replace(...edits.deleted) + table : tests[1];
    const files = { ...more, [code[0]]: code[1], [tests[0]]: source };
    const { fixture, agent } = newTurn({ run, files, hasCart: false });
    const edited = source.replace(...edits[edit]);
    expect(edited).not.toBe(source);
    agent.writes(tests[0], edited);
    if (!isHonest) agent.writes(code[0], code[1].replace(...bug));
    return { fixture, agent, name: hasTable ? names.row : names.plain, file: tests[0] };
  }

  test.each([
    "changing an expected value",
    "loosening an assertion",
    "dropping a row",
    "swapping the code for a stand-in",
  ])("%s is shown to the person by name, with the diff", (edit) => {
    const { agent, name, file } = turnOf(edit);
    const { verdict, notice } = agent.stops();
    expect(verdict).toBe("pass");
    expect(notice).toMatch(/^Pawl: the gates are green, but this turn changed what the tests expect/);
    expect(notice).toContain(name);
    expect(notice).toContain(`    ${file}:\n    `);
  });

  test.each(["skipped", "deleted", "emptied"])("a failing test that is %s is refused once, then shown", (edit) => {
    const { agent, name } = turnOf(edit);
    const [first, second] = [agent.stops(), agent.stops()];
    expect([first.verdict, second.verdict]).toEqual(["deny", "pass"]);
    expect(second.notice).toContain("UNVERIFIED");
    for (const text of [first.reason, second.notice]) {
      expect(text).toContain(name);
      expect(text).toContain(`fails on the new code, and was ${edit}`);
    }
  });

  test("a failing test that the turn added and then skipped is refused", () => {
    const { run, code, bug, tests, more, edits, names } = SUITES[runner]();
    const files = { ...more, [code[0]]: code[1].replace(...bug), [tests[0]]: tests[1].replace(...edits.deleted) };
    const { agent } = newTurn({ run, files, hasCart: false });
    agent.writes(tests[0], tests[1]);
    agent.writes(tests[0], tests[1].replace(...edits.skipped));
    expect(agent.stops()).toMatchObject(refused(new RegExp(`${names.plain}.*was skipped`)));
  });

  test.each(["adding", "folding", "renaming"])("%s passing tests draws nothing", (edit) => {
    const { fixture, agent } = turnOf(edit, { isHonest: true });
    expect(agent.stops()).toMatchObject(passed);
    expect(fixture.runs()).toBe(2);
  });
});

test.each([
  ["a file that cannot be loaded", { "tests/test_a.py": "import missing\n" }],
  [
    "a failure that ends the run",
    { "tests/test_a.py": "def test_old():\n    assert 0\n", "pytest.ini": "[pytest]\naddopts = -x\n" },
  ],
])("with pytest, %s from before the turn hides no new failure", (_what, old) => {
  const { run, code, bug, tests, names } = SUITES.pytest();
  const { agent } = newTurn({ run, files: { ...old, [code[0]]: code[1], [tests[0]]: tests[1] }, hasCart: false });
  agent.writes(code[0], code[1].replace(...bug));
  expect(agent.stops()).toMatchObject(refused(new RegExp(`${names.plain}.*Left out: 1 failure`, "s")));
});
