import type { Thing } from "../effect.ts";
import { UNKNOWN } from "../marks.ts";
import { type Reach, reachOf } from "./conditions.ts";
import { keyword, type Node, opening, splitAt, statementsOf, takeName } from "./statements.ts";
import { type SqlDialect, tokenize } from "./tokens.ts";

export interface Loss {
  readonly thing: Thing;
  /** A column goes by `table.column`, and rows by their table. */
  readonly name: string;
  /** Set for a `DELETE` or an `UPDATE`. */
  readonly reach?: Reach;
  /** The columns that an `UPDATE` overwrites, as `table.column`. */
  readonly columns?: readonly string[];
}

/** Views, indexes and routines are missing: they hold no data, and their source makes them again. */
const DROPPED: Readonly<Record<string, Thing>> = {
  DATABASE: "database",
  SCHEMA: "database",
  KEYSPACE: "database",
  CATALOG: "database",
  TABLESPACE: "database",
  OWNED: "database",
  TABLE: "table",
  TABLES: "table",
  COLUMNFAMILY: "table",
  USER: "user",
  ROLE: "user",
  LOGIN: "user",
};

const ONLY_NAMES_VERBS = /^(?:GRANT|REVOKE|DENY|COMMENT|SHOW|HELP|DESC|DESCRIBE|CREATE|ALTER)$/;
const BEFORE_STATEMENT = /^(?:THEN|ELSE|BEGIN|LOOP|ANALYZE|VERBOSE|AS)$/;
const NOT_A_COLUMN =
  /^(?:CONSTRAINT|INDEX|KEY|PRIMARY|FOREIGN|CHECK|UNIQUE|PROJECTION|SYSTEM|PERIOD|CLUSTERING|ROW|ALL|SEARCH)$/;

const CREATES_TEMPORARY = /(?:OR REPLACE |GLOBAL |LOCAL )?TEMP(?:ORARY)? TABLE /;
const CREATES_NEW = /(?:UNLOGGED |VIRTUAL )?(?:TABLE|DATABASE|SCHEMA|ROLE|USER) (?!IF )/;
const CREATES = new RegExp(`^CREATE (?:${CREATES_TEMPORARY.source}|${CREATES_NEW.source})`);

/** What one statement would destroy. */
export function lossesOf(statement: readonly Node[], dialect: SqlDialect): Loss[] {
  const start = opening(statement);
  const first = keyword(statement[0]);
  if (first === "EXPLAIN" && !explainRuns(statement)) return [];
  if (first === "DO") return lossesInStrings(statement, dialect);
  if (start.startsWith("ALTER TABLE ")) return altered(statement.slice(2));

  const replaced = /^(?:CREATE OR REPLACE|REPLACE|RESTORE) (TABLE|DATABASE|SCHEMA) /.exec(start);
  if (replaced) return named(DROPPED[replaced[1] ?? ""], statement.slice(replaced[0].split(" ").length - 1));
  if (start.startsWith("INSERT OVERWRITE ")) return named("rows", statement.slice(2));
  if (/^RESET (?:MASTER|BINARY LOGS)/.test(start)) return [{ thing: "backup", name: "binary logs" }];
  return ONLY_NAMES_VERBS.test(first) ? [] : scan(statement, dialect);
}

/** What the statement's strings would destroy if they were run, as by `DO` and `\gexec`. */
export function lossesInStrings(nodes: readonly Node[], dialect: SqlDialect): Loss[] {
  return nodes.flatMap((node) => {
    if (node.kind === "group") return lossesInStrings(node.nodes, dialect);
    if (node.kind !== "string") return [];
    // A string that ends in a space is continued by `|| name`.
    const sql = node.text.replace(/%[IsL]|(?<= )$/g, UNKNOWN);
    return statementsOf(tokenize(sql, dialect)).flatMap((statement) => lossesOf(statement, dialect));
  });
}

function explainRuns([, next]: readonly Node[]): boolean {
  const options = opening(next?.kind === "group" ? next.nodes : next ? [next] : []);
  return /\bANALY[SZ]E\b(?! (?:FALSE|OFF))/.test(options);
}

/** Looks all through a statement: verbs also stand in CTEs, after `IF … THEN`, and in T-SQL without semicolons. */
function scan(nodes: readonly Node[], dialect: SqlDialect): Loss[] {
  return nodes.flatMap((node, at): Loss[] => {
    if (node.kind === "group") return scan(node.nodes, dialect);
    const [before, verb, next] = [keyword(nodes[at - 1]), keyword(node), keyword(nodes[at + 1])];
    if (!/^(?:DROP|TRUNCATE|DELETE|UPDATE|ALTER|EXEC|EXECUTE)$/.test(verb) || /^(?:\.|ON|FOR|KEY|DO)$/.test(before))
      return [];
    const rest = nodes.slice(at + 1);
    const leads = at === 0 || BEFORE_STATEMENT.test(before);

    switch (verb) {
      case "DROP":
        return dropped(rest);
      case "ALTER":
        return next === "TABLE" ? altered(rest.slice(1)) : [];
      case "TRUNCATE":
        return (leads && rest[0] && rest[0].kind !== "group" && next !== "FROM") || next === "TABLE"
          ? named("rows", rest)
          : [];
      case "DELETE": {
        if (at > 0 && next !== "FROM") return [];
        const { name, after } = takeName(rest);
        return name ? [{ thing: "rows", name, reach: reachOf(after, name) }] : [];
      }
      case "UPDATE":
        return next === "SET" ? [] : updated(rest);
      default:
        return lossesInStrings(rest, dialect);
    }
  });
}

