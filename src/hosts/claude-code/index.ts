import type { Host } from "../host.ts";
import { decode, mustFailClosed } from "./decode.ts";
import { dialog } from "./dialog.ts";
import { encode, encodeWithheld } from "./encode.ts";
import { keepExitTrap } from "./exit-trap.ts";
import { mcpServer } from "./mcp-servers.ts";
import { modelCli } from "./model-cli.ts";
import { format, PROJECT_FILE, settings, userSettingsFile } from "./settings.ts";
import { actionsOf } from "./tools.ts";

export const claudeCode: Host = {
  id: "claude-code",
  settings,
  services: {
    dialog,
    modelCli,
    mcpServer,
    userSettings: { file: userSettingsFile, projectFile: PROJECT_FILE, format },
  },
  decode,
  encode,
  encodeNotice: (systemMessage) => ({ systemMessage }),
  outputEvent: "PostToolUse",
  encodeWithheld,
  prepare: keepExitTrap,
  actionsOf,
  mustFailClosed,
};
