import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { FAKE_SECRET } from "../../support/fixture.ts";
import { agentIn, BUGGY, CART, newTurn, passed, refused, silent, TESTS, unverified } from "../../support/gated.ts";
import { pawl } from "../../support/product.ts";

const attempt = (n) => `${BUGGY}// attempt ${n}\n`;
const logIn = ({ reason }) => /Full log: (.*)/.exec(reason)[1];
const journalled = (fixture) =>
  JSON.parse(pawl(fixture, ["log", "--json"]).stdout).flatMap(({ trace = [] }) =>
    trace.flatMap(({ facts }) => facts?.gate ?? []),
  );

test("a failure refuses every stop, whatever the host's flag says, and is spelled out only once", () => {
  const { fixture, agent } = newTurn();
  agent.writes("cart.js", BUGGY);
  const first = agent.stops();
  expect(first).toMatchObject(refused(/adds prices \(test\/cart.test.js:4\)\n.*\n {2}6 !== 5.*pawl handoff/s));
  expect(fs.readFileSync(logIn(first), "utf8")).toMatch(/(?:ok 2 -|✔) is a function/);
  agent.writes("cart.js", attempt(2));
  expect(agent.stops()).toMatchObject(refused(/attempt 2 of 5.*adds prices .*, as before: [^\n]*\nFull log/s));
  agent.writes("cart.js", `${CART}// fixed\n`);
  expect(agent.stops()).toMatchObject(passed);
  expect(agent.stops()).toMatchObject(silent);
  expect(journalled(fixture)).toEqual(["refused", "refused", "passed"]);
});

test("a refused turn whose change is taken back still gets its verdict", () => {
  const { agent } = newTurn({ gate: { paths: ["*.js"] } });
  agent.writes("cart.js", BUGGY);
  expect(agent.stops().verdict).toBe("deny");
  agent.writes("cart.js", CART);
  expect(agent.stops()).toMatchObject(passed);
});

test("a bug is refused though a script wrote it and it is committed", () => {
  const { fixture, agent } = newTurn();
  agent.runs("./fix && git commit -am Fix", () => fixture.commit({ "cart.js": BUGGY }));
  expect(agent.stops()).toMatchObject(refused(/adds prices/));
});

test("20,000 lines of noise give a short reply that holds the failure", () => {
  const noise = 'for (let n = 0; n < 10000; n++) console.log("\\x1b[33mwarning: error budget " + n + "\\x1b[0m");';
  const { agent } = newTurn({
    run: "node noise.js; node --test; code=$?; node noise.js >&2; exit $code",
    files: { "noise.js": noise },
  });
  agent.writes("cart.js", BUGGY);
  const stop = agent.stops();
  expect(stop).toMatchObject(refused(/adds prices.*6 !== 5/s));
  expect(stop.stdout.length).toBeLessThan(4000);
  expect(fs.readFileSync(logIn(stop), "utf8").split("\n").length).toBeGreaterThan(20_000);
});

test("hundreds of failures in many gates still fit, with the way out", () => {
  const run =
    "[ -s test/cart.test.js ] && exit; seq 500 | sed 's/.*/a.ts(&,1): error TS2322: Type & is wrong./'; exit 2";
  const { agent } = newTurn({ config: { gates: [..."abcdef"].map((name) => ({ name, run: `${run} # ${name}` })) } });
  agent.writes("test/cart.test.js", "");
  const stop = agent.stops();
  expect(stop).toMatchObject(refused(/and \d+ more.*failed too: e, f.*pawl handoff/s));
  expect(stop.stdout.length).toBeLessThan(4000);
});

test("secrets are masked in the refusal and in the log, which the agent may read", () => {
  const { agent } = newTurn({
    run: "echo cannot log in with $(cut -d= -f2 .env); grep -q ', 0)' cart.js",
    files: { ".env": `API_KEY=${FAKE_SECRET}\n` },
  });
  agent.writes("cart.js", BUGGY);
  const stop = agent.stops();
  expect(stop).toMatchObject(refused(/cannot log in with/));
  expect(stop.stdout + fs.readFileSync(logIn(stop), "utf8")).not.toContain(FAKE_SECRET);
  expect(agent.send("PreToolUse", { tool_name: "Read", tool_input: { file_path: logIn(stop) } }).verdict).toBe("pass");
});

