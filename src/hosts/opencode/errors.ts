// OpenCode tells a plugin nothing of a tool that fails. It stores the error, and sends it to the model with every later request.
import { join } from "node:path";
import { sessionDir } from "../../system/session.ts";
import { appendRecords, readRecords } from "../../system/store.ts";
import type { Fields } from "../fields.ts";

export interface ToolPart {
  readonly callID?: string;
  readonly tool?: string;
  state?: { readonly status: string; readonly input: Fields; readonly error?: string };
}

interface Replacement {
  readonly v: 1;
  readonly call: string;
  readonly error: string;
}

/** The texts that stand in for a session's errors. They are on disk, because a session may be resumed by another process. */
export class ErrorTexts {
  readonly #file: string;
  readonly #texts: Map<string | undefined, string>;

  constructor(state: string, id: string) {
    this.#file = join(sessionDir(state, { host: "opencode", id }), "errors.jsonl");
    this.#texts = new Map(readRecords<Replacement>(this.#file, 1).map(({ call, error }) => [call, error]));
  }

  replace(call: string, error: string): void {
    this.#texts.set(call, error);
    appendRecords<Replacement>(this.#file, { v: 1, call, error });
  }

  applyTo(parts: readonly ToolPart[]): void {
    for (const part of parts) {
      const error = this.#texts.get(part.callID);
      if (error !== undefined && part.state?.status === "error") part.state = { ...part.state, error };
    }
  }
}
