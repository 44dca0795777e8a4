import type { HostSettings } from "../../protocol/host-settings.ts";

export const settings: HostSettings = {
  folders: [{ path: ".config/opencode", moved: ["XDG_CONFIG_HOME", "opencode"], own: "plugins/pawl.js" }],
};
