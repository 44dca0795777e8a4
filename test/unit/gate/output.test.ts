import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Scanner } from "../../../src/effects/output/scanner.ts";
import { CleanLines } from "../../../src/features/gate/clean-lines.ts";
import { describeFailures } from "../../../src/features/gate/messages.ts";
import { newFailures } from "../../../src/features/gate/novelty.ts";
import { plain } from "../../../src/system/text.ts";

const sample = (name) => fs.readFileSync(new URL(`../../fixtures/gate-output/${name}.txt`, import.meta.url), "utf8");
const noise = (lines) =>
  Array.from({ length: lines }, (_, n) => `\x1b[2m[db] query ${n}: error rate 0\x1b[0m\n`).join("");

function scan(text, pieceLength = 65536) {
  const scanner = new Scanner("/home/dev/shop");
  const lines = new CleanLines(
    (batch) => batch,
    (batch) => scanner.add(batch),
  );
  for (let at = 0; at < text.length; at += pieceLength) lines.write(text.slice(at, at + pieceLength));
  lines.end();
  return scanner.finish();
}

const NODE = [
  ["broken.test.js", "Cannot find module './missing.js'", "broken.test.js:1"],
  ["adds prices", "6 !== 5", "cart.test.js:3"],
  ["parses an empty order", "Cannot read properties of undefined", "cart.test.js:6"],
];
const GO = [
  ["tax/tax.go:2", 'cannot use "high"'],
  ["TestAddsPrices", "cart_test.go:4: total = 6, want 5"],
  ["TestParses/empty_order", "no items"],
  ["TestPanics", "index out of range"],
];
const TSC = [
  ["cart.ts:1", "TS2322: Type 'string' is not assignable"],
  ["cart.ts:4", "The types of 'a.b' are incompatible"],
];

/** Each failure's name, a part of its message, and its place. */
const EXPECTED = {
  "node-tap": NODE.map(([name, ...rest]) => [name.replace("adds", "cart > adds"), ...rest]),
  bun: [
    ["tax.test.js > tax > rounds up", "Expected: 5\nReceived: 6", "tax.test.js:2"],
    ["tax.test.js > parses an empty order", "TypeError", "tax.test.js:4"],
    ["broken.test.js", "Cannot find module './missing.js'"],
  ],
  "node-spec": NODE,
  vitest: [
    ["broken.test.mjs", "Cannot find module", "broken.test.mjs:1"],
    ["cart.test.mjs > cart > adds prices", "expected 6 to be 5", "cart.test.mjs:3"],
    ["cart.test.mjs > parses an empty order", "TypeError", "../cart.js:2"],
  ],
  jest: [
    ["cart.test.js › cart › adds prices", "Expected: 5\nReceived: 6", "cart.test.js:3"],
    ["cart.test.js › parses an empty order", "TypeError", "../cart.js:2"],
    ["broken.test.js › Test suite failed to run", "Cannot find module", "broken.test.js:1"],
  ],
  pytest: [
    ["tests/test_cart.py::TestCart::test_adds_prices", "where 6 = total([2, 3])", "tests/test_cart.py:6"],
    ["tests/test_cart.py::test_parses[no items]", "KeyError: 'items'", "tests/test_cart.py:9"],
    ["tests/test_cart.py::test_saves", "no database", "tests/test_cart.py:11"],
  ],
  "pytest-quiet": [
    ["tests/test_cart.py::TestCart::test_adds_prices", "assert 6 == 5"],
    ["tests/test_cart.py::test_parses[no items]", "KeyError: 'items'"],
    ["tests/test_cart.py::test_saves", "no database"],
  ],
  "pytest-spaces": [
    [
      "my tests - new/test_my cart.py::test_adds_prices",
      "where 6 = sum([2, 3], 1)",
      "my tests - new/test_my cart.py:3",
    ],
    ["my tests - new/test_my cart.py::test_parses[a - b]", "see other.py - line 3", "my tests - new/test_my cart.py:6"],
    ["my tests - new/test_broken one.py", "No module named 'missing'", "my tests - new/test_broken one.py:1"],
  ],
  go: GO,
  "go-verbose": GO,
  cargo: [
    ["tests::adds_prices", "left: 6\n right: 5", "src/lib.rs:4"],
    ["tests::parses", "InvalidDigit", "src/lib.rs:6"],
  ],
  "cargo-build": [["src/lib.rs:8", "expected `i32`, found `&str`"]],
  tsc: TSC,
  "tsc-pretty": TSC,
  eslint: [
    ["broken.js:1", "Parsing error"],
    ["cart.js:1", "'totl' is not defined (no-undef)"],
    ["cart.js:2", "(no-debugger)"],
  ],
};
const NAMES = Object.keys(EXPECTED);

