// Runs one `async` handler after the hook that started it has gone: a `BackgroundRun` arrives on stdin.
// Its one argument, the home folder, only tells a reader of `ps` whose it is.
import { json } from "node:stream/consumers";
import { messageOf } from "../engine/errors.ts";
import type { BackgroundRun } from "../features/user-hooks/detach.ts";
import { nameOf } from "../features/user-hooks/entries.ts";
import { leaveNotes } from "../features/user-hooks/notes.ts";
import { notesFrom } from "../features/user-hooks/run.ts";
import { recordFailure } from "../system/failures.ts";
import { nativeEnv } from "../system/place.ts";
import { openContext } from "./context.ts";

async function main(): Promise<void> {
  const { run, place, session } = (await json(process.stdin)) as BackgroundRun;
  const ctx = openContext({ place: { ...place, env: nativeEnv(place.env) }, session, actionsOf: () => [] });
  const mask = (text: string): string => ctx.workspace.secrets.mask(text);
  try {
    leaveNotes(ctx, await notesFrom(run, ctx));
  } catch (error) {
    recordFailure(place.state, nameOf(run.entry, mask), mask(messageOf(error)));
  }
}

void main();
