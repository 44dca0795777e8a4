import type { HostSettings } from "../../protocol/host-settings.ts";
import { jsonSettings } from "../json-settings.ts";
import { whySkipped } from "./settings-check.ts";

const offSwitch = /"(?:disableAllHooks|allowManagedHooksOnly)"\s*:\s*true|"CLAUDE_CODE_(?:SAFE_MODE|SIMPLE)"\s*:/;

export const format = jsonSettings({ offSwitch, whySkipped });

const managed = jsonSettings({ offSwitch });

export const settings: HostSettings = {
  folders: [
    {
      path: ".claude",
      moved: ["CLAUDE_CONFIG_DIR", ""],
      files: { "settings.json": format, "settings.local.json": format },
    },
  ],
  managed: {
    "/etc/claude-code/managed-settings.json": managed,
    "/Library/Application Support/ClaudeCode/managed-settings.json": managed,
  },
};
