import type { Decision } from "../../engine/decisions.ts";
import type { EventOf, Point, ToolCall } from "../../engine/points.ts";
import type { Dispatched, Plugin, TraceEntry } from "../../engine/types.ts";
import { DEFAULTS } from "../../system/config/schema.ts";
import { recordingFailure } from "../../system/failures.ts";
import type { Place } from "../../system/place.ts";
import { clip } from "../../system/text.ts";
import { isRecord } from "../../system/values.ts";
import { Secrets } from "../../workspace/secrets/secrets.ts";
import type { Scene } from "../scene.ts";
import { append, prune } from "./files.ts";
import { type JournalRecord, withOutcome } from "./record.ts";
import { summarise } from "./summary.ts";

/** What a loop does for each model call says nothing of what the agent did. */
type Recorded = Exclude<Point, "onTurnStart" | "prepareNextTurn" | "convertToLlm">;

type Details = Pick<JournalRecord, "summary" | "tool" | "call" | "failed">;

const MAX_SUMMARY = 500;
const MAX_TEXT = 1000;
const MAX_ID = 200;
const MAX_ITEMS = 20;
const MAX_DEPTH = 4;

/** Masks first: clipping could cut a secret down to something that is no longer recognised. */
const scrub = (secrets: Secrets, text: string, length = MAX_TEXT): string => clip(secrets.mask(text), length);

/** Records every event with what was decided. It only subscribes, so a journal that fails changes no verdict. */
export function journal(scene: Scene): Plugin {
  const call = (tool: ToolCall): Details => ({
    tool: clip(tool.name, MAX_ID),
    call: clip(tool.id, MAX_ID) || undefined,
    summary: summarise(tool, scene),
  });
  const details: { readonly [P in Recorded]: (event: EventOf<P>) => Details } = {
    beforeToolCall: ({ tool }) => call(tool),
    afterToolCall: ({ tool, result }) => ({ ...call(tool), failed: result.isError }),
    // What a machine sends as a prompt is the output of a background task.
    beforePrompt: ({ text, byPerson }) => ({ summary: byPerson ? text : "(written by a machine)" }),
    shouldStopAfterTurn: () => ({ summary: "" }),
    beforeConfigChange: ({ file }) => ({ summary: file }),
    beforeCompact: ({ trigger }) => ({ summary: trigger }),
    onHostEvent: ({ name }) => ({ summary: name }),
    onSessionStart: ({ source }) => ({ summary: source }),
    onSessionEnd: ({ reason }) => ({ summary: reason }),
  };

  return (hooks) => {
    const watch = <P extends Recorded>(point: P): unknown =>
      hooks.subscribe(point, (event, done) => write(scene, point, details[point](event), done), { name: "journal" });
    for (const point of Object.keys(details) as Recorded[]) watch(point);
  };
}

function write(scene: Scene, point: Point, details: Details, { outcome, notices, trace }: Dispatched<Point>): void {
  if (point === "onHostEvent" && trace.length === 0) return; // some come with every few words on the screen
  const { place, session, config } = scene;
  const { secrets } = scene.workspace;
  const { decision } = outcome as { readonly decision?: Decision };
  const objection = decision?.kind === "pass" ? undefined : decision;
  const record: JournalRecord = {
    ...stamp(place),
    point,
    host: session.host,
    session: clip(session.id, MAX_ID),
    agent: session.agent && clip(session.agent, MAX_ID),
    ...details,
    summary: scrub(secrets, details.summary, MAX_SUMMARY),
    verdict: decision?.kind,
    rule: objection?.rule,
    reason: objection && scrub(secrets, objection.reason),
    notices: notices.length > 0 ? (scrubData(secrets, notices) as string[]) : undefined,
    trace: trace.map((entry) => scrubEntry(secrets, entry)),
  };
  const beganFile = append(place.state, withOutcome(record), config.journal);
  if (beganFile || point === "onSessionStart") prune(place.state, config.journal, config.export?.endpoint);
}

const stamp = ({ project, cwd }: Place): Pick<JournalRecord, "v" | "at" | "project" | "cwd"> => ({
  v: 1,
  at: new Date().toISOString(),
  project,
  cwd,
});

const scrubEntry = (secrets: Secrets, { error, facts, ...entry }: TraceEntry): TraceEntry => ({
  ...entry,
  error: error && scrub(secrets, error),
  facts: scrubData(secrets, facts) as TraceEntry["facts"],
});

/** Any hook may record anything, so this keeps only a bounded amount of what JSON can hold. */
function scrubData(secrets: Secrets, value: unknown, depth = 0): unknown {
  if (typeof value === "string" || typeof value === "bigint") return scrub(secrets, String(value));
  if (!Array.isArray(value) && !isRecord(value)) return value;
  if (depth > MAX_DEPTH) return "…";
  const inner = (item: unknown): unknown => scrubData(secrets, item, depth + 1);
  if (Array.isArray(value)) return value.slice(0, MAX_ITEMS).map(inner);
  const entries = Object.entries(value).slice(0, MAX_ITEMS);
  return Object.fromEntries(entries.map(([key, item]) => [scrub(secrets, key, MAX_ID), inner(item)]));
}

/** Puts something that the person did on the record. Never throws: a failure shows in `pawl doctor`. */
export function recordNote(place: Place, text: string): void {
  recordingFailure(place.state, "journal", () => {
    const summary = scrub(new Secrets(place, DEFAULTS.rules), text);
    append(place.state, { ...stamp(place), point: "note", summary }, DEFAULTS.journal);
  });
}
