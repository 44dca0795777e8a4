// Runs each set of hooks twice in the real Claude Code: from its own settings, and from Pawl's config.
import fs from "node:fs";
import { expect, test } from "vitest";
import { emptyHome, writeFiles } from "../support/fixture.ts";
import { init } from "../support/product.ts";
import { decides, on, rewrites, says, sh, specific, withHooks } from "../support/user-hooks.ts";
import { bash, pathWithClaudeCode, runClaudeCode } from "./rig/claude-code.ts";
import { MODEL_URL } from "./rig/isolate.ts";

/** What a run leaves: the files made, which calls failed, and the words in capitals that reached the model. */
async function outcomeOf(fixture, { earlier, ...script }) {
  if (earlier) await runClaudeCode(fixture, earlier);
  const env = { ...script.env, ...(script.side && { PATH: pathWithClaudeCode(fixture) }) };
  const { toolResults, seen, requests, posts } = await runClaudeCode(fixture, { ...script, env });
  return {
    files: fs.readdirSync(fixture.project).filter((name) => !name.startsWith(".")),
    errors: toolResults.map(({ isError }) => isError),
    heard: [...new Set(seen.match(/SAY_[A-Z]+/g))].sort(),
    turns: requests.filter(({ thread }) => thread === "main").length,
    posts: posts.map(({ path, headers, body }) => [path, headers["x-team"], body.tool_input]),
  };
}

async function both(hooks, script) {
  const plain = emptyHome();
  writeFiles(plain.home, { ".claude/settings.json": JSON.stringify({ hooks }) });
  return { native: await outcomeOf(plain, script), pawl: await outcomeOf(init(withHooks(hooks)), script) };
}

/** One call for each case, `touch <name>`, and handlers that run only for that call. */
function cases(table, event = "PreToolUse") {
  const handlers = Object.entries(table).flatMap(([name, list]) =>
    [list].flat().map((handler) => ({ ...handler, if: `Bash(touch ${name})` })),
  );
  return [on(event, ...handlers), { steps: Object.keys(table).map((name) => bash(`touch ${name}`)) }];
}

/** Exit code 2, with a word that is not in the command's text, which Claude Code shows the model too. */
const refuses = (word) => sh(`printf 'SAY_%s' ${word} >&2; exit 2`);
const once = (name, handler) => sh(`[ -e ${name} ] && exit 0; touch ${name}; ${handler.command}`);
const DENY = specific("PreToolUse", { permissionDecision: "deny", permissionDecisionReason: "SAY_DENIED" });

async function expectAgreement(hooks, script, expected) {
  const { native, pawl } = await both(hooks, script);
  expect(native).toMatchObject(expected);
  expect(pawl).toEqual(native);
}

test("replies before a tool call agree", async () => {
  const [hooks, script] = cases({
    plain: sh("echo SAY_NOTHING"),
    exit2: refuses("REFUSED"),
    exit2allow: sh(`${decides("allow").command}; exit 2`),
    deny: says(DENY),
    exit1deny: sh(`${says(DENY).command}; exit 1`),
    legacy: says({ decision: "block", reason: "SAY_LEGACY" }),
    ask: decides("ask", "SAY_ASKED"),
    denywins: [decides("allow"), decides("deny", "SAY_WON")],
    rewrite: rewrites("touch rewritten"),
    context: [
      says(specific("PreToolUse", { additionalContext: "SAY_ONE" })),
      says(specific("PreToolUse", { additionalContext: "SAY_TWO" })),
    ],
    open: sh("exit 1", { onFailure: "continue" }),
    closed: sh("exit 1", { onFailure: "block" }),
    exec: sh("touch", { args: ["${CLAUDE_PROJECT_DIR}/$HOME x"] }),
    background: sh("exit 2", { async: true }),
    http: { type: "http", url: `${MODEL_URL}/deny`, headers: { "X-Team": "$TEAM-$HOME" }, allowedEnvVars: ["TEAM"] },
    halt: says({ continue: false }),
    never: sh("true"),
  });
  const files = ["$HOME x", "background", "context", "exec", "halt", "open", "plain", "rewritten"];
  await expectAgreement(hooks, { ...script, env: { TEAM: "red" }, endpoints: { "/deny": { body: DENY } } }, { files });
});

test("matchers agree", async () => {
  const matchers = ["", "*", "Read, Bash", "Read|Bash", "bash", "Bas", "Read Bash", "as.", "X*", "Bash(touch *)", "("];
  const PreToolUse = matchers.map((matcher, index) => ({ matcher, hooks: [sh(`touch m${index}`)] }));
  const hooks = {
    PreToolUse: [...PreToolUse, { hooks: [sh("[ -e once ] && touch twice; touch once")] }].flatMap((group) => [
      group,
      group,
    ]),
    SessionStart: ["startup", "resume"].map((matcher) => ({ matcher, hooks: [sh(`touch ${matcher}`)] })),
    Stop: [{ matcher: "Ignored", hooks: [sh("touch stop"), sh("touch if", { if: "Bash" })] }],
  };
  await expectAgreement(
    hooks,
    { steps: [bash("true")] },
    { files: ["m0", "m1", "m2", "m3", "m7", "m8", "once", "startup", "stop"] },
  );
});

