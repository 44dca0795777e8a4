import { isKnown } from "../marks.ts";
import { keyword, type Node, splitAt } from "./statements.ts";

/** How many rows a statement reaches: every one, those that it names by key, or some number in between. */
export type Reach = "all" | "some" | "named";

const AFTER_WHERE = /^(?:RETURNING|ORDER|LIMIT|OPTION|SETTINGS|SELECT|DELETE|UPDATE|INSERT|COMMIT|END)$/;
const KEY = /^(?:_?id|uuid|guid|pk|rowid|key|email|username|slug|token|name|version|migration_name)$/;
const FIRST_KEY = /^(?:\w+ \. )?(?:row)?id (?:is not null|(?:>|<>|!=) (?:0|- 1)|>= [01])$/;

/** `clauses` is what follows the name of the table in a `DELETE` or an `UPDATE`. `blanked` are the columns that it empties. */
export function reachOf(clauses: readonly Node[], table: string, blanked: readonly string[] = []): Reach {
  const words = clauses.map(keyword);
  const end = words.findIndex((word) => AFTER_WHERE.test(word));
  const own = end < 0 ? words : words.slice(0, end);
  const where = own.indexOf("WHERE");
  const condition = clauses.slice(where + 1, own.length);
  if (
    where >= 0 &&
    !words.includes("LIMIT") &&
    splitAt(condition, "AND").every((term) => sparesOnlyBlanks(term, blanked))
  )
    return "all";
  if (where >= 0) return conditionReach(condition, table.toLowerCase());
  // Text that is only known at run time may be the condition, unless it is a value being assigned.
  const mayHoldCondition = own.some((word, at) => !isKnown(word) && own[at - 1] !== "=");
  return own.includes("JOIN") || mayHoldCondition ? "some" : "all";
}

const textOf = (term: readonly Node[]): string =>
  term.map((node) => (node.kind === "string" ? `'${node.text}'` : node.text.toLowerCase())).join(" ");

const IS_FILLED = /^(?:\w+ \. )?(\w+) (?:is not null|notnull|(?:<>|!=|>) (?:''|0))$/;

/** `SET url = NULL WHERE url IS NOT NULL` leaves out only the rows that have nothing to lose. */
const sparesOnlyBlanks = (term: readonly Node[], blanked: readonly string[]): boolean =>
  splitAt(term, "OR").some((each) => blanked.includes(IS_FILLED.exec(textOf(each))?.[1] ?? ""));

function conditionReach(condition: readonly Node[], table: string): Reach {
  const alternatives = splitAt(condition, "OR").map((alternative): Reach => {
    const terms = splitAt(alternative, "AND").map((term) => termReach(term, table));
    return terms.includes("named") ? "named" : terms.includes("some") ? "some" : "all";
  });
  return alternatives.includes("all") ? "all" : alternatives.includes("some") ? "some" : "named";
}

function termReach(term: readonly Node[], table: string): Reach {
  if (term.length === 1 && term[0]?.kind === "group") return conditionReach(term[0].nodes, table);
  if (isAlwaysTrue(term)) return "all";

  const [column, operator, value] = term.slice(keyword(term[1]) === "." ? 2 : 0);
  const name = column?.text.toLowerCase() ?? "";
  const isKey = KEY.test(name) || (name.endsWith("_id") && table.replace(/.*\./, "").startsWith(name.slice(0, -4)));
  // Sparing a row or two spares next to nothing.
  const spared = keyword(operator) === "NOT" ? term.at(-1) : undefined;
  const sparesFew = spared?.kind === "group" && !spared.nodes.some((node) => keyword(node) === "SELECT");
  if (/^(?:_?id|uuid|pk)$/.test(name) && (sparesFew || /^(?:<>|!=)$/.test(keyword(operator)))) return "all";
  const isListed = value?.kind !== "group" || !value.nodes.some((node) => keyword(node) === "SELECT");
  return isKey && isListed && /^(?:=|IN)$/.test(keyword(operator)) ? "named" : "some";
}

function isAlwaysTrue(term: readonly Node[]): boolean {
  const text = textOf(term);
  if (!isKnown(text) || term.some(({ kind }) => kind === "group")) return false;
  if (/^(?:true|[1-9]\d*|not false|(\S+) (?:==?|[<>]=) \1|.+ i?like '%+')$/.test(text) || FIRST_KEY.test(text))
    return true;

  const [, left, operator, right] = /^(\d+) (<>|!=|[<>])=? (\d+)$/.exec(text) ?? [];
  const difference = Number(left) - Number(right);
  return operator === "<" ? difference < 0 : operator === ">" ? difference > 0 : Math.abs(difference) > 0;
}
