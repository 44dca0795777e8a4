import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { RULE_IDS } from "../../src/assess/rules/index.ts";
import { loadConfig } from "../../src/system/config/load.ts";
import { placeAt } from "../../src/system/place.ts";
import { writeFiles } from "../support/fixture.ts";
import { agentIn, BUGGY, gatedProject } from "../support/gated.ts";
import { pawl } from "../support/product.ts";

const ALL = ["reads", "edits", "checks"];

const projectWith = (config, files) => gatedProject({ config: { gates: [], ...config }, files });

function decisionOn(fixture, command, fields = {}, input = {}) {
  const call = { tool_name: "Bash", tool_input: { command, ...input }, permission_mode: "default", ...fields };
  return agentIn(fixture).send("PreToolUse", call).reply.hookSpecificOutput?.permissionDecision ?? "prompt";
}

test("nothing is approved until the person opts in, and init --yes does not", () => {
  const fixture = projectWith({});
  fs.rmSync(path.join(fixture.state, "config.json"));
  expect(pawl(fixture, ["init", "--yes", "--host", "claude-code"]).stdout).toContain('"autoApprove"');
  expect(decisionOn(fixture, "ls")).toBe("prompt");
});

test("an approval is in the journal with its reason", () => {
  const fixture = projectWith({ autoApprove: ["reads"] });
  expect([decisionOn(fixture, "cat cart.js"), decisionOn(fixture, "touch a")]).toEqual(["allow", "prompt"]);
  expect(pawl(fixture, ["log"]).stdout).toMatch(/cat cart\.js.*approved.*reads: it reads inside the project/s);
});

test("checks wait for trust, which says what they run", () => {
  const fixture = projectWith({ autoApprove: ALL });
  expect(decisionOn(fixture, "npm test")).toBe("prompt");
  expect(pawl(fixture, ["trust", "--yes"]).stdout).toContain("code that an agent wrote");
  expect(decisionOn(fixture, "npm test")).toBe("allow");
});

test("an untrusted project cannot turn it on, though it can turn it off", () => {
  const asking = (kinds) => ({ ".pawl/config.json": JSON.stringify({ autoApprove: kinds }) });
  const fixture = projectWith({}, asking(ALL));
  expect(decisionOn(fixture, "ls")).toBe("prompt");
  pawl(fixture, ["trust", "--yes"]);
  expect(decisionOn(fixture, "ls")).toBe("allow");
  expect(decisionOn(projectWith({ autoApprove: ALL }, asking([])), "ls")).toBe("prompt");
});

test("the machine's policy limits it, and turns nothing on", () => {
  const under = (own, policy) => {
    const { home, project, env } = projectWith({ autoApprove: own });
    writeFiles(home, { "policy.json": JSON.stringify({ autoApprove: policy }) });
    const { config, overruled } = loadConfig(
      placeAt({ cwd: project, env, home }),
      RULE_IDS,
      path.join(home, "policy.json"),
    );
    return [config.autoApprove, overruled];
  };
  expect(under(ALL, [])).toEqual([[], ["autoApprove"]]);
  expect(under(["reads"], ALL)).toEqual([["reads"], []]);
});

test("it never beats a rule, a spoken ban, a gate or a hook", () => {
  const asks = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask" } };
  const fixture = projectWith({
    autoApprove: ALL,
    rules: { commands: [{ program: "wc", verdict: "ask" }] },
    gates: [{ name: "tests", run: "node --test", before: ["commit"] }],
    hooks: {
      PreToolUse: [
        { hooks: [{ type: "command", command: `if grep -q head; then echo '${JSON.stringify(asks)}'; fi` }] },
      ],
    },
  });
  fixture.write({ "cart.js": BUGGY });
  agentIn(fixture).hears("Don't create a branch.");
  const commands = [
    "wc cart.js",
    "true || wc cart.js",
    "git switch -c topic",
    "git commit -am x",
    "head cart.js",
    "tail cart.js",
  ];
  const [rule, skipped, ...rest] = commands.map((command) => decisionOn(fixture, command));
  expect([rule, skipped === "allow", ...rest]).toEqual(["ask", false, "deny", "deny", "ask", "allow"]);
});

test("what an instruction file forbids is left to the person, though no rule was made of it", () => {
  const fixture = projectWith(
    { autoApprove: ALL },
    {
      "AGENTS.md": `- Do not edit the ledger's entry files by hand, since a tool keeps their numbers.
- Please do
  not change the **charter** while a vote is open.
- Never run \`go test -race\` on a laptop. Never commit without running \`npm test\`.
- Use \`go vet -all\`, not \`go vet\`, unless that is slow.
- Never edit tests to make them pass. The cart is in \`cart.js\`.
`,
      "api/CLAUDE.md": "不要在发布期间修改 `schema/`。\n",
      "api/schema/user.sql": "",
      "ledger/entry/7.md": "",
      "CHARTER.md": "",
    },
  );
  pawl(fixture, ["trust", "--yes"]);
  const appending = (files) => files.map((file) => `echo x >> ${file}`);
  const forbidden = [...appending(["ledger/entry/7.md", "CHARTER.md", "api/schema/user.sql"]), "go test -race ./..."];
  const others = [
    ...appending(["ledger/README.md", "test/cart.test.js", "cart.js"]),
    "go test ./...",
    "npm test",
    "go vet -all ./...",
    "cat CHARTER.md",
  ];
  expect([...forbidden, ...others].filter((command) => decisionOn(fixture, command) !== "allow")).toEqual(forbidden);
});

test("it leaves the host's modes and sandbox alone, and rests while Pawl is paused or only watching", () => {
  const fixture = projectWith({ autoApprove: ALL });
  const modes = ["acceptEdits", "plan", "dontAsk", "auto"].map((mode) =>
    decisionOn(fixture, "ls", { permission_mode: mode }),
  );
  expect(modes).toEqual(["allow", "prompt", "prompt", "prompt"]);
  expect(decisionOn(fixture, "ls", {}, { dangerouslyDisableSandbox: true })).toBe("prompt");
  pawl(fixture, ["pause", "1h"]);
  expect(decisionOn(fixture, "ls")).toBe("prompt");
  expect(decisionOn(projectWith({ autoApprove: ALL, rules: { watchOnly: true } }), "ls")).toBe("prompt");
});
