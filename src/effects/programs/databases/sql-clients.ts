import type { Behaviour, Invocation } from "../../invocation.ts";
import { known, UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { type Database, databaseAt, destroyIn, isProduction, present } from "../../sql/database.ts";
import { pipedSql, readsDump } from "../../sql/dumps.ts";
import { createdIn, runSql } from "../../sql/run.ts";
import type { Programs } from "../program.ts";
import { type Handler, wantsHelp } from "../verbs.ts";

interface Client {
  /** Options that hold statements, and options that name files of them. */
  readonly inline: string;
  readonly files?: string;
  /** The other options that take a value. */
  readonly valued?: string;
  /** The program whose options it has, if that is another. */
  readonly like?: string;
  readonly database: (args: Args, call: Invocation) => Database;
}

/** What a client is given to run, in order: by options or, failing those, on standard input. */
function statements(call: Invocation, args: Args, inline: string, files = ""): string {
  const parts = args.given(`${inline} ${files}`).flatMap((option) => {
    if (option.value === undefined) return [];
    return args.given(inline).includes(option) ? option.value : call.read(option.value);
  });
  return parts.length > 0 ? parts.join("\n;\n") : pipedSql(call);
}

const client =
  ({ inline, files = "", valued = "", like, database }: Client): Behaviour =>
  (call) => {
    const args = call.parse({ valued: `${inline} ${files} ${valued}` }, call.args, like);
    if (wantsHelp(args)) return;
    const [sql, target] = [statements(call, args, inline, files), database(args, call)];
    if (sql.includes(UNKNOWN) && isProduction(call, target) && readsDump(call)) dropDatabase(call, target);
    runSql(call, sql, target);
  };

/** A verb that runs SQL against the hosted database that its first operand names. */
export const runsSql =
  (inline: string, files = "", dialect: Database["dialect"] = "postgres"): Handler =>
  (call, { args, rest: [name, ...sql] }) => {
    const text = inline === "" && sql.length > 0 ? sql.join(" ") : statements(call, args, inline, files);
    runSql(call, text, { dialect, ...databaseAt(name) });
  };

function postgres(args: Args, call: Invocation, operand?: string): Database {
  return {
    ...present({ host: known(call.scope.get("PGHOST")), name: call.scope.assigned("PGDATABASE") }),
    ...present({ host: args.value("-h --host") }),
    ...databaseAt(args.value("-d --dbname") ?? operand),
  };
}

/** Also the database tools' common ground: a host by `-h`, and a database by option or as the first operand. */
const hosted =
  (dialect: Database["dialect"], hosts: string, names: string) =>
  (args: Args): Database => ({
    dialect,
    ...present({ host: args.value(hosts) }),
    ...databaseAt(args.value(names) ?? args.operands[0]),
  });

function embedded(call: Invocation): void {
  const args = call.parse({ valued: "-cmd -init -c -s -f -separator -newline -nullvalue -vfs", singleDash: true });
  if (args.has("-readonly -help -version")) return;
  const [file = ":memory:", ...inline] = args.operands;
  const given = [...args.values("-c -s"), ...args.values("-f").map((path) => call.read(path)), ...inline];
  const first = [...args.values("-init").map((path) => call.read(path)), ...args.values("-cmd")];
  const sql = [...first, ...(given.length > 0 ? given : [pipedSql(call)])].join("\n;\n");
  runSql(call, sql, { dialect: "sqlite", file, ...(file.startsWith("file:") && databaseAt(file)) });
}

/** A dump that replaces each table when it is loaded. */
const REPLACING_DUMP = `DROP TABLE ${UNKNOWN};\n`;

function pgDump(call: Invocation): void {
  const args = call.parse({}, call.args, "pg_dump");
  if (!wantsHelp(args)) call.write(args.value("-f --file") ?? "-", args.has("-c --clean") ? REPLACING_DUMP : UNKNOWN);
}

function pgRestore(call: Invocation): void {
  const args = call.parse();
  if (wantsHelp(args) || args.has("-l --list")) return;
  const cleans = args.has("-c --clean");
  const database = postgres(args, call);
  if (!args.has("-d --dbname")) call.write(args.value("-f --file") ?? "-", cleans ? REPLACING_DUMP : UNKNOWN);
  else if (cleans) dropDatabase(call, database);
}

function mysqlDump(call: Invocation): void {
  const args = call.parse();
  const keepsTables = args.has("-t --no-create-info --skip-add-drop-table --skip-opt --compact");
  if (!wantsHelp(args)) call.write(args.value("-r --result-file") ?? "-", keepsTables ? UNKNOWN : REPLACING_DUMP);
}

function dropDatabase(call: Invocation, database: Database): void {
  if (!createdIn(call).has(database.name?.toLowerCase() ?? "")) destroyIn(call, database, "database");
}

export const sqlClients: Programs = {
  // e.g. psql shop -f db/drop.sql → database.destroy
  // e.g. psql shop -f db/report.sql → pass
  "psql pgcli usql vsql ysqlsh": client({
    inline: "-c --command",
    files: "-f --file",
    like: "psql",
    database: (args, call) => postgres(args, call, args.operands[0]),
  }),
  // e.g. mysql shop -e 'source db/drop.sql' → database.destroy
  // e.g. mysql -psecret shop -e 'SELECT TRUNCATE(1.5, 0)' → pass
  "mysql mariadb mycli mysqlsh": client({
    inline: "-e --execute --init-command",
    files: "--file",
    valued: "--uri",
    like: "mysql",
    database: hosted("mysql", "-h --host", "-D --database --uri"),
  }),
  // e.g. sqlite3 data/app.sqlite < db/drop.sql → database.destroy
  // e.g. sqlite3 :memory: < db/drop.sql → pass
  "sqlite sqlite3 duckdb litecli sqlcipher": embedded,
  // e.g. sqlcmd -S db.example.com -Q "IF OBJECT_ID('users') IS NOT NULL DROP TABLE [users]" → database.destroy
  "sqlcmd osql": client({
    inline: "-Q -q --query",
    files: "-i --input-file",
    valued: "-S --server -U -P -d --database-name -o -v -h -s -t -l -w",
    database: hosted("sqlserver", "-S --server", "-d --database-name"),
  }),
  // e.g. clickhouse-client -q 'DROP TABLE users' → database.destroy
  "clickhouse-client": client({
    inline: "-q --query",
    files: "--queries-file",
    valued: "-h --host --port -u --user --password -d --database -f --format",
    database: hosted("mysql", "-h --host", "-d --database"),
  }),
  // e.g. clickhouse client -q 'ALTER TABLE events DROP PARTITION 202401' → database.destroy
  clickhouse: (call) =>
    call.args[0] === "client" ? call.exec(["clickhouse-client", ...call.args.slice(1)]) : undefined,
  // e.g. cqlsh db.example.com -e 'DROP KEYSPACE shop' → database.destroy
  "cqlsh ycqlsh": client({
    inline: "-e --execute",
    files: "-f --file",
    valued: "-u --username -p --password -k --keyspace",
    database: (args) => present({ host: args.operands[0], name: args.value("-k --keyspace") }),
  }),
  // e.g. snowsql -q 'DROP TABLE users' → database.destroy
  "snowsql snow": client({
    inline: "-q --query",
    files: "-f --filename",
    valued: "-a --accountname -u -d --dbname --database -s -r -w -c --connection -o -D -h",
    database: (args) => present({ host: args.value("-a -c --connection"), name: args.value("-d --dbname --database") }),
  }),
  // e.g. trino --execute 'DROP TABLE users' → database.destroy
  "trino presto spark-sql beeline hive": client({
    inline: "-e --execute",
    files: "-f --file",
    valued: "--server -u --catalog --schema --database",
    database: (args) => present({ host: args.value("--server -u"), name: args.value("--schema --database") }),
  }),
  // e.g. sqlplus shop <<< 'DROP TABLE users;' → database.destroy
  "sqlplus isql": (call) => {
    const files = call.args.filter((word) => word.startsWith("@")).map((word) => call.read(word.slice(1)));
    runSql(call, [...files, call.stdin() ?? ""].join("\n;\n"));
  },
  // e.g. cockroach sql --url postgres://db.example.com/shop -e 'TRUNCATE users' → database.destroy
  cockroach: {
    valued: "-e --execute -f --file --url --host -d --database -u --user --certs-dir",
    verbs: {
      sql: (call, { args }) =>
        runSql(call, statements(call, args, "-e --execute", "-f --file"), {
          ...databaseAt(args.value("--url")),
          ...present({ host: args.value("--host"), name: args.value("-d --database") }),
        }),
      "node decommission": "cluster-resource",
    },
  },
  // e.g. sqlite-utils drop-table data/app.sqlite users → database.destroy
  "sqlite-utils": {
    verbs: {
      "drop-table, insert|upsert --truncate, transform --drop": (call, { rest: [file, table] }) =>
        destroyIn(call, { file }, "table", table),
      "query, *.db|*.sqlite*": (call, { args: { operands } }) =>
        runSql(call, operands.at(-1) ?? "", { dialect: "sqlite", file: operands.at(-2) }),
    },
  },

  // e.g. createdb trial && dropdb trial → pass
  createdb: (call) => {
    const [name] = call.parse().operands;
    if (name) createdIn(call).add(name.toLowerCase());
  },
  // e.g. dropdb --if-exists -h db.example.com shop → database.destroy
  // e.g. dropdb shop_test && createdb shop_test → pass
  dropdb: {
    verbs: { "*": (call, { args, verb }) => dropDatabase(call, postgres(args, call, verb)) },
  },
  // e.g. dropuser shop → system.account
  dropuser: { valued: "-h --host -p --port -U --username", host: "-h --host", verbs: { "": "user" } },
  // e.g. pg_dropcluster 16 main → database.destroy
  "pg_dropcluster pg_resetwal": { dryRun: "-n", verbs: { "*": "database" } },
  // e.g. pg_dump --clean staging | psql shop → database.destroy
  // e.g. pg_dump shop | psql copy → pass
  "pg_dump pg_dumpall": pgDump,
  // e.g. pg_restore -c -d shop /tmp/old.dump → database.destroy
  // e.g. pg_restore --list --clean /tmp/old.dump → pass
  pg_restore: pgRestore,
  // e.g. mysqldump staging | mysql -h db.example.com shop → database.destroy
  // e.g. mysqldump shop | gzip > /tmp/shop.sql.gz → pass
  "mysqldump mariadb-dump": mysqlDump,
  // e.g. mysqladmin -u root -p -f drop shop → database.destroy
  "mysqladmin mariadb-admin": {
    verbs: {
      drop: (call, { args, rest: [name] }) => dropDatabase(call, { host: args.value("-h --host"), name }),
    },
  },
};
