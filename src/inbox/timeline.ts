import { basename } from "node:path";
import { isInPeriod, isUnderRule } from "../records/journal/record.ts";
import { type FILTERS, ROWS_AT_FIRST, type Row, type Timeline, type TimelineQuery, type Turn } from "./api.ts";
import type { Recorded } from "./recorded.ts";
import { fromProject } from "./rows.ts";
import type { Entry, TurnHead } from "./turns.ts";

const PAGE_TURNS = 20;
const FILES_A_ROW = 3;

const isStopped = ({ verdicts }: Row): boolean => verdicts.some((verdict) => verdict !== "pass");

const TESTS: Readonly<Record<(typeof FILTERS)[number], (row: Row) => boolean>> = {
  all: () => true,
  prompts: ({ kind }) => kind === "prompt",
  stopped: isStopped,
  gates: ({ gate }) => gate !== undefined,
  undoable: ({ snapshot }) => snapshot !== undefined,
};

function filesOf({ row, turn }: Entry, recorded: Recorded): readonly string[] {
  const changed = recorded.pathsOf(row.snapshot);
  if (changed.length + row.files.length === 0) return changed;
  return [...new Set([...changed.map((path) => fromProject(path, turn.project)), ...row.files])];
}

const holds = (text: string, search: string, { project }: TurnHead): boolean =>
  text.toLowerCase().includes(fromProject(search, project).toLowerCase());

function testOf(query: TimelineQuery, search: string, recorded: Recorded): (entry: Entry) => boolean {
  const { agent, filter, verdict, rule } = query;
  const passes = Object.entries(TESTS).find(([name]) => name === filter)?.[1] ?? TESTS.all;
  return (entry) => {
    const { row, turn } = entry;
    return (
      (!agent || turn.agent === agent) &&
      (!query.turn || String(turn.seq) === query.turn) &&
      isInPeriod(row.at, query) &&
      (verdict ? row.verdicts.some((each) => each === verdict) : row.kind !== "event" || isStopped(row)) &&
      (rule === undefined || (rule === "" ? row.rules.length === 0 : isUnderRule(row.rules, rule))) &&
      passes(row) &&
      (search === "" ||
        holds([row.tool, row.summary, ...row.rules, ...filesOf(entry, recorded)].join(" "), search, turn))
    );
  };
}

/** One page of the turns that have a matching row. */
export function timelineOf(entries: readonly Entry[], query: TimelineQuery, recorded: Recorded): Timeline {
  const search = query.search?.trim().replace(/^\.\//, "") ?? "";
  const matching = entries.filter(testOf(query, search, recorded));
  const byTurn = new Map<TurnHead, Entry[]>();
  for (const entry of matching) if (!byTurn.get(entry.turn)?.push(entry)) byTurn.set(entry.turn, [entry]);
  const all = [...byTurn.keys()].sort((a, b) => b.seq - a.seq);
  const older = all.filter(({ seq }) => seq < (Number(query.before) || Infinity));

  const tallies = new Map(older.slice(0, PAGE_TURNS).map((head): [TurnHead, Turn["outcomes"]] => [head, {}]));
  for (const { row, turn } of entries) {
    const tally = tallies.get(turn);
    if (tally && row.outcome) tally[row.outcome] = (tally[row.outcome] ?? 0) + 1;
  }
  const shown = (entry: Entry): Turn["rows"][number] => {
    const files = filesOf(entry, recorded);
    const found = search === "" ? [] : files.filter((file) => holds(file, search, entry.turn));
    return { ...entry.row, files: [...new Set([...found, ...files])].slice(0, FILES_A_ROW), fileCount: files.length };
  };
  const turns = [...tallies].map(([head, outcomes]): Turn => {
    const rows = (byTurn.get(head) ?? []).filter(({ row }) => row.seq !== head.seq || head.prompt === undefined);
    const latest = rows.slice(-(Number(query.rows) || ROWS_AT_FIRST));
    return {
      ...head,
      project: basename(head.project),
      outcomes,
      rows: latest.map(shown),
      earlier: rows.length - latest.length,
      work: recorded.workOf(head.snapshot),
    };
  });
  return { turns, total: all.length, skipped: all.length - older.length, matches: matching.length };
}
