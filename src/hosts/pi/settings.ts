import { agent } from "../../effects/programs/agent.ts";
import type { HostSettings } from "../../protocol/host-settings.ts";
import { jsonSettings } from "../json-settings.ts";

/** An extension is off if it, or a pattern for all of them, is listed after a minus or an exclamation mark. */
const offSwitch = /"extensions"\s*:\s*\[(?:[^\]]*,)?\s*"[-!](?:[^"]*pawl|[^"]*\*(?:\.js)?")/;

const files = { "settings.json": jsonSettings({ offSwitch }) };

export const settings: HostSettings = {
  programs: {
    // e.g. pi --no-extensions -p go → self.hooks
    pi: agent({
      valued: "-e --extension --model --provider --system-prompt -ne -nt -ns -np",
      flags: "--no-extensions -ne --agent-dir",
      folders: { PI_CODING_AGENT_DIR: ".pi/agent" },
    }),
  },
  folders: [
    { path: ".pi", files, own: "extensions/pawl-project.js" },
    { path: ".pi/agent", moved: ["PI_CODING_AGENT_DIR", ""], files, own: "extensions/pawl.js" },
  ],
};