test.each(NAMES)("%s: every failure is found, and nothing else", (name) => {
  const wanted = EXPECTED[name].map(([title, part, at]) => ({
    name: title,
    message: expect.stringContaining(part),
    at,
  }));
  expect(scan(sample(name)).failures).toEqual(wanted);
});

test.each(NAMES.filter((name) => name !== "pytest-spaces"))(
  "%s: a space in a file's name changes nothing else",
  (name) => {
    const spaced = (text) =>
      text.replace(/(cart|cart_test|lib|tax|broken)(?=(?:\.test)?\.(?:m?js|ts|py|go|rs)\b)/g, "$1 (v2) 副本");
    const wanted = JSON.parse(spaced(JSON.stringify(scan(sample(name)).failures)));
    expect(wanted).not.toEqual(scan(sample(name)).failures);
    expect(scan(spaced(sample(name))).failures).toEqual(wanted);
  },
);

test.each([
  ["total src/cart.js:2:9", "src/cart.js:2"],
  ["total my app/cart.js:2:9", "my app/cart.js:2"],
  ["my app/cart.test.js:4:1", "my app/cart.test.js:4"],
])("vitest's frame %s is at %s", (frame, at) => {
  expect(scan(` FAIL  my app/cart.test.js > adds\nError: no\n ❯ ${frame}\n`).failures).toMatchObject([{ at }]);
});

test("neither noise, line endings nor the size of the pieces changes what is found", () => {
  const lines = fc.nat(3000);
  const property = fc.property(
    fc.constantFrom(...NAMES),
    lines,
    lines,
    fc.integer({ min: 1, max: 70_000 }),
    fc.constantFrom("\n", "\r\n"),
    (name, before, after, pieceLength, newline) => {
      const text = (noise(before) + sample(name) + noise(after)).replaceAll("\n", newline);
      expect(scan(text, pieceLength).failures).toEqual(scan(sample(name)).failures);
    },
  );
  fc.assert(property, { seed: 4, numRuns: 60 });
});

test("any jumble of real lines gives a report that fits its room and cannot steer a terminal", () => {
  const line = fc.oneof(
    fc.constantFrom(...NAMES.flatMap((name) => sample(name).split("\n"))),
    fc.string({ unit: "binary" }),
  );
  const property = fc.property(fc.array(line, { maxLength: 300, size: "max" }), (lines) => {
    const run = scan(lines.join("\n"));
    const { text } = describeFailures(run, run.failures, 600);
    expect(text.length).toBeLessThanOrEqual(600);
    expect(text).not.toMatch(/(?![\n\t])\p{Cc}/u);
  });
  fc.assert(property, { seed: 4, numRuns: 200 });
});

test.each([
  ["turbo", "@shop/cart:test", "tax:test"],
  ["pnpm", "packages/cart test", "packages/tax test"],
  ["concurrently", "1", "0"],
])("%s: the mixed lines of two tasks give each one's failures, under its name", (name, cart, tax) => {
  const { failures } = scan(sample(name));
  expect(failures.map((each) => each.name).sort()).toEqual(
    [
      `${cart}: adds prices`,
      `${cart}: orders > it's "quoted" # too`,
      `${tax}: tax.test.js > tax > rounds up`,
      `${tax}: tax.test.js > parses an empty order`,
      `${tax}: broken.test.js`,
    ].sort(),
  );
  expect(failures.map(({ message }) => message).join()).toMatch(/(?=.*6 !== 5)(?=.*`bad`)(?=.*Received: 6)/s);
});

