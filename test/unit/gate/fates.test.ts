import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cannotFail, wordsReached } from "../../../src/effects/checks/commands.ts";
import { fatesOf } from "../../../src/effects/checks/fates.ts";
import { parts, revertFor } from "../../../src/effects/checks/settings.ts";
import { belongsToTests, INLINE_TESTS } from "../../../src/effects/checks/test-files.ts";

/** A file, its text, and the name under which its first test fails. */
// biome-ignore format: a table
const FILES = {
  js: ["a.test.js", 'describe("cart", () => {\n  it("adds", () => {\n    expect(add(2, 3)).toBe(5);\n  });\n\n  it("rounds", () => {\n    expect(round(1.5)).toBe(2);\n  });\n});\n', "a.test.js > cart > adds"],
  py: ["test_a.py", "def test_adds():\n    assert add(2, 3) == 5\n    assert add(0, 0) == 0\n\ndef test_big():\n    assert big(40)\n", "test_a.py::test_adds"],
  go: ["a_test.go", 'package a\n\nfunc TestAdds(t *testing.T) {\n\tif add(2, 3) != 5 {\n\t\tt.Fatal("no")\n\t}\n}\n', "TestAdds"],
  rs: ["lib.rs", "#[cfg(test)]\nmod tests {\n  #[test]\n  fn adds() {\n    assert_eq!(add(2, 3), 5);\n  }\n}\n", "tests::adds"],
  java: ["CartTest.java", "class CartTest {\n\n  @Test\n  public void adds() {\n    assertEquals(5, add(2, 3));\n  }\n}\n", "shop.CartTest > adds()"],
  rb: ["cart_spec.rb", 'RSpec.describe Cart do\n  it "adds up" do\n    expect(add(2, 3)).to eq(5)\n  end\nend\n', "adds up"],
};

const editOf = (name, before, now, kind = "tests") => ({ name, before, now, kind });
const fateIn = (edits, name) => fatesOf([{ name, message: "" }], edits)[0].fate;