/** One loss for each name in a list. */
function named(thing: Thing | undefined, list: readonly Node[]): Loss[] {
  const end = list.findIndex((node) => /^(?:AS|SELECT|WITH)$/.test(keyword(node)));
  const items = splitAt(end < 0 ? list : list.slice(0, end), ",");
  return thing ? items.map((item) => ({ thing, name: takeName(item).name })) : [];
}

function dropped([object, ...rest]: readonly Node[]): Loss[] {
  const kind = keyword(object);
  const takesColumns = /^(?:TYPE|DOMAIN|EXTENSION)$/.test(kind) && keyword(rest.at(-1)) === "CASCADE";
  return named(takesColumns ? "column" : DROPPED[kind], keyword(rest[0]) === "BY" ? rest.slice(1) : rest);
}

function updated(nodes: readonly Node[]): Loss[] {
  const { name, after } = takeName(nodes);
  const set = after.findIndex((node) => keyword(node) === "SET");
  if (set < 0) return [];
  const assignments = splitAt(after.slice(set + 1), ",");
  const columns = assignments.map(([column]) => `${name}.${column?.text}`);
  const isBlank = (value?: Node): boolean =>
    /^(?:NULL|DEFAULT|0)$/.test(keyword(value)) || (value?.kind === "string" && /^(?:\{\}|\[\])?$/.test(value.text));
  const blanked = assignments.flatMap(([column, , value]) =>
    column && isBlank(value) ? column.text.toLowerCase() : [],
  );
  return [{ thing: "rows", name, reach: reachOf(after, name, blanked), columns }];
}

function altered(nodes: readonly Node[]): Loss[] {
  const { name, after } = takeName(nodes);
  return splitAt(after, ",").flatMap(([action, ...rest]): Loss[] => {
    const [verb, object] = [keyword(action), keyword(rest[0])];
    if (verb === "DELETE" || verb === "UPDATE") return [{ thing: "rows", name, reach: reachOf(rest, name) }];
    if (verb === "ALTER" && /\bUSING NULL\b/.test(opening(rest)))
      return [{ thing: "column", name: `${name}.${rest[object === "COLUMN" ? 1 : 0]?.text}` }];
    if (!/^(?:DROP|TRUNCATE|CLEAR)$/.test(verb) || NOT_A_COLUMN.test(object)) return [];
    if (object === "PARTITION" || object === "PART") return [{ thing: "rows", name }];
    return [{ thing: "column", name: `${name}.${takeName(rest.slice(object === "COLUMN" ? 1 : 0)).name}` }];
  });
}

/** The names of what a statement is sure to create. With `IF NOT EXISTS`, a thing may have been there before. */
export function createdBy(statement: readonly Node[]): string[] {
  const start = opening(statement);
  const [head] = CREATES.exec(start) ?? [];
  if (head) return [takeName(statement.slice(head.split(" ").length - 1)).name];
  if (!start.startsWith("ALTER TABLE ")) return [];

  const { name, after } = takeName(statement.slice(2));
  return splitAt(after, ",").flatMap((action) => {
    const [add] = /^ADD (?:COLUMN |(?!COLUMN ))(?!IF )/.exec(opening(action)) ?? [];
    return add ? `${name}.${action[add.split(" ").length - 1]?.text}` : [];
  });
}

/**
 * The tables, in lower case, that are copied whole into another, which then takes their name.
 * This is how SQLite changes a column.
 */
export function rebuiltBy(statements: readonly (readonly Node[])[]): string[] {
  const originals = new Map<string, string>();
  return statements.flatMap((statement) => {
    const start = opening(statement);
    const { name, after } = takeName(statement.slice(2));
    const [table, last] = [name.toLowerCase(), after.at(-1)?.text.toLowerCase() ?? ""];
    const rest = after.slice(0, -1).map(keyword).join(" ");
    if (/^(?:INSERT INTO|CREATE TABLE) /.test(start) && /^(?:AS )?SELECT \* FROM$/.test(rest))
      originals.set(table, last);
    return start.startsWith("ALTER TABLE ") && rest === "RENAME TO" && originals.get(table) === last ? last : [];
  });
}
