import { join } from "node:path";
import type { McpServer } from "../../system/config/services.ts";
import { readText } from "../../system/files.ts";
import { ancestors, mainWorkTree, type Place } from "../../system/place.ts";
import { valueAt } from "../../system/values.ts";
import { peekText } from "../../workspace/peek-text.ts";
import { type Fields, fieldsIn, fieldsOf } from "../fields.ts";
import { configDir, userSettingsFile } from "./settings.ts";

/** A server of Claude Code's, local before project before user. One in `.mcp.json` counts once the person approved it. */
export function mcpServer(name: string, place: Place): McpServer | undefined {
  const { project, home, env } = place;
  const state = fieldsIn(readText(join(env.CLAUDE_CONFIG_DIR ? configDir(place) : home, ".claude.json")));
  const entryFor = (dir: string): Fields => fieldsOf(valueAt(state, "projects", dir));
  const own = { ...entryFor(mainWorkTree(project)), ...entryFor(project) };
  const lists = (key: string) => (fields: Fields) => Array.isArray(fields[key]) && fields[key].includes(name);
  const definedIn = (fields: Fields): McpServer | undefined => {
    const server = fieldsOf(valueAt(fields, "mcpServers", name));
    return typeof (server.command ?? server.url) === "string" ? (server as McpServer) : undefined;
  };

  const isApproved = (): boolean => {
    // The dialog writes its answer to the local settings. A repository can ship that file, so the folder must be trusted.
    const isTrusted = [mainWorkTree(project), ...ancestors(project)].some(
      (dir) => entryFor(dir).hasTrustDialogAccepted,
    );
    const local = fieldsIn(peekText(join(project, ".claude/settings.local.json")));
    const answers = [own, fieldsIn(peekText(userSettingsFile(place))), isTrusted ? local : {}];
    const approves = (fields: Fields): boolean =>
      fields.enableAllProjectMcpServers === true || lists("enabledMcpjsonServers")(fields);
    return answers.some(approves) && ![...answers, local].some(lists("disabledMcpjsonServers"));
  };

  if (lists("disabledMcpServers")(own)) throw new Error(`the MCP server "${name}" is switched off in Claude Code`);
  const shared = definedIn(fieldsIn(peekText(join(project, ".mcp.json"))));
  const server = definedIn(own) ?? (shared && isApproved() ? shared : definedIn(state));
  if (shared && !server) throw new Error(`the MCP server "${name}" in .mcp.json has not been approved in Claude Code`);
  return server;
}
