import type { Invocation } from "../invocation.ts";
import { UNKNOWN } from "../marks.ts";
import { tablesChangedBy } from "./changes.ts";
import { type Database, databaseAt, destroyIn, isProduction } from "./database.ts";
import { createdBy, type Loss, lossesInStrings, lossesOf, rebuiltBy } from "./losses.ts";
import { type Node, opening, statementsOf } from "./statements.ts";
import { tokenize } from "./tokens.ts";

/** Describes one connection that runs `sql`, which may hold the client's own commands too. */
export function runSql(call: Invocation, sql: string, database: Database = {}): void {
  const connection = new Connection(call, database);
  connection.run(sql);
  connection.commit();
  for (const activity of tablesChangedBy(sql, database.host)) call.does(activity);
}

const createdNames = (): Set<string> => new Set();

/** The databases, tables and columns that this call has made, in lower case. Dropping them loses nothing. */
export const createdIn = (call: Invocation): Set<string> => call.analysis.memo(createdNames);

const TEMPORARY_TABLE = /^(?:[#@]|(?:pg_)?temp\.)/i;
const SCRATCH_TABLE = /^(?:\w+\.)?(?:_?tmp|scratch)_|_te?mp$/i;

class Connection {
  readonly #call: Invocation;
  #database: Database;
  /** The losses of the open transaction. One that is left open counts as committed, as some clients do that. */
  #pending: (() => void)[] | undefined;
  /** The tables that are dropped only for a copy to take their place. */
  readonly #rebuilt = new Set<string>();
  readonly #included = new Set<string>();

  constructor(call: Invocation, database: Database) {
    this.#call = call;
    this.#database = database;
  }

  run(sql: string): void {
    const statements = statementsOf(tokenize(sql, this.#database.dialect ?? "postgres"));
    for (const name of rebuiltBy(statements)) this.#rebuilt.add(name);
    for (const [index, statement] of statements.entries()) {
      if (statement[0]?.kind === "command") this.#command(statement[0].text, statements[index - 1] ?? []);
      else this.#statement(statement);
    }
  }

  commit(): void {
    for (const lose of this.#pending ?? []) lose();
    this.#pending = undefined;
  }

  #statement(statement: readonly Node[]): void {
    const { dialect = "postgres" } = this.#database;
    const start = opening(statement);
    if (/^(?:BEGIN(?:$| (?:TRAN|WORK|ISOLATION|READ|DEFERRED|IMMEDIATE|EXCLUSIVE))|START TRANSACTION)/.test(start))
      this.#pending ??= [];
    for (const loss of lossesOf(statement, dialect)) this.#lose(loss);
    if (/^(?:ALTER|CREATE) (?!TEMP)/.test(start) && isProduction(this.#call, this.#database)) this.#changeSchema();
    if (start.startsWith("SELECT ") && this.#call.frame.stdout.wanted) this.#printStatements(statement);
    for (const name of createdBy(statement)) createdIn(this.#call).add(name.toLowerCase());

    if (/^(?:ROLLBACK|ABORT)\b(?!.* TO )/.test(start)) this.#pending = undefined;
    else if (/^(?:COMMIT|END)\b/.test(start)) this.commit();
    // MySQL cannot roll a change of schema back, and commits what came before it.
    else if (dialect === "mysql" && /^(?:DROP|TRUNCATE|ALTER|CREATE) /.test(start)) this.commit();
    else if (start.startsWith("USE ")) this.#database = { ...this.#database, name: statement[1]?.text };
  }

  #changeSchema(): void {
    const { host, name, file } = this.#database;
    const place = [name, file, host, this.#call.scope.machine?.name].filter(Boolean).join(" on ");
    const change = (): void => this.#call.analysis.outward("production", place, "a change of the schema");
    if (this.#pending) this.#pending.push(change);
    else change();
  }

  /** A query may write statements for another client to run, as `SELECT 'DROP TABLE ' || name` does. */
  #printStatements(query: readonly Node[]): void {
    const losses = lossesInStrings(query, this.#database.dialect ?? "postgres");
    if (losses.some(({ reach = "all" }) => reach === "all")) this.#call.print(`DROP TABLE ${UNKNOWN};\n${UNKNOWN}`);
  }

  #lose({ thing, name, reach = "all", columns = [] }: Loss): void {
    const call = this.#call;
    const isNew = (what: string): boolean => createdIn(call).has(what.toLowerCase());
    const table = thing === "column" ? name.slice(0, name.lastIndexOf(".")) : name;
    if (isNew(name) || isNew(table) || TEMPORARY_TABLE.test(name) || (columns.length > 0 && columns.every(isNew)))
      return;

    if (thing !== "database" && SCRATCH_TABLE.test(table) && !isProduction(call, this.#database)) return;
    if (thing === "table" && this.#rebuilt.has(name.toLowerCase())) return;

    // A whole database is judged by its own name, and not by that of the one that the client is connected to.
    const isOther = thing === "database" && name.toLowerCase() !== "public";
    const database = isOther && !isProduction(call, this.#database) ? { ...this.#database, name } : this.#database;
    if (reach === "named" || (reach === "some" && !isProduction(call, database))) return;
    const lose = (): void => destroyIn(call, database, thing, name);
    if (this.#pending) this.#pending.push(lose);
    else lose();
  }

  #command(line: string, previous: readonly Node[]): void {
    const [, name = "", rest = ""] = /^(\\[!.]|\S+)\s*(.*?)[\s;]*$/.exec(line) ?? [];
    const command = name.toLowerCase();
    const argument = rest.replace(/^(["'`])(.*)\1$/, "$2");

    if (/^(?:\\ir?|\\include\w*|\\\.|source|\.read|:r)$/.test(command)) this.#include(argument);
    else if (/^(?:\\!|system|\.shell|\.system)$/.test(command)) this.#call.script(rest);
    else if (/^(?:\\o|\.output|\.once)$/.test(command) && /^[^|-]/.test(argument)) this.#call.write(argument, UNKNOWN);
    else if (command === ".backup" || command === ".save") this.#backUp(argument);
    else if (command === ".restore") this.#lose({ thing: "database", name: this.#database.file ?? "" });
    else if (command === ".open") this.#database = { dialect: "sqlite", file: argument };
    else if (/^(?:\\c|\\connect|\\u|use)$/.test(command) && argument)
      this.#database = { ...this.#database, ...databaseAt(argument) };
    else if (command === "\\gexec") for (const loss of lossesInStrings(previous, "postgres")) this.#lose(loss);
  }

  #backUp(to: string): void {
    const { file = "" } = this.#database;
    if (this.#call.disk.kind(file) === "file") this.#call.disk.copy(file, to);
    else this.#call.disk.write(to, UNKNOWN);
  }

  #include(path: string): void {
    if (this.#included.has(path)) return;
    this.#included.add(path);
    this.run(this.#call.disk.read(path));
  }
}
