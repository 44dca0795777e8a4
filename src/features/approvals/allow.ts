// Letting what an ask was about pass from now on. `pawl allow` and the inbox both do it through this.
import { describeSubject, shortId } from "../../assess/allowing.ts";
import { type Allowance, recordDecisions } from "../../records/decisions.ts";
import { factsNamed } from "../../records/journal/facts.ts";
import { JournalReader } from "../../records/journal/reader.ts";
import type { JournalRecord } from "../../records/journal/record.ts";
import { recordNote } from "../../records/journal/write.ts";
import { RequestStore } from "../../records/requests/store.ts";
import type { Config } from "../../system/config/schema.ts";
import { mainWorkTree, type Place } from "../../system/place.ts";
import { remembered } from "../../system/remembered.ts";

/** The ask came from the machine's `policy`, from a `spoken` ban, or from something `other` than the guard's rules. */
export type Obstacle = "policy" | "spoken" | "other";

/** The latest ask in this project, or the one that has an id: its own, or that of its request. */
export function findAsk(place: Place, id: string | undefined): JournalRecord | undefined {
  const projectOf = remembered(Infinity, mainWorkTree);
  const request = new RequestStore(place.state).all().find((each) => each.id === id);
  const isNamed = (record: JournalRecord): boolean =>
    [undefined, ...factsNamed(record, "ask"), ...factsNamed(record, "parked")].includes(id) ||
    (request?.call !== undefined && request.call === record.call && request.session === record.session);
  const isAsk = (record: JournalRecord): boolean =>
    record.point === "beforeToolCall" &&
    record.verdict === "ask" &&
    projectOf(record.project) === projectOf(place.project);
  return new JournalReader(place.state).latest(1, (each) => isAsk(each) && isNamed(each))[0];
}

export function allowancesFor(ask: JournalRecord, { held }: Config["rules"]): Allowance[] | Obstacle {
  const rules = factsNamed(ask, "findings").map(({ rule }) => rule);
  if (rules.some((rule) => held.includes(rule))) return "policy";
  if (rules.includes("custom.spoken")) return "spoken";
  const subjects = factsNamed({ trace: ask.trace?.filter(({ hook }) => hook === "guard") }, "subjects");
  return subjects.length > 0 ? subjects.map((subject) => ({ ...subject, id: shortId(subject) })) : "other";
}

export function grant(place: Place, ask: JournalRecord, allowances: readonly Allowance[]): void {
  recordDecisions(
    place,
    allowances.map((each) => ({ type: "allowed", ...each })),
  );
  recordNote(place, `Allowed ${allowances.map(describeSubject).join("; ")}`);
  // The agent's next try needs no answer any more.
  for (const parked of factsNamed(ask, "parked")) new RequestStore(place.state).end(parked, "retired");
}
