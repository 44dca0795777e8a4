import { PROJECT_HOOK } from "../../system/self.ts";
import { NOT_APPROVED, PARKED } from "../abilities.ts";
import { configDirInShell } from "../config-dir.ts";
import { fieldsOf, optionalText } from "../fields.ts";
import { hookTable } from "../install/hook-table.ts";
import { anyShellLine, installerFor, shellProbe, TIMEOUT } from "../install/setup.ts";
import { codex } from "./index.ts";
import { fatalMistake } from "./settings-check.ts";
import { obstacles } from "./trust.ts";

// biome-ignore format: in the order of a session
const EVENTS = [
  "SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse",
  "Stop", "SubagentStop", "PreCompact", "SessionEnd",
];

/** Codex allows no more at these, and would trust a longer timeout under another hash. */
const BRIEF = /^(?:SessionEnd|Interrupt)$/;

const HOME = configDirInShell(codex.settings);

export const installer = installerFor({
  host: codex,
  name: "Codex",
  programs: ["codex"],
  events: EVENTS,
  sends: Object.fromEntries([...EVENTS, "SubagentStart", "PostCompact", "Interrupt"].map((event) => [event, event])),
  file: "hooks.json",
  project: {
    file: ".codex/hooks.json",
    enter: `until [ -e ${PROJECT_HOOK} ] || [ -e .git ] || [ "$PWD" = / ]; do cd .. || break; done; `,
    // Codex skips the person's own hooks until its config has them on record as trusted.
    runsPersonsOwn: `registers "${HOME}/hooks.json" && holds "${HOME}/config.toml" "${HOME}/hooks.json:pre_tool_use"`,
  },
  registrar: hookTable((event, launcher) => {
    const failClosed = event === "PreToolUse";
    const command = anyShellLine(launcher.launch(event, { failClosed }));
    const timeout = BRIEF.test(event) ? 3 : TIMEOUT;
    return { hooks: [{ type: "command", command, timeout, ...(failClosed && { onFailure: "block" }) }] };
  }),
  fatalMistake,
  obstacles,
  probes: (call) => [shellProbe("PreToolUse", "Bash", call)],
  refusalIn(reply) {
    const output = fieldsOf(fieldsOf(reply).hookSpecificOutput);
    return output.permissionDecision === "deny" ? optionalText(output, "permissionDecisionReason") : undefined;
  },
  abilities: {
    testedWith: "0.177.3",
    approve: NOT_APPROVED,
    guard: { partly: "What is typed into a running shell (`write_stdin`) reaches no hook" },
    ask: PARKED,
    redaction: {
      partly: "Not the error of an MCP tool, nor what a command has printed when Codex stops waiting for it",
    },
    notices: { partly: "Only in the terminal interface: `codex exec` prints none" },
    rewrite: { partly: "Not a patch" },
  },
});
