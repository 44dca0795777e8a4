import { join } from "node:path";
import { homePath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { NOT_APPROVED } from "../abilities.ts";
import { configDirInShell, configDirOf } from "../config-dir.ts";
import { fieldsOf, optionalText } from "../fields.ts";
import { type DoctorFinding, fault, type Launcher } from "../install/installer.ts";
import { commandLine, installerFor, ownFile, settingsIn, TIMEOUT } from "../install/setup.ts";
import { copilotCli, EVENTS } from "./index.ts";
import { PROJECT_FILE } from "./settings.ts";

/** It obeys Claude Code's switch in a project too. */
const PROJECT_SETTINGS = [".github/copilot", ".claude"].flatMap((dir) => [
  `${dir}/settings.json`,
  `${dir}/settings.local.json`,
]);

function hooksFile(launcher: Launcher, events: readonly string[]): string {
  const handlerFor = (event: string): object => ({
    type: "command",
    // A project's file is read on Windows too, where `command` would go to PowerShell.
    [launcher.scope === "user" ? "command" : "bash"]: commandLine(
      launcher.launch(event, { failClosed: event === "preToolUse" }),
    ),
    timeoutSec: event === "sessionEnd" ? 10 : TIMEOUT,
  });
  const hooks = Object.fromEntries(events.map((event) => [event, [handlerFor(event)]]));
  return `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`;
}

function switches(place: Place): DoctorFinding[] {
  const own = ["settings.json", "config.json"].map((name) => join(configDirOf(copilotCli.settings, place), name));
  return [...own, ...PROJECT_SETTINGS.map((name) => join(place.project, name))]
    .filter((file) => settingsIn(file).disableAllHooks === true)
    .map((file) => `"disableAllHooks" in ${homePath(file, place)} turns Copilot CLI's hooks off, Pawl's among them.`)
    .map((message) => fault("switched-off", message));
}

export const installer = installerFor({
  host: copilotCli,
  name: "Copilot CLI",
  programs: ["copilot"],
  // biome-ignore format: in the order of a session
  events: [
    "sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure",
    "agentStop", "subagentStop", "sessionEnd",
  ],
  sends: EVENTS,
  file: "hooks/pawl.json",
  project: {
    file: PROJECT_FILE,
    enter: 'cd "$COPILOT_PROJECT_DIR"; ',
    runsPersonsOwn: `registers "${configDirInShell(copilotCli.settings)}/hooks/pawl.json"`,
  },
  registrar: ownFile(hooksFile),
  obstacles: switches,
  probes: ({ command, cwd }) => [
    {
      event: "preToolUse",
      env: { COPILOT_PROJECT_DIR: cwd },
      payload: { sessionId: "pawl-doctor", cwd, toolName: "bash", toolArgs: { command } },
    },
  ],
  refusalIn: (reply) => optionalText(fieldsOf(reply), "permissionDecisionReason"),
  abilities: {
    testedWith: "1.0.102",
    approve: NOT_APPROVED,
    redaction: {
      partly: "Not the error of an MCP tool, nor the output that it fetches by itself when a background command ends",
    },
    notices: { partly: "Only at events where Pawl has nothing to tell the model" },
    rewrite: { partly: "Not a patch" },
    learn: { partly: "Not with a provider of your own, whose variables it keeps from hooks" },
    compaction: { no: "No event follows a compaction" },
  },
});
