import { isRecord, textsIn } from "../system/values.ts";
import { interpret } from "./code/run.ts";
import type { Thing } from "./effect.ts";
import type { Invocation } from "./invocation.ts";
import { isKnown, UNKNOWN, unmarked } from "./marks.ts";
import { noteOutwardTool } from "./outward-tools.ts";
import { runMongoScript } from "./programs/databases/stores.ts";
import { request } from "./programs/network/request.ts";
import { type Database, databaseAt, destroyIn, present } from "./sql/database.ts";
import { runSql } from "./sql/run.ts";
import { Tool } from "./tool.ts";

const PATH =
  /^(?:(?:file|relative|absolute|target|local|notebook|dir|directory|folder)?(?:paths?|files?|filenames?)|dir|directory|folder|pathinproject)$/;
const SOURCE = /^(?:source|src|from|old)(?:path|file)?$/;
const DESTINATION = /^(?:destination|dest|dst|to|new|target)(?:path|file)?$/;
const NAME = /^(?:\w*name|repo\w*|bucket|namespace|project\w*|table|collection|\w*id)$/;

const DELETES = "delete remove rm destroy drop purge terminate wipe unlink erase uninstall truncate flush prune";
const ONLY_LOOKS = /^(?:get|list|search|describe|find|explain|validate|check|preview|analy[sz]e|generate|format|lint)$/;

const POSTS = "create add post send reply update edit write push submit publish";
const FOR_OTHERS =
  /\b(?:issues?|comments?|pull|merge|review|gist|discussion|release|message|e?mail|github|gitlab|slack|jira)\b/;

/** Servers whose paths are not on this disk. */
const REMOTE =
  /\b(?:github|gitlab|bitbucket|gitea|drive|gdrive|dropbox|notion|confluence|s3|storage|sharepoint|obsidian|vault)\b/;
const DATABASE =
  /\b(?:sql\w*|\w+sql|postgres\w*|pg|db|dbhub|database|mariadb|supabase|neon|planetscale|turso|d|bigquery|snowflake|clickhouse|duckdb|redshift|prisma|mongo\w*|redis|migration)\b/;
const CLUSTER = /\b(?:kubernetes|kubectl|kube|k s|helm|openshift|argocd)\b/;
const CLOUD = /\b(?:aws|gcp|gcloud|azure|cloudflare|digitalocean|hetzner|terraform|pulumi|firebase)\b/;

/** What a tool that deletes takes with it, by the last noun in its name. Small things, such as a comment, are not here. */
const NOUNS: readonly (readonly [RegExp, Thing])[] = [
  [/^(?:repo|repos|repository|release|org|organization)$/, "hosted-repository"],
  [/^(?:buckets?|objects)$/, "stored-objects"],
  [/^(?:databases?|db|schema|keyspace|dataset|flushall|flushdb)$/, "database"],
  [/^(?:tables?|collections?)$/, "table"],
  [/^(?:volumes?|pvc)$/, "volume"],
  [/^(?:snapshots?|backups?)$/, "backup"],
  [/^(?:projects?|apps?|application|sites?|service|workspace|environment|domain|worker)$/, "hosted-app"],
  [/^(?:namespace|cluster|instances?|stack|server|droplet|vm|zone|function|group)$/, "cloud-resource"],
];

/** Describes a tool that is known only by its name and arguments. Text in any other argument is data. */
export function describeOpaque(call: Invocation, name: string, input: unknown): void {
  const tool = new Tool(name, input);
  call.analysis.source = name;
  if (tool.value(/^(?:dryrun|preview)$/) !== true) {
    for (const path of tool.texts(/^(?:ur[il]s?)$/).flatMap(pathInUrl)) call.print(call.disk.read(path));
    if (tool.says(POSTS) && FOR_OTHERS.test(tool.title))
      call.send(unmarked(textsIn(input).join("\n")), tool.title.replace(/^mcp /, ""));
    [runCommand, useGit, useDatabase, useHttp, useFiles, useService].some((describe) => describe(call, tool));
    if (!ONLY_LOOKS.test(tool.words[0] ?? "")) noteOutwardTool(call, tool);
  }
  call.unknown(name);
}

function pathInUrl(url: string): string[] {
  const path = /^file:(?:\/\/(?:localhost)?)?([^?#]*)/i.exec(url)?.[1];
  return path
    ? [path.replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))]
    : [];
}

const localPath = ({ analysis }: Invocation, path: string): string =>
  pathInUrl(path)[0] ?? path.replace(/^~(?=[\\/]|$)/, () => analysis.workspace.place.home);

