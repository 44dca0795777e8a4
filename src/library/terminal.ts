// "pawl-hooks/terminal": a `confirm` that asks in the terminal.

import { createInterface } from "node:readline";
import type { Confirm } from "../engine/types.ts";
import { oneLine, visible } from "../system/text.ts";
import { jsonOf } from "../system/values.ts";

export interface Terminal {
  /** Standard input unless given. */
  readonly input?: { readonly isTTY?: boolean };
  /** Standard error unless given. */
  readonly output?: { write(text: string): unknown };
}

const MAX_INPUT = 2000;

function question({ tool, ask }: Parameters<Confirm>[0]): string {
  const input = jsonOf(tool.input);
  const rest = input.length > MAX_INPUT ? ` (and ${input.length - MAX_INPUT} more characters)` : "";
  const call = `${oneLine(tool.name)} ${visible(input.slice(0, MAX_INPUT))}${rest}`;
  return `\n${ask.reason.split("\n").map(visible).join("\n")}\n  ${call}\nRun it? [y/N] `;
}

async function answer(request: Parameters<Confirm>[0], terminal: Terminal): Promise<boolean> {
  const { input = process.stdin, output = process.stderr } = terminal;
  const stream = input as NodeJS.ReadStream;
  // A pipe may hold anything, and a "y" in it is nobody's answer to this question.
  if (!input.isTTY || stream.readableEnded) throw new Error("there is no terminal to ask in");
  request.signal.throwIfAborted();
  const wasFlowing = stream.readableFlowing;
  const lines = createInterface({ input: stream, terminal: false, signal: request.signal });
  try {
    // Nor is what was typed before the question appeared.
    await new Promise((resolve) => setTimeout(resolve, 30));
    if (request.signal.aborted || stream.readableEnded) return false;
    output.write(question(request));
    return await new Promise((resolve) => {
      lines.once("line", (line) => resolve(/^y(?:es)?$/i.test(line.trim()))).once("close", () => resolve(false));
    });
  } finally {
    lines.close();
    if (wasFlowing) stream.resume(); // the program's own prompt is reading it too
  }
}

/** Shows the reason and the call, and takes only y or yes for a yes. Parallel calls are asked about one at a time. */
export function terminalConfirm(terminal: Terminal = {}): Confirm {
  let previous: Promise<unknown> = Promise.resolve();
  return (request) => {
    const agreed = previous.then(() => answer(request, terminal));
    previous = Promise.allSettled([agreed]); // a rejection goes to the caller
    return agreed;
  };
}
