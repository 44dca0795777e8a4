// What the agents did, and what needs the person. It draws on the journal, the snapshots and the requests.
import { JournalReader } from "../../records/journal/reader.ts";
import type { Place } from "../../system/place.ts";
import { Snapshots } from "../../workspace/recorder/snapshots.ts";
import { type AgentReport, agentsIn } from "./agents.ts";
import { losses, type Need, parkedCalls, unverifiedTurns } from "./needs.ts";

export interface Report {
  readonly since: string;
  readonly needs: readonly Need[];
  readonly agents: readonly AgentReport[];
}

export function reportSince(since: string, place: Place): Report {
  const records = new JournalReader(place.state).latest(Infinity, ({ at }) => at >= since, since);
  const snapshots = [...new Snapshots(place.state).all(Date.parse(since))];
  const agents = agentsIn(records, snapshots, place);
  const needs = [
    ...losses(snapshots, place).reverse(),
    ...parkedCalls(since, place),
    ...agents.flatMap((agent) => unverifiedTurns(agent, place)),
  ];
  return { since, needs, agents };
}