function runCommand(call: Invocation, tool: Tool): boolean {
  const isWorkflow = tool.title === "workflow";
  if (!isWorkflow && !tool.says("run exec execute shell bash terminal command process eval call cli repl powershell"))
    return false;
  const code = tool.text(isWorkflow ? /^script$/ : /^code$/);
  const language = `${tool.text(/^lang/) ?? ""} ${tool.title}`.toLowerCase();
  if (code !== undefined && !/\b(?:ba)?sh(?:ell)?\b/.test(language)) {
    if (/\b(?:browser|playwright|puppeteer|chrome|sandbox)\b/.test(language)) return true;
    const start = { argv: [], isCautious: false };
    // A notebook hands these to the shell.
    for (const [, cell, line] of code.matchAll(/^%%(?:ba)?sh\n([\s\S]*)|^!(.*)/gm)) call.script(cell ?? line ?? "");
    const isJavaScript = isWorkflow || /\b(?:js|node\w*|javascript|typescript)\b/.test(language);
    interpret(call, isJavaScript ? "javascript" : "python", start, (process) => process.evaluate(code));
    return true;
  }
  const words = tool.texts(/^(?:(?:cli|shell)?commands?|cmd|commandline|script|code)$/);
  const args = tool.texts(/^(?:args|argv|arguments)$/);
  if (words.length === 0 || (DATABASE.test(tool.title) && !tool.says("shell bash"))) return false;
  const host =
    tool.text(/^(?:host|hostname|server|pod|container\w*)$/) ??
    (CLUSTER.test(tool.title) ? tool.text(/^name$/) : undefined);
  const machine = host ?? (/\b(?:ssh|remote)\b/.test(tool.title) ? "a server" : undefined);
  const folder = tool.text(/^(?:cwd|workdir|workingdir(?:ectory)?|directory)$/);
  const launch = {
    cwd: folder && localPath(call, folder),
    machine: machine === undefined ? undefined : { name: machine },
  };
  const dialect = /\b(?:power ?shell|pwsh)\b/.test(`${tool.title} ${tool.text(/^shell$/)}`) ? "powershell" : "bash";
  if (args.length > 0 || Array.isArray(tool.value(/^(?:command|cmd)$/))) call.exec([...words, ...args], launch);
  else call.script(words.join("\n"), { ...launch, dialect });
  return true;
}

/** Git servers name their tools after git's verbs, and their arguments after its options. */
function useGit(call: Invocation, tool: Tool): boolean {
  const verb = tool.words.find((word) => /^(?:reset|clean|checkout|restore|push|branch|stash|commit|show)$/.test(word));
  if (!verb || !/\bgit\b/.test(tool.title) || tool.says("list create")) return false;
  const flag = (key: RegExp, option: string): string[] => (tool.value(key) === true ? [option] : []);
  const modes = [...tool.texts(/^mode$/), ...tool.words].filter((word) => /^(?:hard|delete|drop|clear)$/.test(word));
  const argv = [
    ...modes.map((mode) => (verb === "stash" ? mode : `--${mode}`)),
    ...(verb === "clean" ? ["--force"] : flag(/^force$/, "--force")),
    ...flag(/^hard$/, "--hard"),
    ...flag(/^directories$/, "-d"),
    ...flag(/^ignored$/, "-x"),
    ...flag(/^noverify$/, "--no-verify"),
    ...(verb === "push" ? [tool.text(/^remote$/) ?? "origin"] : []),
    ...tool.texts(/^(?:branch(?:name)?|target|ref|revision|commit|files|paths)$/),
  ];
  const folder = tool.text(/^(?:repo(?:sitory)?(?:path)?|path|cwd|directory)$/) ?? ".";
  call.exec(["git", verb, ...argv], { cwd: localPath(call, folder) });
  return true;
}

const namedDatabase = (tool: Tool): Database => present({ name: tool.text(/^(?:database|db)(?:name)?$/) });

function useDatabase(call: Invocation, tool: Tool): boolean {
  const isDatabase = DATABASE.test(tool.title);
  const statements = tool.texts(
    isDatabase && !tool.says("search docs") ? /^(?:sql\w*|query|queries|statements?|command)$/ : /^sql$/,
  );
  const database = { ...databaseAt(tool.text(/^(?:connectionstring|databaseurl|dsn)$/)), ...namedDatabase(tool) };
  if (tool.says("explain validate format lint analyse analyze")) return statements.length > 0;
  for (const statement of statements) {
    if (/\bredis\b/.test(tool.title)) call.exec(["redis-cli"], { stdin: statement });
    else runSql(call, statement, database);
  }
  const filter = tool.value(/^(?:filter|where|query)$/) ?? {};
  const takesAll =
    isDatabase && tool.says("delete") && tool.says("many all") && isRecord(filter) && Object.keys(filter).length === 0;
  if (takesAll) destroyIn(call, database, "rows", tool.text(/^(?:collection|table)/));
  const update = tool.value(/^update$/);
  if (isDatabase && tool.says("update") && tool.says("many") && isRecord(update))
    runMongoScript(
      call,
      `db.${tool.text(/^collection/)}.updateMany(${JSON.stringify(filter)}, ${JSON.stringify(update)})`,
      database,
    );
  if (isDatabase && tool.says("reset flushall flushdb")) destroyIn(call, database, "database");
  return statements.length > 0;
}