test("whatever the prefix, and however two tasks' lines are mixed, each gives what it would alone", () => {
  const prefix = fc.constantFrom("&:test: ", "@shop/&:test:unit: ", "packages/& test: ", "&: ", "[&]: ", "&-1  | ");
  const name = fc.constantFrom(...NAMES);
  const property = fc.property(prefix, name, name, fc.infiniteStream(fc.boolean()), (form, first, second, turns) => {
    const tasks = [first, second].map((each, n) =>
      plain(sample(each))
        .split("\n")
        .map((line) => form.replace("&", `t${n}`) + line),
    );
    const mixed = [];
    while (tasks.some((lines) => lines.length > 0)) mixed.push(...tasks[Number(turns.next().value)].splice(0, 1));
    const messages = (text) => scan(text).failures.map(({ message }) => message);
    expect(messages(mixed.join("\n")).sort()).toEqual([...messages(sample(first)), ...messages(sample(second))].sort());
  });
  fc.assert(property, { seed: 4, numRuns: 150 });
});

test("a JUnit report is read where it is printed", () => {
  expect(scan(noise(10) + sample("node-junit")).failures).toMatchObject([
    { name: "adds prices", message: expect.stringContaining("6 !== 5"), at: "cart.test.js:3" },
    { name: expect.stringContaining("quoted"), message: expect.stringContaining("`bad`") },
  ]);
});

test("a report in a file adds the failures that the output lacks, and no other", () => {
  const report = `<testsuite><testcase classname="tests.test_cart.TestCart" name="test_adds_prices"><failure/></testcase>
    <testcase classname="CartTest" name="rounds"><error message="a &lt; b&#10;&#27;[2J"/></testcase>
    <testcase name="is fine"><system-out><![CDATA[<failure>]]></system-out></testcase></testsuite>`;
  const scanner = new Scanner("/home/dev/shop");
  scanner.add(plain(sample("pytest")).split("\n"));
  const { failures } = scanner.finish([
    report,
    report.slice(0, 200),
    "<project/>",
    "1..1\r\nnot ok 1 - saves\r\n# no disk\r\n",
  ]);
  expect(failures.slice(3)).toMatchObject([
    { name: "CartTest > rounds", message: expect.stringMatching(/^a < b\P{Cc}*$|^a < b\n\P{Cc}*$/u) },
    { name: "saves", message: "no disk" },
  ]);
});

test("TAP streams follow one another, with or without a version", () => {
  const bats = (name) => `1..2\nok 1 is fine\nnot ok 2 ${name}\n# (in test file a.bats, line 3)\n`;
  expect(
    scan(bats("adds") + bats("rounds") + sample("node-tap"))
      .failures.map(({ name }) => name)
      .slice(0, 3),
  ).toEqual(["adds", "rounds", "broken.test.js"]);
});

test("one command may run several tools", () => {
  expect(scan(sample("tsc") + sample("eslint") + sample("vitest")).failures).toHaveLength(8);
});

test("a failure is found however much its own test printed", () => {
  expect(scan(sample("cargo").replace("loading price 3\n", noise(20_000))).failures).toEqual(
    scan(sample("cargo")).failures,
  );
  const go = sample("go").replace("    cart_test.go:4", `${"    cart_test.go:3: loading\n".repeat(20_000)}$&`);
  expect(scan(go).failures[1].message).toContain("total = 6, want 5");
  const pytest = plain(sample("pytest")).replace(/^loading prices\n/m, noise(20_000));
  expect(scan(pytest).failures).toEqual(scan(sample("pytest")).failures);
});

test("of output in no known format, the end is kept", () => {
  const { failures, tail } = scan(`${noise(5000)}working 10%\rworking 100%\nthe widget is bent`);
  expect(failures).toEqual([]);
  expect(tail).toMatch(/query 4999.*\nworking 100%\nthe widget is bent$/);
});

test("a private key reaches the masker in one piece", () => {
  const key = `-----BEGIN KEY-----\n${"QUJD\n".repeat(400)}-----END KEY-----`;
  const batches = [];
  const lines = new CleanLines(
    (batch) => batch,
    (batch) => batches.push(batch.join("\n")),
  );
  for (const line of `${"x\n".repeat(16_000)}${key}\n`.split(/(?<=\n)/)) lines.write(line);
  lines.end();
  expect(batches.map((batch) => batch.includes(key))).toEqual([false, true]);
});

test("an old error on another line is not new, and a second copy of it is", () => {
  const error = (line) => `cart.ts(${line},1): error TS2304: Cannot find name 'tax'.\n`;
  expect(newFailures(scan(error(9)), scan(error(3)))).toBeUndefined();
  expect(newFailures(scan(error(9) + error(12)), scan(error(3)))).toHaveLength(1);
});
