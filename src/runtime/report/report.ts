// What the agents did, and what needs the person. It draws on the journal, the snapshots and the requests.

import { JournalReader } from "../../records/journal/reader.ts";
import type { JournalRecord } from "../../records/journal/record.ts";
import type { LanguageCode } from "../../system/language.ts";
import type { Place } from "../../system/place.ts";
import { Snapshots } from "../../workspace/recorder/snapshots.ts";
import { type AgentReport, agentsIn } from "./agents.ts";
import { droppedWork, losses, type Need, parkedCalls, untrustedGates, unverifiedTurns } from "./needs.ts";

export interface Report {
  readonly since: string;
  readonly needs: readonly Need[];
  readonly agents: readonly AgentReport[];
}

const isEventful = ({ point, verdict = "pass", commits, trace = [] }: JournalRecord): boolean =>
  !point.endsWith("ToolCall") || verdict !== "pass" || commits !== undefined || trace.some(({ facts }) => facts);

/** Most calls only read and pass. Of those, just each session's latest is kept, which says how long it went on. */
function recordsSince(since: string, { state }: Place): JournalRecord[] {
  const sessions = new Set<string | undefined>();
  const isWanted = (record: JournalRecord): boolean => {
    const isLatest = !sessions.has(record.session);
    sessions.add(record.session);
    return record.at >= since && (isLatest || isEventful(record));
  };
  return new JournalReader(state).latest(Infinity, isWanted, since);
}

/** A parked call waits for days, so `parkedSince` may reach further back than the rest. */
export function reportSince(since: string, place: Place, code: LanguageCode = "en", parkedSince = since): Report {
  const records = recordsSince(since, place);
  const snapshots = [...new Snapshots(place.state).all(Date.parse(since))];
  const agents = agentsIn(records, snapshots, place, code);
  const needs = [
    ...losses(snapshots, place).reverse(),
    ...droppedWork(snapshots, place, code).reverse(),
    ...parkedCalls(parkedSince, place, code),
    ...unverifiedTurns(agents, records, place),
    ...untrustedGates(agents, place, code),
  ];
  return { since, needs, agents };
}