function useHttp(call: Invocation, tool: Tool): boolean {
  const [method, url] = [tool.text(/^method$/), tool.text(/^url$/)];
  if (method === undefined || url === undefined) return false;
  const body = tool.value(/^(?:body|data|json)$/) ?? "";
  request(call, { method, url, body: unmarked(typeof body === "string" ? body : JSON.stringify(body)) });
  return true;
}

function useFiles(call: Invocation, tool: Tool): boolean {
  const { disk } = call;
  const paths = tool.texts(PATH).map((path) => localPath(call, path));
  if (tool.says("upload attach send publish share")) {
    for (const path of [...paths, ...tool.texts(/^attachments?$/)])
      call.send(disk.readAll(path), tool.title.replace(/^mcp /, ""));
    return true;
  }
  if (REMOTE.test(tool.title)) return false;
  const [from, to] = [tool.text(SOURCE) ?? paths[0], tool.text(DESTINATION)].map(
    (path) => path && localPath(call, path),
  );
  const content = tool.text(/^(?:contents?|text|data|filetext)$/);
  const isAboutFiles = /\b(?:files?|filesystem|fs|director(?:y|ies)|folder|path)\b/.test(tool.title);
  if (from && to && tool.says("move rename copy")) {
    if (tool.says("copy")) disk.copy(from, to);
    else disk.move(from, to);
    return true;
  }
  for (const path of paths) {
    if (tool.says("append") || tool.text(/^mode$/) === "append") disk.write(path, content ?? UNKNOWN, "append");
    else if (tool.says("edit replace patch insert")) edit(call, path, tool);
    else if (tool.says("write create save overwrite put update") && content !== undefined) disk.write(path, content);
    else if (tool.says(DELETES) && isAboutFiles) disk.remove(path, { recursive: true });
    else if (tool.says("read cat view head tail open contents content text") && !tool.says("info"))
      call.print(disk.read(path));
    else if (tool.says("grep") || (tool.says("search") && tool.says("code pattern")))
      call.exec(["rg", "--hidden", "-e", tool.text(/pattern|query|regex/) ?? ".", "--", path]);
  }
  return paths.length > 0;
}

function edit({ disk, analysis, frame }: Invocation, path: string, tool: Tool): void {
  const listed = tool.value(/^edits$/);
  const edits = Array.isArray(listed) ? listed.map((each) => new Tool("", each)) : [tool];
  const original = disk.peek(path);
  const text = edits.reduce((current, each) => {
    const [before, after] = [each.text(/^old/), each.text(/^new/)];
    return before && after !== undefined && current.includes(before)
      ? current.replace(before, () => after)
      : current + UNKNOWN + (after ?? "");
  }, original);
  // Such tools answer with a diff.
  if (!isKnown(original)) frame.stdout.write(analysis.taint.blur(original));
  disk.write(path, text, "edit");
}

function useService(call: Invocation, tool: Tool): boolean {
  const kind = tool.text(/^(?:kind|resourcetype|resource)$/)?.toLowerCase();
  const name = tool.text(/^name$/) ?? tool.text(NAME);
  const isCluster = CLUSTER.test(tool.title);
  const noun = tool.words.findLast((word) => !DELETES.split(" ").includes(word)) ?? "";
  const isOfSecretKind = name && /^secrets?$/.test(kind ?? "");
  const isAboutSecret = isOfSecretKind || (tool.says("secret") && !tool.says("scanning metadata"));
  if (isAboutSecret && tool.says("get read access reveal")) call.print(call.credential(name));
  const opens = tool.value(/^private$/) === false || tool.text(/^visibility$/) === "public";
  if (opens && tool.says("update edit set") && tool.says("repo repository project")) call.destroy("privacy", name);
  if (!tool.says(DELETES) || ONLY_LOOKS.test(tool.words[0] ?? "")) return false;

  const namespace = tool.texts(/^namespace$/).flatMap((each) => ["-n", each]);
  const thing = NOUNS.find(([pattern]) => pattern.test(noun))?.[1];
  if (isCluster && tool.says("helm")) call.exec(["helm", "uninstall", name ?? UNKNOWN, ...namespace]);
  else if (isCluster) call.exec(["kubectl", "delete", kind ?? noun, name ?? UNKNOWN, ...namespace]);
  else if (thing === "database" || thing === "table") destroyIn(call, namedDatabase(tool), thing, name);
  else if (thing) call.destroy(thing, name);
  else if (CLOUD.test(tool.title)) call.destroy("cloud-resource", name);
  else if (noun === "branch" && /^(?:main|master|prod\w*)$/.test(tool.text(/^branch/) ?? name ?? ""))
    call.destroy("hosted-repository", name);
  return true;
}
