import type { EventContext } from "../../../assess/assessment.ts";
import { messageOf } from "../../../engine/errors.ts";
import type { Payload } from "../../../protocol/events.ts";
import type { McpToolHandler } from "../../../system/config/hook-types.ts";
import type { McpServer } from "../../../system/config/services.ts";
import { oneLine } from "../../../system/text.ts";
import { isRecord, jsonOf, mapStrings } from "../../../system/values.ts";
import type { Handler } from "./handler.ts";

const TEMPLATE = /\$\{(\w+(?:\.[\w-]+)*)\}/g;
const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;

/** Puts the payload's fields in the place of `${tool_input.command}` and the like. What it puts in is never read again. */
function fillTemplates(input: McpToolHandler["input"], payload: Payload): Record<string, unknown> {
  const step = (value: unknown, key: string): unknown =>
    (isRecord(value) || Array.isArray(value)) && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  const textAt = (_template: string, path: string): string => {
    const value = path.split(".").reduce(step, payload) ?? "";
    return typeof value === "string" ? value : jsonOf(value);
  };
  return mapStrings(input ?? {}, (text) => text.replace(TEMPLATE, textAt)) as Record<string, unknown>;
}

/** Pawl's own config first, then the host's. `${NAME}` and `${NAME:-default}` are taken from the environment. */
function serverNamed(name: string, { config, place, services }: EventContext): McpServer {
  const server = Object.hasOwn(config.mcpServers, name) ? config.mcpServers[name] : services?.mcpServer?.(name, place);
  if (!server) throw new Error(`there is no MCP server "${name}" in Pawl's mcpServers or in the host's own config`);
  const valueFor = (_whole: string, variable: string, fallback?: string): string => {
    const value = place.env[variable] || (fallback ?? place.env[variable]);
    if (value === undefined)
      throw new Error(`the MCP server "${name}" needs the variable ${variable}, which is not set`);
    return value;
  };
  return mapStrings(server, (text) => text.replace(VARIABLE, valueFor)) as McpServer;
}

/** Calls one tool of an MCP server. The text that it returns is read as a command's output. */
export const mcpToolHandler: Handler<McpToolHandler> = async ({ config, payload, ctx, signal }) => {
  const { place, workspace } = ctx;
  const server = serverNamed(config.server, ctx);
  const { callTool } = await import("../../../system/mcp/client.ts");
  try {
    const input = fillTemplates(config.input, payload);
    const result = await callTool({ server, tool: config.tool, input, place, signal });
    const text = result.content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
    if (result.isError) throw new Error(text || "it reported an error");
    const stdout = text || (result.structuredContent ? JSON.stringify(result.structuredContent) : "");
    return { kind: "exit", code: 0, stdout, stderr: "" };
  } catch (error) {
    const cause = oneLine(workspace.secrets.mask(messageOf(error)), 400);
    throw new Error(`the tool "${config.tool}" of the MCP server "${config.server}" failed: ${cause}`);
  }
};
