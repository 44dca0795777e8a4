// What each agent did in a stretch of the journal. A subagent's work counts as that of its session.

import { basename, dirname } from "node:path";
import { loopRule } from "../../assess/rules/loop.ts";
import { hasUncheckedWork } from "../../features/gate/unchecked-work.ts";
import { factsNamed, type KnownFacts } from "../../records/journal/facts.ts";
import { callIn, gateTextIn, type JournalRecord, MACHINE_PROMPT } from "../../records/journal/record.ts";
import { causeInWords } from "../../system/causes.ts";
import type { LanguageCode } from "../../system/language.ts";
import { displayPath, isWithin } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import { isFile, type Version } from "../../workspace/recorder/version.ts";
import { A_HOOK, UNCHECKED } from "./words.ts";

export interface Verification {
  readonly at: string;
  readonly outcome: KnownFacts["gate"];
  /** The work tree. */
  readonly tree: string;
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

/** A file that came and went is left out, and so are those of a new clone or work tree. */
function filesChangedBy(calls: readonly Snapshot[], place: Place): AgentReport["files"] {
  const spans = new Map<string, { before: Version; after: Version }>();
  for (const { changes } of calls) {
    const checkouts = changes.filter(({ path, before }) => before.type === "absent" && basename(path) === ".git");
    for (const { path, before, after, isStaged, doubt, harm } of changes) {
      const isCheckedOut = checkouts.some((each) => isWithin(path, dirname(each.path)));
      if (!isStaged && !isCheckedOut && (doubt !== "unfinished" || harm))
        spans.set(path, { before: spans.get(path)?.before ?? before, after });
    }
  }
  return [...spans]
    .filter(([, { before, after }]) => isFile(before) || isFile(after))
    .map(([path, { before, after }]) => ({
      path: displayPath(path, place),
      change: !isFile(after) ? ("deleted" as const) : isFile(before) ? ("modified" as const) : ("added" as const),
    }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

const turnOf = (records: Records): string | undefined =>
  records.flatMap((record) => (record.point === "beforePrompt" ? factsNamed(record, "snapshot") : [])).at(-1);

function verificationsIn(records: Records, code: LanguageCode): Verification[] {
  let turn: string | undefined;
  return records.flatMap((record) => {
    if (record.point === "beforePrompt") turn = turnOf([record]) ?? turn;
    const [outcome] = record.point === "shouldStopAfterTurn" ? factsNamed(record, "gate") : [];
    if (!outcome) return [];
    const gates = factsNamed(record, "gates");
    return {
      at: record.at,
      outcome,
      tree: (gates.find(({ status }) => status !== "passed") ?? gates[0])?.root ?? record.project,
      gates: gates.map(({ name }) => name),
      causes: factsNamed(record, "causes"),
      // A refusal was written for the agent, and a notice in the person's language.
      text: outcome === "refused" ? causeInWords(gateTextIn(record))[code] : gateTextIn(record),
      turn,
    };
  });
}

/** An agent that was killed, or is still at work, has changes on which the gates have had no say. */
function uncheckedIn(records: Records, calls: readonly Snapshot[], place: Place, code: LanguageCode): Verification[] {
  const { host = "", session: id = "", project: tree = "" } = records[0] ?? {};
  const { at = "" } = calls.findLast(({ kind, changes }) => kind === "call" && changes.length > 0) ?? {};
  const stoppedAt = records.findLast(({ point, agent }) => point === "shouldStopAfterTurn" && !agent)?.at ?? "";
  if (at <= stoppedAt || !hasUncheckedWork({ place, session: { host, id } })) return [];
  const text = UNCHECKED[code];
  return [{ at, outcome: "unverified", tree, gates: [], causes: ["unchecked"], text, turn: turnOf(records) }];
}

const OUTCOMES = { dialog: "asked", parked: "parked", refused: "refused" } as const;

function stoppedIn(records: Records, code: LanguageCode): Stopped[] {
  const stopped = new Map<string, Stopped>();
  for (const record of records) {
    const { point, verdict, outcome: became, rule = A_HOOK[code] } = record;
    if (point !== "beforeToolCall" || verdict === "pass" || became === "approved" || rule === loopRule.id) continue;
    const call = callIn(record);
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
      if (latest.get(callIn(record)) !== "blocked") latest.set(callIn(record), outcome);
  return [...latest].map(([call, outcome]) => ({ call, outcome }));
}

function bySession(records: Records): JournalRecord[][] {
  const sessions = new Map<string, JournalRecord[]>();
  for (const record of records) {
    if (record.session === undefined) continue;
    const key = `${record.host} ${record.session}`;
    const own = sessions.get(key) ?? [];
    own.push(record);
    sessions.set(key, own);
  }
  return [...sessions.values()];
}

/** In the order in which they began. A session that only started and ended is left out. */
export function agentsIn(
  records: Records,
  snapshots: readonly Snapshot[],
  place: Place,
  code: LanguageCode,
): AgentReport[] {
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
      verifications: [...verificationsIn(own, code), ...uncheckedIn(own, calls, place, code)],
      stopped: stoppedIn(own, code),
      loops: loopsIn(own),
    };
  });
}
