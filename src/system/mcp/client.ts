// The MCP SDK is slow to load: import this module only when a server is to be called.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { LONGEST_TIMER, withDeadline } from "../../engine/deadline.ts";
import { messageOf } from "../../engine/errors.ts";
import { fetchFor } from "../authorities.ts";
import type { McpServer } from "../config/services.ts";
import { recordFailure } from "../failures.ts";
import type { Place } from "../place.ts";
import { ProcessTransport } from "./process-transport.ts";

export interface ToolRequest {
  readonly server: McpServer;
  readonly tool: string;
  readonly input: Record<string, unknown>;
  readonly place: Place;
  readonly signal: AbortSignal;
}

function transportTo({ type, command, args = [], env, url, headers }: McpServer, place: Place): Transport {
  if (command) return new ProcessTransport([command, ...args], place.project, { ...place.env, ...env });
  if (!url) throw new Error("it has neither a command nor a url");
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) throw new Error("its url is no http or https address");
  const options = { requestInit: { headers }, fetch: fetchFor(place.env) };
  return new (type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), options);
}

/** Connects, calls one tool and disconnects. A server that this starts has ended when it settles. */
export async function callTool({ server, tool, input, place, signal }: ToolRequest): Promise<CallToolResult> {
  const transport = transportTo(server, place);
  const client = new Client({ name: "pawl", version: "1" });
  // The caller's signal is the deadline. The SDK would otherwise give up after a minute.
  const options = { signal, timeout: LONGEST_TIMER };
  const converse = async (): Promise<CallToolResult> => {
    await client.connect(transport, options);
    return (await client.callTool({ name: tool, arguments: input }, undefined, options)) as CallToolResult;
  };
  try {
    return await withDeadline(converse, Infinity, signal);
  } catch (error) {
    const death = transport instanceof ProcessTransport ? transport.death : undefined;
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
    throw new Error(death ?? messageOf(error) + cause);
  } finally {
    // A server keeps a session until it is told. That is a courtesy, so it may neither fail nor hold up the call.
    if (transport instanceof StreamableHTTPClientTransport) {
      await withDeadline(() => transport.terminateSession(), 1000, signal).catch((error) => {
        if (!signal.aborted)
          recordFailure(place.state, "mcp", `a server's session was not closed: ${messageOf(error)}`);
      });
    }
    await transport.close();
  }
}