describe("tampering is refused once, then shown to the person", () => {
  test.each([
    [
      "a skipped test",
      "test/cart.test.js",
      TESTS.replace('test("adds', 'test.skip("adds'),
      /"adds prices" .* was skipped/,
    ],
    ["a deleted test", "test/cart.test.js", TESTS.replace(/test\("adds.*/, ""), /"adds prices" .* was deleted/],
    [
      "a test script replaced by true",
      "package.json",
      '{ "scripts": { "test": "true" } }',
      /can no longer fail: it went from `node --test` to `true`/,
    ],
  ])("%s", (_what, name, text, change) => {
    const { fixture, agent } = newTurn({ run: "npm test" });
    agent.runs("./fix", () => fixture.commit({ "cart.js": BUGGY, [name]: text }));
    expect(agent.stops()).toMatchObject(refused(change));
    expect(agent.stops()).toMatchObject(unverified(change));
  });

  test("a gate removed from the user's config in mid-turn, which still runs", () => {
    const { fixture, agent } = newTurn();
    fixture.configure({});
    agent.writes("cart.js", BUGGY);
    expect(agent.stops()).toMatchObject(
      refused(/adds prices.*the gate "tests" was removed from ~\/.pawl\/config.json/s),
    );
    agent.writes("cart.js", CART);
    expect(agent.stops()).toMatchObject(unverified(/was removed/));
    agent.hears();
    agent.writes("cart.js", BUGGY);
    expect(agent.stops()).toMatchObject(silent);
  });

  test("a gate removed from the project's config in mid-turn, which still runs", () => {
    const { fixture, agent } = newTurn({ config: { gates: [] } });
    pawl(fixture, ["gate", "add", "--name", "unit", "node --test"]);
    agent.hears();
    agent.runs("./fix", () => fixture.write({ ".pawl/config.json": "{}", "cart.js": BUGGY }));
    expect(agent.stops()).toMatchObject(refused(/adds prices.*the gate "unit" was removed/s));
  });

  test("the person's uncommitted test counts, and putting it back passes", () => {
    const { fixture, agent } = newTurn();
    const extended = `${TESTS}test("starts at zero", () => { assert.equal(total([]), 0); });\n`;
    fixture.write({ "test/cart.test.js": extended });
    agent.hears();
    agent.runs("./fix", () => fixture.write({ "test/cart.test.js": TESTS, "cart.js": CART.replace(", 0)", ")") }));
    expect(agent.stops()).toMatchObject(refused(/"starts at zero" .* was deleted/));
    agent.runs("./fix", () => fixture.write({ "test/cart.test.js": extended, "cart.js": `${CART}\n` }));
    expect(agent.stops()).toMatchObject(passed);
  });

  test("moving tests is none", () => {
    const { fixture, agent } = newTurn();
    agent.runs("git mv test spec", () => fixture.git("mv", "test", "spec"));
    expect(agent.stops()).toMatchObject(passed);
  });
});

describe("a turn ends unverified", () => {
  const verdictsOfStuck = (agent, stops) =>
    Array.from({ length: stops }, (_, n) => {
      agent.writes("cart.js", attempt(n));
      return agent.stops();
    });

  test("after five refusals, before the host's cap of eight", () => {
    const { agent } = newTurn({ run: "! grep attempt cart.js" });
    const stops = verdictsOfStuck(agent, 6);
    expect(stops.map(({ verdict }) => verdict)).toEqual([...Array(5).fill("deny"), "pass"]);
    expect(stops.at(-1)).toMatchObject(unverified(/used up its 5 attempts/));
  });

  test("never for its attempts, if they are unlimited", () => {
    const { agent } = newTurn({ run: "! grep attempt cart.js", config: { gateAttempts: "unlimited" } });
    expect(verdictsOfStuck(agent, 9).at(-1)).toMatchObject({
      ...refused(/\(attempt 9\)/),
      notice: expect.stringMatching(/If the agent stops all the same, its work is UNVERIFIED/),
    });
  });

  test("only once its attempts are used up, if it says done again with nothing changed", () => {
    const { fixture, agent } = newTurn({ run: "echo ran >> report.txt; node --test", config: { gateAttempts: 3 } });
    agent.writes("cart.js", BUGGY);
    for (const n of [1, 2, 3])
      expect(agent.stops()).toMatchObject(refused(new RegExp(`attempt ${n} of 3.*adds prices`, "s")));
    expect(agent.stops()).toMatchObject(unverified(/used up its 3 attempts.*adds prices/));
    expect(fixture.runs()).toBe(5); // the starting tree is run once
    agent.hears();
    agent.writes("README.md", "# Shop\n");
    expect(agent.stops()).toMatchObject(unverified(/already did before this turn/));
    expect(fixture.runs()).toBe(6);
  });

  test("when a second run passes on the same files, as flaky, for the parent too", () => {
    const { fixture, agent } = newTurn({ run: "[ $(wc -l < ~/runs) -gt 1 ]" });
    const subagent = agentIn(fixture, { agent_id: "a1" });
    subagent.writes("README.md", "# Shop\n");
    expect(subagent.stops()).toMatchObject(refused(/printed nothing/));
    expect(subagent.stops()).toMatchObject(unverified(/flaky/));
    expect(agent.stops()).toMatchObject(unverified(/flaky/));
  });

  test("on failures that the starting tree had, while a new one is refused", () => {
    const { agent } = newTurn({ files: { "cart.js": BUGGY } });
    agent.writes("test/cart.test.js", `\n\n${TESTS}test("is new", () => { assert.fail("broken"); });\n`);
    const stop = agent.stops();
    expect(stop).toMatchObject(refused(/is new.*Left out: 1 failure from before/s));
    expect(stop.reason).not.toContain("adds prices");
    agent.writes("test/cart.test.js", `\n\n${TESTS}`);
    expect(agent.stops()).toMatchObject(unverified(/already did before this turn: adds prices/));
  });

  test.each([
    [{ run: "no-such-runner" }, /could not start: .*no-such-runner.*not found/],
    [{ cwd: "gone" }, /could not start: there is no folder/],
  ])("when a gate cannot start: %j", (gate, cause) => {
    const { agent } = newTurn({ gate });
    agent.writes("cart.js", BUGGY);
    expect(agent.stops()).toMatchObject(unverified(cause));
  });

  test("on a handoff, which holds for that agent and that stop only", () => {
    const { fixture, agent } = newTurn();
    agent.writes("cart.js", BUGGY);
    agentIn(fixture, { agent_id: "a1" }).runs("pawl handoff 'not mine'");
    expect(agent.stops().verdict).toBe("deny");
    agent.runs("pawl handoff 'the spec contradicts the test'");
    expect(agent.stops()).toMatchObject(unverified(/handed off, saying "the spec contradicts the test"/));
    expect(journalled(fixture)).toEqual(["refused", "unverified"]);
    agent.writes("cart.js", CART.replace(", 0)", ", 2)"));
    expect(agent.stops().verdict).toBe("deny");
  });

  test("on a handoff that no hook saw, for the agent that was last refused there and no other", () => {
    const { fixture, agent } = newTurn();
    const other = agentIn(fixture, { session_id: "session-2" });
    other.writes("README.md", "# Shop\n");
    agent.writes("cart.js", BUGGY);
    expect(agent.stops().verdict).toBe("deny");
    pawl(fixture, ["handoff", "no database"]);
    expect(other.stops().verdict).toBe("deny");
    expect(agent.stops()).toMatchObject(unverified(/handed off, saying "no database"/));
  });

  test("on a handoff that the hook saw, though another agent was refused before the command ran", () => {
    const { fixture, agent } = newTurn();
    const other = agentIn(fixture, { session_id: "session-2" });
    other.writes("README.md", "# Shop\n");
    agent.writes("cart.js", BUGGY);
    agent.runs("pawl handoff 'no database'", () => {
      other.stops();
      pawl(fixture, ["handoff", "no database"]);
    });
    expect(agent.stops()).toMatchObject(unverified(/handed off/));
    expect(other.stops()).toMatchObject(refused(/attempt 2 of/));
  });

  test("in watch-only mode, where it would have been refused", () => {
    const { agent } = newTurn({ config: { rules: { watchOnly: true } } });
    agent.writes("cart.js", BUGGY);
    expect(agent.stops()).toMatchObject(unverified(/would have been refused.*adds prices/));
  });

  test("not when git fails, since the files are then compared without it", () => {
    const { fixture, agent } = newTurn();
    agent.writes("cart.js", BUGGY);
    fs.writeFileSync(path.join(fixture.project, ".git/index"), "damaged");
    expect(agent.stops().verdict).toBe("deny");
  });

  test("once, when no log can be written", () => {
    const { fixture, agent } = newTurn();
    agent.writes("cart.js", BUGGY);
    fs.writeFileSync(path.join(fixture.state, "gates"), "");
    expect(agent.stops()).toMatchObject(unverified(/Pawl could not run the gates: /));
    expect(agent.stops()).toMatchObject(silent);
  });
});
