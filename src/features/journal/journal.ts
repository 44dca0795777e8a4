import type { EventContext } from "../../assess/assessment.ts";
import type { Decision } from "../../engine/decisions.ts";
import type { EventOf, Point, ToolCall } from "../../engine/points.ts";
import type { Dispatched, Plugin } from "../../engine/types.ts";
import { append, prune } from "../../records/journal/files.ts";
import { type JournalRecord, MACHINE_PROMPT, withOutcome } from "../../records/journal/record.ts";
import { MAX_ID, scrub, scrubData, scrubEntry, stamp } from "../../records/journal/write.ts";
import { clip } from "../../system/text.ts";
import { commitsBy } from "./commits.ts";

/** What a loop does for each model call says nothing of what the agent did. */
type Recorded = Exclude<Point, "onTurnStart" | "prepareNextTurn" | "convertToLlm">;

type Details = Pick<JournalRecord, "summary" | "tool" | "call" | "failed" | "commits">;

const MAX_SUMMARY = 500;

/**
 * Records every event with what was decided, and shows each record to `listener`.
 * It only subscribes, so a journal that fails changes no verdict.
 */
export function journal(ctx: EventContext, listener?: (record: JournalRecord) => void): Plugin {
  const call = (tool: ToolCall): Details => ({
    tool: clip(tool.name, MAX_ID),
    call: clip(tool.id, MAX_ID) || undefined,
    summary: ctx.assess(tool).summary(),
  });
  const details: { readonly [P in Recorded]: (event: EventOf<P>) => Details } = {
    beforeToolCall: ({ tool }) => call(tool),
    afterToolCall: ({ tool, result }) => {
      const commits = commitsBy(ctx.assess(tool)).map((commit) => scrub(ctx.workspace.secrets, commit, MAX_ID));
      return { ...call(tool), failed: result.isError, ...(commits.length > 0 && { commits }) };
    },
    // What a machine sends as a prompt is the output of a background task.
    beforePrompt: ({ text, byPerson }) => ({ summary: byPerson ? text : MACHINE_PROMPT }),
    shouldStopAfterTurn: () => ({ summary: "" }),
    beforeConfigChange: ({ file }) => ({ summary: file }),
    beforeCompact: ({ trigger }) => ({ summary: trigger }),
    onHostEvent: ({ name }) => ({ summary: name }),
    onSessionStart: ({ source }) => ({ summary: source }),
    onSessionEnd: ({ reason }) => ({ summary: reason }),
  };

  function write<P extends Recorded>(point: P, event: EventOf<P>, done: Dispatched<Point>): void {
    if (point === "onHostEvent" && done.trace.length === 0) return; // some come with every few words on the screen
    const { place, config } = ctx;
    const record = recordOf(ctx, point, details[point](event), done);
    listener?.(record);
    const beganFile = append(place.state, record, config.journal);
    if (beganFile || point === "onSessionStart") prune(place.state, config.journal, config.export?.endpoint);
  }

  return (hooks) => {
    const watch = <P extends Recorded>(point: P): unknown =>
      hooks.subscribe(point, (event, done) => write(point, event, done), { name: "journal" });
    for (const point of Object.keys(details) as Recorded[]) watch(point);
  };
}

function recordOf(
  ctx: EventContext,
  point: Point,
  details: Details,
  { outcome, notices, trace }: Dispatched<Point>,
): JournalRecord {
  const { place, session } = ctx;
  const { secrets } = ctx.workspace;
  const { decision } = outcome as { readonly decision?: Decision };
  const objection = decision?.kind === "pass" ? undefined : decision;
  return withOutcome({
    ...stamp(place),
    point,
    host: session.host,
    session: clip(session.id, MAX_ID),
    agent: session.agent && clip(session.agent, MAX_ID),
    pid: session.pid,
    ...details,
    summary: scrub(secrets, details.summary, MAX_SUMMARY),
    verdict: decision?.kind,
    rule: objection?.rule,
    reason: objection && scrub(secrets, objection.reason),
    notices: notices.length > 0 ? (scrubData(secrets, notices) as string[]) : undefined,
    trace: trace.map((entry) => scrubEntry(secrets, entry)),
  });
}
