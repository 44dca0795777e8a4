import { messageOf } from "../engine/errors.ts";
import { createHooks } from "../engine/hooks.ts";
import type { TraceEntry } from "../engine/types.ts";
import { guard } from "../features/guard/guard.ts";
import { entriesFor, nameOf } from "../features/user-hooks/entries.ts";
import { notesFrom } from "../features/user-hooks/run.ts";
import { claudeCode as host } from "../hosts/claude-code/index.ts";
import type { Payload } from "../protocol/events.ts";
import { matches, RAN_AWAY } from "../protocol/matcher.ts";
import { whatHookDid } from "../records/journal/facts.ts";
import { expecting } from "../system/expected.ts";
import { pausedUntil } from "../system/pause.ts";
import type { Place } from "../system/place.ts";
import { oneLine } from "../system/text.ts";
import { asText, contextFor } from "./answer.ts";
import { collectExtras } from "./extras.ts";
import { ownHooks } from "./own-hooks.ts";
import { settle } from "./reply.ts";

export interface TrialStep {
  readonly hook: string;
  /** Why the hook did not run, if it did not. */
  readonly skipped?: string;
  readonly ms?: number;
  readonly did: readonly string[];
  readonly error?: string;
}

export interface HookTrial {
  readonly steps: readonly TrialStep[];
  /** What Claude Code would get. */
  readonly reply: { readonly code: number; readonly text: string };
}

function stepOf(entry: TraceEntry, failures: ReadonlyMap<string, string>): TrialStep {
  const { hook, ms, replied, facts = {} } = entry;
  if (facts.skipped) return { hook, skipped: '"if" does not hold', did: [] };
  const did = facts.background
    ? ["runs in the background"]
    : facts.origin
      ? whatHookDid(entry)
      : replied
        ? [replied]
        : [];
  return { hook, ms, did, error: typeof facts.failure === "string" ? facts.failure : failures.get(hook) };
}

/** Sends a payload through the person's own hooks, which really run, and the guard. Nothing is put on the record. */
export async function tryHooks(place: Place, payload: Payload): Promise<HookTrial> {
  const request = host.decode(payload, place.env);
  const ctx = contextFor(host, request, place);
  const { point, event } = request.occurrence;
  const { extras, collect } = collectExtras();
  const failures = new Map<string, string>();
  const hooks = createHooks({ onError: ({ hook, message }) => failures.set(hook, message) });
  const own = await ownHooks(ctx, { point, payload, extras }, notesFrom);
  if (own) hooks.use(collect(own));
  const isPaused = pausedUntil(place.state) !== undefined;
  if (!isPaused) hooks.use(guard(ctx));
  const done = await hooks.dispatch(point, event);
  await hooks.settled();
  const notes = await Promise.allSettled(
    (extras().explainers ?? []).map((explainer) => explainer(new AbortController().signal)),
  );

  const handlers = entriesFor(ctx.config.hooks, request.name).map((entry): TrialStep => {
    const hook = nameOf(entry, (text) => ctx.workspace.secrets.mask(text));
    const traced = done.trace.find((each) => each.hook === hook);
    const note = traced && whatHookDid(traced).includes("explain") ? notes.shift() : undefined;
    if (note?.status === "rejected") return { hook, did: [], error: messageOf(note.reason) };
    if (note) return { hook, did: [`explain: ${oneLine(ctx.workspace.secrets.mask(note.value ?? ""), 400)}`] };
    if (traced) return stepOf(traced, failures);
    if (isPaused) return { hook, skipped: "Pawl is paused", did: [] };
    return { hook, skipped: whySkipped(entry.matcher, payload), did: [] };
  });
  const others = done.trace.filter(({ hook }) => !handlers.some((step) => step.hook === hook));
  const { code, text } = asText(host.encode(request, settle(request, done, extras())));
  return { steps: [...handlers, ...others.map((entry) => stepOf(entry, failures))], reply: { code, text } };
}

function whySkipped(matcher: string | undefined, payload: Payload): string {
  // A matcher that runs away fails its handler, so here the handler's turn never came.
  if (expecting(RAN_AWAY, () => matches(matcher, payload)) === false) return "the matcher does not match";
  return "an earlier hook denied, or does the same";
}
