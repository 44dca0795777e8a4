import { join, resolve } from "node:path";
import type { Place } from "../../system/place.ts";
import { PARKED } from "../abilities.ts";
import { fieldsOf, optionalText } from "../fields.ts";
import { hookTable } from "../install/hook-table.ts";
import { anyShellLine, installerFor, shellPayload, TIMEOUT } from "../install/setup.ts";
import { codex } from "./index.ts";
import { fatalMistake } from "./settings-check.ts";
import { obstacles } from "./trust.ts";

export const configDir = ({ env, home, cwd }: Place): string => resolve(cwd, env.CODEX_HOME || join(home, ".codex"));

// biome-ignore format: in the order of a session
const EVENTS = [
  "SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse",
  "Stop", "SubagentStop", "PreCompact", "SessionEnd",
];

/** Codex allows no more at these, and would trust a longer timeout under another hash. */
const BRIEF = /^(?:SessionEnd|Interrupt)$/;

export const installer = installerFor({
  host: codex,
  name: "Codex",
  programs: ["codex"],
  events: EVENTS,
  sends: Object.fromEntries([...EVENTS, "SubagentStart", "PostCompact", "Interrupt"].map((event) => [event, event])),
  configDir,
  settingsFile: (place) => join(configDir(place), "hooks.json"),
  registrar: hookTable((event, launcher) => {
    const failClosed = event === "PreToolUse";
    const command = anyShellLine(launcher.launch(event, { failClosed }));
    const timeout = BRIEF.test(event) ? 3 : TIMEOUT;
    return { hooks: [{ type: "command", command, timeout, ...(failClosed && { onFailure: "block" }) }] };
  }),
  fatalMistake,
  obstacles: (place, launcher, text) => obstacles(place, configDir(place), launcher, text),
  probes: (call) => [{ event: "PreToolUse", env: {}, payload: shellPayload("PreToolUse", "Bash", call) }],
  refusalIn(reply) {
    const output = fieldsOf(fieldsOf(reply).hookSpecificOutput);
    return output.permissionDecision === "deny" ? optionalText(output, "permissionDecisionReason") : undefined;
  },
  abilities: {
    testedWith: "0.177.3",
    guard: { partly: "What is typed into a running shell (`write_stdin`) reaches no hook" },
    ask: PARKED,
    notices: { partly: "Only in the terminal interface: `codex exec` prints none" },
    rewrite: { partly: "Not a patch" },
  },
});
