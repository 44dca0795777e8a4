// What the person has settled for one project, so as not to be asked again. It is theirs alone, and in no file of the project.
import { join } from "node:path";
import { fileNameFor } from "../system/paths.ts";
import { mainWorkTree, type Place } from "../system/place.ts";
import { appendRecords, readRecords } from "../system/store.ts";

/** What one ask was about. */
export interface Subject {
  /** The id of the rule that asked. */
  readonly rule: string;
  /** Equal for the asks of that rule that are about the same thing, apart from their `paths`. */
  readonly key: string;
  /** From the project's folder, or absolute outside it. Each stands for all that is below it too. */
  readonly paths?: readonly string[];
  /** The thing, in words. */
  readonly label: string;
  /** The same in Chinese, where the rule has worded it. */
  readonly zh?: string;
}

export interface Allowance extends Subject {
  readonly id: string;
}

type Decision =
  | ({ readonly type: "allowed" } & Allowance)
  /** An allowance is taken back, an imported rule is not wanted, or a memory has been offered as a rule. */
  | { readonly type: "withdrawn" | "declined" | "offered"; readonly id: string };

type Stored = Decision & { readonly v: 1; readonly at: string };

const fileOf = ({ state, project }: Place): string =>
  join(state, "decisions", `${fileNameFor(mainWorkTree(project))}.jsonl`);

export function recordDecisions(place: Place, decisions: readonly Decision[]): void {
  const at = new Date().toISOString();
  if (decisions.length > 0)
    appendRecords<Stored>(fileOf(place), ...decisions.map((each) => ({ v: 1 as const, at, ...each })));
}

const latestOfEach = (place: Place): Stored[] => [
  ...new Map(readRecords<Stored>(fileOf(place), 1).map((decision) => [decision.id, decision])).values(),
];

export const allowancesAt = (place: Place): Allowance[] =>
  latestOfEach(place).filter((decision) => decision.type === "allowed");

const idsOf = (wanted: Decision["type"], place: Place): ReadonlySet<string> =>
  new Set(latestOfEach(place).flatMap(({ type, id }) => (type === wanted ? id : [])));

/** The rules that an import is not to propose again. */
export const declinedAt = (place: Place): ReadonlySet<string> => idsOf("declined", place);

/** The memories that are not to be offered as rules again. */
export const offeredAt = (place: Place): ReadonlySet<string> => idsOf("offered", place);
