// A scripted model on loopback that speaks Anthropic's protocol and OpenAI's. Its callers must not block this process.
import http from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { writeFiles } from "./fixture.ts";
import { interpret, pawlAsync } from "./product.ts";

const BODIES = {
  "/v1/messages": (text) => ({
    id: "msg_1",
    type: "message",
    role: "assistant",
    content: [{ type: "text", text }],
    stop_reason: "end_turn",
    usage: { input_tokens: 120, output_tokens: 7 },
  }),
  "/v1/chat/completions": (content) => ({
    choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }],
    usage: { prompt_tokens: 120, completion_tokens: 7 },
  }),
};

/** An answer that never comes. */
export const SILENCE = Symbol("silence");

/** An answer that is an HTTP error. */
export const httpError = (status, message, headers) => ({ httpError: { status, message, headers } });

/**
 * Serves until the test ends. `answers` are given in turn, and the last again and again: text, data to send as JSON,
 * or a function that makes either from the request's body.
 * Returns the `requests` (`{ path, headers, body, prompt }`), and the `config` that leads a model call here.
 */
export async function startEndpoint(...answers) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const body = await json(request);
    const { content } = body.messages.at(-1);
    requests.push({ path: request.url, headers: request.headers, body, prompt: content[0].text ?? content });
    const next = answers.length > 1 ? answers.shift() : answers[0];
    const answer = typeof next === "function" ? next(body) : next;
    if (answer === SILENCE) return;
    const { status = 200, message, headers } = answer.httpError ?? {};
    const text = typeof answer === "string" ? answer : JSON.stringify(answer);
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(
      JSON.stringify(message ? { type: "error", error: { type: "error", message } } : BODIES[request.url](text)),
    );
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  return { requests, config: { provider: "openai-compatible", baseUrl, name: "scripted" } };
}

/** Writes the user's own config. */
export function configure(fixture, config) {
  writeFiles(fixture.state, { "config.json": JSON.stringify(config) });
  return fixture;
}

/** As `hook` in product.ts, but leaves this process free to serve. */
export async function send(fixture, payload, env = {}) {
  const options = { input: JSON.stringify(payload), env: { CLAUDE_PROJECT_DIR: fixture.project, ...env } };
  return interpret(await pawlAsync(fixture, ["hook", "claude-code"], options));
}

/** Puts a script in the place of the host's program. It leaves its arguments, environment and input in the home. */
export function standInForHost(fixture, body) {
  const keep = 'printf "%s\\n" "$@" >~/cli.args; env >~/cli.env; cat >~/cli.input; echo $$ >>~/cli.pids';
  writeFiles(fixture.home, { "bin/claude": `#!/bin/sh\n${keep}\n${body}\n` });
  fixture.env.PATH = `${fixture.home}/bin:${fixture.env.PATH}`;
  return fixture;
}

/** A line for `standInForHost` that answers with this data. */
export const cliAnswer = (data) =>
  `cat <<'END'\n${JSON.stringify({ result: JSON.stringify(data), usage: { input_tokens: 50, cache_read_input_tokens: 5, output_tokens: 3 } })}\nEND`;
