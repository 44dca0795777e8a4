import { basename, dirname, normalize } from "node:path";
import { shellQuote } from "../../../system/text.ts";
import type { Invocation } from "../../invocation.ts";
import { fromLines, isKnown, UNKNOWN } from "../../marks.ts";
import { fullyDescribed, onlyReads, type Programs } from "../program.ts";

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
  // e.g. echo flushall | valkey-cli → database.destroy
  // e.g. echo 'PORT=3000' >> .env → pass
  "echo print": onlyReads((call) => {
    const first = call.args.findIndex((arg) => !/^-[neE]+$/.test(arg));
    const flags = call.args.slice(0, first < 0 ? undefined : first).join("");
    const text = first < 0 ? "" : call.args.slice(first).join(" ");
    call.print((flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n"));
    call.status = true;
  }),
  // e.g. printf '%s' "${NPM_TOKEN:-none}" → secrets.show
  printf: onlyReads((call) => {
    const args = call.parse({ valued: "-v", optionsFirst: true });
    const [template = "", ...rest] = args.options.every(({ name }) => name === "-v") ? args.operands : call.args;
    const variable = args.value("-v");
    if (variable) call.scope.set(variable, format(template, rest));
    call.print(variable ? "" : format(template, rest));
    call.status = true;
  }),
  // e.g. yes | ssh-keygen -t ed25519 -N '' -f ~/.ssh/id_ed25519 → files.unsaved
  yes: onlyReads((call) => call.print(`${call.args.join(" ") || "y"}\n`)),
  // e.g. rm -r notes$(seq 0) → files.unsaved
  seq: onlyReads((call) => {
    const [last = Number.NaN, first = 1] = call.args.length <= 2 ? call.args.map(Number).reverse() : [];
    const length = last - first + 1;
    call.print(length <= 1000 ? fromLines(Array.from({ length }, (_, index) => String(first + index))) : UNKNOWN);
  }),
  // e.g. rm -r $(basename dist/notes) → files.unsaved
  basename: onlyReads((call) => {
    const [path = "", suffix] = call.parse().operands;
    call.print(`${basename(path, suffix)}\n`);
  }),
  // e.g. rm -r $(dirname notes/draft.md) → files.unsaved
  dirname: onlyReads((call) =>
    call.print(fromLines(call.parse().operands.map((path) => (isKnown(basename(path)) ? dirname(path) : UNKNOWN)))),
  ),
  // e.g. rm -r "$(realpath notes)" → files.unsaved
  "realpath readlink": onlyReads((call) =>
    eachPath(call, (path) => call.disk.locate(path) ?? normalize(call.disk.absolute(path))),
  ),
  // e.g. rm -r $(cygpath -u notes) → files.unsaved
  "cygpath wslpath": onlyReads((call) => eachPath(call, (path) => path.replaceAll("\\", "/"))),
  // e.g. HOME=$(mktemp -d) claude -p go → self.hooks
  mktemp: fullyDescribed((call) => {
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
  }),
};
