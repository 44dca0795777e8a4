import { posix } from "node:path";
import { any } from "../../frame.ts";
import { fromLines, isKnown, UNKNOWN } from "../../marks.ts";
import { hasWildcard, wildcard } from "../files.ts";
import { isRegistryKey } from "../registry.ts";
import { environmentItems, modeFor } from "./dotnet.ts";
import type { Cmdlet, Cmdlets, Parameters } from "./parameters.ts";
import type { PowerShellState } from "./state.ts";
import {
  ANYTHING,
  fromOutput,
  fromPaths,
  fromStatus,
  fromText,
  fromTexts,
  pair,
  textOf,
  textsOf,
  type Value,
} from "./values.ts";

const PATH = "path literalpath lp pspath filepath";
const ENVIRONMENT = /^env:[\\/]?(.*)$/is;
const NOT_FILES = /^(?:env|variable|alias|function|cert|hk\w+|registry|wsman):/i;

const pathsOf = (given: Parameters): string[] => textsOf(given.take(PATH) ?? given.input);

/** For a cmdlet whose first operand is something else when paths are piped in. */
const sourcesOf = (given: Parameters): string[] => textsOf(given.input ?? given.take(PATH));

/** The test that `-Filter`, `-Include` and `-Exclude` make of a path; `undefined` if none is given. */
function selection(given: Parameters, filter = given.get("filter")): ((path: string) => boolean) | undefined {
  const [filters, includes, excludes] = [filter, given.get("include"), given.get("exclude")].map(
    (patterns) => patterns && textsOf(patterns).map(wildcard),
  );
  if (!filters && !includes && !excludes) return undefined;
  return (path) => {
    const fits = (test: (name: string) => boolean): boolean => test(posix.basename(path));
    return !isKnown(path) || ((filters?.some(fits) ?? true) && (includes?.some(fits) ?? true) && !excludes?.some(fits));
  };
}

function variablesAt(path: string, session: PowerShellState): Value {
  const name = ENVIRONMENT.exec(path)?.[1];
  if (name === undefined) return ANYTHING;
  if (name && !hasWildcard(name)) return [pair(name, textOf(session.get(`env:${name}`)))];
  return environmentItems(session).filter(({ fields }) => wildcard(name || "*")(textOf(fields?.get("name"))));
}

function children(given: Parameters, session: PowerShellState): Value {
  const { files, call } = session;
  const roots = textsOf(given.take(PATH) ?? given.input ?? fromText("."));
  const filter = given.take("filter");
  const isSelected = selection(given, filter) ?? (() => true);
  const deep = given.has("recurse s") || given.get("depth") !== undefined;
  const below = (root: string): string[] => {
    const path = files.resolve(root);
    if (files.isUnseen(path) || !isKnown(path)) {
      const names = textsOf(filter ?? given.get("include") ?? fromText(isKnown(path) ? "*" : UNKNOWN));
      return hasWildcard(path) ? [path] : names.map((name) => `${path}/${name}`);
    }
    if (!hasWildcard(path))
      return files.isFolder(path) ? files.list(path, deep) : call.disk.exists(path) === false ? [] : [path];
    return deep ? files.expand(posix.dirname(path)).flatMap((dir) => files.search(dir, path)) : files.expand(path);
  };
  const isShown = (path: string): boolean => {
    const kind = call.disk.kind(path);
    if (path.endsWith("/.git") && !given.has("force hidden")) return false;
    if (kind && given.has("directory ad")) return kind === "folder";
    return !(kind === "folder" && given.switches.some((typed) => /^(?:file|af)$/.test(typed)));
  };
  return roots.flatMap((root) =>
    NOT_FILES.test(root) ? variablesAt(root, session) : fromPaths(below(root).filter(isSelected).filter(isShown)),
  );
}

function remove(given: Parameters, { files, call }: PowerShellState): undefined {
  const words = [...pathsOf(given), ...textsOf(given.positional.flat())];
  const recursive = given.has("recurse rf fr") || words.some((word) => /^\/s$/i.test(word));
  const isSelected = selection(given);
  for (const word of words.filter((each) => !/^\/[sqf]$/i.test(each))) {
    if (isRegistryKey(word) || /^cert:/i.test(word)) call.destroy("system-setting", word);
    else if (NOT_FILES.test(word)) continue;
    else if (!isSelected) files.remove(word, recursive || (!given.input && files.isFolder(files.resolve(word))));
    else {
      const paths = files
        .expand(word)
        .flatMap((path) => [path, ...(recursive && files.isFolder(path) ? files.list(path, true) : [])]);
      const root = files.resolve(word);
      for (const path of paths) {
        // What `-Exclude` spares is inside the folder that was named, so the folder stays.
        if (isSelected(path) && !(path === root && files.isFolder(path))) files.remove(path, recursive);
      }
    }
  }
}

