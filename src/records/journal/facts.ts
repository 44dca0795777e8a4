// What Pawl's own hooks put into the trace with `record`, and so into the journal. One feature records a fact, and another
// reads it. The journal keeps the first 20 items of a list.

import type { Facts, TraceEntry } from "../../engine/types.ts";
import type { Phrase } from "../../system/language.ts";
import type { Subject } from "../decisions.ts";

export interface KnownFacts {
  /** What the rules found. */
  readonly findings: readonly {
    readonly rule: string;
    readonly verdict: "ask" | "deny";
    readonly consequence?: string;
  }[];
  /** The id of an ask that `pawl allow` can settle, and what that would allow. */
  readonly ask: string;
  readonly subjects: readonly Subject[];
  /** What the person's prompt forbade, and what it permitted again. */
  readonly banned: readonly string[];
  readonly lifted: readonly string[];
  /** What would have been decided, but for watch-only mode. */
  readonly wouldHave: "ask" | "deny";
  readonly paused: true;
  /** The agent went round in a circle, and was told so or stopped. */
  readonly loop: "told" | "blocked";
  /** The id of a prompt's checkpoint, or of the snapshot of what a call changed. */
  readonly snapshot: string;
  /** Why no snapshot could be taken of what the command `source` destroys. */
  readonly noSnapshot: { readonly source: string; readonly cause: string };
  /** The files whose uncommitted work the call destroyed, and the id of the snapshot that has them. */
  readonly lost: readonly string[];
  readonly lostIn: string;
  /** The refs that the call would delete, or take stash entries from. */
  readonly drops: readonly string[];
  /** The branches and stash entries that went during the call, with work that git kept nowhere else. */
  readonly dropped: readonly Phrase[];
  /** The files that the call wrote. */
  readonly written: readonly string[];
  /** The kinds of secret that were hidden from the model, and those that could not be. */
  readonly redacted: readonly string[];
  readonly exposed: readonly string[];
  /** The person sent a prompt that holds a secret all the same. */
  readonly insisted: true;
  readonly gate: "passed" | "refused" | "unverified";
  /** The reason for a gate's ask, in every language. */
  readonly question: Phrase;
  /** Why a stop is unverified. */
  readonly causes: readonly string[];
  /** Each gate that ran, with the file that holds its output. */
  readonly gates: readonly {
    readonly name: string;
    /** The work tree that it checked. */
    readonly root?: string;
    readonly status: string;
    readonly ms: number;
    readonly log: string;
  }[];
  /** Why Pawl approved a call by itself. */
  readonly approved: string;
  /** The id of the request that a call was parked as. */
  readonly parked: string;
  /** The id of the request that the person's `answer` was to. */
  readonly request: string;
  readonly answer: string;
  /** The rule for which a hook's approval was not passed on. */
  readonly leftToPerson: string;
  /** The file that one of the person's own hooks was written in. The facts below are such a hook's too. */
  readonly origin: string;
  /** A word for each thing that it did. */
  readonly did: readonly string[];
  readonly skipped: true;
  readonly background: true;
  readonly failure: string;
  /** The call before the hook rewrote it. */
  readonly was: string;
}

/** Lets the type checker hold what a hook records to these names and types. */
export const facts = (known: Partial<KnownFacts>): Facts => known;

type Item<T> = T extends readonly (infer Each)[] ? Each : T;

/** Each value that was recorded under a name, with lists joined. People's own hooks may record anything under any name. */
export const factsNamed = <Name extends keyof KnownFacts>(
  { trace = [] }: { readonly trace?: readonly TraceEntry[] },
  name: Name,
): Item<KnownFacts[Name]>[] =>
  trace
    .filter((entry) => entry.facts?.[name] !== undefined)
    .flatMap((entry) => entry.facts?.[name] ?? [])
    .filter((value) => value !== null) as Item<KnownFacts[Name]>[];

/** What one of the person's own hooks did, in a word each. Nothing for any other entry of a trace. */
export function whatHookDid(entry: TraceEntry): string[] {
  const { origin, did } = entry.facts ?? {};
  if (!origin) return [];
  return Array.isArray(did) ? did.map(String) : entry.replied ? [entry.replied] : [];
}
