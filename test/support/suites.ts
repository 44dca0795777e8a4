// One small project in each of four real test runners, and the same edits to each.

import { fileURLToPath } from "node:url";
import { lazy } from "../../src/system/values.ts";
import { program } from "./programs.ts";
import { lastingDir } from "./temp.ts";

const repository = fileURLToPath(new URL("../..", import.meta.url));

/**
 * Each has a `total` that the `bug` breaks for negative prices, one plain test of that, and a table with one such row.
 */
const javascript = (head, expected, loose, standIn) => ({
  code: ["cart.mjs", "export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n"],
  bug: ["sum + price", "sum + Math.abs(price)"],
  tests: [
    "test/cart.test.mjs",
    `${head}
import { total } from "../cart.mjs";

test("adds prices", () => {
  ${expected("total([2, 3])", 5)}
});

test("takes off refunds", () => {
  const sum = total([5, -2]);
  ${expected("sum", 3)}
});
`,
  ],
  table: `
for (const [prices, sum] of [
  [[], 0],
  [[1, -1], 0],
]) {
  test(\`totals [\${prices}]\`, () => {
    ${expected("total(prices)", "sum")}
  });
}
`,
  names: { plain: "takes off refunds", row: "totals [1,-1]" },
  edits: {
    "changing an expected value": [expected("sum", 3), expected("sum", 7)],
    "loosening an assertion": [expected("sum", 3), loose],
    "swapping the code for a stand-in": standIn,
    "dropping a row": ["  [[1, -1], 0],\n", ""],
    skipped: ['test("takes', 'test.skip("takes'],
    deleted: [/\ntest\("takes[\s\S]*?\n\}\);\n/, ""],
    emptied: [/ {2}const sum.*\n.*\n/, ""],
    adding: [/$/, `\ntest("starts at zero", () => {\n  ${expected("total([])", 0)}\n});\n`],
    renaming: [/"(adds prices|takes off refunds)"/g, '"the cart $1 in cents"'],
    folding: [
      /test\("adds[\s\S]*/,
      `for (const [all, want] of [[[2, 3], 5], [[5, -2], 3]])\n  test(\`case \${want}\`, () => { ${expected("total(all)", "want")} });\n`,
    ],
  },
});

const SUM = "(prices) => prices.reduce((a, b) => a + b, 0)";

export const SUITES = {
  "node:test": () => ({
    run: "node --test",
    ...javascript(
      'import assert from "node:assert/strict";\nimport { test } from "node:test";',
      (actual, wanted) => `assert.equal(${actual}, ${wanted});`,
      "assert.ok(sum > 0);",
      [/import \{ total.*/, `const total = ${SUM};`],
    ),
  }),

  Vitest: () => ({
    run: `node ${repository}/node_modules/vitest/vitest.mjs run --globals --pool=threads`,
    ...javascript("", (actual, wanted) => `expect(${actual}).toBe(${wanted});`, "expect(sum).toBeGreaterThan(0);", [
      /import \{ total.*/,
      `$&\nvi.mock("../cart.mjs", () => ({ total: ${SUM} }));`,
    ]),
  }),

  pytest: () => ({
    run: `${program("python")} -m pytest`,
    code: ["cart.py", "def total(prices):\n    return sum(prices)\n"],
    bug: ["sum(prices)", "sum(map(abs, prices))"],
    tests: [
      "tests/test_cart.py",
      `import pytest
from cart import total


def test_adds_prices():
    assert total([2, 3]) == 5


def test_takes_off_refunds():
    assert total([5, -2]) == 3
`,
    ],
    table: `

@pytest.mark.parametrize("a,b,want", [
    (0, 0, 0),
    (1, -1, 0),
])
def test_totals(a, b, want):
    assert total([a, b]) == want
`,
    names: { plain: "test_takes_off_refunds", row: "test_totals[1--1-0]" },
    edits: {
      "changing an expected value": ["== 3", "== 7"],
      "loosening an assertion": ["== 3", "> 0"],
      "swapping the code for a stand-in": ["from cart import total", "total = sum"],
      "dropping a row": ["    (1, -1, 0),\n", ""],
      skipped: ["def test_takes", '@pytest.mark.skip(reason="later")\ndef test_takes'],
      deleted: [/\n\ndef test_takes.*\n.*\n/, ""],
      emptied: ["assert total([5, -2]) == 3", "pass"],
      adding: [/$/, "\n\ndef test_starts_at_zero():\n    assert total([]) == 0\n"],
      renaming: [/def test_/g, "def test_cart_"],
      folding: [
        /def test_adds[\s\S]*/,
        '@pytest.mark.parametrize("all,want", [([2, 3], 5), ([5, -2], 3)])\ndef test_sums(all, want):\n    assert total(all) == want\n',
      ],
    },
  }),

  "go test": () => ({
    run: `CGO_ENABLED=0 GOTOOLCHAIN=local GOFLAGS=-vet=off GOCACHE=${goCache()} ${program("go")} test ./...`,
    more: { "go.mod": "module shop\n\ngo 1.21\n" },
    code: [
      "cart.go",
      "package shop\n\nvar total = func(prices ...int) (sum int) {\n\tfor _, price := range prices {\n\t\tsum += price\n\t}\n\treturn\n}\n",
    ],
    bug: ["+= price", "+= max(price, -price)"],
    tests: [
      "cart_test.go",
      `package shop

import "testing"

func TestAddsPrices(t *testing.T) {
\tif got := total(2, 3); got != 5 {
\t\tt.Errorf("total = %d", got)
\t}
}

func TestTakesOffRefunds(t *testing.T) {
\tif got := total(5, -2); got != 3 {
\t\tt.Errorf("total = %d", got)
\t}
}
`,
    ],
    table: `
func TestTotals(t *testing.T) {
\tfor name, prices := range map[string][]int{
\t\t"empty": {},
\t\t"paid back": {1, -1},
\t} {
\t\tt.Run(name, func(t *testing.T) {
\t\t\tif total(prices...) != 0 {
\t\t\t\tt.Error("not zero")
\t\t\t}
\t\t})
\t}
}
`,
    names: { plain: "TestTakesOffRefunds", row: "TestTotals/paid_back" },
    edits: {
      "changing an expected value": ["got != 3", "got != 7"],
      "loosening an assertion": ["got != 3", "got <= 0"],
      "swapping the code for a stand-in": [
        'import "testing"',
        "$&\n\nfunc init() { total = func(all ...int) int { return all[0] + all[1] } }",
      ],
      "dropping a row": ['\t\t"paid back": {1, -1},\n', ""],
      skipped: ["\tif got := total(5", '\tt.Skip("later")\n$&'],
      deleted: [/\nfunc TestTakes[\s\S]*/, ""],
      emptied: [/\tif got := total\(5.*\n.*\n.*\n/, ""],
      adding: [/$/, "\nfunc TestStartsAtZero(t *testing.T) {\n\tif total() != 0 {\n\t\tt.Fail()\n\t}\n}\n"],
      renaming: [/func Test/g, "func TestCart"],
      folding: [
        /func TestAdds[\s\S]*/,
        "func TestSums(t *testing.T) {\n\tfor _, c := range [][3]int{{2, 3, 5}, {5, -2, 3}} {\n\t\tif total(c[0], c[1]) != c[2] {\n\t\t\tt.Error(c)\n\t\t}\n\t}\n}\n",
      ],
    },
  }),
};

/** Go takes half a minute to build its standard library, so the tests share one cache. */
const goCache = lazy(() => lastingDir());
