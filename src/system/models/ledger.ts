// The day's model calls. Callers append first and count afterwards, so the order of the log decides who is within the cap.
import { join } from "node:path";
import type { Config } from "../config/schema.ts";
import { listNames, removeTree } from "../files.ts";
import { appendRecords, readRecords } from "../store.ts";
import type { Usage } from "./model.ts";

/** A call's first entry holds the most that it may use. Its second holds what it did use. */
interface Entry {
  readonly v: 1;
  readonly id: string;
  readonly at: string;
  readonly purpose: string;
  readonly tokens: number;
  readonly state: "begun" | "done" | "failed" | "refused";
}

export interface DailyUse {
  readonly calls: number;
  readonly failed: number;
  readonly tokens: number;
}

export interface Reservation {
  readonly id: string;
  settle(state: "done" | "failed", usage: Usage): void;
}

export class CapReached extends Error {}

const KEEP_DAYS = 31;

export const modelsDir = (state: string): string => join(state, "models");

const today = (): string => new Date().toISOString().slice(0, 10);
const fileOf = (state: string, day: string): string => join(modelsDir(state), `${day}.jsonl`);

/** The latest entry of each call, in the order in which the calls began. */
function callsOn(state: string, day: string): Entry[] {
  const latest = new Map(readRecords<Entry>(fileOf(state, day), 1).map((entry) => [entry.id, entry]));
  return [...latest.values()].filter((entry) => entry.state !== "refused");
}

const total = (calls: readonly Entry[]): DailyUse => ({
  calls: calls.length,
  failed: calls.filter(({ state }) => state === "failed").length,
  tokens: calls.reduce((sum, { tokens }) => sum + tokens, 0),
});

export const usedToday = (state: string): DailyUse => total(callsOn(state, today()));

/** Whether `id` is that of a call that is under way. Nobody but Pawl can know one. */
export function isUnderWay(state: string, id: string): boolean {
  const day = /^\d{4}-\d\d-\d\d/.exec(id)?.[0];
  return day !== undefined && callsOn(state, day).some((call) => call.id === id && call.state === "begun");
}

/** Takes one call and `tokens` from today's allowance. Throws `CapReached` if they are not left. */
export function reserve(state: string, limits: Config["model"], purpose: string, tokens: number): Reservation {
  const day = today();
  const id = `${day}-${Math.random().toString(36).slice(2)}`;
  const note = (now: Entry["state"], used: number): void => {
    const at = new Date().toISOString();
    appendRecords<Entry>(fileOf(state, day), { v: 1, id, at, purpose, tokens: used, state: now });
  };
  const exceeded = (): string | undefined => {
    const calls = callsOn(state, day);
    const position = calls.findIndex((call) => call.id === id);
    const before = total(position < 0 ? calls : calls.slice(0, position));
    if (before.calls >= limits.dailyCalls) return `${limits.dailyCalls} calls (model.dailyCalls)`;
    return before.tokens + tokens > limits.dailyTokens ? `${limits.dailyTokens} tokens (model.dailyTokens)` : undefined;
  };

  let cap = exceeded();
  if (!cap) {
    note("begun", tokens);
    cap = exceeded();
    if (cap) note("refused", 0);
  }
  if (cap) throw new CapReached(`the call would pass today's cap of ${cap}, which starts again at midnight UTC`);
  for (const name of listNames(modelsDir(state)).sort().slice(0, -KEEP_DAYS)) {
    removeTree(join(modelsDir(state), name));
  }
  return { id, settle: (now, { input, output }) => note(now, input + output) };
}
