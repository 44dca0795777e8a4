// One call can mean several things: the shell may be bash or zsh, `cp` may be GNU's or BSD's, and an option that nothing
// lists may take a value or not. The call is followed once for each way to read it, and all of them count.
import { isWithin } from "../system/paths.ts";
import { type Effect, type EffectOf, isOutcome } from "./effect.ts";

/** Doubts are followed alone before they are followed together, and the shell before any other. */
const MAX_READINGS = 16;

export const ZSH = "the shell is zsh";

/** One answer to each doubt that comes up while a call is followed. */
export class Reading {
  readonly #assumed: readonly string[];
  readonly #dismissed = new Set<string>();

  constructor(assumed: readonly string[] = []) {
    this.#assumed = assumed;
  }

  /** Whether a doubt holds in this reading. Ask only where the answer matters: each one costs another reading. */
  assumes(doubt: string): boolean {
    if (this.#assumed.includes(doubt)) return true;
    this.#dismissed.add(doubt);
    return false;
  }

  /** What the readings assume that differ from this one in one doubt that it has met. */
  alternatives(): string[][] {
    const doubts = [...this.#dismissed].sort((a, b) => Number(b === ZSH) - Number(a === ZSH));
    return doubts.map((doubt) => [...this.#assumed, doubt].sort());
  }
}

/** Calls `follow` with each reading, the plainest first. */
export function forEachReading(follow: (reading: Reading) => void): void {
  const queue = new Map<string, readonly string[]>([["", []]]);
  for (const assumed of queue.values()) {
    const reading = new Reading(assumed);
    follow(reading);
    for (const other of reading.alternatives()) if (queue.size < MAX_READINGS) queue.set(other.join("\n"), other);
  }
}

type Keep = EffectOf<"keep">;

/** Each effect, with the copies that are sure to exist when it happens. */
export function* withKeeps(effects: readonly Effect[]): Generator<{ effect: Effect; keeps: () => Keep[] }> {
  const made: { keep: Keep; until: number }[] = [];
  let count = 0;
  for (const effect of effects) {
    if (effect.kind === "keep") made.push({ keep: effect, until: count + (effect.lasts ?? Infinity) });
    else {
      const [at, known] = [++count, made.length];
      yield { effect, keeps: () => made.slice(0, known).flatMap(({ keep, until }) => (at <= until ? keep : [])) };
    }
  }
}

export const destroys = (effect: Effect): effect is EffectOf<"delete" | "write"> =>
  effect.kind === "delete" || (effect.kind === "write" && effect.how === "replace");

/** The effects of a reading, each with the copies that protect against it alone, by a text that tells them apart. */
function stepsOf(effects: readonly Effect[]): Map<string, { effect: Effect; keeps: Keep[] }> {
  const steps = [...withKeeps(effects)].map(({ effect, keeps }) => ({
    effect,
    keeps: destroys(effect) ? keeps().flatMap((keep) => (overlap(keep, effect) ? { ...keep, lasts: 1 } : [])) : [],
  }));
  return new Map(steps.map((step) => [JSON.stringify(step), step]));
}

const overlap = (one: { path: string }, other: { path: string }): boolean =>
  isWithin(one.path, other.path) || isWithin(other.path, one.path);

/** A reading's copies must not excuse what another reading destroys. */
function withKeepsEnding(effects: readonly Effect[]): Effect[] {
  let left = effects.filter(({ kind }) => kind !== "keep").length;
  return effects.map((effect) => {
    if (effect.kind === "keep") return { ...effect, lasts: Math.min(effect.lasts ?? left, left) };
    left--;
    return effect;
  });
}

const matters = (effect: Effect): boolean => isOutcome(effect) || /^(?:bypass|share|kill|pop-stash)$/.test(effect.kind);

/** The effects of the first reading, then what each other one adds, unless nothing comes of that. */
export function combined([first = [], ...others]: readonly (readonly Effect[])[]): readonly Effect[] {
  if (others.length === 0) return first;
  const seen = new Set(stepsOf(first).keys());
  const added = others.flatMap((effects) => {
    const news = [...stepsOf(effects)].filter(([key]) => !seen.has(key));
    if (!news.some(([, { effect }]) => matters(effect))) return [];
    for (const [key] of news) seen.add(key);
    return news.flatMap(([, { effect, keeps }]) => [...keeps, effect]);
  });
  return added.length === 0 ? first : [...withKeepsEnding(first), ...added];
}
