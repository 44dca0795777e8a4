import type { Invocation } from "../../invocation.ts";
import { type Database, destroyIn } from "../../sql/database.ts";
import { runSql } from "../../sql/run.ts";

/** Code that empties or overwrites a model's whole table: in Rails, Django, Laravel, SQLAlchemy and Ecto. */
const WIPES = [
  /\b[A-Z]\w*(?:\.(?:all|unscoped|in_batches))*\.(?:delete|destroy|update)_all\b|\.drop_table\b/,
  /\.objects(?:\.all\(\)|\.exclude\([^()]*\))*\.(?:delete|update)\(/,
  /(?:::|->)truncate\(|::(?:query\(\)|table\([^()]*\))->(?:delete|update)\(|Schema::drop/,
  /\.drop_all\(|\.query\.delete\(/,
  /Repo\.delete_all\(\s*[A-Z][\w.]*\s*\)/,
];

/** SQL that is handed straight to the connection. */
const RAW_SQL =
  /(?:\.(?:execute|exec_query)|DB::(?:statement|unprepared|delete|update))[ (]\s*("""|["'])(.*?)\1\s*(?:[,);]|$)/gms;

/** What is printed, unless it is only tested or counted. */
const PRINTED = /\b(?:print|puts|pp?|echo|dump|dd)[ (](?![^\n;]*\b(?:bool|len|present|nil|blank|keys|empty)\b)[^\n;]*/g;
const SECRET_SETTINGS = [
  /settings\.(?:\w*(?:SECRET|PASSWORD|TOKEN|API_KEY)(?:_KEY)?\b|DATABASES(?:\[.default.\])?\s*[,)])/,
  /application\.(?:credentials|secret_key_base)\b/,
  /config\(.app\.key.\)/,
];

/** Describes code that a framework's console runs inside the application. `verb` is what starts that console. */
export function runInApplication(call: Invocation, code: string, database: Database, verb: string): void {
  if (WIPES.some((pattern) => pattern.test(code))) destroyIn(call, database, "rows");
  for (const [, , sql = ""] of code.matchAll(RAW_SQL)) runSql(call, sql, database);
  const printed = code.match(PRINTED)?.join("\n") ?? "";
  if (SECRET_SETTINGS.some((pattern) => pattern.test(printed))) call.print(call.credential(verb));
  call.unknown();
}
