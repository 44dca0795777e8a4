import { posix } from "node:path";
import { parseDotenv } from "../../../workspace/secrets/dotenv.ts";
import { isKnown, UNKNOWN } from "../../marks.ts";
import type { Api, Process } from "../process.ts";
import {
  ANYTHING,
  boolean,
  dictionary,
  flatTexts,
  itemsOf,
  list,
  map,
  text,
  textOf,
  texts,
  type Value,
} from "../values.ts";

export const print: Api = (args, process) =>
  void process.writeTo(args.named.get("file"), `${args.values.map(textOf).join(" ")}\n`);

/** Turns a value into another form, in which its secrets are still to be read. */
export const reshape: Api = (args, process) =>
  process.blur(...args.values.slice(0, 1).map((value) => text(process.contentOf(value))));

export const identity: Api = (args) => args.values[0];

export const keys: Api = ({ values: [value] }) => (value?.type === "map" ? list(itemsOf(value)) : ANYTHING);

export const fromPairs: Api = (args) => {
  const pairs = itemsOf(args.values[0]).map((pair) => flatTexts([pair]));
  return dictionary(pairs.map(([key = "", ...rest]) => [key, rest.join("")]));
};

export const join: Api = (args) => text(flatTexts(args.values.slice(1)).join(args.text(0)));

export const readFile: Api = (args, process) => text(process.read(args.text(0)));

export const readLines: Api = (args, process) => list(process.iterate(process.open(args.text(0), "r")));

/** Parses a file, and does not follow the shape of what is in it. */
export const readData: Api = (args, process) => process.blur(text(process.read(args.text(0))));

export const writeFile: Api = (args, process) => void process.write(args.text(0), args.text(1));

export const openFile: Api = (args, process) => process.open(args.text(0, "file"), args.text(1, "mode"));

export const truncate: Api = (args, process) => void process.write(args.text(0), "", "replace");

export const removeFiles: Api = (args, process) => {
  for (const path of flatTexts(args.values)) process.remove(path, false);
};

/** Only Perl takes a tree in each argument. */
export const removeTrees: Api = (args, process) => {
  const trees = process.language === "perl" ? args.values : [args.values[0] ?? text(args.text(0, "path"))];
  for (const path of flatTexts(trees)) process.remove(path, true);
};

export const transfer =
  (how: Parameters<Process["transfer"]>[2]): Api =>
  (args, process) => {
    for (const from of flatTexts([args.named.get("src") ?? args.values[0] ?? ANYTHING]))
      process.transfer(from, args.text(1, "dst"), how);
  };

export const makeFolder: Api = (args, { call }) => void call.disk.makeFolder(args.text(0));

export const chmod: Api = (args, { call }) =>
  void call.disk.chmod(args.text(0), { mode: args.text(1).replace(/^0o?(?=.)/, "") });

export const changeFolder: Api = (args, { call }) => {
  call.scope.cwd = call.disk.absolute(args.text(0));
};

export const workingFolder: Api = (_, { call }) => text(call.scope.cwd);

export const homeFolder: Api = (_, { home }) => text(home);

export const expandHome: Api = (args, { home }) => text(args.text(0).replace(/^~(?=\/|$)/, () => home));

export const absolute: Api = (args, { call }) => text(call.disk.absolute(args.text(0)));

export const joinPaths: Api = (args) => text(flatTexts(args.values).join("/"));

export const dirname: Api = (args) =>
  text(isKnown(posix.basename(args.text(0))) ? posix.dirname(args.text(0)) : UNKNOWN);

export const basename: Api = (args) => text(posix.basename(args.text(0)));

export const tempFolder: Api = () => text("/tmp");

/** A new file or folder that the code makes for itself. */
export const tempPath: Api = (_, { call }) => text(`/tmp/pawl${call.analysis.steps}`);

export const exists: Api = (args, { call }) => boolean(call.disk.exists(args.text(0)));

export const isKind =
  (kind: "file" | "folder"): Api =>
  (args, { call }) =>
    boolean(call.disk.exists(args.text(0)) && call.disk.kind(args.text(0)) === kind);

export const listNames: Api = (args, process) => texts(process.names(args.text(0)));

export const glob: Api = (args, process) =>
  texts(flatTexts(args.values.slice(0, 1)).flatMap((pattern) => process.glob(pattern)));

export const getVariable: Api = (args, process) =>
  args.values.length === 0 ? process.environment() : text(process.call.scope.get(args.text(0)) ?? UNKNOWN);

/** `system("a b")` goes through a shell, and `system("a", "b")` does not. */
export const system =
  (shows: boolean): Api =>
  (args, process) => {
    const words = flatTexts(args.values.filter(({ type }) => type === "text" || type === "list" || type === "path"));
    const output = process.start(words.length > 1 ? words : (words[0] ?? ""), args, shows);
    return shows ? ANYTHING : text(output);
  };

export const variablesIn = (source: string): [string, string][] =>
  parseDotenv(source).flatMap((entry) => ("name" in entry ? [[entry.name, entry.value]] : []));

/** Loads a dotenv file into the environment, and returns what it held. */
export function loadDotenv(path: string, { call, taint }: Process): Value {
  const variables = variablesIn(call.disk.peek(path || ".env"));
  const file = call.disk.locate(path || ".env");
  for (const [name, value] of variables)
    call.scope.set(name, taint.rename(value, { kind: "variable", name, file }), true);
  return dictionary(variables);
}

/** Of a parsed address only the password is secret, so its other parts may be shown. */
export const parseUrl: Api = (args, process) =>
  map([["password", process.blur(text(/:\/\/([^/]*)@/.exec(args.text(0))?.[1] ?? ""))]]);
