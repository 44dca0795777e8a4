import { agent, removal } from "../../effects/programs/agent.ts";
import type { HostSettings } from "../../protocol/host-settings.ts";
import { jsonSettings } from "../json-settings.ts";

const format = jsonSettings({ takesComments: true, offSwitch: /"disableAllHooks"\s*:\s*true/ });

export const PROJECT_FILE = ".github/hooks/pawl.json";

export const settings: HostSettings = {
  programs: {
    // e.g. COPILOT_HOME=/tmp/c copilot -p go → self.hooks
    copilot: agent({
      valued: "-p --prompt -i --model",
      flags: "--config-dir",
      folders: { COPILOT_HOME: ".copilot" },
      other: (args) => removal(args, /^plugin$/),
    }),
  },
  instructions: /\.github\/(?:copilot-|instructions\/.+\.)instructions\.md/,
  folders: [
    {
      path: ".copilot",
      moved: ["COPILOT_HOME", ""],
      files: { "settings.json": format, "config.json": format },
      own: "hooks/pawl.json",
    },
    {
      path: ".github",
      files: { "copilot/settings.json": format, "copilot/settings.local.json": format },
      own: "hooks/pawl.json",
    },
  ],
};
