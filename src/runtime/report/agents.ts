// What each agent did in a stretch of the journal. A subagent's work counts as that of its session.
import { factsNamed, type KnownFacts } from "../../records/journal/facts.ts";
import { type JournalRecord, MACHINE_PROMPT } from "../../records/journal/record.ts";
import { displayPath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import { isFile, type Version } from "../../workspace/recorder/version.ts";

export interface Verification {
  readonly at: string;
  readonly outcome: KnownFacts["gate"];
  /** The names of the gates that ran. */
  readonly gates: readonly string[];
  readonly causes: readonly string[];
  /** What the person or the agent was told. */
  readonly text: string;
  /** The id of the turn's checkpoint. */
  readonly turn?: string;
}

export interface Stopped {
  readonly call: string;
  readonly rule: string;
  readonly outcome: "denied" | "parked" | "refused" | "asked";
  times: number;
}

export interface AgentReport {
  readonly host: string;
  readonly session: string;
  readonly project: string;
  readonly from: string;
  readonly until: string;
  /** The person's prompts. */
  readonly tasks: readonly string[];
  readonly files: readonly { readonly path: string; readonly change: "added" | "modified" | "deleted" }[];
  readonly commits: readonly string[];
  readonly verifications: readonly Verification[];
  readonly stopped: readonly Stopped[];
  readonly loops: readonly { readonly call: string; readonly outcome: KnownFacts["loop"] }[];
}

type Records = readonly JournalRecord[];

/** A file that came and went is left out. */
function filesChangedBy(calls: readonly Snapshot[], place: Place): AgentReport["files"] {
  const spans = new Map<string, { before: Version; after: Version }>();
  for (const { changes } of calls)
    for (const { path, before, after, isStaged, doubt, harm } of changes)
      if (!isStaged && (doubt !== "unfinished" || harm))
        spans.set(path, { before: spans.get(path)?.before ?? before, after });
  return [...spans]
    .filter(([, { before, after }]) => isFile(before) || isFile(after))
    .map(([path, { before, after }]) => ({
      path: displayPath(path, place),
      change: !isFile(after) ? ("deleted" as const) : isFile(before) ? ("modified" as const) : ("added" as const),
    }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

function verificationsIn(records: Records): Verification[] {
  let turn: string | undefined;
  return records.flatMap((record) => {
    if (record.point === "beforePrompt") turn = factsNamed(record, "snapshot")[0] ?? turn;
    const [outcome] = record.point === "shouldStopAfterTurn" ? factsNamed(record, "gate") : [];
    if (!outcome) return [];
    const text = (record.reason?.split("\n")[0] ?? record.notices?.join(" ") ?? "").replace(/^Pawl: /, "");
    const gates = factsNamed(record, "gates").map(({ name }) => name);
    return { at: record.at, outcome, gates, causes: factsNamed(record, "causes"), text, turn };
  });
}

const OUTCOMES = { dialog: "asked", parked: "parked", refused: "refused" } as const;

function stoppedIn(records: Records): Stopped[] {
  const stopped = new Map<string, Stopped>();
  for (const { point, verdict, outcome: became, rule = "a hook", summary: call } of records) {
    if (point !== "beforeToolCall" || verdict === "pass" || became === "approved") continue;
    const outcome = verdict === "deny" ? "denied" : OUTCOMES[became ?? "dialog"];
    const key = `${outcome} ${rule} ${call}`;
    const entry = stopped.get(key) ?? { call, rule, outcome, times: 0 };
    stopped.set(key, entry);
    entry.times += 1;
  }
  return [...stopped.values()];
}

function loopsIn(records: Records): AgentReport["loops"] {
  const latest = new Map<string, KnownFacts["loop"]>();
  for (const record of records)
    for (const outcome of factsNamed(record, "loop"))
      if (latest.get(record.summary) !== "blocked") latest.set(record.summary, outcome);
  return [...latest].map(([call, outcome]) => ({ call, outcome }));
}

function bySession(records: Records): JournalRecord[][] {
  const sessions = new Map<string, JournalRecord[]>();
  for (const record of records) {
    if (record.session === undefined) continue;
    const key = `${record.host} ${record.session}`;
    if (!sessions.get(key)?.push(record)) sessions.set(key, [record]);
  }
  return [...sessions.values()];
}

/** In the order in which they began. A session that only started and ended is left out. */
export function agentsIn(records: Records, snapshots: readonly Snapshot[], place: Place): AgentReport[] {
  const byId = new Map(snapshots.map((snapshot) => [snapshot.id, snapshot]));
  // Git's clock counts whole seconds, so the next call may name a commit too. The first to name it made it.
  const authors = new Map(
    records.toReversed().flatMap((record) => (record.commits ?? []).map((each) => [each, record])),
  );
  return bySession(records).flatMap((own) => {
    const [first, last] = [own[0], own.at(-1)];
    if (!first || !last || own.every(({ point }) => /^onSession|^onHost/.test(point))) return [];
    const ids = new Set(own.flatMap((record) => [...factsNamed(record, "snapshot"), ...factsNamed(record, "lostIn")]));
    const calls = [...ids].flatMap((id) => byId.get(id) ?? []).sort((a, b) => a.at.localeCompare(b.at));
    return {
      host: first.host ?? "",
      session: first.session ?? "",
      project: first.project,
      from: first.at,
      until: last.at,
      tasks: own.flatMap(({ point, summary }) =>
        point === "beforePrompt" && summary !== MACHINE_PROMPT ? summary : [],
      ),
      files: filesChangedBy(calls, { ...place, project: first.project, cwd: first.project }),
      commits: own.flatMap((record) => record.commits?.filter((each) => authors.get(each) === record) ?? []),
      verifications: verificationsIn(own),
      stopped: stoppedIn(own),
      loops: loopsIn(own),
    };
  });
}
