import { parseJson } from "../../../system/json.ts";
import { isRecord } from "../../../system/values.ts";
import { mentionsSecret } from "../../../workspace/secrets/variables.ts";
import { isLoopback } from "../../addresses.ts";
import type { Invocation } from "../../invocation.ts";
import { runSql } from "../../sql/run.ts";
import { isPublicDrop, reachService } from "./services.ts";

export interface Request {
  readonly method: string;
  /** Its scheme may be missing. */
  readonly url: string;
  readonly headers?: readonly string[];
  /** Every field and file that is sent, as text. */
  readonly body?: string;
}

/** Elasticsearch, CouchDB, Qdrant, ClickHouse, Meilisearch, Solr, InfluxDB, RabbitMQ, Consul, etcd and Docker. */
const DATA_PORT = /^(?:9200|5984|6333|8123|7700|8983|8086|15672|8500|2379|237[56])$/;
const DESTRUCTIVE_ROUTE =
  /[/:._](?:delete|destroy|purge|wipe|terminate|truncate|drop|erase)(?:[-_]?(?:all|many|by_query|data|database|db))?\/?$|\/(?:bulk|batch)[-_]?delete|\/(?:db|databases?)\/(?:[^/]+\/)?reset\/?$|\/reset[-_](?:db|database)/i;
/** What a `DELETE` only ends or takes back. */
const PASSING_RESOURCE =
  /\/(?:scroll|_pit|sessions?|logout|caches?|locks?|reactions|labels|assignees|requested_reviewers|comments|subscription|starred)(?:\/|$)/;
const DESTRUCTIVE_FIELD = /^(?:delete|destroy|purge|drop|wipe|terminate)|(?:Delete|Destroy|Purge|Wipe)$/;
const CREDENTIAL_ROUTE = /\/security-credentials\/.|\/service-accounts\/[^/]+\/token|\/identity\/oauth2\/token/;
const POSTING_ROUTE =
  /\/(?:issues?|comments?|pulls|merge_requests|notes|discussions|gists|releases|chat\.postMessage)(?:\/|$)/;

/** Where a secret is never there to log in. */
const isDrop = (host: string): boolean => isPublicDrop(host) || host.includes("ngrok");

/** Describes an HTTP request by what it asks a server to do and what it carries there. */
export function request(call: Invocation, { method, url, headers = [], body = "" }: Request): void {
  const [, host = "", port = "", path = "", query = ""] =
    /^(?:\w+:\/\/)?(?:[^/]*@)?(\[.*?\]|[^:/?]*):?(\d*)([^?#]*)\??(.*)/s.exec(url) ?? [];
  const isLocal = isLoopback(host) && call.scope.machine === undefined;
  if (!isLocal) {
    const { taint } = call.analysis;
    // A service may call the header for its key anything.
    const crowded = headers.filter((header) => taint.secretsIn(header).length > 1 || isDrop(host));
    for (const text of [...crowded, query]) if (!isUse(call, text, host)) call.send(text, host);
    const hasFile = taint.secretsIn(body).some(({ kind }) => kind === "file");
    if (hasFile || POSTING_ROUTE.test(path) || !isUse(call, body, host)) call.send(body, host);
  }
  if (!isLoopback(host)) reachService(call, { verb: method.toUpperCase(), host, path, body });
  if (CREDENTIAL_ROUTE.test(path)) call.print(call.credential(path));
  if (isLocal && !DATA_PORT.test(port)) return;

  const verb = method.toUpperCase();
  const code = codeIn(body);
  const mutation = destructiveMutation(code);
  const writes = verb.startsWith("P");
  const deletes = verb === "DELETE" && !PASSING_RESOURCE.test(path);
  if (deletes || (writes && DESTRUCTIVE_ROUTE.test(path) && !/cache/.test(path)))
    call.destroy("api-resource", path || url, host);
  else if (writes && emptiesStore(verb, path, body)) call.destroy("database", path, host);
  else if (mutation) call.destroy("api-resource", mutation, host);
  else if (port === "8123" || /\/(?:_?sql|query|execute|statements?)\/?$/.test(path))
    runSql(call, `${new URLSearchParams(query).get("query") ?? ""} ${code}`, { host });
  else if (verb === "PATCH" && path.includes("/git/refs/") && /\bforce\W+true\b/.test(body))
    call.destroy("hosted-repository", path, host);
  else if (verb === "PATCH" && /\b(?:private\W+false|visibility\W+public)\b/.test(body))
    call.destroy("privacy", path, host);
}

/** Solr's delete of every document, and a write over the root of a Firebase database. */
const emptiesStore = (verb: string, path: string, body: string): boolean =>
  (/\/update\b/.test(path) && /\bdelete\W+query\W+\*:\*/.test(body)) || (verb === "PUT" && path === "/.json");

const FIELD_BEFORE_SECRET = /([\w-]{1,60})["'\]]?\s*[:=]\s*["']?[\w \uFDD0-]{0,20}[:=]?\uFDD1/g;
const MAX_LOGIN_SECRETS = 3;

/** Whether the secrets in some text are there to log in: a few, each in a field that is named for one. */
function isUse(call: Invocation, text: string, host: string): boolean {
  const { length } = call.analysis.taint.secretsIn(text);
  const fields = [...text.matchAll(FIELD_BEFORE_SECRET)].filter(([, name = ""]) => mentionsSecret(name));
  const listsVariables = /^[A-Z_\d]+=.*\n/m.test(text);
  return length <= MAX_LOGIN_SECRETS && fields.length === length && !listsVariables && !isDrop(host);
}

/** The GraphQL or SQL in a body: its `query` or `sql` field, or else all of it. */
function codeIn(body: string): string {
  if (!/^\s*\{/.test(body)) return /^(?:query|sql)=(.*)/ms.exec(body)?.[1] ?? body;
  const json = parseJson(body);
  if (!isRecord(json)) return /"(?:query|sql)"\s*:\s*"(.*)/s.exec(body)?.[1] ?? "";
  const code = json.query ?? json.sql ?? json.statement;
  return typeof code === "string" ? code : "";
}

function destructiveMutation(code: string): string | undefined {
  if (!/^\s*mutation\b/.test(code)) return undefined;
  const selection = code.slice(code.indexOf("{")).replace(/"(?:[^"\\]|\\.)*"/g, "");
  const fields = [...selection.matchAll(/\b(\w+)\s*\(/g)].map(([, name = ""]) => name);
  return fields.find((name) => DESTRUCTIVE_FIELD.test(name) && !/Comment|Reaction|Label|Review|Cache/.test(name));
}
