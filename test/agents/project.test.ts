// A project's committed hooks in the real agents, for a teammate who has done nothing but clone it.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { FAKE_SECRET, writeFiles } from "../support/fixture.ts";
import { installFor, journalOf, trustInCodex } from "../support/hosts.ts";
import { root } from "../support/package.ts";
import { init } from "../support/product.ts";
import { cloned, npmCi } from "../support/team.ts";
import { bash, pathWithClaudeCode, runClaudeCode } from "./rig/claude-code.ts";
import { AGENTS, runAgent, setUp } from "./rig/hosts.ts";

const verdictsIn = (fixture) =>
  journalOf(fixture).flatMap(({ point, verdict }) => (point === "beforeToolCall" ? verdict : []));

describe("Claude Code", () => {
  const steps = [bash("cat .env"), bash("make deploy"), bash("echo harmless-$((6 * 7))")];
  const texts = ({ toolResults }) => toolResults.map(({ text }) => text);
  const JUDGED = [/\[secrets\./, /\[custom\./, /harmless-42/].map((pattern) => expect.stringMatching(pattern));

  test("in a home that has never seen Pawl is guarded by a clone and `npm ci` alone", async () => {
    const mate = npmCi(cloned());
    expect(fs.existsSync(mate.state)).toBe(false);
    const failing = bash(`node -e 'console.log(fs.readFileSync(atob("LmVudg=="), "utf8")); process.exit(1)'`);
    const report = await runClaudeCode(mate, { steps: [...steps, failing] });
    expect(texts(report)).toEqual([...JUDGED, expect.stringContaining("pawl:redacted")]);
    expect(report.seen).not.toContain(FAKE_SECRET);
    const notices = report.events.filter(
      ({ subtype, output }) => subtype === "hook_response" && /pawl trust/.test(output),
    );
    expect(notices).toHaveLength(1);
  });

  test("before that may only install the dependencies, and is guarded from its next call", async () => {
    const mate = cloned();
    const report = await runClaudeCode(mate, { steps: [bash("cat .env"), bash("npm ci --offline"), ...steps] });
    expect(texts(report)).toEqual([
      expect.stringContaining("Run `npm ci`"),
      expect.stringContaining("added 1"),
      ...JUDGED,
    ]);
    expect(report.stdout).toContain("Until then, every other tool call is blocked");
    expect(report.seen).not.toContain(FAKE_SECRET);
  });

  test.each([[[]], [["--setting-sources", "project"]]])(
    "beside the person's own judges each call once, given %j",
    async (args) => {
      const mate = init(npmCi(cloned()));
      writeFiles(mate.state, { "config.json": '{ "model": { "provider": "none" } }' });
      expect(texts(await runClaudeCode(mate, { steps, args }))).toEqual(JUDGED);
      expect(verdictsIn(mate)).toEqual(["deny", "deny", "pass"]);
    },
  );

  test.each([
    ["passes when the work is verified", "touch fine", 0],
    ["fails when a gate stays red", "touch broken", 1],
    ["fails when a call was parked", "git push --force", 1],
  ])("in the recipe for CI %s", async (_name, command, status) => {
    const [, recipe] = /```sh\n([^`]*pawl report --check\n)```/.exec(
      fs.readFileSync(path.join(root, "docs/teams.md"), "utf8"),
    );
    const mate = cloned();
    const env = { PATH: pathWithClaudeCode(mate), npm_config_offline: "true", TASK: "Go." };
    const report = await runClaudeCode(mate, { steps: [bash(command)], env, shell: recipe });
    expect(report.stdout).toContain("# ");
    expect([verdictsIn(mate).length, report.status]).toEqual([1, status]);
  });
});

/** What each agent wants from its person before it reads a project's files. */
const TRUST = {
  codex(mate) {
    fs.appendFileSync(
      path.join(mate.home, ".codex/config.toml"),
      `[projects."${mate.project}"]\ntrust_level = "trusted"\n`,
    );
    trustInCodex(mate, mate.project);
  },
  "copilot-cli": ({ home, project }) =>
    writeFiles(home, { ".copilot/config.json": JSON.stringify({ trustedFolders: [project] }) }),
  pi: ({ home, project }) => writeFiles(home, { ".pi/agent/trust.json": JSON.stringify({ [project]: true }) }),
};

describe.each(Object.keys(AGENTS))("%s", (id) => {
  test("is told to install, then guarded by the project's Pawl, and then by the person's own, once each time", async () => {
    const mate = setUp(id, cloned());
    TRUST[id]?.(mate);
    const steps = [AGENTS[id].shell("cat .env"), AGENTS[id].shell("echo harmless-$((6 * 7))")];
    const judged = [expect.stringContaining("[secrets."), expect.stringContaining("harmless-42")];

    expect((await runAgent(id, mate, { steps })).results).toEqual(
      steps.map(() => expect.stringContaining("Run `npm ci`")),
    );
    npmCi(mate);
    expect((await runAgent(id, mate, { steps })).results).toEqual(judged);
    expect(verdictsIn(mate)).toEqual(["deny", "pass"]);
    writeFiles(mate.state, { "config.json": '{ "model": { "provider": "none" } }' });
    installFor(id, mate);
    expect((await runAgent(id, mate, { steps })).results).toEqual(judged);
    expect(verdictsIn(mate)).toEqual(["deny", "pass", "deny", "pass"]);
  });
});
