import type { Worker } from "node:worker_threads";
import { GO_COLD, type LauncherRequest } from "./connection.ts";

/** Once a call has taken this long, the ones behind it are better off with a process each. */
const SLOW_MS = 150;

/** Only this many leave each time. On a busy machine every call is slow, and a crowd of processes would keep it so. */
const LEAVERS = 2;

/** No analysis, git command or snapshot takes this long. */
const HUNG_MS = 9000;

interface Job {
  readonly call: LauncherRequest;
  readonly reply: (line: string) => void;
}

/** Hands calls to the thread one at a time, and keeps a slow one from holding up the rest. */
export class Queue {
  readonly #thread: Worker;
  readonly #onHung: () => void;
  readonly #waiting: Job[] = [];
  #current: Job | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(thread: Worker, onHung: () => void) {
    this.#thread = thread;
    this.#onHung = onHung;
    thread.on("message", (line: string) => {
      this.#current?.reply(line);
      this.#current = undefined;
      this.#advance();
    });
  }

  serve(call: LauncherRequest): Promise<string> {
    return new Promise((reply) => {
      this.#waiting.push({ call, reply });
      if (!this.#current) this.#advance();
    });
  }

  #advance(): void {
    clearInterval(this.#timer);
    this.#current = this.#waiting.shift();
    if (!this.#current) return;
    this.#thread.postMessage(this.#current.call);
    let takenMs = 0;
    this.#timer = setInterval(() => {
      for (const { reply } of this.#waiting.splice(0, LEAVERS)) reply(GO_COLD);
      takenMs += SLOW_MS;
      if (takenMs >= HUNG_MS) this.#onHung();
    }, SLOW_MS);
  }
}
