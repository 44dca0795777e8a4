// Puts each row into its turn, and each call's result into its row.
import type { JournalRecord } from "../records/journal/record.ts";
import type { Row } from "./api.ts";
import { factIn, filesIn, fromProject, isOpen } from "./rows.ts";

/** A prompt and all that followed it in its session. The person's own notes have a turn with no `agent`. */
export interface TurnHead {
  seq: number;
  at: string;
  readonly agent?: string;
  readonly host?: string;
  readonly project: string;
  prompt?: string;
  /** Its checkpoint, or else the snapshot of one of its calls. */
  snapshot?: string;
  gate?: Row["gate"];
}

export interface Entry {
  readonly row: Row;
  readonly turn: TurnHead;
}

interface Session {
  turn: TurnHead;
  /** Whether anything has happened in `turn` but the start of the session. */
  hasBegun: boolean;
  /** The calls that have had no result, with the host's id of each. */
  readonly pending: { readonly row: Row; readonly call?: string }[];
}

const MAX_PENDING = 200;

export const keyOf = ({ host, session }: Pick<JournalRecord, "host" | "session">): string | undefined =>
  host && session ? `${host}/${session}` : undefined;

function addResult(session: Session, record: JournalRecord): void {
  const { pending } = session;
  const summary = fromProject(record.summary, record.project);
  const index = pending.findLastIndex(({ row, call }) =>
    call && record.call ? call === record.call : row.tool === record.tool && row.summary === summary,
  );
  const [found] = index < 0 ? [] : pending.splice(index, 1);
  if (!found) return;
  const { row } = found;
  const snapshot = factIn(record, "snapshot");
  row.outcome = record.failed ? "failed" : "ran";
  row.snapshot = snapshot ?? row.snapshot;
  row.files = [...row.files, ...filesIn(record)];
  row.detail = [row.detail ?? [], record.notices ?? []].flat().join("\n") || undefined;
  session.turn.snapshot ??= snapshot;
}

/** What an event says of the calls that are still open. */
function settle({ pending }: Session, record: JournalRecord, event: Row | undefined): void {
  const { point, summary, verdict, agent } = record;
  const isOver =
    point === "onSessionEnd" ||
    point === "shouldStopAfterTurn" ||
    event?.kind === "prompt" ||
    (point === "onHostEvent" && /^(?:Interrupt|StopFailure|PostToolBatch)$/.test(summary));
  const isRefusal = point === "onHostEvent" && (verdict === "deny" || summary === "PermissionDenied");
  if (!isOver && !isRefusal && event?.kind !== "answer") return;
  const open = pending.flatMap(({ row }) =>
    isOpen(row) && (point === "onSessionEnd" || row.subagent === agent) ? row : [],
  );
  if (isOver) {
    for (const row of open) row.outcome = "unreported";
    return;
  }
  // A permission request does not name its call, so with several open there is no telling which it was about.
  const [only] = open;
  if (!only || open.length > 1) return;
  only.outcome = event?.answer === "deny" ? "declined" : isRefusal ? "refused" : "running";
  if (isRefusal) only.snapshot = undefined;
}

export class Turns {
  /** Oldest first. */
  entries: Entry[] = [];
  readonly #sessions = new Map<string, Session>();

  add(record: JournalRecord, row: Row | undefined): void {
    const agent = keyOf(record);
    const known = agent === undefined ? undefined : this.#sessions.get(agent);
    if (known && record.point === "afterToolCall") addResult(known, record);
    else if (known) settle(known, record, row);
    if (!row) return;
    const fresh: TurnHead = { seq: row.seq, at: row.at, agent, host: record.host, project: record.project };
    if (agent === undefined) {
      const last = this.entries.at(-1)?.turn;
      return void this.entries.push({
        row,
        turn: last && !last.agent && last.project === fresh.project ? last : fresh,
      });
    }

    const session = known ?? { turn: fresh, hasBegun: false, pending: [] };
    this.#sessions.set(agent, session);
    if (row.kind === "prompt") {
      const start = { ...fresh, prompt: row.summary, snapshot: row.snapshot };
      // A prompt that was stopped begins nothing: the agent never had it.
      if (record.verdict !== "deny") session.turn = session.hasBegun ? start : Object.assign(session.turn, start);
    }
    session.hasBegun ||= row.kind !== "start";
    if (row.gate && !row.subagent) session.turn.gate = row.gate;
    if (isOpen(row) && session.pending.push({ row, call: record.call }) > MAX_PENDING) {
      const oldest = session.pending.shift()?.row;
      if (oldest && isOpen(oldest)) oldest.outcome = "unreported";
    }
    this.entries.push({ row, turn: session.turn });
  }
}
