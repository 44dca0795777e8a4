import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Takes OTLP/HTTP on loopback. While `refuse` gives a status, it answers with that and keeps nothing. */
export async function startCollector() {
  const collector = { logs: [], requests: [], refuse: (_logs) => undefined, answer: "{}" };
  const server = http.createServer(async (request, response) => {
    const [{ resource, scopeLogs }] = (await json(request)).resourceLogs;
    collector.requests.push({ url: request.url, headers: request.headers, resource });
    const status = collector.refuse(scopeLogs[0].logRecords);
    if (!status) collector.logs.push(...scopeLogs[0].logRecords);
    response.writeHead(status ?? 200).end(collector.answer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const bodies = () => collector.logs.map(({ body }) => body.stringValue);
  return Object.assign(collector, { bodies, server, endpoint: `http://127.0.0.1:${server.address().port}` });
}
