import path from "node:path";
import { expect, test } from "vitest";
import { RULE_IDS } from "../../src/assess/rules/index.ts";
import { loadConfig } from "../../src/system/config/load.ts";
import { pinFiles } from "../../src/system/config/trust.ts";
import { createFixture, tempDir, writeFiles } from "../support/fixture.ts";
import { callOf, contextOf, judge } from "../support/guard.ts";

const fixture = createFixture();
const { place } = contextOf(fixture);
const etc = tempDir();

/** Loads a policy over a user's config and a trusted project's. */
function load(policy, own = {}, project = {}) {
  writeFiles(etc, { "policy.json": typeof policy === "string" ? policy : JSON.stringify(policy) });
  writeFiles(fixture.state, { "config.json": JSON.stringify(own) });
  fixture.write({ ".pawl/config.json": JSON.stringify(project) });
  pinFiles(place, { ".pawl/config.json": JSON.stringify(project) });
  return loadConfig(place, RULE_IDS, path.join(etc, "policy.json"));
}

function verdict({ config }, command) {
  const ruled = contextOf(fixture, { config });
  return config.rules.watchOnly ? "pass" : judge(ruled, callOf(fixture, command)).verdict;
}

const terraform = { commands: [{ program: "terraform", args: ["apply"], verdict: "deny" }] };

test.each([
  [{ verdicts: { "git.discard": "deny" } }, { verdicts: { "git.discard": "pass" } }, "git reset --hard", "deny"],
  [{ verdicts: { "git.discard": "ask" } }, { watchOnly: true }, "git reset --hard", "ask"],
  [terraform, { verdicts: { "custom.command": "ask" } }, "terraform apply", "deny"],
  [{ protect: ["docs/**"] }, { verdicts: { "custom.path": "pass" } }, "rm docs/guide.md", "ask"],
  [{ verdicts: { "git.discard": "ask" } }, { release: ["**"] }, "git reset --hard", "ask"],
  [
    { branches: ["live"] },
    { verdicts: { "git.force-push": "pass" } },
    "git push --force-with-lease origin main:live",
    "ask",
  ],
])("the policy %j holds against %j", (rules, loosening, command, expected) => {
  for (const files of [[{ rules: loosening }], [{}, { rules: loosening }]]) {
    const loaded = load({ rules }, ...files);
    expect(verdict(loaded, command)).toBe(expected);
    expect(loaded.overruled).toEqual([expect.stringContaining(`rules.${Object.keys(loosening)[0]}`)]);
  }
});

test("people may tighten what the policy sets, and change what it leaves alone", () => {
  const loaded = load(
    { rules: { verdicts: { "git.discard": "ask", "git.stash": "pass" } } },
    { rules: { verdicts: { "git.discard": "deny", "git.commits": "pass" } } },
  );
  const commands = ["git reset --hard", "git stash clear", "git branch -D feature/wip"];
  expect(commands.map((command) => verdict(loaded, command))).toEqual(["deny", "pass", "pass"]);
  expect(loaded.overruled).toEqual([]);
});

test("a setting that says what the policy says is not reported as overruled", () => {
  const loaded = load({ rules: { protect: ["src"] } }, { rules: { verdicts: { "custom.path": "ask" } } });
  expect(loaded.overruled).toEqual([]);
});

test("its gates, collector and limits come last", () => {
  const settings = (run, port) => ({
    gates: [{ name: "tests", run }],
    export: { endpoint: `http://127.0.0.1:${port}` },
    journal: { days: port },
  });
  const { config } = load(settings("npm test", 90), settings("true", 1));
  expect(config).toMatchObject(settings("npm test", 90));
});

test("a policy of gates alone holds against watch-only mode, fewer attempts and a gate that would run before it", () => {
  const gates = [{ name: "tests", run: "npm test" }];
  const own = { name: "slow", run: "sleep 3000" };
  const loosening = { rules: { watchOnly: true, release: ["tmp"] }, gateAttempts: 1, gates: [own] };
  for (const files of [[loosening], [{}, loosening]]) {
    expect(load({ gates }, ...files)).toMatchObject({
      config: { rules: { watchOnly: false, release: ["tmp"] }, gateAttempts: 5, gates: [...gates, own] },
      overruled: ["rules.watchOnly", "gateAttempts"],
    });
  }
  const attempts = (policy, gateAttempts) => load({ gates, ...policy }, { gateAttempts }).config.gateAttempts;
  expect([attempts({}, 9), attempts({}, "unlimited"), attempts({ gateAttempts: 2 }, 1)]).toEqual([9, "unlimited", 2]);
});

test("a file that the policy lists as secret cannot be let into a prompt by config", () => {
  const loaded = load({ rules: { secrets: ["vault/**"] } }, { rules: { verdicts: { "secrets.prompt": "pass" } } });
  expect(loaded.config.rules.verdicts).toEqual({});
  expect(loaded.overruled).toEqual(["rules.verdicts.secrets.prompt"]);
});

test("a broken policy leaves the last valid one in force, and with none it blocks", () => {
  load({ rules: terraform });
  const broken = load('\uFEFF{\r\n"rulse": {}}');
  expect(verdict(broken, "terraform apply")).toBe("deny");
  expect(broken.problems).toMatchObject([
    { kind: "invalid", phrase: { en: expect.stringMatching(/policy\.json, line 2: unknown key/) } },
  ]);

  const elsewhere = contextOf(createFixture()).place;
  expect(loadConfig(elsewhere, RULE_IDS, path.join(etc, "policy.json")).problems).toMatchObject([{ kind: "fatal" }]);
});
