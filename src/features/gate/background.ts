// Which background tasks a stop waits for. Waiting for one that never ends would leave every turn unchecked.
import fs from "node:fs";
import { join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import { gatesDir, hasSubagentAtWork } from "./unchecked-work.ts";

interface Background {
  readonly v: 1;
  /** How many tasks were running at the last stop. */
  readonly running: number;
  /** How many of them have outlasted a turn. */
  readonly standing: number;
}

const fileOf = (ctx: EventContext): string => join(gatesDir(ctx), "background.json");

/** The person has spoken, so whatever was running at the last stop was left running. */
export function leaveRunning(ctx: EventContext): void {
  const noted = readDocument<Background>(fileOf(ctx), 1);
  if (noted) writeDocument<Background>(fileOf(ctx), { ...noted, standing: noted.running });
}

/** Of the tasks that are `running` at the main agent's stop, how many it waits for. */
export function tasksAwaited(ctx: EventContext, running: number): number {
  const standing = Math.min(readDocument<Background>(fileOf(ctx), 1)?.standing ?? 0, running);
  if (running > 0) writeDocument<Background>(fileOf(ctx), { v: 1, running, standing });
  else fs.rmSync(fileOf(ctx), { force: true });
  // A subagent's half-done edits are nothing to check, however long it takes.
  return hasSubagentAtWork(ctx) ? running : running - standing;
}