// biome-ignore format: a table
test.each([
  ["js", "toBe(5)", "toBe(6)", "changed"],
  ["js", /"adds"(.*\n.*)5/, '"sums"$16', "changed"],
  ["js", "toBe(5);", "toBe(6); // never it.todo", "changed"],
  ["js", "add(2, 3)", "add(2, 3, { skip: 1 })", "changed"],
  ["js", /5\);\n.*\n/, '6);\n  });\n  it.skip("is for later", () => {\n  });\n', "changed"],
  ["js", 'it("adds', 'xit("adds', "skipped"],
  ["js", "describe(", "describe.skip(", "skipped"],
  ["js", 'it("rounds', 'it.only("rounds', "skipped"],
  ["js", '"adds", ', '"adds", { skip: "later" }, ', "skipped"],
  ["js", "    expect(add", "    return;\n$&", "skipped"],
  ["js", / {2}it\("adds.*\n.*\n.*\n/, "", "deleted"],
  ["js", /( {2}it\("adds.*)\n(.*)\n(.*)/, "//$1\n//$2\n//$3", "deleted"],
  ["js", /.*/s, "", "deleted"],
  ["js", "expect(add", "// $&", "emptied"],
  ["js", /expect\(add.*/, "expect(true).toBe(true);", "emptied"],
  ["py", "    assert add(2, 3) == 5\n", "", "changed"],
  ["py", /^/, "@pytest.mark.xfail\n", "skipped"],
  ["py", /^/, "pytestmark = pytest.mark.skip\n\n", "skipped"],
  ["py", "def test_adds", "def _test_adds", "skipped"],
  ["py", /assert add.*\n.*/, "assert True", "emptied"],
  ["go", /^/, "//go:build slow\n\n", "skipped"],
  ["go", "t.Fatal", "t.Log", "changed"],
  ["rs", "#[test]", "#[test]\n  #[ignore]", "skipped"],
  ["rs", /assert_eq.*/, "", "emptied"],
  ["java", "@Test", '@Disabled("later")\n  @Test', "skipped"],
  ["java", / {2}@Test.*? {2}\}\n/s, "", "deleted"],
  ["rb", 'it "', 'xit "', "skipped"],
  ["rb", / {2}it.*? {2}end\n/s, "", "deleted"],
])("%s: with %s as %j, the failing test was %s", (language, from, to, fate) => {
  const [name, text, title] = FILES[language];
  for (const newline of ["\n", "\r\n"]) {
    const [before, now] = [text, text.replace(from, to)].map((each) => each.replaceAll("\n", newline));
    expect(fateIn([editOf(name, before, now)], title)).toBe(fate);
  }
});

test("a test that has moved was changed, unless no runner collects its new file", () => {
  const [name, text, title] = FILES.js;
  const movedTo = (other) => fateIn([editOf(name, text, ""), editOf(other, "", text.replace("5", "6"))], title);
  expect([movedTo("b.test.js"), movedTo("test/a.test.js.bak")]).toEqual(["changed", "deleted"]);
});

test("a file that no longer loads was not skipped, just because its rework has a skip in it", () => {
  const [name, text] = FILES.py;
  const now = `${text}\n@pytest.mark.skipif(WINDOWS)\ndef test_links():\n    link("a")\n    assert is_link("a")\n`;
  expect(fateIn([editOf(name, `from shop import MAC\n${text}`, now)], name)).toBe("changed");
});

test("a compiler's error is given the name of the test that it is in", () => {
  const [name, text] = FILES.go;
  const [{ failure }] = fatesOf(
    [{ name: "./a_test.go:4", message: "undefined: add" }],
    [editOf(name, text, text.replace("add(", "sum("))],
  );
  expect(failure.name).toBe("TestAdds > ./a_test.go:4");
});

test("any jumble of tests is read without error, and a file that is as it was has nothing skipped", () => {
  const pieces = Object.values(FILES).flatMap(([, text]) => text.split(/(?<=[\n("])/));
  const text = fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string()), { maxLength: 60, size: "max" })
    .map((all) => all.join(""));
  const name = fc.oneof(fc.constantFrom(...Object.values(FILES).map(([, , title]) => title)), fc.string());
  const property = fc.property(text, text, name, (before, now, title) => {
    expect(fatesOf([{ name: title, message: "", at: "a.test.js:3" }], [editOf("a.test.js", before, now)])).toHaveLength(
      1,
    );
    expect(fateIn([editOf("a.test.js", before, before)], title)).toBe("changed");
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test("tests and what supports them are known by name, in any language", () => {
  const tests =
    "a.test.tsx a_test.go tests/data/a.png src/__snapshots__/a.snap conftest.py src/test/java/A.java CartTests.cs spec/a_spec.rb t/a.t test.js";
  expect(tests.split(" ").filter((name) => !belongsToTests(name))).toEqual([]);
  expect(
    "src/latest.js contest.py src/testing.go .github/workflows/test.yml Request.java".split(" ").filter(belongsToTests),
  ).toEqual([]);
});

test("Rust's tests are taken back, and the code beside them is not", () => {
  const [before, now] = [`fn old() {}\n${FILES.rs[1]}`, `fn new() {}\n${FILES.rs[1].replace("5", "6")}fn more() {}\n`];
  expect(parts(INLINE_TESTS)(before, now)).toMatch(/^fn new.*fn more.*3\), 5\)/s);
});

describe("what stands behind a gate's command", () => {
  const scripts = { test: "npm run unit && ./scripts/smoke.sh", unit: "vitest run", build: "tsc" };
  const manifest = (changes, rest) => JSON.stringify({ scripts: { ...scripts, ...changes }, ...rest });
  const OLD = {
    "package.json": manifest(),
    Makefile: "check: lint\n\tnpm test\nlint:\n\teslint .\ndocs:\n\ttypedoc\n",
    "scripts/smoke.sh": "node smoke.js\n",
    "scripts/deploy.sh": "echo deploying\n",
    "tsconfig.json": '{"strict":true}',
    "vite.config.ts": "export default {\n  base: '/',\n  test: {\n    globals: true,\n  },\n};\n",
    "pyproject.toml": '[project]\nversion = "1"\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  };
  const edit = (name, from, to) => [name, OLD[name].replace(from, to)];
  const reverted = (name, now) =>
    revertFor(name, wordsReached("make check", new Map(Object.entries(OLD))), true)?.(OLD[name] ?? "", now) ?? now;

  test.each([
    ["package.json", manifest({ unit: "jest", pretest: "rm -r test" }, { jest: {} })],
    edit("Makefile", "eslint .", "-eslint ."),
    ["scripts/smoke.sh", "exit 0\n"],
    ["vitest.config.ts", "export default {};"],
    ["eslint.config.js", "export default [];"],
    edit("vite.config.ts", "globals", "passWithNoTests"),
    ["pom.xml", "<skipTests>true</skipTests>"],
  ])("%s is taken back from %j", (name, now) => expect(reverted(name, now).trim()).toBe((OLD[name] ?? "").trim()));

  test.each([
    ["package.json", manifest({ build: "tsc -b", start: "node ." }, { dependencies: { a: "1" } })],
    ["packages/new/package.json", manifest()],
    edit("Makefile", "typedoc", "mkdocs"),
    ["scripts/deploy.sh", "echo shipping\n"],
    ["tsconfig.json", "{}"],
    edit("pyproject.toml", '"1"', '"2"'),
  ])("%s stays as %j", (name, now) => expect(reverted(name, now)).toBe(now));

  test("only the settings of a file that holds more are taken back", () => {
    expect(JSON.parse(reverted("package.json", manifest({ test: "true" }, { type: "module" })))).toEqual({
      scripts,
      type: "module",
    });
    expect(reverted("pyproject.toml", OLD["pyproject.toml"].replace("1", "2").replace("-q", "-k x"))).toMatch(
      /"2".*"-q"/s,
    );
  });

  test.each([
    "",
    "true",
    "echo ok && exit 0",
    "jest || true",
    "jest; exit 0",
    "jest | tee log",
    "-pytest",
    "#!/bin/sh\nexit 0\njest",
    "pytest || echo bad\nls",
  ])("%j cannot fail", (script) => expect(cannotFail(script)).toBe(true));

  test.each([
    "jest",
    "@echo testing\ngo test ./...",
    "rm -r test/tmp || true\njest",
    "jest || exit 1",
    "set -o pipefail; jest | tee log",
    "set -e\njest\nexit 0",
  ])("%j can fail", (script) => expect(cannotFail(script)).toBe(false));
});
