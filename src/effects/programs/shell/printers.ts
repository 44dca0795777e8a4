import { basename, dirname, normalize } from "node:path";
import { shellQuote } from "../../../system/text.ts";
import type { Invocation } from "../../invocation.ts";
import { fromLines, isKnown, UNKNOWN } from "../../marks.ts";
import type { Programs } from "../program.ts";
import { DESCRIBED, READS } from "../traits.ts";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", a: "\x07", e: "\x1b", "\\": "\\" };

export function unescaped(text: string): string {
  return text.replace(
    /\\(?:x([\da-fA-F]{1,2})|(0[0-7]{0,3}|[0-7]{1,3})|(.))/gs,
    (whole, hex?: string, octal?: string, char = "") =>
      hex || octal ? String.fromCharCode(Number.parseInt(hex ?? octal ?? "", hex ? 16 : 8)) : (ESCAPES[char] ?? whole),
  );
}

/** `printf`'s format, used again until the arguments run out. */
export function format(template: string, args: readonly string[]): string {
  const left = [...args];
  let output = "";
  do {
    const before = left.length;
    output += unescaped(template).replace(
      /%[-+ #0]*\d*(?:\.(\d+))?([a-zA-Z%])/g,
      (_, precision?: string, type = "") => {
        if (type === "%") return "%";
        const arg = left.shift() ?? "";
        if (precision !== undefined && type === "s")
          return isKnown(arg) ? arg.slice(0, +precision) : +precision <= 8 ? UNKNOWN : arg;
        return type === "b" ? unescaped(arg) : type === "q" ? shellQuote(arg) : arg;
      },
    );
    if (left.length === before) break;
  } while (left.length > 0);
  return output;
}

const eachPath = (call: Invocation, change: (path: string) => string | undefined): void =>
  call.print(fromLines(call.parse().operands.map((path) => (isKnown(path) && change(path)) || UNKNOWN)));

/** Programs whose output follows from their arguments. */
export const printers: Programs = {
  "echo print": {
    run(call) {
      const first = call.args.findIndex((arg) => !/^-[neE]+$/.test(arg));
      const flags = call.args.slice(0, first < 0 ? undefined : first).join("");
      const text = first < 0 ? "" : call.args.slice(first).join(" ");
      call.print((flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n"));
      call.status = true;
    },
    traits: READS,
    examples: { "database.destroy": "echo flushall | valkey-cli", pass: "echo 'PORT=3000' >> .env" },
  },
  printf: {
    run(call) {
      const args = call.parse({ valued: "-v", optionsFirst: true });
      const [template = "", ...rest] = args.options.every(({ name }) => name === "-v") ? args.operands : call.args;
      const variable = args.value("-v");
      if (variable) call.scope.set(variable, format(template, rest));
      call.print(variable ? "" : format(template, rest));
      call.status = true;
    },
    traits: READS,
    examples: { "secrets.show": "printf '%s' \"${NPM_TOKEN:-none}\"" },
  },
  yes: {
    run: (call) => call.print(`${call.args.join(" ") || "y"}\n`),
    traits: READS,
    examples: { "files.unsaved": "yes | ssh-keygen -t ed25519 -N '' -f ~/.ssh/id_ed25519" },
  },
  seq: {
    run(call) {
      const [last = Number.NaN, first = 1] = call.args.length <= 2 ? call.args.map(Number).reverse() : [];
      const length = last - first + 1;
      call.print(length <= 1000 ? fromLines(Array.from({ length }, (_, index) => String(first + index))) : UNKNOWN);
    },
    traits: READS,
    examples: { "files.unsaved": "rm -r notes$(seq 0)" },
  },
  basename: {
    run(call) {
      const [path = "", suffix] = call.parse().operands;
      call.print(`${basename(path, suffix)}\n`);
    },
    traits: READS,
    examples: { "files.unsaved": "rm -r $(basename dist/notes)" },
  },
  dirname: {
    run: (call) =>
      call.print(fromLines(call.parse().operands.map((path) => (isKnown(basename(path)) ? dirname(path) : UNKNOWN)))),
    traits: READS,
    examples: { "files.unsaved": "rm -r $(dirname notes/draft.md)" },
  },
  "realpath readlink": {
    run: (call) => eachPath(call, (path) => call.disk.locate(path) ?? normalize(call.disk.absolute(path))),
    traits: READS,
    examples: { "files.unsaved": 'rm -r "$(realpath notes)"' },
  },
  "cygpath wslpath": {
    run: (call) => eachPath(call, (path) => path.replaceAll("\\", "/")),
    traits: READS,
    examples: { "files.unsaved": "rm -r $(cygpath -u notes)" },
  },
  mktemp: {
    run(call) {
      const args = call.parse({ valued: "-p --suffix" });
      const [template = "tmp.XXXXXX"] = args.operands;
      const isInTemp = args.operands.length === 0 || args.has("-t --tmpdir");
      const folder = args.value("-p --tmpdir") ?? (isInTemp ? "/tmp" : undefined);
      const name = `${template.replace(/X{3,}/, "")}pawl${call.analysis.steps}${args.value("--suffix") ?? ""}`;
      const path = folder ? `${folder}/${name}` : name;
      if (args.has("-d --directory")) call.disk.makeFolder(path);
      else if (!args.has("-u --dry-run")) call.disk.write(path, "");
      call.print(`${path}\n`);
      call.status = true;
    },
    traits: DESCRIBED,
    examples: { "self.hooks": "HOME=$(mktemp -d) claude -p go" },
  },
};
