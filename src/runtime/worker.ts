// The memory's worker: worker.cjs <home> <project> <seconds to live> <retry|fresh>

import type { EventContext } from "../assess/assessment.ts";
import { messageOf } from "../engine/errors.ts";
import type { Job } from "../features/memory/queue.ts";
import { work } from "../features/memory/work.ts";
import { conversationIn } from "../hosts/conversation.ts";
import { hostById } from "../hosts/index.ts";
import { recordFailure } from "../system/failures.ts";
import { placeAt } from "../system/place.ts";
import { openContext } from "./context.ts";
import { startWorker } from "./memory.ts";

/** The last of its time goes to ending a model call and recording that. */
const WIND_DOWN_MS = 3000;

const [home = "", project = "", seconds, mode] = process.argv.slice(2);
const place = placeAt({ cwd: project, env: process.env, home });
const lifeMs = Number(seconds) * 1000;
const overrun = new Error(`the worker reached its deadline of ${seconds} s (memory.timeout)`);

function contextFor({ host: id, session, transcript, cwd, project: projectDir }: Job): EventContext {
  // The library writes its transcripts in Claude Code's format, and has no program to ask a model through.
  const { actionsOf, services } = id === "library" ? { ...hostById("claude-code"), services: {} } : hostById(id);
  const ctx = openContext({
    place: placeAt({ ...place, cwd, projectDir }),
    session: { host: id, id: session, attended: false, transcript },
    actionsOf,
    services,
  });
  // The defaults may send a transcript where the person's config would not have.
  const fatal = ctx.problems.find(({ kind }) => kind === "fatal");
  if (fatal) throw new Error(fatal.phrase.en);
  return ctx;
}

function die(error: unknown): never {
  recordFailure(place.state, "memory", messageOf(error));
  process.exit(1);
}

const deadline = new AbortController();
setTimeout(() => deadline.abort(overrun), Math.max(lifeMs - WIND_DOWN_MS, lifeMs / 2));
setTimeout(() => die(overrun), lifeMs);
process.on("uncaughtException", die);

const until = Date.now() + lifeMs;
work({ place, retry: mode === "retry", until, signal: deadline.signal, read: conversationIn, contextFor }).then(
  (isMoreLeft) => {
    if (isMoreLeft) startWorker(place, Number(seconds), false);
    process.exit(0);
  },
  die,
);
