// The prompts that are not to be learned from, as hashes: those that have been, and those said while memory was off.

import { join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { appendRecords, readRecords } from "../../system/store.ts";
import { sha256 } from "../../workspace/digest.ts";
import { queueFolderOf } from "./queue.ts";
import { LOGS } from "./scope.ts";

interface Heard {
  readonly v: 1;
  readonly marks: readonly string[];
}

const fileOf = ({ place }: EventContext): string => join(queueFolderOf(place), LOGS.heard);

/** `when` is the time of the prompt or, where that is not known, the session's id. */
export const markOfPrompt = (when: string, text: string): string => sha256(`${when}\n${text.trim()}`).slice(0, 12);

export const heardIn = (ctx: EventContext): ReadonlySet<string> =>
  new Set(readRecords<Heard>(fileOf(ctx), 1).flatMap(({ marks }) => marks));

export function noteHeard(ctx: EventContext, marks: readonly string[]): void {
  if (marks.length > 0) appendRecords<Heard>(fileOf(ctx), { v: 1, marks });
}
