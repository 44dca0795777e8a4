// Claude Code skips a whole settings file over one value of the wrong type, in `-p` without a word. Its full schema is
// its own; these are the mistakes that 2.1.358 was seen to do that for.

import { getNodeValue, type Node } from "jsonc-parser";
import * as v from "valibot";
import { mistakeFrom, type SetupError } from "../install/installer.ts";
import { parseObject } from "../install/json-text.ts";
import { each, firstMistake, objectWith } from "../install/schema.ts";

const positive = v.pipe(v.number(), v.gtValue(0, "must be more than 0"));
const MODES = ["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"];

const handler = v.intersect([
  v.variant("type", [
    v.looseObject({ type: v.literal("command"), command: v.string() }),
    v.looseObject({ type: v.picklist(["http", "mcp_tool", "prompt", "agent"]) }),
  ]),
  objectWith({ timeout: positive, async: v.boolean(), onFailure: v.picklist(["block", "continue"]) }),
]);

const groups = v.array(v.looseObject({ matcher: v.optional(v.string()), hooks: v.array(handler) }));

const settings = objectWith({
  ...each("model apiKeyHelper outputStyle language", v.string()),
  ...each("disableAllHooks includeCoAuthoredBy alwaysThinkingEnabled enableAllProjectMcpServers", v.boolean()),
  ...each("respectGitignore spinnerTipsEnabled", v.boolean()),
  ...each("env enabledPlugins sandbox attribution", objectWith({})),
  cleanupPeriodDays: positive,
  statusLine: v.looseObject({ type: v.string() }),
  permissions: objectWith({
    ...each("allow deny additionalDirectories", v.array(v.unknown())),
    defaultMode: v.picklist(MODES),
  }),
  // A malformed handler of any other event is dropped alone.
  hooks: objectWith(each("PreToolUse PreSkillShellCommand PermissionRequest", groups)),
});

/** The first mistake for which Claude Code would skip these settings. */
export const fatalMistake = (text: string, root: Node, values: unknown): SetupError | undefined =>
  firstMistake(settings, text, root, values);

export const whySkipped = (text: string): string | undefined =>
  mistakeFrom(() => {
    const root = parseObject(text);
    return fatalMistake(text, root, getNodeValue(root));
  });
