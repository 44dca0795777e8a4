import { agent, removal } from "../../effects/programs/agent.ts";
import type { HostSettings, Permissions, SettingsFormat } from "../../protocol/host-settings.ts";
import { jsonSettings, parseSettings } from "../json-settings.ts";
import { broadRulesAt, entriesAt } from "../permissions.ts";
import { whySkipped } from "./settings-check.ts";

const offSwitch = /"hooksConfig"\s*:\s*\{[^}]*(?:"enabled"\s*:\s*false|"disabled"\s*:\s*\[\s*")/;

const permissionsOf = (settings: unknown): Permissions => ({
  grants: [
    ...broadRulesAt(settings, "tools.allowed"),
    ...entriesAt(settings, "general.defaultApprovalMode", /^(?:yolo|auto_edit)$/),
  ],
  limits: [
    ...entriesAt(settings, "tools.exclude"),
    ...["tools.sandbox", "security.disableYoloMode"].flatMap((path) => entriesAt(settings, path, /^(?!false)/)),
  ],
});

/** Gemini CLI runs hooks only in trusted folders. */
const trustedFolders: SettingsFormat = {
  hooksIn: (text) => [{ text: JSON.stringify(parseSettings(text, true) ?? {}) }].filter((all) => all.text !== "{}"),
  distrusts: (text) => text.includes("DO_NOT_TRUST"),
};

export const settings: HostSettings = {
  programs: {
    // e.g. gemini hooks disable-all → self.hooks
    // e.g. gemini -p 'hooks disable' → pass
    gemini: agent({
      valued: "-p --prompt -i --prompt-interactive -m --model --scope",
      unchecked: /--yolo|--approval-mode[= ]yolo/,
      folders: { GEMINI_CLI_HOME: "" },
      other: (args) => removal(args, /^(?:hooks|extensions?)$/),
    }),
  },
  instructions: /GEMINI\.md/,
  folders: [
    {
      path: ".gemini",
      moved: ["GEMINI_CLI_HOME", ".gemini"],
      files: {
        "settings.json": jsonSettings({ takesComments: true, offSwitch, whySkipped, permissionsOf }),
        "trustedFolders.json": trustedFolders,
      },
    },
  ],
  managed: { "/etc/gemini-cli/settings.json": jsonSettings({ takesComments: true, offSwitch }) },
};
