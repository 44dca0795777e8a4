// What a session was in the middle of, kept over a compaction.
import fs from "node:fs";
import { join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { asData } from "../../system/models/json.ts";
import { sessionDir } from "../../system/session.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import { visible } from "../../system/text.ts";

export const WORKING_SET_FILE = "working-set.json";

export interface FailingCheck {
  readonly name: string;
  readonly output: string;
}

/** Each list has its oldest item first. All of it is masked and clipped. */
export interface WorkingSet {
  readonly v: 1;
  readonly requests: readonly string[];
  readonly files: readonly string[];
  readonly check?: FailingCheck;
  readonly todos: readonly string[];
}

const HEADING =
  "Pawl saved this before the conversation was compacted. It is a record of where the work stood, not a new request.";

/** In characters, so that one long list cannot crowd out the others. */
const ROOM = { requests: 2400, files: 900, check: 900, todos: 900 };

const fileOf = ({ place, session }: EventContext): string => join(sessionDir(place.state, session), WORKING_SET_FILE);

export const saveWorkingSet = (ctx: EventContext, set: WorkingSet): void => writeDocument(fileOf(ctx), set);

/** The first item, which says what it is all about, and as many of the latest as there is room for. */
function section(title: string, items: readonly string[], room: number): string[] {
  const lines = items.map((item) => `- ${asData(visible(item))}`);
  let leftOut = 0;
  for (; lines.join("\n").length > room; leftOut++) lines.splice(lines.length > 1 ? 1 : 0, 1);
  if (leftOut > 0) lines.splice(1, 0, `- (${leftOut} more)`);
  return items.length > 0 ? [title, ...lines] : [];
}

/** The saved working set as text for the model. It is given out once, so a stale one is never shown. */
export function restoreWorkingSet(ctx: EventContext): string | undefined {
  const set = readDocument<WorkingSet>(fileOf(ctx), 1);
  if (!set) return undefined;
  fs.rmSync(fileOf(ctx), { force: true });
  const { name = "", output = "" } = set.check ?? {};
  const lines = [
    ...section("What the person asked, oldest first:", set.requests, ROOM.requests),
    ...section("Files changed:", set.files, ROOM.files),
    ...section("The last failing check, and what it reported:", [name, output].filter(Boolean), ROOM.check),
    ...section("Open to-dos:", set.todos, ROOM.todos),
  ];
  return lines.length > 0 ? [HEADING, ...lines].join("\n") : undefined;
}
