import { dirname, join } from "node:path";
import { realPath } from "../../system/files.ts";
import { homePath, isWithin } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { NOT_APPROVED, PARKED } from "../abilities.ts";
import { configDirInShell, configDirOf } from "../config-dir.ts";
import { fieldsOf, optionalText } from "../fields.ts";
import { hookTable } from "../install/hook-table.ts";
import { type DoctorFinding, fault, personsStep, warning } from "../install/installer.ts";
import { byteOrderMark } from "../install/json-text.ts";
import { commandLine, installerFor, settingsIn, shellProbe, TIMEOUT } from "../install/setup.ts";
import { EVENTS, geminiCli } from "./index.ts";

const NAME = "pawl";

const SYSTEM_DIRS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:\\ProgramData\\gemini-cli",
};

const userFile = (place: Place, name: string): string => join(configDirOf(geminiCli.settings, place), name);

/** The strongest first. */
const scopesAt = (place: Place) =>
  [
    place.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ||
      join(SYSTEM_DIRS[process.platform] ?? "/etc/gemini-cli", "settings.json"),
    join(place.cwd, ".gemini/settings.json"),
    join(place.project, ".gemini/settings.json"),
    userFile(place, "settings.json"),
  ].map((file) => ({ file, values: settingsIn(file) }));

function switches(place: Place): DoctorFinding[] {
  const scopes = scopesAt(place).map(({ file, values }) => ({ file, config: fieldsOf(values.hooksConfig) }));
  const strongest = scopes.find(({ config }) => "enabled" in config);
  const off =
    strongest?.config.enabled === false
      ? strongest
      : scopes.find(({ config }) => [config.disabled].flat().includes(NAME));
  return off ? [fault("switched-off", `"hooksConfig" in ${homePath(off.file, place)} turns Pawl's hooks off.`)] : [];
}

/** In a folder that is not trusted, Gemini CLI runs no hook at all and still reads files. */
function folderTrust(place: Place): DoctorFinding[] {
  const settings = scopesAt(place).map(({ values }) => fieldsOf(fieldsOf(values.security).folderTrust).enabled);
  if (settings.find((each) => each !== undefined) === false || place.env.GEMINI_CLI_TRUST_WORKSPACE === "true")
    return [];
  const file = place.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || userFile(place, "trustedFolders.json");
  const [, level] =
    Object.entries(settingsIn(file))
      .filter(([path, level]) => isWithin(place.cwd, realPath(level === "TRUST_PARENT" ? dirname(path) : path)))
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  const here = homePath(place.cwd, place);
  const distrusted = `Gemini CLI runs no hook in ${here}, which you do not trust. Type /permissions there to change that.`;
  if (level === "DO_NOT_TRUST") return [personsStep(distrusted)];
  const unasked =
    "Gemini CLI runs hooks only in folders that you trust. When it asks about one, trust it, or it works there unguarded.";
  return level ? [] : [warning("trust", unasked)];
}

export const installer = installerFor({
  host: geminiCli,
  name: "Gemini CLI",
  programs: ["gemini"],
  events: ["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd"],
  sends: EVENTS,
  file: "settings.json",
  project: {
    file: ".gemini/settings.json",
    onlyFromTop: true,
    runsPersonsOwn: `registers "${configDirInShell(geminiCli.settings)}/settings.json"`,
  },
  registrar: hookTable(
    (event, launcher) => {
      const command = commandLine(launcher.launch(event, { failClosed: event === "BeforeTool" }));
      const timeout = (event === "SessionEnd" ? 10 : TIMEOUT) * 1000;
      return { hooks: [{ name: NAME, type: "command", command, timeout }] };
    },
    { comments: true },
  ),
  fatalMistake: byteOrderMark,
  obstacles: (place) => [...switches(place), ...folderTrust(place)],
  probes: (call) => [shellProbe("BeforeTool", "run_shell_command", call)],
  refusalIn: (reply) => (fieldsOf(reply).decision === "deny" ? optionalText(fieldsOf(reply), "reason") : undefined),
  abilities: {
    testedWith: "0.72.0",
    approve: NOT_APPROVED,
    ask: PARKED,
    subagents: { no: "No event marks it, so its work is checked when the main agent stops" },
    compaction: { no: "No event tells of a real compaction" },
  },
});
