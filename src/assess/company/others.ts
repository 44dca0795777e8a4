// Which other agents are at work, and on which files. The journal tells the first, and their ledgers the second.

import type { Caller } from "../../protocol/caller.ts";
import { JournalReader } from "../../records/journal/reader.ts";
import type { JournalRecord } from "../../records/journal/record.ts";
import { ledgerOf, type Written } from "../../records/ledger.ts";
import { isAlive } from "../../system/process-tree.ts";
import { readRecords } from "../../system/store.ts";
import { digestOf } from "../../workspace/digest.ts";

/** An agent that has been silent for this long in the middle of a turn was killed, or waits for the person. */
const SILENCE_MS = 30 * 60 * 1000;

const MAX_RECORDS = 5000;

const hasStopped = ({ point, verdict }: JournalRecord): boolean =>
  point === "onSessionEnd" || (point === "shouldStopAfterTurn" && verdict !== "deny");

const sessionOf = ({ host, session }: JournalRecord): string => `${host} ${session}`;

/** The latest record of each other agent that is in the middle of a turn. A subagent's own parent waits for it, and is none. */
function othersAtWork({ place, session }: Caller): JournalRecord[] {
  const since = new Date(Date.now() - SILENCE_MS).toISOString();
  const isTelling = (record: JournalRecord): boolean =>
    record.at >= since && /ToolCall$|^beforePrompt$|^shouldStop|^onSessionEnd$/.test(record.point);
  const records = new JournalReader(place.state).latest(MAX_RECORDS, isTelling, since);
  const latest = new Map(records.map((record) => [`${sessionOf(record)} ${record.agent}`, record]));
  // A subagent that was interrupted never says that it has stopped. Its session's turn comes to an end all the same.
  const turnEnds = records.filter((record) => !record.agent && (hasStopped(record) || record.point === "beforePrompt"));
  const turnEndedAt = new Map(turnEnds.map((record) => [sessionOf(record), record.at]));
  const isAtWork = (record: JournalRecord): boolean =>
    !hasStopped(record) &&
    record.at >= (turnEndedAt.get(sessionOf(record)) ?? "") &&
    (record.pid === undefined || isAlive(record.pid));
  const isOwn = ({ host, session: id, agent }: JournalRecord): boolean =>
    host === session.host && id === session.id && (agent === undefined || agent === session.agent);
  return [...latest.values()].filter((record) => !isOwn(record) && isAtWork(record));
}

/** Those of some files that are as another agent at work last wrote them, each with that agent's host. */
export function othersAmong(findPaths: () => readonly string[], caller: Caller): Map<string, string> {
  const others = othersAtWork(caller);
  const paths = new Set(others.length > 0 ? findPaths() : []);
  const owned = others.flatMap(({ host = "", session: id = "", agent }) => {
    const written = readRecords<Written>(ledgerOf({ place: caller.place, session: { host, id } }), 1);
    const isTheirs = (record: Written): boolean =>
      record.agent === agent && paths.has(record.path) && record.digest === digestOf(record.path);
    return written.filter(isTheirs).map(({ path }) => [path, agent ? `a subagent of ${host}` : host] as const);
  });
  return new Map(owned);
}
