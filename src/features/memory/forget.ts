import { join } from "node:path";
import { factsNamed } from "../../records/journal/facts.ts";
import { journalDir, journalFiles } from "../../records/journal/files.ts";
import type { JournalRecord } from "../../records/journal/record.ts";
import type { Request } from "../../records/requests/request.ts";
import { requestFiles } from "../../records/requests/store.ts";
import { DEFAULTS } from "../../system/config/schema.ts";
import { listNames } from "../../system/files.ts";
import { type LinePatch, patchesFor } from "../../system/line-patches.ts";
import type { Place } from "../../system/place.ts";
import { sessionDir } from "../../system/session.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { carryOut, type Forgetting } from "./forgetting.ts";
import { memoriesFile, type Scope } from "./scope.ts";
import { type Eraser, eraserOf, type Origin } from "./source-words.ts";
import { type Entry, entriesOf, type Forgotten, type Learned, type Memory, marksOf } from "./store.ts";
import { WORKING_SET_FILE, type WorkingSet } from "./working-set.ts";

/** A memory's entries, and those of all that it replaced, which would otherwise hold again. */
function historyOf(memory: Memory, scope: Scope): Learned[] {
  const entries = entriesOf(scope).filter((entry) => entry.type === "learned");
  const topics = new Set([memory.topic]);
  for (const topic of topics) {
    const replaced = entries.flatMap((entry) => (entry.topic === topic && entry.replaces) || []);
    for (const entry of entries) if (replaced.includes(entry.id)) topics.add(entry.topic);
  }
  return entries.filter(({ topic }) => topics.has(topic));
}

/** The very same record if its text loses nothing. */
function erased<T extends { readonly [P in K]?: string }, K extends string>(
  record: T,
  key: K,
  erase: (text: string) => string,
): T {
  const text = record[key] && erase(record[key]);
  return text === record[key] ? record : { ...record, [key]: text };
}

/** A checkpoint is named for its prompt, and only the journal knows whose that was. */
function inJournalAndCheckpoints(state: string, erase: Eraser): LinePatch[] {
  const prompts = new Map<unknown, Origin>();
  const inRecord = (record: JournalRecord): JournalRecord => {
    const inText = (text: string): string => erase(text, record);
    // The explanation of an ask quotes the task.
    if (record.point !== "beforePrompt")
      return erased(record, "reason", (text) => text.replace(/(?<=“).*(?=”$)/gm, inText));
    for (const id of factsNamed(record, "snapshot")) prompts.set(id, record);
    return erased(record, "summary", inText);
  };
  const inSnapshot = (snapshot: Snapshot): Snapshot =>
    snapshot.kind === "checkpoint"
      ? erased(snapshot, "label", (text) => erase(text, prompts.get(snapshot.id) ?? snapshot))
      : snapshot;
  const snapshots = listNames(join(state, "snapshots")).filter((name) => name.endsWith(".json"));
  return [
    ...journalFiles(state).flatMap((name) => patchesFor(join(journalDir(state), name), inRecord)),
    ...snapshots.flatMap((name) =>
      [1, 2].flatMap((version) => patchesFor(join(state, "snapshots", name), inSnapshot, version)),
    ),
  ];
}

const inRequests = (state: string, erase: Eraser): LinePatch[] =>
  requestFiles(state).flatMap((file) =>
    patchesFor<Request>(file, (request) => {
      const inText = (text: string): string => erase(text, request);
      const explanation = request.explanation && erased(request.explanation, "task", inText);
      return erased(explanation === request.explanation ? request : { ...request, explanation }, "task", inText);
    }),
  );

function inWorkingSets(state: string, erase: Eraser, entries: readonly Learned[]): LinePatch[] {
  const dirOf = ({ host, session = "" }: Learned["source"]): string => sessionDir(state, { host, id: session });
  return [...new Map(entries.map(({ source }) => [dirOf(source), source]))].flatMap(([dir, source]) =>
    patchesFor<WorkingSet>(join(dir, WORKING_SET_FILE), (set) => ({
      ...set,
      requests: set.requests.map((text) => erase(text, source)),
    })),
  );
}

const inScope = (scope: Scope, ids: readonly string[], erase: Eraser): LinePatch[] =>
  patchesFor<Entry>(memoriesFile(scope), (entry) => {
    if (entry.type !== "learned") return entry;
    // One sentence can be the evidence for two memories.
    return ids.includes(entry.id) ? undefined : erased(entry, "quote", (text) => erase(text, entry.source));
  });

function planFor(place: Place, memories: readonly Memory[], scopes: readonly Scope[]): Forgetting {
  const { state } = place;
  const histories = scopes.map((scope) => {
    const history = memories.flatMap((memory) => historyOf(memory, scope));
    const [ids, marks] = [new Set(history.map(({ id }) => id)), new Set(history.flatMap(marksOf))];
    const entry: Forgotten = { v: 1, type: "forgotten", ids: [...ids], marks: [...marks] };
    return { scope, history, entry };
  });
  const entries = histories.flatMap(({ history }) => history);
  const erase = eraserOf(entries, new Workspace(place, DEFAULTS.rules).secrets);
  const patches = [
    ...histories.flatMap(({ scope, entry }) => inScope(scope, entry.ids, erase)),
    ...inJournalAndCheckpoints(state, erase),
    ...inRequests(state, erase),
    ...inWorkingSets(state, erase, entries),
  ];

  const appends = histories.flatMap(({ scope, entry }) =>
    entry.ids.length > 0 ? { file: memoriesFile(scope), entry } : [],
  );
  return { v: 1, ids: memories.map(({ id }) => id), appends, patches };
}

/** Erases memories from these scopes and from Pawl's copies of the prompts that they came from, and bars learning them again. */
export const forget = (place: Place, memories: readonly Memory[], scopes: readonly Scope[]): void =>
  carryOut(place, () => planFor(place, memories, scopes));
