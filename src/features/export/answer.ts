// What a collector's answer means for the records that it was sent.
import { channel } from "node:diagnostics_channel";
import type { ClientRequest, IncomingMessage } from "node:http";
import * as v from "valibot";
import { parseJson } from "../../system/json.ts";

/** Records that a collector will never take, so that sending them again would only hold up the rest. */
export interface Rejection {
  readonly count: number;
  readonly cause: string;
}

export type ExportError = Error & { readonly code?: unknown };

const MAX_ANSWER = 64 * 1024;

/** These blame the records. Other statuses blame the key, the address or the moment, which can all be put right. */
const BAD_DATA: readonly unknown[] = [400, 413, 422];

/** A proxy's login page, or a server that wanted TLS. */
const NO_COLLECTOR = /^\s*<|HTTP request (?:was sent )?to (?:an )?HTTPS/;

const statusSchema = v.object({ message: v.string() });

const partialSchema = v.object({
  partialSuccess: v.object({
    rejectedLogRecords: v.union([v.string(), v.number()]), // JSON may hold a 64-bit number as text
    errorMessage: v.nullish(v.string()),
  }),
});

/** The exporter does not show an answer's body. The function that is returned stops watching, and gives the last one. */
export function watchAnswers(url: string): () => string {
  const { pathname } = new URL(url);
  const responses = channel("http.client.response.finish");
  let chunks: Buffer[] = [];
  const watch = (message: unknown): void => {
    const { request, response } = message as { request: ClientRequest; response: IncomingMessage };
    if (request.path.split("?")[0] !== pathname) return;
    chunks = [];
    let length = 0;
    response.on("data", (chunk: Buffer) => {
      if (length < MAX_ANSWER) chunks.push(chunk);
      length += chunk.length;
    });
  };
  responses.subscribe(watch);
  return () => {
    responses.unsubscribe(watch);
    return Buffer.concat(chunks).toString();
  };
}

/** What was rejected of `count` records. Throws, naming the cause, if they should all be sent again later. */
export function rejectionIn(body: string, error: ExportError | undefined, count: number): Rejection | undefined {
  // Some collectors name their fields as the .proto file does.
  const json = parseJson(
    body.replace(/"[a-z_]+"(?=\s*:)/g, (key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase())),
  );
  if (error) {
    if (typeof error.code !== "number") throw new Error(error.message || String(error.code ?? "it gave no reason"));
    const plainText = json === undefined && !body.trimStart().startsWith("<") ? body.trim() : "";
    const cause =
      `it answered ${error.code} ${v.is(statusSchema, json) ? json.message : plainText || error.message}`.trim();
    const isFinal = BAD_DATA.includes(error.code) && (error.code === 413 || !NO_COLLECTOR.test(body));
    if (isFinal) return { count, cause };
    throw new Error(cause);
  }
  if (NO_COLLECTOR.test(body)) throw new Error("it answered with a web page, so it is no collector");
  if (!v.is(partialSchema, json)) return undefined;
  const { rejectedLogRecords, errorMessage } = json.partialSuccess;
  const rejected = Math.min(Number(rejectedLogRecords), count);
  return rejected > 0 ? { count: rejected, cause: errorMessage || "it gave no reason" } : undefined;
}
