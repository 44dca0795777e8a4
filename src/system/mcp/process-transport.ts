import type { Writable } from "node:stream";
import { ReadBuffer, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../engine/errors.ts";
import { expecting } from "../expected.ts";
import type { Env } from "../place.ts";
import { describeEnding, runShell, type ShellRequest } from "../process.ts";

/** How long a server gets to leave by itself once its input has closed. */
const PARTING_MS = 300;
const KEPT_STDERR = 300;

/** MCP over a child's stdio. The SDK's own transport ends only the child, which behind `npx` is not the server. */
export class ProcessTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  /** How the server ended, if it did so unasked. */
  death?: string;

  readonly #launch: Pick<ShellRequest, "command" | "cwd" | "env">;
  readonly #received = new ReadBuffer();
  readonly #stop = new AbortController();
  #stdin?: Writable;
  #ended?: Promise<void>;

  constructor(words: readonly string[], cwd: string, env: Env) {
    this.#launch = { command: words, cwd, env };
  }

  async start(): Promise<void> {
    this.#ended = this.#run().finally(() => this.onclose?.());
    if (!this.#stdin) await this.#ended;
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#stdin?.writable) throw new Error("it is not running");
    this.#stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    this.#stdin?.end();
    const timer = setTimeout(() => this.#stop.abort(), PARTING_MS);
    await this.#ended;
    clearTimeout(timer);
  }

  async #run(): Promise<void> {
    let stderr = "";
    const how = await runShell({
      ...this.#launch,
      timeoutMs: Infinity,
      signal: this.#stop.signal,
      endLeftovers: true,
      input: (stdin) => {
        this.#stdin = stdin;
      },
      onOutput: (text) => this.#hear(text),
      onStderr: (text) => {
        stderr = (stderr + text).slice(-KEPT_STDERR);
      },
    }).then(
      (ending) => describeEnding(ending, Infinity),
      (error) => `printed what could not be taken in (${messageOf(error)})`,
    );
    this.death = `it ${how}${stderr.trim() && `: ${stderr.trim()}`}`;
  }

  #hear(text: string): void {
    this.#received.append(Buffer.from(text));
    for (;;) {
      // Many servers print a banner or a log line among their messages.
      const message = expecting(["SyntaxError", "ZodError", "$ZodError"], () => this.#received.readMessage());
      if (message === null) return;
      if (message) this.onmessage?.(message);
    }
  }
}
