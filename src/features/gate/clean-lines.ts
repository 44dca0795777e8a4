import { plain } from "../../system/text.ts";

const BATCH = 32 * 1024;
const LONGEST_WAIT = 8 * BATCH;

/** Turns output that arrives in pieces into plain, masked lines. It cuts only where no secret can be cut in two. */
export class CleanLines {
  readonly #mask: (text: string) => string;
  readonly #take: (lines: string[]) => void;
  #waiting = "";

  constructor(mask: (text: string) => string, take: (lines: string[]) => void) {
    this.#mask = mask;
    this.#take = take;
  }

  write(text: string): void {
    this.#waiting += text;
    if (this.#waiting.length < BATCH) return;
    let end = this.#waiting.lastIndexOf("\n");
    const key = this.#waiting.lastIndexOf("-----BEGIN ", end);
    if (key > this.#waiting.lastIndexOf("-----END ", end)) end = this.#waiting.lastIndexOf("\n", key);
    if (end >= 0) this.#pass(end);
    if (this.#waiting.length <= LONGEST_WAIT) return;
    const gap = Math.max(this.#waiting.lastIndexOf("\n"), this.#waiting.lastIndexOf(" "));
    this.#pass(gap > BATCH ? gap : this.#waiting.length);
  }

  end(): void {
    if (this.#waiting) this.#pass(this.#waiting.length - (this.#waiting.endsWith("\n") ? 1 : 0));
  }

  #pass(end: number): void {
    const text = this.#waiting.slice(0, end);
    this.#waiting = this.#waiting.slice(end + 1);
    this.#take(this.#mask(plain(text)).split("\n"));
  }
}
