// What Copilot CLI's payloads leave out, and the end of its transcript tells.

import { dirname } from "node:path";
import { lstat } from "../../system/files.ts";
import { sleepSync } from "../../system/process-tree.ts";
import { fieldsIn, fieldsOf } from "../fields.ts";
import { FEEDBACK } from "../translate/prompts.ts";
import { lastLineWith, tailOf } from "../translate/tail.ts";

/** Rows reach the disk about 100 ms late. */
const POLL_MS = 25;

const STOP_ENDED = '"hookType":"agentStop","success"';

/** How far back the model's instructions are looked for. */
const REACH_BYTES = 8 * 1024 * 1024;

/** What `read` gives, once that `isWhole` or the time is up. */
function onceWritten(read: () => string, isWhole: (text: string) => boolean, limitMs: number): string {
  for (let waited = 0; ; waited += POLL_MS) {
    const text = read();
    if (isWhole(text) || waited >= limitMs) return text;
    sleepSync(POLL_MS);
  }
}

/**
 * With `-p` an ask is a denial that nobody could approve later. Only the model's instructions give such a run away, and a
 * quick first call overtakes them on their way to the disk. If they never come, the dialog cannot be counted on.
 */
export function hasDialog(transcript: string): boolean {
  const read = (): string => lastLineWith(tailOf(transcript, REACH_BYTES), '"type":"system.message"');
  const mayBeComing = lstat(dirname(transcript)) !== undefined && (lstat(transcript)?.size ?? 0) < REACH_BYTES;
  const instructions = mayBeComing ? onceWritten(read, (row) => row.endsWith("}"), 2000) : read();
  return instructions ? !/^.{0,300}non-interactive mode/.test(instructions) : !mayBeComing;
}

/** The rows since the last prompt, once they reach as far as the stop after it or the prompt that is now being sent. */
function lastTurn(transcript: string): string {
  const read = (): string => {
    const tail = tailOf(transcript, 256 * 1024);
    return tail.slice(tail.lastIndexOf('"type":"user.message"') + 1);
  };
  const isWhole = (turn: string): boolean =>
    turn === "" || turn.includes(STOP_ENDED) || turn.includes('"hookType":"userPromptSubmitted"');
  return onceWritten(read, isWhole, 500);
}

/** Its own notices come as prompts, and so does the reason of the first hook to refuse a stop, which may be anyone's. */
export function isMachinePrompt(prompt: string, transcript: string): boolean {
  if (prompt.startsWith("<system_notification>") || prompt.startsWith(FEEDBACK)) return true;
  const stop = fieldsOf(fieldsIn(lastLineWith(lastTurn(transcript), STOP_ENDED)).data);
  return fieldsOf(stop.output).reason === prompt;
}
