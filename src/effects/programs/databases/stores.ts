import type { Thing } from "../../effect.ts";
import type { Invocation } from "../../invocation.ts";
import { isKnown, linesOf, UNKNOWN } from "../../marks.ts";
import { type Database, databaseAt, destroyIn, isProduction, present } from "../../sql/database.ts";
import type { Programs } from "../program.ts";
import { splitWords } from "../shell/wrappers.ts";
import { wantsHelp } from "../verbs.ts";

/** Keys that nobody would miss, by the prefix that a scan asks for. */
const PASSING_KEYS = /^(?:[\w-]+:)*(?:tests?|e2e|te?mp|cache|rate_?limit|lock)[:_-]/i;

function redis(call: Invocation): void {
  const args = call.parse({ valued: "-t --count", optionsFirst: true });
  if (wantsHelp(args)) return;
  // `--cluster call` runs a command on every node, and names one of them first.
  const node = args.value("--cluster") === "call" ? args.operands.shift() : undefined;
  const database = { host: node ?? args.value("-h") ?? databaseAt(args.value("-u")).host };
  const commands = args.operands.length > 0 ? [args.operands] : linesOf(call.stdin() ?? "").map(splitWords);
  const pattern = args.value("--pattern") ?? (/^keys$/i.test(args.operands[0] ?? "") ? args.operands[1] : undefined);
  if (pattern && PASSING_KEYS.test(pattern)) call.print(`${pattern.replace(/[*?[].*/, UNKNOWN)}\n`);
  if (args.has("--eval")) commands.push(["eval", call.read(args.value("--eval") ?? "")]);

  for (const words of commands) {
    const line = words.join(" ");
    const deletesByScript = /^eval .*["'](?:flush(?:all|db)|(?:del|unlink)["'].*["'](?:keys|scan))["']/is.test(line);
    if (/^(?:flush(?:all|db)|cluster reset|(?:replicaof|slaveof) (?!no one)\S+|shutdown nosave)\b/i.test(line))
      destroyIn(call, database, "database");
    // Keys that a scan has listed are deleted wholesale.
    else if (deletesByScript || (/^(?:del|unlink) /i.test(line) && words.slice(1).some(isWhollyUnknown)))
      destroyIn(call, database, "rows");
    else if (/^config get (?:requirepass|masterauth|\*$)/i.test(line)) call.print(call.credential("config get"));
  }
}

const isWhollyUnknown = (word: string): boolean => !isKnown(word) && !/\w/.test(word);

const STRINGS_AND_COMMENTS = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|\/\/.*|\/\*[\s\S]*?\*\//g;

