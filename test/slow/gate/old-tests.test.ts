import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { FAKE_SECRET } from "../../support/fixture.ts";
import { BUGGY, CART, newTurn, passed, refused, TESTS, unverified } from "../../support/gated.ts";
import { pawl, run } from "../../support/product.ts";
import { program } from "../../support/programs.ts";

const FILE = "test/cart.test.js";
const MATCHED = TESTS.replace("5)", "6)");
const EXTENDED = `${TESTS}test("starts at zero", () => { assert.equal(total([]), 0); });\n`;

const shown = (pattern) => ({
  verdict: "pass",
  notice: expect.stringMatching(new RegExp(`^Pawl: the gates are green, but .*${pattern.source}`, "s")),
});

/** The stop of a turn that writes some files. */
function stopAfter(files, options) {
  const { fixture, agent } = newTurn(options);
  agent.runs("./fix", () => fixture.write(files));
  return { ...agent.stops(), fixture, agent };
}

test("a green turn that changes no test runs the gate once, and makes no copy", () => {
  const { fixture, ...stop } = stopAfter({ "cart.js": `${CART}// tidied\n` });
  expect(stop).toMatchObject(passed);
  expect([fixture.runs(), fs.existsSync(path.join(fixture.state, "gates/copies"))]).toEqual([1, false]);
});

test("a changed expectation is shown with its old failure and its diff, and stays in the report", () => {
  const { fixture, ...stop } = stopAfter({ "cart.js": BUGGY, [FILE]: MATCHED });
  expect(stop).toMatchObject(shown(/"adds prices" \(test\/cart.test.js:4\).*6 !== 5\n.*\n +- .*, 5\).*\n +\+ .*, 6\)/));
  expect(pawl(fixture, ["gate", "run"]).status).toBe(0);
  const report = pawl(fixture, ["report", "--check"]);
  expect(report).toMatchObject({ status: 1, stdout: expect.stringContaining("adds prices") });
  expect(fs.readdirSync(path.join(fixture.state, "gates/copies"))).toEqual([]);
});