test("the other events of a turn agree", async () => {
  const updatedToolOutput = { stdout: "SAY_REPLACED", stderr: "", interrupted: false, isImage: false };
  const hooks = {
    ...on(
      "SessionStart",
      sh("echo SAY_START"),
      refuses("UNHEARD"),
      sh("echo 'export FROM_HOOK=made' >> \"$CLAUDE_ENV_FILE\""),
    ),
    ...on("UserPromptSubmit", sh("echo SAY_PROMPT"), sh("exit 1")),
    PostToolUse: [{ matcher: "Bash", hooks: [says(specific("PostToolUse", { updatedToolOutput })), refuses("AFTER")] }],
    ...on("PostToolUseFailure", refuses("FAILED")),
    ...on("PostToolBatch", says(specific("PostToolBatch", { additionalContext: "SAY_BATCH" }))),
    ...on("TaskCompleted", refuses("OPEN")),
    ...on("SubagentStart", says(specific("SubagentStart", { additionalContext: "SAY_SUB" }))),
    ...on("Stop", once("stopped", refuses("MORE"))),
    ...on("SessionEnd", sh("touch ended")),
  };
  const steps = [
    bash("touch $FROM_HOOK"),
    bash("false"),
    { tool: "TaskCreate", input: { subject: "Ship", description: "Ship it" } },
    { tool: "TaskUpdate", input: { taskId: "1", status: "completed" } },
    { tool: "Agent", input: { description: "Look", prompt: "Look around", run_in_background: false } },
  ];
  const script = { steps, threads: [{ match: "Look around", steps: [] }], env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" } };
  const heard = ["AFTER", "BATCH", "FAILED", "MORE", "OPEN", "PROMPT", "REPLACED", "START", "SUB"].map(
    (word) => `SAY_${word}`,
  );
  await expectAgreement(hooks, script, { heard, files: ["ended", "made", "stopped"] });
});

test("a model's verdict on a call agrees", async () => {
  const judge = (word, options) => ({ type: "prompt", prompt: `${word} $ARGUMENTS`, ...options });
  const [hooks, script] = cases({
    yes: judge("Lenient"),
    no: judge("Strict", { continueOnBlock: true }),
    later: sh("true"),
    end: judge("Strict"),
    never: sh("true"),
  });
  // The brace is the payload's: Claude Code also quotes the bare prompt to the agent.
  const side = [
    { match: "Lenient", text: '{"ok": true}' },
    { match: "Strict {", text: '{"ok": false, "reason": "No."}' },
  ];
  await expectAgreement(hooks, { ...script, side }, { files: ["later", "yes"] });
});

test("a blocked prompt agrees", async () => {
  await expectAgreement(on("UserPromptSubmit", refuses("NO")), { steps: [bash("touch ran")] }, { turns: 0 });
});

test("work trees and watched files agree", async () => {
  const hooks = {
    ...on("WorktreeCreate", sh('mkdir tree && echo "$PWD/tree"')),
    FileChanged: [{ matcher: "watched", hooks: [sh('touch "$CLAUDE_PROJECT_DIR/noticed"')] }],
  };
  const change = bash("for n in $(seq 60); do [ -e noticed ] || { echo $n >> watched; sleep 1; }; done");
  const steps = [change, { tool: "EnterWorktree", input: { name: "tree" } }, bash("touch ../entered")];
  await expectAgreement(hooks, { steps }, { files: ["entered", "noticed", "tree", "watched"] });
});

test.each([
  ["adds to", sh("echo SAY_KEEP"), { heard: ["SAY_KEEP"], files: ["compacted"] }],
  ["blocks", refuses("NO"), { files: [] }],
])("a hook that %s a compaction agrees", async (_, handler, expected) => {
  const hooks = { ...on("PreCompact", handler), ...on("PostCompact", sh("touch compacted")) };
  const earlier = { steps: [bash("true")] };
  await expectAgreement(hooks, { earlier, prompt: "/compact", args: ["--continue"] }, expected);
});

test("permissions agree", async () => {
  const answers = (decision) => says(specific("PermissionRequest", { decision }));
  const [requests, { steps }] = cases(
    {
      yes: answers({ behavior: "allow" }),
      no: answers({ behavior: "deny", message: "SAY_NO" }),
      exit2: refuses("IGNORED"),
    },
    "PermissionRequest",
  );
  const hooks = { ...requests, ...cases({ allowed: decides("allow") })[0] };
  const script = { steps: [...steps, bash("touch allowed")], mode: "default" };
  await expectAgreement(hooks, script, { files: ["allowed", "yes"], heard: ["SAY_NO"] });
});

test("the documented differences: failures block, rewrites chain, and `if` sees through wrappers", async () => {
  const [{ PreToolUse }, { steps }] = cases({
    crash: sh("exit 1"),
    timeout: sh("sleep 30", { timeout: 1 }),
    noisy: sh(`echo Checking; ${says(DENY).command}`),
    first: rewrites("touch second"),
  });
  const later = [sh("exit 2", { if: "Bash(touch second)" }), sh("exit 2", { if: "Bash(touch wrapped)" })];
  const hooks = { PreToolUse: [...PreToolUse, { hooks: later }] };
  const { native, pawl } = await both(hooks, { steps: [...steps, bash("sh -c 'touch wrapped'")] });
  expect(native.files).toEqual(["crash", "noisy", "second", "timeout", "wrapped"]);
  expect(pawl).toMatchObject({ files: [], errors: Array(5).fill(true) });
});

test("text in place of any tool's result reaches the model, and the original does not", async () => {
  const fixture = init(withHooks(on("PostToolUse", says(specific("PostToolUse", { updatedToolOutput: "SAY_NEW" })))));
  fixture.write({ "notes.txt": "SAY_OLD\n" });
  const steps = [
    bash("cat notes.txt"),
    { tool: "Read", input: { file_path: `${fixture.project}/notes.txt` } },
    { tool: "Agent", input: { description: "Look", prompt: "Look around", run_in_background: false } },
  ];
  const { toolResults } = await runClaudeCode(fixture, { steps, threads: [{ match: "Look around", steps: [] }] });
  expect(toolResults.map((result) => JSON.stringify(result).match(/SAY_[A-Z]+/)?.[0])).toEqual(
    steps.map(() => "SAY_NEW"),
  );
});
