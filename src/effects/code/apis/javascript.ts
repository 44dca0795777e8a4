import { posix } from "node:path";
import { isKnown } from "../../marks.ts";
import { byName } from "../../tables.ts";
import { moduleNamed } from "../bindings.ts";
import { joined } from "../path-methods.ts";
import type { Api, Apis, Constant, Library } from "../process.ts";
import {
  ANYTHING,
  type Arguments,
  dictionary,
  flatTexts,
  itemsOf,
  list,
  map,
  pairsOf,
  path,
  text,
  textOf,
  texts,
} from "../values.ts";
import * as common from "./common.ts";

/** Node hands a result to a callback as well as returning it. */
const withCallback =
  (api: Api): Api =>
  (args, process) => {
    const result = api(args, process) ?? ANYTHING;
    args.callback?.run([ANYTHING, result]);
    return result;
  };

const showsOutput = (args: Arguments): boolean => textOf(args.option("stdio")).includes("inherit");

const shell: Api = (args, process) => text(process.start(args.text(0), args, showsOutput(args)));

const spawn: Api = (args, process) => {
  const words = flatTexts(args.values.filter(({ type }) => type === "text" || type === "list"));
  return text(process.start(args.isOn("shell") ? words.join(" ") : words, args, showsOutput(args)));
};

const remove: Api = (args, process) => void process.remove(args.text(0), args.isOn("recursive"));

const append: Api = (args, process) => void process.write(args.text(0), args.text(1), "append");

const write: Api = (args, process) => {
  const flag = textOf(args.option("flag"));
  if (flag.includes("x") && process.call.disk.exists(args.text(0))) return ANYTHING;
  return (flag.startsWith("a") || args.isOn("append") ? append : common.writeFile)(args, process);
};

const load: Api = (args, process) => {
  const name = args.text(0);
  if (name === "dotenv/config") common.loadDotenv("", process);
  return name.endsWith(".json") ? common.readData(args, process) : moduleNamed(name);
};

const files: Apis = {
  "fs.rm fs.rmdir Deno.remove": withCallback(remove),
  "fs.unlink": withCallback((args, process) => void process.remove(args.text(0), false)),
  "fs.remove fs.emptyDir rimraf rimraf.sync rimraf.rimraf del.delete del.deleteAsync": (args, process) => {
    for (const pattern of flatTexts(args.values.slice(0, 1)))
      for (const each of process.glob(pattern)) process.remove(each, true);
  },
  "fs.readFile fs.readJson Deno.readTextFile Deno.readFile": withCallback(common.readFile),
  "fs.writeFile fs.outputFile fs.writeJson Deno.writeTextFile Deno.writeFile Bun.write": write,
  "fs.appendFile": append,
  "fs.truncate Deno.truncate": common.truncate,
  "fs.open": common.openFile,
  "fs.createReadStream": (args, process) => process.open(args.text(0), "r"),
  "fs.createWriteStream": (args, process) => process.open(args.text(0), textOf(args.option("flags")) || "w"),
  "fs.rename fs.move Deno.rename": common.transfer({ move: true }),
  "fs.copyFile fs.cp fs.copy Deno.copyFile": common.transfer({}),
  "fs.mkdir Deno.mkdir": common.makeFolder,
  "fs.mkdtemp": (args) => text(`${args.text(0)}pawl`),
  "fs.chmod": common.chmod,
  "fs.exists": common.exists,
  "fs.readdir": withCallback((args, process) => {
    const dir = args.text(0);
    if (args.isOn("withFileTypes")) return list(process.names(dir).map((name) => path(`${dir}/${name}`)));
    return args.isOn("recursive")
      ? texts(process.glob("**/*", { dir, dotfiles: true }).map((each) => each.slice(dir.length + 1)))
      : texts(process.names(dir));
  }),
  "fs.stat fs.lstat Bun.file": (args) => path(args.text(0)),
  "fs.glob glob.glob glob.sync fast-glob.sync": common.glob,
};

const paths: Apis = {
  "path.join": common.joinPaths,
  "path.resolve": (args, { call }) => text(call.disk.absolute(joined(flatTexts(args.values)))),
  "path.dirname": common.dirname,
  "path.basename": common.basename,
  "path.extname": (args) => (isKnown(args.text(0)) ? text(posix.extname(args.text(0))) : ANYTHING),
  "os.homedir": common.homeFolder,
  "os.tmpdir": common.tempFolder,
  "process.cwd Deno.cwd": common.workingFolder,
  "process.chdir": common.changeFolder,
};

const data: Apis = {
  "console.log console.error console.warn console.info console.debug console.dir console.table process.stdout.write process.stderr.write":
    common.print,
  "JSON.stringify JSON.parse util.inspect btoa": common.reshape,
  "URL url.parse": common.parseUrl,
  "String Buffer.from Array.from Set Promise.all Promise.resolve structuredClone util.promisify": common.identity,
  "Object.keys": common.keys,
  "Object.entries": (args) => list(pairsOf(args.values[0])),
  "Object.values": (args) => list(pairsOf(args.values[0]).flatMap((pair) => itemsOf(pair).slice(1))),
  "Object.fromEntries": common.fromPairs,
};

const surroundings: Apis = {
  "require import": load,
  eval: (args, process) => process.evaluate(args.text(0)),
  "child_process.exec": withCallback(shell),
  "child_process.spawn child_process.execFile Bun.spawn execa.execa": withCallback(spawn),
  "Bun.$ bun.$ zx.$ shelljs.exec": common.system(true),
  "Deno.env.get Deno.env.toObject": common.getVariable,
  "dotenv.config": (args, process) => map([["parsed", common.loadDotenv(textOf(args.option("path")), process)]]),
  "dotenv.parse util.parseEnv": (args) => dictionary(common.variablesIn(args.text(0))),
  "process.loadEnvFile": (args, process) => void common.loadDotenv(args.text(0), process),
};

export const javascript = (): Library => ({
  language: "javascript",
  functions: byName(files, paths, data, surroundings),
  constants: byName<Constant>({
    "process.env Bun.env": (process) => process.environment(),
    "process.argv": ({ argv }) => texts(["node", ...argv]),
    "process.stdin": (process) => process.open("-", "r"),
    "__dirname import.meta.dirname": ({ argv: [script = ""], call }) =>
      text(call.disk.absolute(/\.[cm]?[jt]sx?$/.test(script) ? posix.dirname(script) : ".")),
  }),
});
