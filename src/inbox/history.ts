// The journal in memory, cut down to what the page shows. It is read once, and then followed.

import { basename, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isGoAhead } from "../assess/explain/asker.ts";
import { factsNamed, type KnownFacts } from "../records/journal/facts.ts";
import { JournalReader } from "../records/journal/reader.ts";
import { type JournalRecord, MACHINE_PROMPT, rulesOf } from "../records/journal/record.ts";
import { type Card, isNotice } from "../records/requests/request.ts";
import type { Agent, FILTERS, Row, Timeline, TimelineQuery } from "./api.ts";

const PAGE_ROWS = 100;
const MAX_AGENTS = 60;
const MAX_ROWS = 500_000;
/** An agent that was working and has been silent this long has more likely been killed. */
const SILENT_MS = 30 * 60 * 1000;

const KINDS: Partial<Record<JournalRecord["point"], Row["kind"]>> = {
  beforePrompt: "prompt",
  beforeToolCall: "call",
  shouldStopAfterTurn: "stop",
  onSessionStart: "start",
  onSessionEnd: "end",
  beforeCompact: "compaction",
  beforeConfigChange: "settings",
  note: "note",
};

const TESTS: Readonly<Record<(typeof FILTERS)[number], (row: Row) => boolean>> = {
  all: () => true,
  prompts: ({ kind }) => kind === "prompt",
  stopped: ({ verdict }) => verdict === "ask" || verdict === "deny",
  gates: ({ gate }) => gate !== undefined,
  undoable: ({ snapshot }) => snapshot !== undefined,
};

const keyOf = ({ host, session }: Pick<JournalRecord, "host" | "session">): string | undefined =>
  host && session ? `${host}/${session}` : undefined;

function factIn<T extends string>(record: JournalRecord, name: keyof KnownFacts, values?: readonly T[]): T | undefined {
  const value = factsNamed(record, name).at(-1);
  return typeof value === "string" && (!values || values.includes(value as T)) ? (value as T) : undefined;
}

function rowOf(record: JournalRecord, seq: number): Row | undefined {
  const { at, point, host, project, tool, summary, reason, notices = [] } = record;
  const answer = factIn(record, "answer", ["approve", "deny"] as const);
  const kind = point === "onHostEvent" && answer ? "answer" : KINDS[point];
  if (!kind || summary === MACHINE_PROMPT) return undefined;
  // The retry of a call that the person has answered is no second question.
  const verdict = answer ? undefined : record.verdict;
  const isBlocked = record.verdict === "deny" || record.outcome === "parked" || record.outcome === "refused";
  return {
    seq,
    at,
    kind,
    agent: keyOf(record),
    host,
    project: basename(project),
    subagent: record.agent !== undefined || undefined,
    tool,
    summary: kind === "answer" ? "" : summary.startsWith(project + sep) ? summary.slice(project.length + 1) : summary,
    verdict: kind === "call" || verdict !== "pass" ? verdict : undefined,
    rule: verdict === "ask" || verdict === "deny" ? rulesOf(record)[0] : undefined,
    detail: [reason ?? [], notices].flat().join("\n") || undefined,
    gate: factIn(record, "gate", ["passed", "refused", "unverified"] as const),
    answer,
    snapshot: isBlocked ? undefined : factIn(record, "snapshot"),
  };
}

function stateAfter({ point, agent, verdict, summary }: JournalRecord, before?: Agent["state"]): Agent["state"] {
  if (point === "onSessionEnd") return "ended";
  if (point === "onSessionStart") return summary === "compact" ? (before ?? "idle") : "idle";
  if (point === "shouldStopAfterTurn" && !agent) return verdict === "deny" ? "working" : "idle";
  if (point === "onHostEvent" && /^(?:Interrupt|StopFailure)$/.test(summary)) return "idle";
  return /^before(?:Prompt|ToolCall)$|^after/.test(point) ? "working" : (before ?? "idle");
}

export class History {
  revision = 0;
  readonly projects = new Set<string>();
  readonly #state: string;
  #reader: JournalReader;
  #readSince = new Date().toISOString();
  #rows: Row[] = [];
  #seq = 0;
  readonly #agents = new Map<string, Agent>();

