import { agent } from "../../effects/programs/agent.ts";
import type { HostSettings } from "../../protocol/host-settings.ts";
import { jsonSettings } from "../json-settings.ts";
import { broadRulesAt, entriesAt } from "../permissions.ts";

const hooks = jsonSettings({ takesComments: true, accepts: ({ version }) => version === 1 });

const permissions = jsonSettings({
  takesComments: true,
  permissionsOf: (settings) => ({
    grants: broadRulesAt(settings, "permissions.allow"),
    limits: entriesAt(settings, "permissions.deny"),
  }),
});

export const settings: HostSettings = {
  programs: {
    // e.g. CURSOR_CONFIG_DIR=/tmp/x cursor-agent -p go → self.hooks
    "cursor-agent": agent({ valued: "-m --model --output-format", folders: { CURSOR_CONFIG_DIR: ".cursor" } }),
  },
  instructions: /\.cursorrules|\.cursor\/rules\/.+\.mdc?/,
  folders: [
    { path: ".cursor", files: { "hooks.json": hooks, "cli.json": permissions, "cli-config.json": permissions } },
  ],
};
