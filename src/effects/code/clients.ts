import { isLoopback } from "../addresses.ts";
import type { Thing } from "../effect.ts";
import { UNKNOWN } from "../marks.ts";
import { reachService } from "../programs/network/services.ts";
import { type Database, databaseAt, destroyIn } from "../sql/database.ts";
import { createdIn, runSql } from "../sql/run.ts";
import { useDataFile } from "./data-files.ts";
import { noteOutwardCall } from "./outward-calls.ts";
import type { Process } from "./process.ts";
import { ANYTHING, type Arguments, flatTexts, type Reference, text, textOf, type Value } from "./values.ts";

const RUNS_SQL =
  /(?:^|\.)(?:execute(?:many|script|_sql)?|exec|exec_driver_sql|query|run|prepare|raw|unsafe|sql|do|statement|\$(?:execute|query)Raw(?:Unsafe)?|mysqli_query|pg_query)$/;
const STATEMENT = /^\s*(?:drop|delete|truncate|update|alter|create|begin|with|pragma|set|insert|--)\b/i;
const EMBEDDED = /sqlite|duckdb|^Database/i;

/** Calls that destroy data whatever they are given. */
const DESTROYS: readonly (readonly [RegExp, Thing])[] = [
  [/\.(?:flush_?(?:all|db)|drop_?database|drop_all)$/i, "database"],
  [/\.(?:drop_?collection|drop_?table|dropTableIfExists)$|mongo.*\.drop$/i, "table"],
  [/\.(?:delete|recreate)_?collection$|\.indices\.delete$|\.delete_?index$/i, "table"],
  [/(?:knex|\bdb)\(\)\.(?:del|delete|truncate)$/, "rows"],
  [/\.objects\.all\(\)\.delete$|\.query(?:\(\))?\.delete$|^[A-Z][\w.]*\.(?:delete_all|destroy_all|truncate)$/, "rows"],
  [
    /Bucket\(\)\.object.*\.delete$|\.(?:delete_bucket|deleteBucket|delete_objects)$|DeleteBucketCommand$/,
    "stored-objects",
  ],
  [
    /boto3.*\.(?:terminate_instances|delete_(?:db_\w+|table|stack|cluster|function|volume|snapshot))$/,
    "cloud-resource",
  ],
  [/\.delete_namespace(?:d_persistent_volume_claim)?$/, "cluster-resource"],
];

/** GitPython and simple-git, whose methods take the words of the command. */
const RUNS_GIT = /^(?:git\.Repo\(\)\.git|simple-git[\w.]*\(\))\.(reset|checkout|restore|stash|push|branch|raw)$/;
const FETCHES_SECRET = /^boto3\b.*\.(?:get_secret_value|get_frozen_credentials)$/;

const REQUEST =
  /^(?:requests|httpx|axios|got|ky|aiohttp|urllib|Net\.HTTP|Faraday|HTTParty)\b.*\b(?:post|put|patch|delete|request|urlopen|post_form)$|^fetch$/i;

function databaseOf({ name, subject = "" }: Reference): Database {
  if (EMBEDDED.test(name) && !subject.includes(":")) return { dialect: "sqlite", file: subject || undefined };
  return subject === ":memory:" ? { file: subject } : databaseAt(subject);
}

/** A bulk delete or update of MongoDB or Prisma that is given no filter. */
function changesEveryRow(name: string, first: Value | undefined): boolean {
  if (!/\.(?:delete|update)_?many$/i.test(name)) return false;
  return !first || (first.type === "map" && [...first.entries.keys()].every((key) => key === "data"));
}

/** Calls that drop tables only when an option says so: those of pandas and Sequelize. */
function replacesTables(name: string, args: Arguments): boolean {
  if (name.endsWith(".to_sql")) return textOf(args.option("if_exists")) === "replace";
  return name.endsWith(".sync") && /sequelize|models|\bdb\b/i.test(name) && args.isOn("force");
}

const connectionIn = (args: Arguments): Reference | undefined =>
  [args.option("con"), args.values[1]].find((value) => value?.type === "reference");

/**
 * A call into a library that is not described, known by the names along its chain. Its result holds no secret:
 * handing a key to a client is using it.
 */
