// Unlike the rest of a config, this block may hold keys that Pawl does not know, as it may in Claude Code.
// `pawl doctor` points out those that look like slips.
import * as v from "valibot";
import { optionalKey, requiredKey, text } from "./fields.ts";
import type { HooksBlock } from "./hook-types.ts";

const strings = v.array(v.string());

const common = {
  if: optionalKey(
    "The handler runs only for tool calls that this permission rule covers, such as `Bash(git push *)`.",
    v.string(),
  ),
  timeout: optionalKey(
    "How many seconds the handler may take. Default: `600`, but `30` for `prompt`, `60` for `agent`, and less at a few events.",
    v.pipe(v.number(), v.gtValue(0, "must be more than 0")),
  ),
  onFailure: optionalKey(
    "What a crash, a timeout or a garbled reply does. Default: `block` before a tool call, and `continue` elsewhere.",
    v.picklist(["block", "continue"]),
  ),
  statusMessage: optionalKey("Pawl accepts this key of Claude Code's, and does nothing with it.", v.string()),
  once: optionalKey("Pawl accepts this key of Claude Code's, and does nothing with it.", v.boolean()),
};

const asking = {
  prompt: requiredKey("What the model is asked, with `$ARGUMENTS` standing for the event.", text),
  model: optionalKey("The model to ask. Default: the one in `model.name`.", v.string()),
};

export const handlerSchema = v.variant("type", [
  v.looseObject({
    type: requiredKey("The handler runs a command, with the event on its standard input.", v.literal("command")),
    command: requiredKey("The shell command.", text),
    args: optionalKey("With these arguments, `command` is a program that is started without a shell.", strings),
    shell: optionalKey(
      "With `powershell`, the command runs in PowerShell and not in the system's shell.",
      v.picklist(["bash", "powershell"]),
    ),
    async: optionalKey("The command runs in the background and decides nothing. Default: `false`.", v.boolean()),
    asyncRewake: optionalKey(
      "As `async`, and if the command exits with 2, its error output reaches the model at a later event. Default: `false`.",
      v.boolean(),
    ),
    ...common,
  }),
  v.looseObject({
    type: requiredKey("The handler posts the event to an address.", v.literal("http")),
    url: requiredKey(
      "The address to post to.",
      v.pipe(v.string(), v.regex(/^https?:\/\/./, "must start with http:// or https://")),
    ),
    headers: optionalKey("The headers of the request.", v.record(v.string(), v.string())),
    allowedEnvVars: optionalKey("The environment variables that a header may use, as `$NAME`.", strings),
    ...common,
  }),
  v.looseObject({
    type: requiredKey("The handler calls a tool of an MCP server.", v.literal("mcp_tool")),
    server: requiredKey("The server's name, in `mcpServers` or among Claude Code's servers.", text),
    tool: requiredKey("The tool's name.", text),
    input: optionalKey(
      "The tool's arguments, whose strings may hold a field of the event as `$` and its path in braces.",
      v.record(v.string(), v.unknown()),
    ),
    ...common,
  }),
  v.looseObject({
    type: requiredKey("The handler asks a model for a verdict.", v.literal("prompt")),
    ...asking,
    continueOnBlock: optionalKey(
      "The turn goes on after the model has said no to a tool call. Default: `false`.",
      v.boolean(),
    ),
    ...common,
  }),
  v.looseObject({
    type: requiredKey(
      "The handler asks a model that may read the project's files before its verdict.",
      v.literal("agent"),
    ),
    ...asking,
    ...common,
  }),
]);

const eventName = v.pipe(
  v.string(),
  v.regex(/^[A-Z]\w*$/, 'is no event. Each key of "hooks" names one, such as "PreToolUse", and holds a list'),
);

export const hooksSchema: v.GenericSchema<HooksBlock> = v.record(
  eventName,
  v.array(
    v.looseObject({
      matcher: optionalKey(
        "The names, or a regular expression, that the tool or the event's other match field must fit. Default: everything.",
        v.string(),
      ),
      hooks: requiredKey("The handlers, which run in this order.", v.array(handlerSchema)),
    }),
  ),
);
