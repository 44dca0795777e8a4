// NOT the real Cursor, which needs a login. This plays a script as Cursor's documentation says that it would: it sends the
// synthetic payloads to the hooks in ~/.cursor/hooks.json, and heeds their replies. A command really runs, in the fixture.
import fs from "node:fs";
import path from "node:path";
import { writeFiles } from "../../support/fixture.ts";
import { payloadOf } from "../../support/hosts.ts";
import { run } from "../../support/product.ts";

export const cursor = {
  shell: (command, working_directory) => ({ tool: "Shell", input: { command, working_directory } }),
  read: (file_path) => ({ tool: "Read", input: { file_path } }),
  write: (file_path, line) => ({ tool: "Write", input: { file_path, content: `${line}\n` } }),
};

/** The replies of the hooks for one event, merged. */
function fire(fixture, event, sample, fields) {
  const folder = path.join(fixture.home, ".cursor");
  const { version, hooks } = JSON.parse(fs.readFileSync(path.join(folder, "hooks.json"), "utf8"));
  const payload = payloadOf(fixture, "cursor", `${sample}.synthetic`, { hook_event_name: event, ...fields });
  const replies = (version === 1 ? (hooks[event] ?? []) : [])
    .filter(({ matcher }) => !matcher || new RegExp(matcher).test(payload.tool_name))
    .map(({ command, failClosed }) => {
      const { status, stdout } = run(fixture, "/bin/sh", ["-c", command], {
        cwd: folder,
        input: JSON.stringify(payload),
      });
      const isBlocked = status === 2 || (failClosed && (status !== 0 || !stdout.trim()));
      return { ...JSON.parse(stdout.trim() || "{}"), ...(isBlocked && { permission: "deny" }) };
    });
  return Object.assign({}, ...replies);
}

function play(fixture, { tool, input }, id) {
  const fields = { tool_name: tool, tool_input: input, tool_use_id: id };
  const cwd = path.resolve(fixture.project, input.working_directory ?? ".");
  const general = fire(fixture, "preToolUse", "preToolUse.Shell", fields);
  const event = "beforeShellExecution";
  const specific = tool === "Shell" ? fire(fixture, event, event, { command: input.command, cwd }) : {};
  const denial = [general, specific].find(({ permission }) => permission === "deny");
  if (denial) return denial.agent_message ?? "Blocked.";
  // An ask stops nothing, as is reported of a command that is allow-listed.

  const { command, file_path, content } = general.updated_input ?? input;
  if (tool === "Write") writeFiles("/", { [file_path]: content });
  const { status: exitCode, stdout } =
    tool === "Shell"
      ? run(fixture, "bash", ["-c", command], { cwd })
      : { status: 0, stdout: fs.readFileSync(file_path, "utf8") };
  const after = fire(fixture, "postToolUse", "postToolUse.Shell", {
    ...fields,
    tool_output: JSON.stringify({ exitCode, stdout }),
  });
  return [stdout, after.additional_context].filter(Boolean).join("\n");
}

/** As `runAgent`. */
export function runCursor(fixture, { prompt = "Go.", steps = [] } = {}) {
  const [seen, results, left] = [[], [], [...steps]];
  seen.push(fire(fixture, "sessionStart", "sessionStart").additional_context);
  for (let next = prompt, loop_count = 0; next; loop_count++) {
    if (fire(fixture, "beforeSubmitPrompt", "beforeSubmitPrompt", { prompt: next }).continue === false) break;
    seen.push(next);
    for (let step = left.shift(); step?.tool; step = left.shift())
      results.push(play(fixture, step, `call-${results.length}`));
    next = fire(fixture, "stop", "stop", { loop_count }).followup_message;
  }
  fire(fixture, "sessionEnd", "sessionEnd");
  return { results, seen: JSON.stringify([...seen, ...results]) };
}
