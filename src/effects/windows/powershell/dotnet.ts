import type { WriteMode } from "../../disk.ts";
import { isKnown } from "../../marks.ts";
import { holds, literally, positionOf, sliced } from "../../partial-text.ts";
import { rewriteMode } from "../../rewrite.ts";
import { replace, split } from "./operators.ts";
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
  type Value,
} from "./values.ts";

const SPECIAL_FOLDERS: Readonly<Record<string, string>> = {
  userprofile: "~",
  mydocuments: "~/Documents",
  personal: "~/Documents",
  desktop: "~/Desktop",
  mypictures: "~/Pictures",
  applicationdata: "~/AppData/Roaming",
  localapplicationdata: "~/AppData/Local",
};

/** Stands for a random name, which nothing on the disk has yet. */
export const freshName = ({ call }: PowerShellState): Value => fromText(`pawl${call.analysis.steps}`);

export function environmentItems({ call: { scope } }: PowerShellState): Value {
  return scope.names(true).map((name) => pair(name, scope.get(name) ?? ""));
}

/** `[type]::member(args)`, with both names in lower case. */
export function callStatic(type: string, member: string, args: readonly Value[], session: PowerShellState): Value {
  const { files, call } = session;
  const texts = args.map((arg) => textOf(arg, "\n"));
  const [first = "", second = "", third = ""] = texts;
  const name = `${type.replace(/^.*\./, "")}.${member}`;
  if (/^file\.(?:readall|readlines|opentext)|^streamreader\.new/.test(name)) return fromOutput(files.read(first));
  if (/^(?:file|directory)info\.new$/.test(name)) return fromPaths([files.resolve(first)]);

  if (/^file\.(?:writeall|create)/.test(name)) files.write(first, second, modeFor(first, second, session));
  else if (name.startsWith("file.append")) files.write(first, second, "append");
  else if (/^file(?:\.delete|system\.deletefile)$/.test(name)) files.remove(first, false);
  else if (name === "directory.delete") files.remove(first, args.length > 1 && second !== "False");
  else if (name === "filesystem.deletedirectory") files.remove(first, true);
  else if (/^(?:file|directory)\.(?:move|copy)$/.test(name))
    files.transfer(first, second, { move: member === "move", keep: third !== "True" });
  else if (name === "environment.setenvironmentvariable") {
    const replacesPath = /^path$/i.test(first) && isKnown(second) && !second.includes(textOf(session.get("env:PATH")));
    if (args.length > 2 && !/process/i.test(third) && replacesPath) call.destroy("system-setting", "PATH");
  } else if (/^console\.write/.test(name)) call.print(texts.join(" "));
  else return staticValue(name, texts, session);
  return [];
}

function staticValue(name: string, texts: readonly string[], session: PowerShellState): Value {
  const { files } = session;
  const [first = "", second = "*"] = texts;
  switch (name) {
    case "path.combine":
    case "path.join":
      return fromText(texts.join("/"));
    case "path.getfullpath":
      return fromText(files.resolve(first));
    case "path.gettemppath":
      return fromText(`${textOf(session.get("env:TEMP"))}/`);
    case "path.gettempfilename":
      return fromText(`${textOf(session.get("env:TEMP"))}/new.tmp`);
    case "guid.newguid":
    case "path.getrandomfilename":
      return freshName(session);
    case "file.exists":
    case "directory.exists":
      return fromStatus(files.exists(first));
    case "directory.getfiles":
      return fromPaths(files.expand(`${first}/${second}`));
    case "environment.getenvironmentvariable":
      return session.get(`env:${first}`);
    case "environment.getenvironmentvariables":
      return environmentItems(session);
    case "environment.getfolderpath": {
      const folder = SPECIAL_FOLDERS[first.toLowerCase()];
      return typeof folder === "string" ? fromText(files.resolve(folder)) : ANYTHING;
    }
    case "convert.frombase64string":
      if (!isKnown(first)) return session.blur(fromText(first));
      return fromText(Buffer.from(first, "base64").toString().replaceAll("\0", ""));
    case "scriptblock.create":
      return fromText(first);
    default:
      return /^(?:convert\.|string\.(?:join|format|concat))/.test(name) ? session.blur(fromTexts(texts)) : ANYTHING;
  }
}

/** Writing a file that this call has read is how a script edits one. */
export function modeFor(path: string, text: string, { call, files }: PowerShellState): WriteMode {
  const real = call.disk.locate(files.resolve(path));
  const wasRead = call.analysis.effects.some((effect) => effect.kind === "read" && effect.path === real);
  return real !== undefined && wasRead ? rewriteMode(call.disk.peek(real), text, call.analysis.taint) : "replace";
}

const TESTS: Readonly<Record<string, "startsWith" | "endsWith" | "includes">> = {
  startswith: "startsWith",
  endswith: "endsWith",
  contains: "includes",
};

/** `value.method(args)`, with the name in lower case. */
export function callMethod(value: Value, method: string, args: readonly Value[], session: PowerShellState): Value {
  const { files, call } = session;
  const { taint } = call.analysis;
  const [first = "", second = ""] = args.map((arg) => textOf(arg));
  const block = args[0]?.[0]?.block;
  const test = Object.hasOwn(TESTS, method) ? TESTS[method] : undefined;
  if (test) return fromStatus(holds(textOf(value), taint, isKnown(first) ? (text) => text[test](first) : undefined));
  if (block) return session.each(value, (item) => session.apply(block, item));
  if (/^(?:trim|tostring|tolower|toupper|getenumerator|readtoend)/.test(method)) return value;

  switch (method) {
    case "delete":
      for (const { text, isFile } of value) if (isFile) files.remove(text, first === "True");
      if (/shadowcopy/i.test(textOf(value))) call.destroy("backup", "shadow copies");
      return [];
    case "split":
      return split(value, literally(first), second, session);
    case "replace":
      return replace(value, literally(first), second.replaceAll("$", "$$$$"), session);
    case "substring":
      return value.map(({ text }) => ({ text: sliced(text, taint, +first, second ? +first + +second : undefined) }));
    case "indexof":
      return fromText(positionOf(first, textOf(value)));
    case "getstring":
    case "getbytes":
      return args[0] ?? [];
    case "downloadstring":
      return fromText(call.download(first));
    case "downloadfile":
      files.write(second, call.download(first));
      return [];
    case "uploadfile":
      call.send(files.read(textOf(args.at(-1))), first);
      return ANYTHING;
    default:
      return /^(?:equals|gettype|containskey)$/.test(method) ? ANYTHING : session.blur(value);
  }
}
