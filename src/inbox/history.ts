// The journal in memory, cut down to what the page shows. It is read once, and then followed.

import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isGoAhead } from "../assess/explain/asker.ts";
import { JournalReader } from "../records/journal/reader.ts";
import type { JournalRecord } from "../records/journal/record.ts";
import { type Card, isNotice } from "../records/requests/request.ts";
import type { Agent } from "./api.ts";
import { rowOf } from "./rows.ts";
import { type Entry, keyOf, Turns } from "./turns.ts";

const MAX_AGENTS = 60;
const MAX_ROWS = 500_000;
/** An agent that was working and has been silent this long has more likely been killed. */
const SILENT_MS = 30 * 60 * 1000;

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
  #turns = new Turns();
  #seq = 0;
  readonly #agents = new Map<string, Agent>();

  constructor(state: string) {
    this.#state = state;
    this.#reader = new JournalReader(state);
  }

  /** Oldest first. */
  get entries(): readonly Entry[] {
    return this.#turns.entries;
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
      [this.#reader, this.#readSince, this.#turns] = [new JournalReader(this.#state), forgetting.at, new Turns()];
      this.#seq = 0;
      this.#agents.clear();
      return true;
    }
    for (const record of records) this.#add(record);
    if (this.entries.length > MAX_ROWS * 1.1) this.#turns.entries = this.entries.slice(-MAX_ROWS);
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

  #add(record: JournalRecord): void {
    const { at, host, session, project, summary } = record;
    if (Number.isNaN(Date.parse(at))) return;
    this.projects.add(project);
    const row = rowOf(record, ++this.#seq);
    this.#turns.add(record, row);
    const key = keyOf(record);
    if (!key || !host || !session) return;
    const earlier = this.#agents.get(key);
    const isTask = row?.kind === "prompt" && record.verdict !== "deny" && (!earlier?.task || !isGoAhead(summary));
    const task = isTask ? summary : earlier?.task;
    const state = stateAfter(record, earlier?.state);
    this.#agents.set(key, { key, host, session, project: basename(project), at, task, state });
  }
}
