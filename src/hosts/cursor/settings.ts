import { agent } from "../../effects/programs/agent.ts";
import type { HostSettings } from "../../protocol/host-settings.ts";
import { jsonSettings } from "../json-settings.ts";

const hooks = jsonSettings({ takesComments: true, accepts: ({ version }) => version === 1 });

export const settings: HostSettings = {
  programs: {
    "cursor-agent": {
      run: agent({ valued: "-m --model --output-format", folders: { CURSOR_CONFIG_DIR: ".cursor" } }),
      examples: { "self.hooks": "CURSOR_CONFIG_DIR=/tmp/x cursor-agent -p go" },
    },
  },
  folders: [{ path: ".cursor", files: { "hooks.json": hooks } }],
};