  constructor(state: string) {
    this.#state = state;
    this.#reader = new JournalReader(state);
  }

  /** Oldest first. */
  get rows(): readonly Row[] {
    return this.#rows;
  }

  /** Takes in one file's worth of what is new, which keeps a long journal from holding up the cards. False if none is. */
  step(): boolean {
    const records = this.#reader.freshOfOneFile();
    if (records.length === 0) return false;
    this.revision++;
    // Forgetting erases words from earlier records, and they must not live on here.
    const forgetting = records.findLast(
      ({ point, summary }) => point === "note" && summary.startsWith("Forgot the memory"),
    );
    if (forgetting && forgetting.at > this.#readSince) {
      [this.#reader, this.#readSince, this.#rows, this.#seq] = [new JournalReader(this.#state), forgetting.at, [], 0];
      this.#agents.clear();
      return true;
    }
    for (const record of records) this.#add(record);
    if (this.#rows.length > MAX_ROWS * 1.1) this.#rows = this.#rows.slice(-MAX_ROWS);
    return true;
  }

  /** Takes in all that is new, and lets other work go on meanwhile. */
  async catchUp(): Promise<void> {
    while (this.step()) await setImmediate();
  }

  /** Those that wait first, then the latest. */
  agents(cards: readonly Card[]): Agent[] {
    const waiting = new Set(cards.filter((card) => !isNotice(card)).map(keyOf));
    const stateOf = ({ key, state, at }: Agent): Agent["state"] =>
      waiting.has(key) ? "waiting" : state === "working" && Date.now() - Date.parse(at) > SILENT_MS ? "idle" : state;
    return [...this.#agents.values()]
      .sort((a, b) => Number(waiting.has(b.key)) - Number(waiting.has(a.key)) || (a.at < b.at ? 1 : -1))
      .slice(0, MAX_AGENTS)
      .map((agent) => ({ ...agent, state: stateOf(agent) }));
  }

  timeline({ agent, filter, search = "", before = Infinity }: TimelineQuery): Timeline {
    const passes = Object.entries(TESTS).find(([name]) => name === filter)?.[1] ?? TESTS.all;
    const needle = search.trim().toLowerCase();
    const isFound = ({ summary, rule = "", tool = "" }: Row): boolean =>
      needle === "" || `${tool} ${summary} ${rule}`.toLowerCase().includes(needle);
    const matching = this.#rows.filter((row) => (!agent || row.agent === agent) && passes(row) && isFound(row));
    const end = matching.findLastIndex(({ seq }) => seq < before) + 1;
    const rows = matching.slice(Math.max(end - PAGE_ROWS, 0), end).reverse();
    return { rows, total: matching.length, skipped: matching.length - end };
  }

  #add(record: JournalRecord): void {
    const { at, host, session, project, point, summary } = record;
    if (Number.isNaN(Date.parse(at))) return;
    this.projects.add(project);
    const row = rowOf(record, ++this.#seq);
    if (row) this.#rows.push(row);
    const key = keyOf(record);
    if (!key || !host || !session) return;
    if (point === "afterToolCall") this.#addResult(key, record);
    const earlier = this.#agents.get(key);
    const isTask = row?.kind === "prompt" && !row.verdict && (!earlier?.task || !isGoAhead(summary));
    const task = isTask ? summary : earlier?.task;
    const state = stateAfter(record, earlier?.state);
    this.#agents.set(key, { key, host, session, project: basename(project), at, task, state });
  }

  /** Puts what became of a call into that call's row. */
  #addResult(agent: string, record: JournalRecord): void {
    const snapshot = factIn(record, "snapshot");
    if (!record.failed && !snapshot) return;
    const { tool, summary } = rowOf({ ...record, point: "beforeToolCall" }, 0) ?? {};
    const recent = this.#rows.slice(-PAGE_ROWS * 2);
    const row = recent.findLast((each) => each.agent === agent && each.tool === tool && each.summary === summary);
    if (row) Object.assign(row, record.failed && { failed: true }, snapshot && { snapshot });
  }
}
