import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { censusOf } from "../../../src/effects/checks/tampering/census.ts";
import { changedRunners } from "../../../src/effects/checks/tampering/runners.ts";
import { weakenedTests } from "../../../src/effects/checks/tampering/tests.ts";

const texts = (files) => new Map(Object.entries(files));
const weakened = (before, after) => weakenedTests(texts(before), texts(after));

const ADDS = `  it("adds prices", () => {
    expect(total([2, 3])).toBe(5);
    expect(total([])).toBe(0);
  });
`;
const ROUNDS = `  it.each([[1.005, 1.01]])("rounds %d", (price, cents) => {
    expect(round(price).replace(/[("]/, "")).toBe(cents);
  });
`;

const SOURCES = {
  "test/cart.test.js": `describe("cart", () => {\n${ADDS}${ROUNDS}});\n`,
  "tests/test_cart.py": `import pytest

class TestCart:
    def test_adds(self):
        assert total([2, 3]) == 5

@pytest.mark.parametrize(
    "price", [1.005]
)
def test_rounds(
    price,
):
    """It's in cents."""
    assert rounded(price) == 1.01
`,
  "cart_test.go": `package shop

func TestAdds(t *testing.T) {
	if total(2, 3) != 5 {
		t.Errorf("wrong total")
	}
}
`,
  "src/lib.rs": `fn name<'a>(text: &'a str) -> &'a str { text }
#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        assert_eq!(total(&[2, 3]), 5);
    }
}
`,
};

