import { agent } from "../../effects/programs/agent.ts";
import type { HostSettings } from "../../protocol/host-settings.ts";

export const settings: HostSettings = {
  programs: {
    // e.g. opencode run --pure go → self.hooks
    opencode: agent({
      valued: "-m --model --agent --prompt",
      flags: "--pure",
      switches: ["OPENCODE_PURE"],
      folders: { XDG_CONFIG_HOME: ".config" },
    }),
  },
  folders: [
    { path: ".config/opencode", moved: ["XDG_CONFIG_HOME", "opencode"], own: "plugins/pawl.js" },
    { path: ".opencode", own: "plugins/pawl-project.js" },
  ],
};
