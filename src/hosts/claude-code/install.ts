import { existsSync } from "node:fs";
import { join } from "node:path";
import { BEFORE_TOOL_EVENTS } from "../../protocol/events.ts";
import { findOnPath } from "../../system/self.ts";
import { configDirInShell } from "../config-dir.ts";
import { fieldsOf } from "../fields.ts";
import { addGroups, removeGroups } from "../install/hook-table.ts";
import type { Installer, Probe, ProbeCall, ProjectSettings } from "../install/installer.ts";
import { shellProbe } from "../install/setup.ts";
import { claudeCode } from "./index.ts";
import { inspect, inspectUses } from "./inspect.ts";
import { EVENTS, wantedGroups } from "./registration.ts";
import { configDir, MANAGED_FILES, PROJECT_FILE, userSettingsFile } from "./settings.ts";

const probes = (call: ProbeCall): Probe[] =>
  BEFORE_TOOL_EVENTS.map((event) => ({ ...shellProbe(event, "Bash", call), env: { CLAUDE_PROJECT_DIR: call.cwd } }));

function refusalIn(reply: unknown): string | undefined {
  const output = fieldsOf(fieldsOf(reply).hookSpecificOutput);
  const stops = output.permissionDecision === "deny" || output.permissionDecision === "ask";
  return stops ? String(output.permissionDecisionReason) : undefined;
}

/** The Agent SDK and many scripts start Claude Code without the user's settings. */
const READS_USER_SETTINGS = `{ ! was_started_with "$CLAUDE_PID" ' --setting-sources' ||
      was_started_with "$CLAUDE_PID" ' --setting-sources[ =][a-z,]*user'; }`;

const project: ProjectSettings = {
  file: PROJECT_FILE,
  onlyFromTop: true,
  enter: 'cd "$CLAUDE_PROJECT_DIR"; ',
  // Copilot CLI runs a project's hooks for Claude Code, but no others.
  runsPersonsOwn: `[ -z "$COPILOT_CLI" ] && { ${[
    `registers "${configDirInShell(claudeCode.settings)}/settings.json" && ${READS_USER_SETTINGS}`,
    ...MANAGED_FILES.map((file) => `registers "${file}"`),
  ].join(" ||\n      ")}; }`,
};

export const installer: Installer = {
  host: claudeCode,
  name: "Claude Code",
  events: EVENTS,
  eventsFor: (uses) => [...new Set([...EVENTS, ...uses.map(({ event }) => event)])],
  isPresent: (place) => existsSync(configDir(place)) || findOnPath("claude", place.env) !== undefined,
  project,
  settingsFile: (place, scope) => (scope === "project" ? join(place.project, PROJECT_FILE) : userSettingsFile(place)),
  register: (text, launcher, receipt, uses) => addGroups(text, wantedGroups(launcher, uses), launcher, receipt),
  unregister: removeGroups,
  inspect,
  inspectUses,
  probes,
  refusalIn,
  abilities: {
    testedWith: "2.1.358",
    redaction: {
      partly: "Not the error of an MCP tool, or of a PowerShell command",
    },
  },
};