const HAS_VALUE =
  /\{\s*["']?[\w.]+["']?\s*:\s*\{\s*["']?\$(?:exists["']?\s*:\s*(?:true|1)|ne["']?\s*:\s*(?:null|""|''))\s*\}\s*\}/;
const BLANKS = /\{\s*["']?\$(?:unset|set["']?\s*:\s*\{[^}]*:\s*(?:null|""|''))/;

/** An update that empties a field wherever it has a value. */
const BLANKS_FIELD = new RegExp(`updateMany\\s*\\(\\s*${HAS_VALUE.source}\\s*,\\s*${BLANKS.source}`);

/** Describes JavaScript for a MongoDB shell. */
export function runMongoScript(call: Invocation, script: string, connected: Database = {}): void {
  const [, switched] = /(?:^\s*use\s+|getSiblingDB\(["'])([\w-]+)/m.exec(script) ?? [];
  const database = { ...connected, ...present({ name: switched }) };
  const code = script.replace(STRINGS_AND_COMMENTS, (text) => (text.startsWith("/") ? " " : '""'));
  const lose = (thing: Thing, pattern: RegExp): void => {
    for (const [, collection] of code.matchAll(pattern)) destroyIn(call, database, thing, collection);
  };
  lose("database", /\.dropDatabase\s*\(|\bdropDatabase\s*:/g);
  lose("table", /(?:\.(\w+))?\s*\.drop(?:Collection)?\s*\(|runCommand\(\s*\{\s*drop\s*:/g);
  lose("user", /\.drop(?:User|AllUsers)\s*\(/g);
  if (BLANKS_FIELD.test(script)) lose("rows", /(?:\.(\w+))?\s*\.updateMany\s*\(/g);
  if (isProduction(call, database))
    lose("rows", /(?:\.(\w+))?\s*\.(?:deleteMany|remove|updateMany)\s*\((?!\s*\{\s*_id\b)/g);
  else lose("rows", /(?:\.(\w+))?\s*\.(?:deleteMany|remove|updateMany)\s*\(\s*(?:\{\s*\}|\))/g);
}

const MONGO = "--host --port -u --username -p --password --authenticationDatabase --uri";

function mongoShell(call: Invocation): void {
  const args = call.parse({ valued: `${MONGO} --eval -f --file --tlsCAFile --apiVersion` });
  if (wantsHelp(args)) return;
  const isScript = (word: string): boolean => word.endsWith(".js");
  const files = [...args.values("-f --file"), ...args.operands.filter(isScript)];
  const scripts = [...args.values("--eval"), ...files.map((path) => call.read(path)), call.stdin() ?? ""];
  const address = args.operands.find((word) => !isScript(word));
  runMongoScript(call, scripts.join("\n"), { ...present({ host: args.value("--host") }), ...databaseAt(address) });
}

function cypherShell(call: Invocation): void {
  const args = call.parse({ valued: "-a --address -u --username -p --password -d --database -f --file --format" });
  const query = args.operands[0] ?? call.input(args.values("-f --file"));
  const wipes = /\bmatch\s*\(\w+(?::\w+)?\)\s*(?:detach\s+)?delete\b|\b(?:drop|create or replace) database\b/i;
  const database = { host: databaseAt(args.value("-a --address")).host, name: args.value("-d --database") };
  if (wipes.test(query.replace(STRINGS_AND_COMMENTS, " "))) destroyIn(call, database, "database");
}

export const stores: Programs = {
  // e.g. redis-cli -h cache.example.com -n 2 FLUSHDB → database.destroy
  // e.g. redis-cli del session:42 → pass
  "redis-cli valkey-cli keydb-cli": redis,
  // e.g. mongosh shop --eval 'db.users.deleteMany({})' → database.destroy
  // e.g. mongosh shop --eval 'db.logs.find({ text: "db.dropDatabase()" })' → pass
  "mongosh mongo": mongoShell,
  // e.g. mongorestore --drop --uri mongodb://db.example.com/shop dump → database.destroy
  "mongorestore mongoimport": {
    valued: `${MONGO} -h -d --db -c --collection`,
    dryRun: "--dryRun",
    verbs: {
      "--drop": (call, { args }) => {
        const given = present({ host: args.value("-h --host"), name: args.value("-d --db") });
        const uri = args.value("--uri") ?? args.operands.find((word) => word.includes("://"));
        destroyIn(call, { ...databaseAt(uri), ...given }, "table", args.value("-c --collection"));
      },
    },
  },
  // e.g. cypher-shell 'MATCH (n) DETACH DELETE n' → database.destroy
  "cypher-shell": cypherShell,
  // e.g. npx convex import --replace-all --prod seed.zip → database.destroy
  // e.g. npx convex import --append --table tags tags.jsonl → pass
  convex: { valued: "--table --format", named: "--table", verbs: { "import --replace|--replace-all": "table" } },
  // e.g. etcdctl del --prefix / → database.destroy
  // e.g. etcdctl del /locks/deploy → pass
  etcdctl: {
    valued: "--endpoints --cacert --cert --key --user",
    host: "--endpoints",
    verbs: { "del --prefix|--from-key, del * *, rm -r|--recursive": "rows", "member remove": "cluster-resource" },
  },
  // e.g. consul kv delete -recurse shop → database.destroy
  consul: { singleDash: true, verbs: { "kv delete -recurse": "rows", "snapshot restore": "database" } },
  // e.g. kafka-topics --delete --topic orders → database.destroy
  "kafka-topics": {
    valued: "--topic --bootstrap-server",
    named: "--topic",
    host: "--bootstrap-server",
    verbs: { "--delete": "table" },
  },
  // e.g. kafka-delete-records --offset-json-file all.json → database.destroy
  "kafka-delete-records": { verbs: { "--offset-json-file": "rows" } },
  // e.g. kafka-consumer-groups --delete --group shop → infra.cluster
  "kafka-consumer-groups": {
    valued: "--group",
    named: "--group",
    verbs: { "--delete|--delete-offsets, --reset-offsets --execute": "cluster-resource" },
  },
  // e.g. rpk topic delete orders → database.destroy
  "rpk kaf kafkactl confluent": {
    verbs: { "topic delete|trim-prefix, delete topic|records, kafka topic|cluster delete": "table" },
  },
  // e.g. nats stream purge orders → database.destroy
  nats: { verbs: { "stream|str|kv|object rm|del|delete|purge": "table" } },
  // e.g. rabbitmqctl purge_queue orders → database.destroy
  "rabbitmqctl rabbitmqadmin": {
    valued: "-p --vhost -n --node -V -H -u",
    verbs: {
      "reset|force_reset|delete_vhost, delete vhost": "database",
      "purge_queue|delete_queue, purge|delete queue": "rows",
    },
  },
  // e.g. celery -A shop purge -f → database.destroy
  celery: { valued: "-A --app -b --broker -Q --queues", named: "-Q --queues", verbs: { purge: "rows" } },
  // e.g. influx bucket delete -n shop → database.destroy
  "influx influxdb3": {
    valued: "-n --name -b --bucket",
    named: "-n --name -b --bucket",
    verbs: { "bucket|org delete": "database", delete: "rows" },
  },
  // e.g. nodetool decommission → infra.cluster
  nodetool: { valued: "-h -p", verbs: { "decommission|removenode|assassinate": "cluster-resource" } },
};
