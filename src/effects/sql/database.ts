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
  if (scheme) return { ...(/^(?:mysql|maria)/.test(scheme) && { dialect: "mysql" }), ...present({ host, name }) };
  if (!address.includes("=")) return present({ name: address });
  const field = (keys: string): string | undefined => new RegExp(`\\b(?:${keys})=([^\\s;]+)`, "i").exec(address)?.[1];
  return present({ host: field("host|server"), name: field("dbname|database") });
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

/** What tells a database from every other, if the call gives all of it. Another port may be a tunnel to another server. */
function addressOf({ args, scope, disk }: Invocation, { host, name, file }: Database): string | undefined {
  if (scope.machine) return undefined;
  if (file) return disk.locate(file);
  const given = /(?:(?:^| )(?:-[pP] ?|(?:--)?port[= ])|:\/\/\S*:)(\d{2,5}|[^ -~])(?![\w@])/.exec(args.join(" "))?.[1];
  const port = given ?? scope.get("PGPORT") ?? scope.get("MYSQL_TCP_PORT");
  const address = `${name} on ${host}${port ? `:${port}` : ""}`;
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
  call.destroy(thing, name, database.host, addressOf(call, database));
}
