import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { authoritiesIn } from "../../../system/authorities.ts";
import type { HttpHandler } from "../../../system/config/hook-types.ts";
import type { Env } from "../../../system/place.ts";
import { jsonOf } from "../../../system/values.ts";
import { type Handler, MAX_REPLY_LENGTH } from "./handler.ts";

/** A variable that the handler does not list becomes empty, so that a header cannot carry off any secret it likes. */
function headersOf({ headers = {}, allowedEnvVars = [] }: HttpHandler, env: Env): Record<string, string> {
  const fill = (value: string): string =>
    value
      .replace(
        /\$\{(\w+)\}|\$([A-Za-z_]\w*)/g,
        (_, braced, bare) => (allowedEnvVars.includes(braced ?? bare) && env[braced ?? bare]) || "",
      )
      .replace(/[\r\n\0]/g, "");
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, fill(value)]));
}

/** Posts the payload. Only a 2xx with JSON or no body is a reply; a redirect is not followed. */
export const httpHandler: Handler<HttpHandler> = async ({ config, payload, ctx: { place }, signal }) => {
  const url = new URL(config.url);
  const headers = { "content-type": "application/json", ...headersOf(config, place.env) };
  const options = { method: "POST", headers, signal, agent: false };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const request =
      url.protocol === "https:"
        ? https.request(url, { ...options, ca: authoritiesIn(place.env) }, resolve)
        : http.request(url, options, resolve);
    request.on("error", (error: NodeJS.ErrnoException) =>
      reject(new Error(`${url.origin} could not be reached (${error.code ?? error.message})`)),
    );
    request.end(jsonOf(payload));
  });

  let body = "";
  for await (const text of response.setEncoding("utf8")) {
    body += text;
    if (body.length > MAX_REPLY_LENGTH) throw new Error("its reply is larger than 16 MB");
  }
  const { statusCode = 0 } = response;
  if (statusCode < 200 || statusCode > 299) throw new Error(`${url.origin} answered with status ${statusCode}`);
  if (!/^(?:\{.*\})?$/s.test(body.trim())) throw new Error("its reply is not a JSON object");
  return { kind: "exit", code: 0, stdout: body, stderr: "" };
};
