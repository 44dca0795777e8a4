// The environment variables of the hook format.
import type { Env } from "../system/place.ts";

/** Names the folder that the agent was started in. */
export const PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR";

/** Set only for the hooks of a host's own plugin. */
export const PLUGIN_VARIABLE = "CLAUDE_PLUGIN_ROOT";

/** A use of a variable that older guides promise, and nothing sets. One with a fallback does no harm. */
export const INPUT_VARIABLE = /\$\{?(CLAUDE_(?:FILE_PATHS?|TOOL_(?:NAME|INPUT|OUTPUT)\w*))\b(?!:?-)/;

/** What a handler finds in its environment, besides the agent's own variables. */
export const hookVariables = (project: string, session: string): Env => ({
  [PROJECT_VARIABLE]: project,
  CLAUDE_CODE_SESSION_ID: session,
});
