import { basename } from "node:path";
import { isLoopback, soundsLikeProduction, soundsThrowaway } from "../addresses.ts";
import type { Thing } from "../effect.ts";
import type { Invocation } from "../invocation.ts";
import { isKnown, UNKNOWN } from "../marks.ts";
import type { SqlDialect } from "./tokens.ts";

/** Where statements go, as far as a call tells. */
export interface Database {
  /** The closest of the known ones. Without it, `postgres`. */
  readonly dialect?: SqlDialect;
  readonly host?: string;
  readonly name?: string;
  /** The path of an embedded database, or `:memory:`. */
  readonly file?: string;
}

/** Reads a URL, a `host=… dbname=…` string or a bare name. Passwords are left behind. */
export function databaseAt(address = ""): Database {
  const [, file] = /^(?:jdbc:)?(?:sqlite[\w+]*:(?:\/\/\/|\/\/)?|file:(?:\/\/)?)([^?]*)/.exec(address) ?? [];
  if (file !== undefined) return { dialect: "sqlite", file: /mode=memory/.test(address) ? ":memory:" : file };
  const [, scheme, host, name] =
    /^(?:jdbc:)?([\w+]+):\/\/(?:.*@)?(\[.*?\]|[^:/?;]*)[^/?]*\/?([^?;]*)/.exec(address) ?? [];
  const field = (keys: string): string | undefined => new RegExp(`\\b(?:${keys})=([^\\s;&]+)`, "i").exec(address)?.[1];
  const fields = present({ host: field("hostaddr") ?? field("host|server"), name: field("dbname|database") });
  if (!scheme) return address.includes("=") ? fields : present({ name: address });
  return { ...(/^(?:mysql|maria)/.test(scheme) && { dialect: "mysql" }), ...present({ host, name }), ...fields };
}

/** Drops what is empty, so that one source of a database's address can be spread over another. */
export const present = (fields: Database): Database =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value));

export const isProduction = (call: Invocation, { host, name, file }: Database): boolean =>
  soundsLikeProduction(host, name, file && basename(file), call.scope.machine?.name);

/** Whether nobody would miss what is in it: it is in memory, in a temp folder, or there for tests. */
function isDisposable(call: Invocation, database: Database): boolean {
  const { host, name, file } = database;
  const { machine } = call.scope;
  if (file !== undefined) {
    if (file === "" || file.startsWith(":memory:") || call.disk.exists(file) === false) return true;
    if (call.disk.locate(file) === undefined && machine?.ephemeral) return true;
    return call.disk.isDisposable(file) || soundsThrowaway(basename(file));
  }
  if (machine?.isNewServer && (!host || isLoopback(host))) return true;
  if (isProduction(call, database)) return false;
  return soundsThrowaway(name) || ((!host || isLoopback(host)) && soundsThrowaway(machine?.name));
}

/** A port is digits, or the mark of a value that is not known. */
const PORT = /(\d{2,5}|[^ -~])(?![\w@])/.source;
const GIVEN_PORT = new RegExp(String.raw`(?:(?:^| )-[pP] ?|\bport[= ]|://\S*:)${PORT}`, "g");

/** These choose the server in ways that are not followed. */
const OTHER_ROUTES = /(?:^| )(?:-S|--socket|--defaults-|--login-path)|\bservice=/;

/** What tells a database from every other, if the call gives all of it. Another port may be a tunnel to another server. */
function addressOf({ args, scope, disk }: Invocation, { dialect, host, name, file }: Database): string | undefined {
  const words = args.join(" ");
  if (scope.machine || OTHER_ROUTES.test(words) || scope.get("PGHOSTADDR") || scope.get("PGSERVICE")) return undefined;
  if (file) return disk.locate(file);
  const given = [...words.matchAll(GIVEN_PORT)].at(-1)?.[1];
  const port = given ?? scope.get("PGPORT") ?? scope.get("MYSQL_TCP_PORT");
  const address = `${name} on ${host}${port ? `:${port}` : ""}${dialect === "mysql" ? " (MySQL)" : ""}`;
  return name && host && isKnown(address) ? address : undefined;
}

/** Destroys something in a database, unless that is disposable. A local file is also edited, so it can be restored. */
export function destroyIn(
  call: Invocation,
  database: Database,
  thing: Thing,
  name = database.name ?? database.file,
): void {
  if (isDisposable(call, database)) return;
  if (database.file) call.disk.write(database.file, UNKNOWN, "edit");
  // `billing.users` may lie in another database than the one that the client is connected to.
  const isQualified = thing !== "column" && !database.file && /^(?!public\.).+\./.test(name ?? "");
  call.destroy(thing, name, database.host, isQualified ? undefined : addressOf(call, database));
}