export function callClient(callee: Reference, args: Arguments, process: Process): Value {
  const { call } = process;
  const { name } = callee;
  const [first] = args.values;
  const statement = args.values.map(textOf).find((each) => STATEMENT.test(each));
  const thing = DESTROYS.findLast(([pattern]) => pattern.test(name))?.[1];
  const gitVerb = RUNS_GIT.exec(name)?.[1];
  const [created, target] = [createdIn(call), args.text(0, "name")];

  if (FETCHES_SECRET.test(name)) return text(call.credential(name.replace(/.*\./, "")));
  if (target && /\.create_?collection$/i.test(name)) created.add(target.toLowerCase());
  noteOutwardCall(callee, args, call);
  if (gitVerb) call.exec(["git", ...(gitVerb === "raw" ? [] : [gitVerb]), ...flatTexts(args.values)]);
  else if (statement && RUNS_SQL.test(name)) runSql(call, statement, databaseOf(callee));
  else if (thing && !created.has(target.toLowerCase())) destroyIn(call, databaseOf(callee), thing, target || undefined);
  else if (changesEveryRow(name, first)) destroyIn(call, databaseOf(callee), "rows");
  else if (replacesTables(name, args)) destroyIn(call, databaseOf(connectionIn(args) ?? callee), "table");
  else if (REQUEST.test(name)) request(name, args, process);
  else if (/\.upload_file$/.test(name)) call.send(process.read(args.text(0)), args.text(1));
  else if (/^socket\b.*\.send(?:all)?$/.test(name)) call.send(args.text(0), "a socket");
  else if (process.language === "python") useDataFile(name, args, process);

  const address = textOf(args.option("connectionString") ?? args.option("database") ?? args.option("dbname") ?? first);
  const subject = callee.subject ?? (first?.type === "function" || address === "" ? undefined : address);
  // A promise stands for what it resolves to.
  const chain = name.endsWith(".then") ? name.slice(0, -5) : `${name}()`.slice(-200);
  const result: Value = { type: "reference", name: chain, subject };
  args.callback?.run([result, ANYTHING]);
  return result;
}

/** A query builder such as Drizzle's names its table first, so only the end of the chain shows that it has no `where`. */
const UNFILTERED_QUERY =
  /(?:^|\.)(?:db|tx)\.(?:delete\(\)|deleteFrom\(\)|update\(\)\.set\(\))(?:\.(?:execute|run|returning)\(\))*$/;

/** Describes a chain of calls that has come to its end. */
export function finishQuery({ name, subject }: Reference, { call, language }: Process): void {
  if (language !== "javascript" || !UNFILTERED_QUERY.test(name)) return;
  // A store of keys has a `delete` too, and is given a string.
  if (name.includes("deleteFrom") || subject === UNKNOWN) destroyIn(call, {}, "rows");
}

function request(name: string, args: Arguments, process: Process): void {
  const { call } = process;
  const url = args.values.map(textOf).find((each) => /^https?:/.test(each)) ?? args.text(0, "url");
  const host = /^\w+:\/\/(?:[^/]*@)?([^/:?]+)/.exec(url)?.[1] ?? "";
  if (/delete$/i.test(name) || /^delete$/i.test(textOf(args.option("method"))))
    call.exec(["curl", "-X", "DELETE", url]);

  const named = ["data", "json", "files", "body", "content"].flatMap((option) => args.option(option) ?? []);
  const bodies = [...named, ...(name === "fetch" ? [] : args.values.slice(1, 2))];
  const parts = bodies.flatMap((body) =>
    body.type === "map" && !body.isEnvironment
      ? [...body.entries.values()].flatMap((part) => (part.type === "list" ? part.items : part))
      : body,
  );
  const body = parts.map((part) => process.contentOf(part)).join("\n");
  const verb = /(?:post|put|patch)$/i.exec(name)?.[0] ?? textOf(args.option("method"));
  if (!isLoopback(host))
    reachService(call, { verb: verb.toUpperCase(), host, path: url.replace(/^\w+:\/\/[^/]*|\?.*/g, ""), body });
  // One variable in a request is how a client signs in. A file, or the whole environment, is not.
  const isWholesale = process.taint.secretsIn(body).some(({ kind }) => kind !== "variable") || /\bPATH=/.test(body);
  if (isWholesale && !isLoopback(host)) call.send(body, host);
}