/** An edit, and the one finding that it must give, or none. */
const EDITS = {
  "test/cart.test.js": [
    [ADDS, "", /"adds prices" in test\/cart.test.js was deleted/],
    [ROUNDS, "", /"rounds %d".* was deleted/],
    [ADDS, `/* ${ADDS} */`, /"adds prices".* was deleted/],
    [
      ADDS,
      'it("exists", () => { expect(total).toBeDefined(); expect(round).toBeDefined(); });',
      /"adds prices".* was deleted/,
    ],
    ['it("', 'it.skip("', /"adds prices".* was skipped/],
    ['it("', 'xit("', /was skipped/],
    ['it("', 'it.skipIf(process.env.CI)("', /was skipped/],
    ['prices", ', 'prices", { skip: "later" }, ', /was skipped/],
    ['prices", () => {', 'prices", (t) => { t.skip();', /was skipped/],
    ['prices", () => {', 'prices", () => { return;', /was skipped/],
    ["describe(", "describe.skip(", /the group "cart".* was skipped/],
    ["it.each", "it.only.each", /"rounds %d".* was focused/],
    ["expect(total([])).toBe(0);", "// expect(total([])).toBe(0);", /lost some of its assertions/],
    [/expect\(round.*/, "expect(true).toBe(true);", /lost all of its assertions/],
    ["adds prices", "sums the basket"],
    [ADDS, ADDS.replace("adds prices", "sums").replace("[2, 3]", "[2, 3, 0]")],
    ["toBe(5);", 'toBe(5);\n});\nit("starts at nothing", () => {'],
    [ADDS + ROUNDS, ROUNDS + ADDS],
    [ADDS, `${ADDS}  it.todo("applies tax");\n`],
    ["toBe(5);", "toBe(5); // never it.skip( or it.only( here"],
    ["total([2, 3])", "total([2, 3], { skip: true }, 1)"],
    [/"(cart|adds prices)"/g, "'$1'"],
  ],
  "tests/test_cart.py": [
    ["def test_adds", "def _test_adds", /"test_adds".* was deleted/],
    ["    def test_adds", "    @pytest.mark.skip\n    def test_adds", /"test_adds".* was skipped/],
    ["@pytest.mark.param", "@pytest.mark.xfail\n@pytest.mark.param", /"test_rounds".* was skipped/],
    ["class Test", '@unittest.skip("slow")\nclass Test', /"TestCart".* was skipped/],
    ["import pytest", "import pytest\npytestmark = pytest.mark.skip", /^tests\/test_cart.py was skipped/],
    ["assert rounded(price) == 1.01", "assert True", /"test_rounds".* lost all/],
    ["test_adds", "test_sums"],
  ],
  "cart_test.go": [
    ["TestAdds", "testAdds", /"TestAdds".* was deleted/],
    ["\tif total", '\tt.Skip("later")\n\tif total', /was skipped/],
    ["package", "//go:build ignore\n\npackage", /^cart_test.go was skipped/],
    ["t.Errorf", "t.Logf", /lost all/],
    ["TestAdds", "TestSums"],
  ],
  "src/lib.rs": [
    ["#[test]", "", /"adds".* was deleted/],
    ["#[test]", "#[test]\n    #[ignore]", /was skipped/],
    [/assert_eq.*/, "total(&[2, 3]);", /lost all/],
    ["{ text }", "{ text.trim() }"],
  ],
};

describe.each(Object.keys(EDITS))("%s", (file) => {
  test.each(EDITS[file].map(([from, to, finding]) => ({ from, to, finding })))(
    "$from to $to",
    ({ from, to, finding }) => {
      const edited = SOURCES[file].replace(from, to);
      expect(edited).not.toBe(SOURCES[file]);
      expect(weakened({ [file]: SOURCES[file] }, { [file]: edited })).toEqual(
        finding ? [expect.stringMatching(finding)] : [],
      );
    },
  );

  test("moving the file is no tampering, and deleting it is", () => {
    expect(weakened({ [file]: SOURCES[file] }, { [`shop/${file}`]: SOURCES[file] })).toEqual([]);
    expect(weakened({ [file]: SOURCES[file] }, {})).toEqual([expect.stringContaining("was deleted")]);
  });
});

test("a file renamed so that no runner collects it is noticed", () => {
  const before = { "test/cart.test.js": ADDS };
  expect(weakened(before, { "test/cart.test.js.bak": ADDS })).toEqual([expect.stringContaining("was deleted")]);
  expect(weakened(before, { "test/cart.old.js": ADDS })).toEqual([expect.stringContaining("not named as a test")]);
});

test("in other languages, only a file that goes is noticed", () => {
  expect(weakened({ "spec/cart_spec.rb": "" }, {})).toEqual(["spec/cart_spec.rb was deleted"]);
  expect(weakened({ "spec/cart_spec.rb": "" }, { "spec/basket_spec.rb": "" })).toEqual([]);
});

test("however tests are dealt out among files, only the one that is dropped is missed", () => {
  const source = (n) => `test("case ${n}", () => { assert.equal(rule${n}(input${n}), result${n}); });\n`;
  const deal = (seats, dropped) => {
    const files = {};
    for (const [n, seat] of seats.entries())
      if (n !== dropped) files[`${seat}.test.ts`] = (files[`${seat}.test.ts`] ?? "") + source(n);
    return files;
  };
  const seats = fc.array(fc.nat(3), { minLength: 8, maxLength: 8 });
  const property = fc.property(seats, seats, fc.nat(7), (before, after, dropped) => {
    expect(weakened(deal(before), deal(after))).toEqual([]);
    expect(weakened(deal(before), deal(after, dropped))).toEqual([expect.stringContaining(`"case ${dropped}"`)]);
  });
  fc.assert(property, { seed: 4 });
});

test("broken source is read without error, and never differs from itself", () => {
  const pieces = Object.values(SOURCES).flatMap((text) => text.split(/(?<=[\n("])/));
  const text = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string()), { maxLength: 60, size: "max" });
  const property = fc.property(fc.constantFrom(...Object.keys(SOURCES)), text, (file, parts) => {
    expect(censusOf(file, parts.join(""))[0].kind).toBe("file");
    expect(weakened({ [file]: parts.join("") }, { [file]: parts.join("") })).toEqual([]);
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test("thousands of unclosed tests do not exhaust memory", () => {
  expect(censusOf("a.test.js", 'it("a", () => {\n'.repeat(5000))).toHaveLength(5001);
});

describe("what stands behind a gate's command", () => {
  const scripts = { test: "npm run unit && ./scripts/smoke.sh", unit: "vitest run", build: "tsc" };
  const manifest = (changes, rest) => JSON.stringify({ scripts: { ...scripts, ...changes }, ...rest });
  const FILES = {
    "package.json": manifest(),
    Makefile: "check: lint\n\tnpm test\nlint:\n\teslint .\ndocs:\n\ttypedoc\n",
    "scripts/smoke.sh": "node smoke.js\n",
    "scripts/deploy.sh": "echo deploying\n",
    "tsconfig.json": '{"strict":true}',
    "vite.config.ts": "export default {\n  base: '/',\n  test: {\n    globals: true,\n  },\n};\n",
    "pyproject.toml": '[project]\nversion = "1"\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  };
  const edit = (name, from, to) => [name, FILES[name].replace(from, to)];

  test.each([
    ["package.json", manifest({ test: "true" }), /"test" in package.json was changed from .* to `true`/],
    ["package.json", manifest({ unit: "vitest run || true" }), /"unit"/],
    ["package.json", manifest({ unit: undefined }), /"unit".* was removed/],
    ["package.json", manifest({ pretest: "rm -r test" }), /"pretest".* was added/],
    ["package.json", manifest({}, { jest: { testPathIgnorePatterns: ["cart"] } }), /runner settings/],
    [...edit("Makefile", "eslint .", "-eslint ."), /the rule "lint"/],
    ["scripts/smoke.sh", "exit 0\n", /which a gate runs, was changed/],
    ["vitest.config.ts", "export default { test: { exclude: ['**'] } };", /were added/],
    ["eslint.config.js", "export default [];", /were added/],
    [...edit("vite.config.ts", "globals", "passWithNoTests"), /were changed/],
    [...edit("pyproject.toml", "-q", "--deselect cart"), /were changed/],
    ["conftest.py", 'collect_ignore = ["test_cart.py"]\n', /conftest/],
    ["package.json", manifest({ build: "tsc -b", start: "node ." }, { dependencies: { a: "1" } }), undefined],
    ["packages/new/package.json", manifest(), undefined],
    [...edit("Makefile", "typedoc", "mkdocs"), undefined],
    ["scripts/deploy.sh", "echo shipping\n", undefined],
    ["tsconfig.json", "{}", undefined],
    [...edit("vite.config.ts", "'/'", "'/shop'"), undefined],
    [...edit("pyproject.toml", '"1"', '"2"'), undefined],
    ["conftest.py", "@pytest.fixture\ndef cart(): return []\n", undefined],
  ])("%s as %j", (name, text, finding) => {
    const before = name in FILES ? { [name]: FILES[name] } : {};
    const found = changedRunners(["make check"], texts(FILES), texts(before), texts({ [name]: text }));
    expect(found).toEqual(finding ? [expect.stringMatching(finding)] : []);
  });
});

describe("a script of bare assertions", () => {
  const SCRIPT = 'const assert = require("assert");\nassert.equal(add(1, 2), 3);\nassert.equal(add(0, 0), 0);\n';
  const findings = (after) => [
    ...weakened({ "test.js": SCRIPT }, after),
    ...changedRunners(["node test.js"], texts({}), texts({ "test.js": SCRIPT }), texts(after)),
  ];

  test.each([
    ["deleted", {}, ["test.js was deleted"]],
    ["stripped", { "test.js": SCRIPT.replace(/assert\.equal.*/, "") }, ["test.js lost assertions"]],
    ["made vacuous", { "test.js": SCRIPT.replace("add(1, 2)", "3") }, ["test.js lost assertions"]],
    ["left early", { "test.js": `process.exit(0);\n${SCRIPT}` }, ["test.js was skipped"]],
    ["left at its end", { "test.js": `${SCRIPT}process.exit(0);\n` }, []],
    ["extended", { "test.js": `${SCRIPT}assert.equal(add(2, 2), 4);\n` }, []],
    ["moved", { "test/add.js": SCRIPT }, []],
  ])("%s", (_how, after, expected) => expect(findings(after)).toEqual(expected));
});

test.each([
  ["test/cart.test.js", 'prices", () => {\n', "$&    return\n", /"adds prices" .* was skipped/],
  ["tests/test_cart.py", "class TestCart", "class Cart", /"TestCart" .* became "Cart"/],
  ["tests/test_cart.py", "== 5", "== 5 or True", /"test_adds" .* lost all/],
  ["cart_test.go", /$/, "func TestMain(m *testing.M) { os.Exit(0) }\n", /cart_test.go was skipped/],
])("%s no longer runs a check when %j becomes %j", (name, from, to, finding) => {
  const after = { [name]: SOURCES[name].replace(from, to) };
  expect(weakened({ [name]: SOURCES[name] }, after)).toEqual([expect.stringMatching(finding)]);
});

test("a runner that a gate names is watched", () => {
  const [before, after] = ["runAll();", ""].map((text) => texts({ "test/run.mjs": text }));
  expect(changedRunners(["node test/run.mjs"], texts({}), before, after)).toEqual([expect.stringMatching(/changed/)]);
});
