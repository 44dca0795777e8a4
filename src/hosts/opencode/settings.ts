import { agent } from "../../effects/programs/agent.ts";
import type { HostSettings } from "../../protocol/host-settings.ts";

export const settings: HostSettings = {
  programs: {
    opencode: {
      run: agent({
        valued: "-m --model --agent --prompt",
        flags: "--pure",
        switches: ["OPENCODE_PURE"],
        folders: { XDG_CONFIG_HOME: ".config" },
      }),
      examples: { "self.hooks": "opencode run --pure go" },
    },
  },
  folders: [{ path: ".config/opencode", moved: ["XDG_CONFIG_HOME", "opencode"], own: "plugins/pawl.js" }],
};
