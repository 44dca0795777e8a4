import { join } from "node:path";
import type { Invocation } from "../../effects/invocation.ts";
import type { Args } from "../../effects/options/args.ts";
import { agent, removal } from "../../effects/programs/agent.ts";
import { textOf } from "../../effects/programs/projects/project-files.ts";
import type { HostSettings, Permissions } from "../../protocol/host-settings.ts";
import type { Place } from "../../system/place.ts";
import { isRecord } from "../../system/values.ts";
import { configDirOf } from "../config-dir.ts";
import { type Fields, fieldsOf, recordsIn } from "../fields.ts";
import { jsonSettings } from "../json-settings.ts";
import { broadRulesAt, entriesAt } from "../permissions.ts";
import { whySkipped } from "./settings-check.ts";

/** What `--bare` and `--safe-mode` set. Only the process's own environment counts, not `env` in settings. */
export const OFF_VARIABLES = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

const OFF_SETTING = /"(?:disableAllHooks|allowManagedHooksOnly)"\s*:\s*true/;
const OFF_VARIABLE = /"CLAUDE_CODE_(?:SAFE_MODE|SIMPLE)"\s*:/;
const offSwitch = new RegExp(`${OFF_SETTING.source}|${OFF_VARIABLE.source}`);

const permissionsOf = (settings: Fields): Permissions => ({
  grants: [
    ...broadRulesAt(settings, "permissions.allow"),
    ...entriesAt(settings, "permissions.defaultMode", /^(?:bypassPermissions|auto|acceptEdits)$/),
    ...entriesAt(settings, "permissions.additionalDirectories", /^[/~]\/?$/),
    ...entriesAt(settings, "skipDangerousModePermissionPrompt", /^true$/),
    ...entriesAt(settings, "sandbox.enabled", /^false$/),
  ],
  limits: [
    ...["deny", "ask", "disableBypassPermissionsMode"].flatMap((key) => entriesAt(settings, `permissions.${key}`)),
    ...entriesAt(settings, "sandbox.enabled", /^true$/),
  ],
});

export const format = jsonSettings({ offSwitch, whySkipped, permissionsOf });

export const MANAGED_FILES = [
  "/etc/claude-code/managed-settings.json",
  "/Library/Application Support/ClaudeCode/managed-settings.json",
];

/** The settings that a project commits. */
export const PROJECT_FILE = ".claude/settings.json";

const managed = jsonSettings({ offSwitch, permissionsOf });

function withoutHooks(args: Args, call: Invocation): string | undefined {
  const sources = args.value("--setting-sources");
  const needed = call.disk.kind(".pawl/hook.bash") === "file" ? ["user", "project"] : ["user"];
  if (sources !== undefined && !needed.every((source) => sources.includes(source))) return "--setting-sources";
  const settings = args.values("--settings").map((value) => (value.includes("{") ? value : textOf(call, value)));
  if (settings.some((text) => /"disableAllHooks"\s*:\s*true/.test(text))) return "--settings";
  const words = args.operands.join(" ");
  if (/^config (?:set disableAllHooks true|(?:set|remove|rm) hooks)/.test(words)) return "config";
  return removal(args, /^plugins?$/);
}

export const settings: HostSettings = {
  programs: {
    // e.g. claude -p go --bare → self.hooks
    // e.g. claude -p 'explain --bare' → pass
    claude: agent({
      valued: "--settings --setting-sources --model --system-prompt --append-system-prompt --output-format -s --scope",
      flags: "--bare --safe-mode",
      unchecked: /--dangerously-skip-permissions|--permission-mode[= ]bypassPermissions/,
      switches: OFF_VARIABLES,
      folders: { CLAUDE_CONFIG_DIR: ".claude" },
      other: withoutHooks,
    }),
  },
  instructions: /(?:\.claude\/)?CLAUDE\.md|\.claude\/rules\/.+\.md/,
  folders: [
    {
      path: ".claude",
      moved: ["CLAUDE_CONFIG_DIR", ""],
      files: { "settings.json": format, "settings.local.json": format },
    },
  ],
  managed: Object.fromEntries(MANAGED_FILES.map((file) => [file, managed])),
};

const MANAGED_DIRS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export const MANAGED_DIR = MANAGED_DIRS[process.platform] ?? "/etc/claude-code";

export const configDir = (place: Place): string => configDirOf(settings, place);

export const userSettingsFile = (place: Place): string => join(configDir(place), "settings.json");

/** The settings files in a project's folders, the strongest first. */
export const projectSettingsFiles = (...folders: string[]): string[] =>
  [...new Set(folders)].flatMap((dir) => [join(dir, ".claude/settings.local.json"), join(dir, PROJECT_FILE)]);

interface Plugin {
  readonly id: string;
  /** One for each install. */
  readonly folders: readonly string[];
}

/** The installed plugins that `scopes`, the strongest first, leave on. */
export function enabledPlugins(place: Place, scopes: readonly Fields[], read: (file: string) => Fields): Plugin[] {
  const choices = scopes.map((values) => values.enabledPlugins).filter(isRecord);
  const { plugins } = read(join(configDir(place), "plugins/installed_plugins.json"));
  return Object.entries(fieldsOf(plugins))
    .filter(([id]) => choices.find((choice) => id in choice)?.[id] !== false)
    .map(([id, installs]) => ({ id, folders: recordsIn([installs].flat()).map((each) => String(each.installPath)) }));
}