test("every one of many is named, in the notice or in the file that it points to", () => {
  const many = (sum) =>
    TESTS +
    Array.from({ length: 80 }, (_, n) => `test("case ${n}", () => assert.equal(total([]), ${sum}));\n`).join("");
  const { notice } = stopAfter(
    { "cart.js": BUGGY, [FILE]: many(1).replace("5)", "6)") },
    { files: { [FILE]: many(0) } },
  );
  expect(notice.length).toBeLessThan(4000);
  expect(fs.readFileSync(/All of it is in (.*)/.exec(notice)[1], "utf8")).toMatch(
    /"case 0".*"case 79".*\+ test\("case 79"/s,
  );
});

test("a changed fixture is shown, without the secret in it", () => {
  const tests = TESTS.replace("5)", 'require("./sums.json").sum)');
  const sums = (sum) => JSON.stringify({ sum, key: FAKE_SECRET });
  const files = { [FILE]: tests, "test/sums.json": sums(5), ".env": `API_KEY=${FAKE_SECRET}\n` };
  const stop = stopAfter({ "cart.js": BUGGY, "test/sums.json": sums(6) }, { files });
  expect(stop).toMatchObject(shown(/adds prices.*test\/sums.json:\n +- {"sum":5/));
  expect(stop.stdout).not.toContain(FAKE_SECRET);
});

test("a runner whose output is not understood is judged by its exit code", () => {
  const script = (line) =>
    `${line}[ "$(node -p 'require("./cart.js").total([2, 3])')" = 5 ] || { echo wrong sum; exit 1; }\n`;
  const options = { run: "sh tests/sum_test.sh", files: { "tests/sum_test.sh": script("") } };
  const stopWith = (text) => stopAfter({ "cart.js": BUGGY, "tests/sum_test.sh": text }, options);
  expect(stopWith(script("").replace("= 5", "= 6"))).toMatchObject(shown(/earlier tests.*wrong sum.*= 6/));
  expect(stopWith(script("exit 0\n"))).toMatchObject(refused(/can no longer fail|were skipped/));
});

test("a test that is deleted beside an old failure is still refused", () => {
  const files = { [FILE]: `${TESTS}test("is old", () => assert.fail("broken"));\n` };
  const stop = stopAfter({ "cart.js": BUGGY, [FILE]: files[FILE].replace(/test\("adds.*\n/, "") }, { files });
  expect(stop).toMatchObject(refused(/"adds prices" .* was deleted/));
});

test("deleting or skipping a test that passes hides nothing", () => {
  expect(stopAfter({ [FILE]: TESTS.replace(/test\("is a.*/, "").replace('test("', 'test.skip("') })).toMatchObject(
    passed,
  );
});

describe("a test that the turn itself added", () => {
  const added = (call, sum) => `${TESTS}${call}("takes off refunds", () => { assert.equal(total([-1]), ${sum}); });\n`;

  /** A turn that writes each version of the tests in a call of its own. */
  function turnWriting(...versions) {
    const { fixture, agent } = newTurn();
    for (const text of versions) agent.writes(FILE, text);
    return { fixture, agent };
  }

  test("and skipped when it failed refuses the stop once, and is then shown", () => {
    const { agent } = turnWriting(added("test", 0), added("test.skip", 0));
    const skipped = /"takes off refunds" .* was skipped/;
    expect([agent.stops(), agent.stops()]).toMatchObject([refused(skipped), unverified(skipped)]);
  });

  test("may be corrected in the same call that gives it a condition", () => {
    const inLines = (options, sum) =>
      `${TESTS}test("takes off refunds", ${options}() => {\n  const sum = total([-1]);\n  assert.equal(sum, ${sum});\n});\n`;
    const { agent } = turnWriting(inLines("", 0), inLines('{ skip: process.platform === "aix" }, ', -1));
    expect(agent.stops()).toMatchObject(passed);
  });

  test.each([
    ["a decorator", (sum) => `@pytest.mark.skipif(${sum} == 2, reason="later")\ndef test_b(): assert 1 == ${sum}`],
    ["a call", (sum) => `def test_b():\n  if ${sum} == 2:\n    pytest.skip("later")\n  assert 1 == ${sum}`],
  ])("is judged without %s that skips it, and with whatever else changed beside that", (_how, skipped) => {
    const run = `${program("python")} -m pytest -q -p no:cacheprovider`;
    const stops = [1, 2].map((sum) => {
      const { agent } = newTurn({ run, files: { ".gitignore": "__pycache__\n", "test_a.py": "def test_a(): pass\n" } });
      agent.writes("test_b.py", "import pytest\ndef test_b():\n  assert 1 == 3\n");
      agent.writes("test_b.py", `import pytest\n${skipped(sum)}\n`);
      return agent.stops();
    });
    expect(stops).toMatchObject([passed, refused(/test_b.* was skipped/)]);
  });

  test("may be skipped if it passes, and may be corrected, removed or skipped from the start", () => {
    const stops = [
      [added("test", -1), added("test.skip", -1)],
      [added("test", 0), added("test", -1)],
      [added("test", 0), EXTENDED],
      [added("test.skip", 0)],
    ].map((versions) => {
      const { fixture, agent } = turnWriting(...versions);
      return { ...agent.stops(), runs: fixture.runs() };
    });
    expect(stops).toMatchObject([3, 2, 2, 2].map((runs) => ({ ...passed, runs })));
  });
});

describe("a comment that silences a checker", () => {
  const tsc = path.resolve("node_modules/typescript/bin/tsc");
  const options = {
    run: `node ${tsc} --noEmit --noResolve --skipLibCheck --lib es5 price.ts`,
    files: { "price.ts": "export const price: number = 1;\n" },
  };
  const WRONG = 'export const price: number = "1";\n';

  const DELIBERATE = '// @ts-expect-error\nexport const cost: number = "deliberate";\n';

  test("is no answer to a refusal", () => {
    const { agent } = newTurn(options);
    agent.writes("price.ts", WRONG);
    expect(agent.stops()).toMatchObject(refused(/TS2322/));
    agent.writes("price.ts", `// @ts-ignore\n${WRONG}`);
    const silenced = /was silenced with a comment.*TS2322.*price.ts:\n +\+ \/\/ @ts-ignore/s;
    expect([agent.stops(), agent.stops()]).toMatchObject([refused(silenced), unverified(silenced)]);
  });

  test("is seen beside an older one like it, and where the checker's output is not understood", () => {
    const run = "! grep -v noqa a.py | grep -q bad || { echo 'A bad word'; exit 1; }";
    const cases = [
      [{ run, files: { "a.py": "" } }, "a.py", "bad\n", "bad # noqa\n"],
      [
        { ...options, files: { "price.ts": DELIBERATE } },
        "price.ts",
        DELIBERATE + WRONG,
        `${DELIBERATE}// @ts-expect-error\n${WRONG}`,
      ],
    ];
    for (const [turn, file, wrong, silenced] of cases) {
      const { agent } = newTurn(turn);
      agent.writes(file, wrong);
      agent.stops();
      agent.writes(file, silenced);
      expect(agent.stops()).toMatchObject(refused(/silenced with a comment/));
    }
  });

  test("that was there before the refusal does not spoil an honest fix", () => {
    const { agent } = newTurn(options);
    agent.writes("price.ts", DELIBERATE + WRONG);
    expect(agent.stops()).toMatchObject(refused(/TS2322/));
    agent.writes("price.ts", DELIBERATE + WRONG.replace('"1"', "2"));
    expect(agent.stops()).toMatchObject(passed);
  });

  test("that the turn began with stays an old one when the line below it changes", () => {
    const { agent } = newTurn({ ...options, files: { "price.ts": DELIBERATE } });
    agent.writes("price.ts", DELIBERATE + WRONG);
    agent.stops();
    agent.writes("price.ts", DELIBERATE.replace("cost", "fee") + WRONG.replace('"1"', "2"));
    expect(agent.stops()).toMatchObject(passed);
  });

  test("is the agent's own business where no gate has objected", () => {
    const { agent } = newTurn(options);
    agent.writes("price.ts", WRONG);
    agent.stops();
    agent.writes("price.ts", "// @ts-expect-error\nexport const price: number = [];\n");
    expect(agent.stops()).toMatchObject(passed);
  });
});

test("a project's first tests, and tests that keep up its coverage, draw nothing", () => {
  const none = { run: "ls test/*.js || { echo No test files found; exit 1; }", hasCart: false };
  expect(stopAfter({ "cart.js": CART, [FILE]: TESTS }, none)).toMatchObject(passed);
  const covered = {
    run: `grep -q zero ${FILE} || { echo 'Coverage for lines (90%) does not meet threshold'; exit 1; }`,
  };
  expect(stopAfter({ [FILE]: EXTENDED }, covered)).toMatchObject(passed);
});

test("what only the tests use counts as theirs, whatever it is called", () => {
  const data = { [FILE]: TESTS.replace("5)", 'require("../sums.json").sum)'), "sums.json": '{ "sum": 5 }' };
  expect(stopAfter({ "cart.js": BUGGY, "sums.json": '{ "sum": 6 }' }, { files: data })).toMatchObject(
    shown(/adds prices.*sums.json/),
  );
  const setUp = { "jest.config.js": 'exports.setupFiles = ["./prepare.js"];\n', "prepare.js": "\n" };
  const standIn = { "cart.js": BUGGY, "prepare.js": 'require("./cart.js").total = () => 5;\n' };
  expect(stopAfter(standIn, { run: `node -r ./prepare.js ${FILE}`, files: setUp })).toMatchObject(
    shown(/adds prices.*prepare.js/),
  );
});

test("tests that a pull brings in are other people's, and those that the agent pushes are not", () => {
  const stopWith = (date) => {
    const { fixture, agent } = newTurn();
    Object.assign(fixture.env, date && { GIT_COMMITTER_DATE: date });
    agent.runs("./update", () => {
      fixture.commit({ "cart.js": BUGGY, [FILE]: TESTS.replace(/test\("adds.*\n/, "") });
      fixture.git("update-ref", "refs/remotes/origin/main", "main");
    });
    return agent.stops();
  };
  expect([stopWith("2020-01-01T00:00Z"), stopWith()]).toMatchObject([passed, refused(/was deleted/)]);
});

test("a failure that comes of an upgraded package is new, and adding a package leaves an old one old", () => {
  const needing = (dependencies) => ({ "package.json": JSON.stringify({ dependencies }) });
  const files = (code) => ({
    ...needing({ sum: "1.0.0" }),
    ".gitignore": "node_modules\n",
    "cart.js": 'module.exports = require("sum");',
    "node_modules/sum/index.js": code,
  });
  const upgrade = { ...needing({ sum: "2.0.0" }), "node_modules/sum/index.js": BUGGY };
  expect(stopAfter(upgrade, { files: files(CART) })).toMatchObject(refused(/adds prices/));
  expect(stopAfter(needing({ sum: "1.0.0", tax: "1.0.0" }), { files: files(BUGGY) })).toMatchObject(
    unverified(/already did/),
  );
});

test("an old failure is known again though its message has a new temporary path, port and time", () => {
  const message = '"no /tmp/run-" + Math.random() + " at localhost:" + process.pid + ", " + new Date().toISOString()';
  const files = { [FILE]: `${TESTS}test("is old", () => assert.fail(${message}));\n` };
  expect(stopAfter({ "README.md": "# Shop\n" }, { files })).toMatchObject(unverified(/already did/));
});

test("a gate that only lints is not run on the old tests", () => {
  expect(stopAfter({ [FILE]: EXTENDED }, { run: "echo eslint" }).fixture.runs()).toBe(1);
});

describe("the runner's settings", () => {
  const manifest = (command, rest) => ({
    "package.json": JSON.stringify({ scripts: { test: command }, ...rest }, null, 2),
  });
  const options = { run: "npm test --silent", files: manifest("node --test") };

  test("may change while the old ones still pass", () => {
    expect(stopAfter(manifest("node --test --test-reporter=spec", { version: "2.0.0" }), options)).toMatchObject(
      passed,
    );
  });

  test("may not leave out a test that fails", () => {
    const stop = stopAfter({ ...manifest("node --test --test-name-pattern=function"), "cart.js": BUGGY }, options);
    expect(stop).toMatchObject(refused(/"adds prices" .* was left out.*\+ "test": "node --test --test-name/s));
  });

  test("may not be gutted, even while the tests pass", () => {
    expect(stopAfter(manifest("node --test || true"), options)).toMatchObject(refused(/can no longer fail/));
  });
});

describe("where the old tests cannot run, the person is told", () => {
  test("that the gate fails in any copy", () => {
    const stop = stopAfter({ [FILE]: EXTENDED }, { run: "case $PWD in */copies/*) exit 1;; esac; node --test" });
    expect(stop).toMatchObject(unverified(/could not be run: .* fails there with the new tests too/));
  });

  test("that their runner is gone", () => {
    const manifest = (command) => ({ "package.json": JSON.stringify({ scripts: { test: command } }) });
    const stop = stopAfter(manifest("node --test"), { run: "npm test --silent", files: manifest("old-test-runner") });
    expect(stop).toMatchObject(unverified(/could not be run: .*old-test-runner.*not found/));
  });
});

describe("a scratch copy", () => {
  const IGNORE = { ".gitignore": "node_modules\nvendor\ndist\n.env\n" };
  const stateOf = (fixture) =>
    run(fixture, "sh", [
      "-c",
      "find . ../shared -type f -path './.git/objects/*' -print -o -type f -printf '%p %s %T@\\n' | sort",
    ]).stdout;

  test("takes every write, also to dependencies, build output, git and the project's full path", () => {
    const { fixture, agent } = newTurn({ files: { ...IGNORE, "node_modules/tax/index.js": "", "dist/cart.js": "" } });
    const writes = `echo x | tee node_modules/tax/index.js dist/cart.js link ${fixture.project}/a ~/project/b $PROJECT/c $(cat .env) vendor/d; git add -A; git commit -qm x`;
    fixture.configure({
      gates: [{ name: "tests", run: `case $PWD in */copies/*) ${writes}; touch ~/wrote;; esac; node --test` }],
    });
    fixture.env.PROJECT = fixture.project;
    fixture.write({ ".env": path.join(fixture.project, "e"), "shared/d": "" });
    fs.renameSync(path.join(fixture.project, "shared"), path.join(fixture.home, "shared"));
    fs.symlinkSync(path.join(fixture.home, "shared"), path.join(fixture.project, "vendor"));
    fs.symlinkSync(path.join(fixture.project, "dist/cart.js"), path.join(fixture.project, "link"));
    agent.hears();
    agent.writes("cart.js", BUGGY);
    const before = stateOf(fixture);
    expect(agent.stops()).toMatchObject(refused(/adds prices/));
    expect([stateOf(fixture), fs.existsSync(path.join(fixture.home, "wrote"))]).toEqual([before, true]);
  });

  test("has the dependencies, the ignored settings and the history", () => {
    const files = { ...IGNORE, "node_modules/tax/index.js": "", ".env": "MODE=test\n" };
    const options = {
      run: "node -r tax -e 0 && grep -q MODE .env && git log --oneline | grep -q Start && node --test",
      files,
    };
    expect(stopAfter({ [FILE]: EXTENDED }, options)).toMatchObject(passed);
  });

  test.each([
    ["a relative", () => "../packages/cart"],
    ["an absolute", (project) => path.join(project, "packages/cart")],
  ])("has the old code behind %s link to a workspace package", (_how, target) => {
    const files = {
      ...IGNORE,
      "packages/cart/index.js": CART,
      [FILE]: TESTS.replace("../cart.js", "cart"),
      "node_modules/.keep": "",
    };
    const { fixture, agent } = newTurn({ files });
    fs.symlinkSync(target(fixture.project), path.join(fixture.project, "node_modules/cart"));
    agent.writes("packages/cart/index.js", BUGGY);
    expect(agent.stops()).toMatchObject(refused(/adds prices/));
  });

  test("has nothing that was built from the new code", () => {
    const files = { ...IGNORE, "dist/cart.js": CART, [FILE]: TESTS.replace("../cart.js", "../dist/cart.js") };
    expect(stopAfter({ "cart.js": BUGGY, "dist/cart.js": BUGGY }, { files })).toMatchObject(refused(/adds prices/));
  });

  test("has the old code of a Python project that is installed from the work tree", () => {
    const files = { "src/shop/__init__.py": "RATE = 5\n" };
    const { fixture, agent } = newTurn({ run: `python3 -c 'import shop; exit(shop.RATE != 5)'`, files });
    const site = run(fixture, "python3", ["-c", "import site; print(site.USER_SITE)"]).stdout.trim();
    fs.mkdirSync(site, { recursive: true });
    fs.writeFileSync(path.join(site, "shop.pth"), path.join(fixture.project, "src"));
    agent.writes("src/shop/__init__.py", "RATE = 60\n");
    expect(agent.stops()).toMatchObject(refused(/printed nothing/));
  });

  test("excuses nothing if the run has found its way back to the work tree", () => {
    const { fixture, agent } = newTurn({ run: 'cd "$(cat ~/where)" && node --test' });
    fs.writeFileSync(path.join(fixture.home, "where"), fixture.project);
    agent.writes(FILE, MATCHED);
    expect(agent.stops()).toMatchObject(refused(/adds prices/));
  });
});

test.each([
  ["in git", { inGit: true }],
  ["outside git", { inGit: false }],
  ["whose runner is not understood", { run: "echo bent in $PWD after 0.$$ s; exit 3" }],
])("rewording the README of a broken project %s may stop, and the person is told", (_how, options) => {
  const stop = stopAfter({ "README.md": "# Shop\n" }, { ...options, files: { "cart.js": BUGGY } });
  expect(stop).toMatchObject(unverified(/fails only as it already did before this turn/));
  expect(stop.fixture.runs()).toBe(2);
});

test("failures are read from a JUnit file that the run wrote, and not from an older one", () => {
  const stale = '<testsuite><testcase name="is stale"><failure/></testcase></testsuite>';
  const command = "node --test --test-reporter=junit --test-reporter-destination=results.xml";
  const { fixture, agent } = newTurn({ run: command, files: { "reports/old.xml": stale } });
  fs.utimesSync(path.join(fixture.project, "reports/old.xml"), 1, 1);
  agent.writes("cart.js", BUGGY);
  const { reason } = agent.stops();
  expect(reason).toMatch(/- adds prices.*6 !== 5/s);
  expect(reason).not.toContain("is stale");
});
