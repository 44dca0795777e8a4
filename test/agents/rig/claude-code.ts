import fs from "node:fs";
import path from "node:path";
import { lazy } from "../../../src/system/values.ts";
import { writeFiles } from "../../support/fixture.ts";
import { agentProgram, MODEL_URL, PATH, runIsolated } from "./isolate.ts";

const API_KEY = "dummy-key-for-the-scripted-model";

const program = lazy(() => agentProgram(`@anthropic-ai/claude-code-linux-${process.arch}/claude`));

function skipFirstRunDialogs({ home, project }) {
  const file = path.join(home, ".claude.json");
  const state = {
    hasCompletedOnboarding: true,
    theme: "dark",
    customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
    projects: { [project]: { hasTrustDialogAccepted: true } },
  };
  if (!fs.existsSync(file)) fs.writeFileSync(file, JSON.stringify(state));
}

/** A PATH on which Pawl finds the tests' own Claude Code, and so asks the scripted model through it. */
export function pathWithClaudeCode({ home }) {
  const bin = path.join(home, "bin");
  fs.mkdirSync(bin, { recursive: true });
  if (!fs.existsSync(path.join(bin, "claude"))) fs.symlinkSync(program(), path.join(bin, "claude"));
  return `${bin}:${PATH}`;
}

/** The start of a command line that runs the rest with these files as its /etc, which only that run sees. */
function withEtc({ home }, files) {
  const etc = path.join(home, "etc");
  writeFiles(etc, { passwd: fs.readFileSync("/etc/passwd"), ...files });
  return ["unshare", "--map-current-user", "--keep-caps", "-m", "sh", "-c", 'mount --bind "$0" /etc && exec "$@"', etc];
}

/** A step in which the model runs a shell command. */
export const bash = (command) => ({ tool: "Bash", input: { command } });

/**
 * Runs the real Claude Code in a fixture's project against a scripted model. Read the warning in isolate.ts.
 *
 * The script, all of it optional:
 * - `steps`: one for each turn of the model: `{ tool, input }`, `{ calls: [...] }`, `{ text }`, or `{ status }` for an API
 *   error; each may have `delayMs` and `inputTokens`. After the last, the model says "Done."
 * - `threads`: `[{ match, steps }]` for subagents, chosen when `match` occurs in the first message.
 * - `side`: `[{ match, text }]`, a regex and a reply for compaction and prompt hooks. Other requests without tools get "ok".
 * - `endpoints`: `{ "/path": { status, body, delayMs } }`, served under `MODEL_URL`.
 * - `prompt`, `mode` (bypassPermissions unless given), further `args` and `env`; or `argv`, the whole command line.
 * - `shell`: a script for `sh -e` to run instead, which starts Claude Code by itself.
 * - `etc`: files for the machine's own settings, by their path below /etc.
 * - `terminal`: makes the run interactive. Each action may `wait` for a regex on the screen, `signal` that by
 *   making a file of that name in the home, pause `until` the test makes one, `say` a line, press a `key`
 *   and `refuse` a dialog with some words.
 *
 * The report: `toolResults` (`{ isError, text }`, as the model got them), `requests` (`{ thread, input, body }`), `seen` (all
 * that the model was sent, as one text) and `posts`; then `status`, `stdout`, `stderr` and `events`, or a screen for each wait.
 */
export async function runClaudeCode(fixture, script) {
  skipFirstRunDialogs(fixture);
  const { prompt = "Go.", mode = "bypassPermissions", args = [] } = script;
  const headless = ["-p", prompt, "--output-format", "stream-json", "--verbose", "--include-hook-events"];
  const argv = script.argv ?? [...(script.terminal ? [] : headless), "--permission-mode", mode, ...args];
  const command = script.shell ? ["/bin/sh", "-ec", script.shell] : [program(), ...argv];
  const [first, ...rest] = [...(script.etc ? withEtc(fixture, script.etc) : []), ...command];
  const report = await runIsolated(fixture, {
    program: first,
    args: rest,
    script,
    env: {
      ...script.env,
      ANTHROPIC_API_KEY: API_KEY,
      ANTHROPIC_BASE_URL: MODEL_URL,
      CLAUDE_CODE_TMPDIR: path.join(fixture.home, "tmp"),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_TELEMETRY: "1",
    },
  });
  const lines = script.argv || script.shell ? [] : (report.stdout ?? "").split("\n");
  return {
    ...report,
    events: lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line)),
    toolResults: report.requests.flatMap(({ input }) => input.filter(({ type }) => type === "tool_result")),
    seen: JSON.stringify(report.requests.map(({ body }) => body)),
  };
}

/** A report's requests in one thread: "main", "side", or a subagent's `match`. */
export const thread = ({ requests }, name) => requests.filter((request) => request.thread === name);
