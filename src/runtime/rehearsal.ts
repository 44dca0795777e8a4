import { messageOf } from "../engine/errors.ts";
import { createHooks } from "../engine/hooks.ts";
import type { TraceEntry } from "../engine/types.ts";
import { guard } from "../features/guard/guard.ts";
import { deedsOf } from "../features/user-hooks/deeds.ts";
import { entriesFor, nameOf } from "../features/user-hooks/entries.ts";
import type { Payload } from "../features/user-hooks/handlers/handler.ts";
import { matches, RAN_AWAY } from "../features/user-hooks/matcher.ts";
import { noRequests } from "../features/user-hooks/output.ts";
import { notesFrom } from "../features/user-hooks/run.ts";
import { claudeCode as host } from "../hosts/claude-code/index.ts";
import type { Answer } from "../hosts/host.ts";
import { expecting } from "../system/expected.ts";
import { pausedUntil } from "../system/pause.ts";
import type { Place } from "../system/place.ts";
import { oneLine } from "../system/text.ts";
import { asText, sceneFor } from "./answer.ts";
import { ownHooks } from "./own-hooks.ts";

export interface Step {
  readonly hook: string;
  /** Why the hook did not run, if it did not. */
  readonly skipped?: string;
  readonly ms?: number;
  readonly did: readonly string[];
  readonly error?: string;
}

export interface Rehearsal {
  readonly steps: readonly Step[];
  /** What Claude Code would get. */
  readonly reply: { readonly code: number; readonly text: string };
}

function stepOf(entry: TraceEntry, failures: ReadonlyMap<string, string>): Step {
  const { hook, ms, replied, facts = {} } = entry;
  if (facts.skipped) return { hook, skipped: '"if" does not hold', did: [] };
  const did = facts.background ? ["runs in the background"] : facts.origin ? deedsOf(entry) : replied ? [replied] : [];
  return { hook, ms, did, error: typeof facts.failure === "string" ? facts.failure : failures.get(hook) };
}

/** Sends a payload through the person's own hooks, which really run, and the guard. Nothing is put on the record. */
export async function rehearse(place: Place, payload: Payload): Promise<Rehearsal> {
  const request = host.decode(payload, place.env);
  const scene = sceneFor(host, request, place);
  const { point, event } = request.occurrence;
  const requests = noRequests();
  const failures = new Map<string, string>();
  const hooks = createHooks({ onError: ({ hook, message }) => failures.set(hook, message) });
  const own = await ownHooks(scene, { point, payload, requests, background: notesFrom });
  if (own) hooks.use(own);
  const isPaused = pausedUntil(place.state) !== undefined;
  if (!isPaused) hooks.use(guard(scene));
  const done = await hooks.dispatch(point, event);
  await hooks.settled();
  const notes = await Promise.allSettled(
    requests.explainers.map((explainer) => explainer(new AbortController().signal)),
  );

  const handlers = entriesFor(scene.config.hooks, request.name).map((entry): Step => {
    const hook = nameOf(entry, (text) => scene.workspace.secrets.mask(text));
    const traced = done.trace.find((each) => each.hook === hook);
    const note = traced && deedsOf(traced).includes("explain") ? notes.shift() : undefined;
    if (note?.status === "rejected") return { hook, did: [], error: messageOf(note.reason) };
    if (note) return { hook, did: [`explain: ${oneLine(scene.workspace.secrets.mask(note.value ?? ""), 400)}`] };
    if (traced) return stepOf(traced, failures);
    if (isPaused) return { hook, skipped: "Pawl is paused", did: [] };
    return { hook, skipped: whySkipped(entry.matcher, payload), did: [] };
  });
  const others = done.trace.filter(({ hook }) => !handlers.some((step) => step.hook === hook));
  const { code, text } = asText(host.encode(request, { point, event, ...done } as Answer, requests));
  return { steps: [...handlers, ...others.map((entry) => stepOf(entry, failures))], reply: { code, text } };
}

function whySkipped(matcher: string | undefined, payload: Payload): string {
  // A matcher that runs away fails its handler, so here the handler's turn never came.
  if (expecting(RAN_AWAY, () => matches(matcher, payload)) === false) return "the matcher does not match";
  return "an earlier hook denied, or does the same";
}
