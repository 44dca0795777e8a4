import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { recordNote } from "../../src/records/journal/write.ts";
import { placeAt } from "../../src/system/place.ts";
import { createFixture, emptyHome, FAKE_SECRET, writeFiles } from "../support/fixture.ts";
import { bashCall, event, hook, pawl, startPawl, toolCall } from "../support/product.ts";
import { GITHUB_TOKEN } from "../support/tokens.ts";

const records = (fixture, ...args) => JSON.parse(pawl(fixture, ["log", "--json", ...args]).stdout);
const note = ({ project, home, env }, text) => recordNote(placeAt({ cwd: project, home, env }), text);

function stored({ state }) {
  const dir = path.join(state, "journal");
  return fs
    .readdirSync(dir)
    .map((name) => fs.readFileSync(path.join(dir, name), "utf8"))
    .join("");
}

describe("after a session", () => {
  const fixture = createFixture();
  hook(fixture, event(fixture, "SessionStart", { source: "startup" }));
  hook(fixture, bashCall(fixture, "ls \x1b[2J", { agent_id: "agent-1" }));
  hook(fixture, bashCall(fixture, "cat .env"));
  hook(
    fixture,
    toolCall(
      fixture,
      "Read",
      { file_path: "README.md" },
      { session_id: "other", cwd: `${fixture.home}/other-project` },
    ),
    {
      env: { CLAUDE_PROJECT_DIR: "" },
    },
  );
  note(fixture, "Paused for 5m");
  const summaries = (...args) => records(fixture, ...args).map(({ summary }) => summary);

  test("each event is there with its decision", () => {
    const [start, listed, denied] = records(fixture);
    expect(start).toMatchObject({ v: 1, point: "onSessionStart", host: "claude-code", session: "session-1" });
    expect(listed).toMatchObject({
      agent: "agent-1",
      tool: "Bash",
      call: "toolu_1",
      verdict: "pass",
      cwd: fixture.project,
    });
    expect(denied).toMatchObject({
      verdict: "deny",
      rule: expect.stringMatching(/^secrets\./),
      reason: expect.stringContaining(".env"),
    });
    expect(denied.trace.at(-1)).toMatchObject({ replied: "deny", facts: { findings: [{ rule: denied.rule }] } });
  });

  test.each([
    [["--verdict", "deny"], ["cat .env"]],
    [["--rule", "secrets"], ["cat .env"]],
    [["--tool", "read"], ["README.md"]],
    [["--session", "oth"], ["README.md"]],
    [["--project", "../other-project"], ["README.md"]],
    [
      ["--project", "-n", "2"],
      ["cat .env", "Paused for 5m"],
    ],
    [["--since", "1d", "-n", "1"], ["Paused for 5m"]],
    [["--since", "2999-01-01"], []],
    [["--until", "1d"], []],
    [["--until", "2999-01-01", "-n", "1"], ["Paused for 5m"]],
  ])("log %j", (args, expected) => expect(summaries(...args)).toEqual(expected));

  test("the plain log gives the reason, and keeps control characters from the terminal", () => {
    const { stdout } = pawl(fixture, ["log"]);
    expect(stdout).toMatch(/deny {2}project {2}Bash {2}cat \.env {2}\[secrets\..*\n {4}\S/);
    expect(stdout).toContain("ls \\u001b[2J");
  });

  test.each([
    ["--since", "soon"],
    ["-n", "-1"],
    ["--verdict", "allow"],
  ])("log %s %s is refused", (flag, value) => {
    expect(pawl(fixture, ["log", flag, value])).toMatchObject({ status: 1, stderr: expect.stringContaining(flag) });
  });
});

test("holds no secret, no file content and no output", () => {
  const fixture = createFixture();
  const calls = [
    bashCall(fixture, `deploy ${FAKE_SECRET} --password hunter2`),
    bashCall(fixture, `echo ${"-".repeat(480)} ${GITHUB_TOKEN}`),
    bashCall(fixture, "cat > a.txt <<'EOF'\nprivate words\nEOF\nls"),
    toolCall(fixture, "Write", { file_path: "b.txt", content: "private words" }),
    toolCall(fixture, "mcp__files__save", {
      name: "c",
      content: "private words",
      auth: "hunter2",
      deep: { a: "hunter2" },
    }),
    toolCall(fixture, "Write", { content: "private words" }),
    event(fixture, "PostToolUse", {
      tool_name: "Bash",
      tool_input: { command: "ls" },
      tool_response: { stdout: "private words" },
    }),
    event(fixture, "UserPromptSubmit", { prompt: `use ${GITHUB_TOKEN}` }),
    event(fixture, "UserPromptSubmit", { prompt: "<task-notification>private words</task-notification>" }),
  ];
  for (const call of calls) hook(fixture, call);
  expect(records(fixture)).toHaveLength(calls.length);
  for (const text of [FAKE_SECRET, "hunter2", GITHUB_TOKEN.slice(0, 10), "private words"])
    expect(stored(fixture)).not.toContain(text);
  expect(fs.statSync(path.join(fixture.state, "journal")).mode & 0o777).toBe(0o700);
});

test("a journal that cannot be written changes no verdict, and the next start says so", () => {
  const fixture = createFixture();
  writeFiles(fixture.state, { journal: "not a folder" });
  expect(["ls", "cat .env"].map((command) => hook(fixture, bashCall(fixture, command)).verdict)).toEqual([
    "pass",
    "deny",
  ]);
  expect(hook(fixture, event(fixture, "SessionStart", { source: "startup" })).reply.systemMessage).toContain(
    "in journal",
  );
});

test("a session's start removes what is older than the config allows", () => {
  const fixture = emptyHome();
  const dayFile = (daysAgo) =>
    `journal/${new Date(Date.now() - daysAgo * 86_400_000).toISOString().slice(0, 10)}.000001.jsonl`;
  const files = [dayFile(0), dayFile(2), dayFile(5)];
  writeFiles(fixture.state, {
    "config.json": '{"journal":{"days":3}}',
    ...Object.fromEntries(files.map((name) => [name, ""])),
  });
  hook(fixture, event(fixture, "SessionStart", { source: "startup" }));
  expect(files.map((name) => fs.existsSync(path.join(fixture.state, name)))).toEqual([true, true, false]);
});

test("an empty journal is an empty array", () => expect(records(emptyHome())).toEqual([]));

test("--follow prints the latest records and then each new one", async () => {
  const fixture = emptyHome();
  note(fixture, "first");
  const { child, output, done } = startPawl(fixture, ["log", "--follow", "--json"]);
  const lines = async (wanted) => {
    while (output.stdout.split("\n").length <= wanted) await once(child.stdout, "data");
    return output.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).summary);
  };
  try {
    expect(await lines(1)).toEqual(["first"]);
    note(fixture, "second");
    expect(await lines(2)).toEqual(["first", "second"]);
  } finally {
    child.kill();
    await done;
  }
});
