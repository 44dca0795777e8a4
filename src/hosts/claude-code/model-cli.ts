import { parseJson } from "../../system/json.ts";
import type { Completion, ModelCli } from "../../system/models/model.ts";
import { isRecord } from "../../system/values.ts";

/** Without these it would run the hooks again, keep its tools and write a transcript. `--bare` would drop the login. */
const ISOLATION = [
  "--safe-mode",
  ...["--settings", '{"disableAllHooks":true}'],
  ...["--tools", ""],
  "--strict-mcp-config",
  "--disable-slash-commands",
  "--no-session-persistence",
];

/** What Claude Code tells a hook about the session that is calling. */
const OF_THE_SESSION =
  /^(?:CLAUDECODE|CLAUDE_(?:PID|EFFORT|ENV_FILE|PROJECT_DIR|PLUGIN_\w+|CODE_(?:CHILD_SESSION|ENTRYPOINT|SSE_PORT|SESSION_(?:ID|ATTENDED)|MESSAGING_\w+)))$/;

function parse(stdout: string): Completion {
  const output = parseJson(stdout);
  if (output === undefined) throw new Error(`its output is not JSON: ${stdout}`);
  // With the `verbose` setting it prints every message, and the result last.
  const report: unknown = Array.isArray(output) ? output.at(-1) : output;
  if (!isRecord(report) || typeof report.result !== "string") throw new Error("its output holds no result");
  if (report.is_error) throw new Error(report.result);
  const tokens = (kind: string): number => (isRecord(report.usage) && Number(report.usage[`${kind}_tokens`])) || 0;
  const input = tokens("input") + tokens("cache_creation_input") + tokens("cache_read_input");
  return { text: report.result, usage: { input, output: tokens("output") } };
}

export const modelCli: ModelCli = {
  program: "claude",
  defaultModel: "haiku",
  args: ({ system }, model) => [
    "-p",
    `--model=${model}`,
    ...ISOLATION,
    "--system-prompt",
    system,
    "--output-format",
    "json",
  ],
  env: ({ maxOutputTokens }, env) => ({
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !OF_THE_SESSION.test(name))),
    CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(maxOutputTokens),
    MAX_THINKING_TOKENS: "0",
  }),
  parse,
};
