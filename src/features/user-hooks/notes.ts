// What background handlers have to say. It waits in the session's folder for the next event that can carry it.
import fs from "node:fs";
import { join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { expecting, MISSING } from "../../system/expected.ts";
import { listNames } from "../../system/files.ts";
import { fileNameFor } from "../../system/paths.ts";
import { sessionDir } from "../../system/session.ts";
import { readDocument, writeDocument } from "../../system/store.ts";

interface Note {
  readonly v: 1;
  readonly texts: readonly string[];
}

/** Context on a stop would keep the agent working, so a stop carries none. */
export const CARRYING_EVENTS: readonly string[] = [
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
];

const dirOf = ({ place, session }: EventContext): string =>
  join(sessionDir(place.state, session), "hook-notes", fileNameFor(session.agent ?? "main"));

export function leaveNotes(ctx: EventContext, texts: readonly string[]): void {
  const name = `${Date.now()}-${Math.random().toString(36).slice(2)}.json`;
  if (texts.length > 0) writeDocument<Note>(join(dirOf(ctx), name), { v: 1, texts });
}

/** Each note goes to one caller: the one whose removal of it succeeds. */
export function takeNotes(ctx: EventContext): string[] {
  const names = listNames(dirOf(ctx)).filter((name) => name.endsWith(".json"));
  return names.sort().flatMap((name) => {
    const file = join(dirOf(ctx), name);
    const take = (): readonly string[] | undefined => {
      const note = readDocument<Note>(file, 1);
      fs.unlinkSync(file);
      return note?.texts;
    };
    // Another event may have taken it first.
    return expecting(MISSING, take) ?? [];
  });
}
