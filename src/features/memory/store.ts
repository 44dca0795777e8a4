// One append-only log for each scope. What is remembered is worked out from it, so writers need no lock.

import type { Speaker } from "../../protocol/conversation.ts";
import { untilChanged } from "../../system/remembered.ts";
import { appendRecords, readRecords } from "../../system/store.ts";
import { lazy } from "../../system/values.ts";
import { memoriesFile, type Scope } from "./scope.ts";
import { keyOf, topicOf } from "./terms.ts";

export const KINDS = ["preference", "decision", "worked", "mistake", "note"] as const;

export const MAX_TEXT = 500;

/** Something worth remembering, with its evidence. */
export interface Lesson {
  readonly kind: (typeof KINDS)[number];
  readonly text: string;
  /** The very words that it rests on. */
  readonly quote: string;
  readonly speaker: Speaker;
  /** When they were said. */
  readonly at: string;
  /** `told`: the person said to remember it. `distilled`: a model picked it out. `added`: by `pawl memory add`. */
  readonly origin: "told" | "distilled" | "added";
  readonly source: { readonly host: string; readonly session?: string };
  /** The ids of the memories that it makes untrue. */
  readonly replaces?: readonly string[];
  /** The keys of the sentences that hold the quote. */
  readonly sentences?: readonly string[];
}

export interface Learned extends Lesson {
  readonly v: 1;
  readonly type: "learned";
  readonly id: string;
  readonly topic: string;
}

/** Holds only hashes: enough to know the thing when it is said again, and nothing that can be read. */
export interface Forgotten {
  readonly v: 1;
  readonly type: "forgotten";
  readonly ids: readonly string[];
  readonly marks: readonly string[];
}

export type Entry = Learned | Forgotten;

export interface Memory extends Learned {
  readonly scope: Scope;
  /** On how many occasions it was said. */
  readonly seen: number;
}

const isText = (field: unknown): boolean => typeof field === "string";

const isWhole = (entry: Entry): boolean =>
  entry.type === "learned"
    ? isText(entry.id) && isText(entry.text) && isText(entry.quote) && isText(entry.at)
    : Array.isArray(entry.ids) && Array.isArray(entry.marks);

export const entriesOf = (scope: Scope): Entry[] => readRecords<Entry>(memoriesFile(scope), 1).filter(isWhole);

export const marksOf = ({ text, quote, sentences = [] }: Lesson): string[] => [keyOf(text), keyOf(quote), ...sentences];

/** Leaves out what was forgotten, unless the person added it again afterwards. */
function unforgotten(entries: readonly Entry[]): Learned[] {
  const forgottenAt = new Map<string, number>();
  entries.forEach((entry, index) => {
    if (entry.type === "forgotten") for (const id of entry.ids) forgottenAt.set(id, index);
  });
  return entries.filter((entry, index): entry is Learned => {
    if (entry.type !== "learned") return false;
    const when = forgottenAt.get(entry.id);
    return when === undefined || (entry.origin === "added" && index > when);
  });
}

const mayOverrule = ({ speaker }: Learned, earlier?: Learned): boolean =>
  speaker === "person" || earlier?.speaker !== "person";

/** What holds now on each topic, by when things were said and not by when a worker got to them. */
function current(scope: Scope): Map<string, Memory> {
  const entries = unforgotten(entriesOf(scope)).sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at)));
  const topics = lazy(() => new Map(entries.map(({ id, topic }) => [id, topic])));
  const byTopic = new Map<string, Memory>();
  entries.forEach((entry) => {
    const earlier = byTopic.get(entry.topic);
    if (!mayOverrule(entry, earlier)) return;
    const seen = earlier?.id === entry.id ? earlier.seen + Number(earlier.at !== entry.at) : 1;
    entry.replaces?.forEach((id) => {
      const replaced = byTopic.get(topics().get(id) ?? "");
      if (replaced?.id === id && mayOverrule(entry, replaced)) byTopic.delete(replaced.topic);
    });
    byTopic.set(entry.topic, Object.assign(entry, { scope, seen }));
  });
  return byTopic;
}

const slotOf = untilChanged<{ byTopic?: ReadonlyMap<string, Memory> }>(8, () => ({}));

/** The resident reads a log again only once it has changed. */
function currentOf(scope: Scope): ReadonlyMap<string, Memory> {
  const slot = slotOf(memoriesFile(scope)) ?? {};
  slot.byTopic ??= current(scope);
  return slot.byTopic;
}

/** The memories of some scopes. Where two speak of one topic, the earlier scope has the say. */
export function memoriesIn(scopes: readonly Scope[]): Memory[] {
  const all = scopes.map(currentOf);
  return all.flatMap((byTopic, index) => {
    const earlier = all.slice(0, index);
    return [...byTopic.values()].filter(({ topic }) => !earlier.some((other) => other.has(topic)));
  });
}

const entryFor = (lesson: Lesson): Learned => ({
  v: 1,
  type: "learned",
  id: keyOf(lesson.text),
  topic: topicOf(lesson.text),
  ...lesson,
});

/** Stores the lessons that are not there yet, and returns them. Storing the same ones again changes nothing. */
export function remember(scope: Scope, lessons: readonly Lesson[]): Learned[] {
  const occasionOf = ({ id, at, replaces = [] }: Learned): string => [id, at, ...replaces].join();
  const known = new Set(entriesOf(scope).map((entry) => entry.type === "learned" && occasionOf(entry)));
  const fresh = lessons.map(entryFor).filter((entry) => !known.has(occasionOf(entry)) && known.add(occasionOf(entry)));
  if (fresh.length > 0) appendRecords(memoriesFile(scope), ...fresh);
  return fresh;
}

/** Tells whether a lesson is one that the person had Pawl forget, in any of these scopes. */
export function forgottenIn(scopes: readonly Scope[]): (lesson: Lesson) => boolean {
  const marks = new Set(scopes.flatMap(entriesOf).flatMap((entry) => (entry.type === "forgotten" ? entry.marks : [])));
  return (lesson) => marksOf(lesson).some((mark) => marks.has(mark));
}
