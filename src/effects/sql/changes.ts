import type { Activity } from "../effect.ts";

const ADDS_OR_REMOVES_ROWS = /insert\s+into|delete\s+from/;
const CHANGES_ROWS = /update(?=\s+\S+\s+set\b)/;
const SHAPES_TABLE = /(?:alter|create)\s+table(?:\s+if(?:\s+not)?\s+exists)?/;
const CHANGES = [ADDS_OR_REMOVES_ROWS, CHANGES_ROWS, SHAPES_TABLE].map(({ source }) => source).join("|");
const CHANGED_TABLE = new RegExp(`\\b(?:${CHANGES})\\s+([\\w."\`]+)`, "gi");

/** The tables that some SQL changes, whether or not that loses anything. */
export function tablesChangedBy(sql: string, host?: string): Activity[] {
  const names = [...sql.matchAll(CHANGED_TABLE)].map(([, name = ""]) => name);
  return [...new Set(names)].map((name) => ({ kind: "table", name, host }));
}
