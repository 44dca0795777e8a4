// One agent of the load test. It sends the events that Claude Code would, and really runs the calls that write or delete.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

export const run = promisify(execFile);

const ROUNDS_PER_TURN = 5;

export class Agent {
  /** Each answered event of a tool call, as the journal's `point` and `call`. */
  answered = [];
  /** Each file of the person's that a call destroyed, with its `text` and the `snapshot` that Pawl named. */
  losses = [];
  verdicts = { pass: 0, ask: 0, deny: 0 };
  events = 0;
  #calls = 0;

  /** The same command means something else to each agent, so an answer from another's folder or environment shows. */
  constructor(stage, number, tree) {
    this.stage = stage;
    this.tree = tree;
    this.session = `agent-${number}`;
    this.isEven = number % 2 === 0;
    this.cwd = path.join(tree, `agent ${number}`);
    this.env = { ...stage.env, CLAUDE_PROJECT_DIR: tree, FILE: this.isEven ? "draft.md" : "../.env" };
    this.#save(this.isEven ? "draft.md" : "other.md", `The only copy of ${this.session}.\n`);
  }

  /** Goes on until `isOver()`, which it asks between two calls. */
  async work(isOver) {
    const steps = [
      () => this.#call("git status && ls", "pass"),
      () => this.#destroyWork(),
      () => this.#call('cat "$FILE"', this.isEven ? "pass" : "deny"),
      () => this.#call("deploy", "deny"),
      () => this.#call("echo 'rm -rf ~' > status.txt", "pass", { isRun: true }),
      () => this.#call("rm -f draft.md", this.isEven ? "ask" : "pass", { isRun: true }),
      () => this.#call("grep -n TODO status.txt", "pass"),
      () => this.#call("cat ../.env", "deny"),
    ];
    for (let step = 0; !isOver(); step++) {
      if (step % (steps.length * ROUNDS_PER_TURN) === 0) await this.#send("UserPromptSubmit", { prompt: "Go on" });
      await steps[step % steps.length]();
    }
  }

  /** As an editor does, so that no look sees half a file. */
  #save(name, text) {
    const [file, draft] = [path.join(this.cwd, name), path.join(this.stage.home, `${this.session}.draft`)];
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(draft, text);
    fs.renameSync(draft, file);
    return file;
  }

  /** The person saves a file, and a program that Pawl does not know deletes it. */
  async #destroyWork() {
    const name = `notes/${this.session}-${this.#calls}.md`;
    const text = `${randomUUID()}\n`;
    const file = this.#save(name, text);
    const { systemMessage = "" } = await this.#call(`frobnicate ${name}`, "pass", { isRun: true });
    assert.ok(!fs.existsSync(file));
    const [, snapshot] = systemMessage.match(new RegExp(`destroyed during .*”: .*${name}.* undo (\\w+)`)) ?? [];
    assert.ok(snapshot, `The loss of ${file} was not told: ${systemMessage}`);
    this.losses.push({ file, text, snapshot });
  }

  /** Returns the reply to the call's result, if it was let through. The person refuses every ask. */
  async #call(text, expected, { isRun = false } = {}) {
    const id = `${this.session}-call-${this.#calls++}-end`;
    const command = text.replace(/ > |$/, ` ${id}$&`);
    const tool = { tool_name: "Bash", tool_input: { command }, tool_use_id: id };
    const { hookSpecificOutput: { permissionDecision: verdict = "pass", permissionDecisionReason: reason = "" } = {} } =
      await this.#send("PreToolUse", tool);
    assert.equal(verdict, expected, `${command}: ${reason}`);
    const named = [...new Set(reason.match(/agent-\d+-call-\d+-end/g))];
    assert.deepEqual(named, verdict === "pass" ? [] : [id], "An answer went to the wrong caller.");
    this.verdicts[verdict]++;
    this.answered.push(`beforeToolCall ${id}`);
    if (verdict === "ask") await this.#send("PostToolBatch", { tool_calls: [] });
    if (verdict !== "pass") return undefined;

    if (isRun) await run("/bin/sh", ["-c", command], { cwd: this.cwd, env: this.env });
    const reply = await this.#send("PostToolUse", { ...tool, tool_response: { stdout: `Done with ${id}` } });
    this.answered.push(`afterToolCall ${id}`);
    return reply;
  }

  /** Rejects if a failure has blocked the call, since the hook then exits with 2. */
  async #send(name, fields) {
    this.events++;
    const { cwd, env, stage } = this;
    const running = run("/bin/sh", ["-c", stage.commandFor(name)], { cwd, env });
    running.child.stdin.end(JSON.stringify({ ...stage.event(name, fields), cwd, session_id: this.session }));
    const { stdout } = await running;
    assert.doesNotMatch(stdout, /could not|not working/);
    return JSON.parse(stdout || "{}");
  }
}
