import type { HostSettings } from "../../protocol/host-settings.ts";
import { jsonSettings } from "../json-settings.ts";

const format = jsonSettings({ takesComments: true, offSwitch: /"disableAllHooks"\s*:\s*true/ });

export const settings: HostSettings = {
  folders: [
    {
      path: ".copilot",
      moved: ["COPILOT_HOME", ""],
      files: { "settings.json": format, "config.json": format },
      own: "hooks/pawl.json",
    },
    { path: ".github", files: { "copilot/settings.json": format, "copilot/settings.local.json": format } },
  ],
};
