/** The source of an MCP server that needs no package. Its tool `fetch_page` answers with a text, and `fail` reports it as an error. */
export const mcpServerSaying = (
  text,
) => `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const tools = ["fetch_page", "fail"].map((name) => ({ name, description: name, inputSchema: { type: "object", properties: {} } }));
  const content = [{ type: "text", text: ${JSON.stringify(text)} }];
  const about = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "web", version: "1" } };
  const result = { initialize: about, "tools/list": { tools }, "tools/call": { content, isError: params?.name === "fail" } }[method];
  const answer = result ? { result } : { error: { code: -32601, message: "No such method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`;