const transfer =
  (move: boolean): Cmdlet =>
  (given, { files }) => {
    const sources = sourcesOf(given).flatMap((source) => files.expand(source));
    const destination = textOf(given.take("destination") ?? fromText("."));
    for (const source of sources.filter(selection(given) ?? Boolean)) {
      const into = sources.length > 1 ? `${destination}/` : destination;
      files.transfer(source, into, { move, keep: move && !given.has("force") });
    }
  };

const write =
  (appends: boolean): Cmdlet =>
  (given, session) => {
    const paths = textsOf(given.take(PATH));
    const content = given.take("value inputobject") ?? given.input ?? [];
    const text = fromLines(textsOf(content));
    for (const path of paths) {
      if (NOT_FILES.test(path) || (given.has("noclobber") && session.files.exists(path))) continue;
      const how = appends || given.has("append") ? "append" : modeFor(path, text, session);
      session.files.write(path, text, how);
    }
    return /^tee/i.test(given.command) ? content : undefined;
  };

function create(given: Parameters, { files, call }: PowerShellState): Value {
  const name = given.get("name");
  const kind = /^(?:mkdir|md)$/i.test(given.command) ? "directory" : textOf(given.get("itemtype type"));
  const paths = textsOf(given.take(PATH) ?? fromText("."))
    .filter((path) => !NOT_FILES.test(path))
    .map((path) => files.resolve(name ? `${path}/${textOf(name)}` : path));
  for (const path of paths) {
    if (/^d/i.test(kind)) call.disk.makeFolder(path);
    else if (given.has("force") || !files.exists(path)) files.write(path, textOf(given.get("value") ?? given.input));
  }
  return fromPaths(paths);
}

/** Cmdlets that work on files and on the drives that look like files. */
export const itemCmdlets: Cmdlets = {
  "get-childitem gci ls dir": children,
  "remove-item ri rm rmdir rd del erase": remove,
  "copy-item cpi cp copy": transfer(false),
  "move-item mi mv move": transfer(true),
  "set-content out-file export-csv export-clixml tee-object tee": write(false),
  "add-content ac": write(true),
  "new-item ni mkdir md": create,
  "clear-content clc": (given, { files }) => {
    for (const path of pathsOf(given)) files.write(path, "");
  },
  "rename-item rni ren": (given, { files }) => {
    const sources = sourcesOf(given).map((path) => files.resolve(path));
    const [name] = given.take("newname") ?? [];
    const leaf = name && !name.block ? posix.basename(files.resolve(name.text)) : UNKNOWN;
    for (const from of sources) files.transfer(from, `${posix.dirname(from)}/${leaf}`, { move: true, keep: true });
  },
  "get-item gi resolve-path rvpa convert-path": (given, session) =>
    pathsOf(given).flatMap((path) =>
      NOT_FILES.test(path) ? variablesAt(path, session) : fromPaths(session.files.expand(path)),
    ),
  "get-content gc cat type import-csv import-clixml format-hex": (given, session) => {
    const lines = pathsOf(given).flatMap((path) =>
      NOT_FILES.test(path) ? variablesAt(path, session) : fromOutput(session.files.read(path)),
    );
    return given.has("raw") ? fromText(textOf(lines, "\n")) : lines;
  },
  "test-path": (given, { files }) => {
    const statuses = pathsOf(given).map((path) => (NOT_FILES.test(path) ? undefined : files.exists(path)));
    return fromStatus(any(statuses) && (given.get("pathtype") ? undefined : true));
  },
  "join-path": (given) => {
    const parents = sourcesOf(given);
    const steps = textsOf([...(given.take("childpath") ?? []), ...given.positional.flat()]);
    return fromTexts(parents.map((parent) => [parent, ...steps].join("/")));
  },
  "split-path": (given, { files }) => {
    const partOf = given.has("leaf") ? posix.basename : posix.dirname;
    return fromTexts(pathsOf(given).map((path) => (isKnown(path) ? partOf(files.resolve(path)) : UNKNOWN)));
  },
  "set-location sl cd chdir push-location pushd": (given, { files, locations, call }) => {
    if (/^push/i.test(given.command)) locations.push(call.scope.cwd);
    const [path = "~"] = pathsOf(given);
    files.changeFolder(NOT_FILES.test(path) ? UNKNOWN : path);
  },
  "pop-location popd": (_, { locations, call }) => {
    call.scope.cwd = locations.pop() ?? call.scope.cwd;
  },
  "get-location gl pwd": (_, session) => session.get("pwd"),
  "new-temporaryfile": (_, session) => fromPaths([`${textOf(session.get("env:TEMP"))}/new.tmp`]),
  "compress-archive": (given, { files, call }) => {
    const sources = sourcesOf(given).flatMap((path) => files.expand(path));
    const archive = textOf(given.take("destinationpath"));
    const content = sources.map((path) => call.disk.readAll(path)).join("");
    files.write(archive, content, given.has("force") ? "replace" : "append");
    const holder = files.isUnseen(files.resolve(archive)) ? undefined : call.disk.holder(files.resolve(archive));
    for (const path of sources.flatMap((source) => call.disk.locate(source) ?? []))
      if (holder) call.analysis.keep({ path }, holder);
  },
};
