import type { Invocation } from "../../invocation.ts";
import { fromLines, isKnown, linesOf, UNKNOWN } from "../../marks.ts";
import { filterMode } from "../../rewrite.ts";
import type { Programs } from "../program.ts";
import { type Change, type Flavour, filtered, MAX_FOLLOWED, toRegExp } from "./lines.ts";

type Address = (line: string, number: number, isLast: boolean) => boolean;

interface Command {
  readonly applies: Address;
  /** Whether no line is read after one that it applies to. */
  readonly quits: boolean;
  /** The line's new text, or `undefined` to delete it. What `p` prints goes to `output`. */
  run(line: string, output: string[]): string | undefined;
}

const ADDRESS = String.raw`\d+|\$|/(?:\\.|[^/\\])*/I?`;
const COMMAND = new RegExp(
  String.raw`[\s;]*(?:(${ADDRESS})(?:,(${ADDRESS}))?)?\s*(!)?\s*(?:([pdqQ]|c[ \\].*)|s(.)((?:\\.|(?!\5)[^\\])*)\5((?:\\.|(?!\5)[^\\])*)\5([gpiI]*))\s*(?=[;\n]|$)[\s;]*`,
  "sy",
);

function addressOf(text: string, flavour: Flavour): Address | undefined {
  if (text === "$") return (_line, _number, isLast) => isLast;
  if (!text.startsWith("/")) return (_line, number) => number === Number(text);
  const regex = toRegExp(text.replace(/^\/|\/I?$/g, ""), flavour, text.endsWith("I") ? "i" : "");
  return regex && ((line) => regex.test(line));
}

function rangeOf(start: Address, end: Address | undefined): Address {
  let isOpen = false;
  return (...where) => {
    const isInside = isOpen || start(...where);
    isOpen = isInside && end !== undefined && !end(...where);
    return isInside;
  };
}

/** The commands of a script made of `s`, `p`, `d`, `q` and `c`; `undefined` if it has any other. */
function compile(script: string, flavour: Flavour): Command[] | undefined {
  const commands: Command[] = [];
  for (COMMAND.lastIndex = 0; COMMAND.lastIndex < script.length; ) {
    const match = COMMAND.exec(script);
    if (!match) return undefined;
    const [, from, to, negation, letter, , pattern = "", replacement = "", flags = ""] = match;
    const [start, end] = [from ? addressOf(from, flavour) : () => true, to && addressOf(to, flavour)];
    const regex = toRegExp(pattern, flavour, flags.toLowerCase().replace("p", ""));
    if (!start || (to && !end) || !regex) return undefined;

    const inRange = rangeOf(start, end || undefined);
    const template = replacement.replace(/\\(\d)|\\(.)|[&$]/gs, (token, group?: string, char?: string) =>
      group ? `$${group}` : token === "&" ? "$&" : char === "n" ? "\n" : (char ?? token).replace("$", "$$$$"),
    );
    commands.push({
      applies: (...where) => inRange(...where) !== (negation === "!"),
      quits: /^q/i.test(letter ?? ""),
      run(line, output) {
        // The same new text for every line leaves as little of a file as none would.
        if (letter?.startsWith("c")) return from === undefined || to ? undefined : letter.slice(2).trimStart();
        const changed = letter ? line : line.replace(regex, template);
        if (letter === "p" || (flags.includes("p") && line.search(regex) >= 0)) output.push(changed);
        return letter === "d" || letter === "Q" ? undefined : changed;
      },
    });
  }
  return commands;
}

function run(script: string, flavour: Flavour, isQuiet: boolean): Change {
  return (text) => {
    const commands = isKnown(script) ? compile(script, flavour) : undefined;
    if (!commands) return undefined;
    const output: string[] = [];
    const lines = linesOf(text);
    for (const [index, original] of lines.entries()) {
      let line: string | undefined = original;
      let hasQuit = false;
      for (const command of original.includes(UNKNOWN) ? [] : commands) {
        if (line === undefined || hasQuit || !command.applies(line, index + 1, index === lines.length - 1)) continue;
        line = command.run(line, output);
        hasQuit = command.quits;
      }
      if (line !== undefined && (!isQuiet || line.includes(UNKNOWN))) output.push(line);
      if (hasQuit) break;
    }
    return fromLines(output);
  };
}

/** With `-n`, little of a file is left unless `p` is given every line, or every other one. */
const PRINTS_THE_REST = /(?:^|[;!\n])\s*p\s*(?:[;\n]|$)/;

/** BSD's `-i` takes its suffix as a word of its own, which is mostly empty. This attaches it, as GNU's `-i` takes it. */
function withSuffixAttached(words: readonly string[]): readonly string[] {
  const at = words.findIndex((word) => /^-[nErszu]*i$/.test(word));
  const suffix = words[at + 1] ?? "x";
  const isSuffix = at >= 0 && /^(?:\.\w+|~|)$/.test(suffix) && words.length > (suffix === "" ? 3 : at + 3);
  return isSuffix ? words.toSpliced(at, 2, words[at] + suffix) : words;
}

function sed(call: Invocation): void {
  const args = call.parse({ valued: "-I" }, withSuffixAttached(call.args));
  const suffix = args.value("-i -I");
  const scripts = [...args.values("-e --expression"), ...args.values("-f --file").map(() => UNKNOWN)];
  const paths = scripts.length > 0 ? args.operands : args.operands.slice(1);
  const script = (scripts.length > 0 ? scripts : args.operands.slice(0, 1)).join("\n");
  const isQuiet = args.has("-n --quiet --silent");
  const flavour = args.has("-E -r --regexp-extended") ? "extended" : "basic";
  const change = run(script, flavour, isQuiet);
  const { taint } = call.analysis;
  const added = isKnown(script) ? "" : taint.blur(script);

  for (const [, file = ""] of script.matchAll(/(?:^|[;\n/\d$])\s*[gp]*w (\S+)\s*$/gm))
    call.write(file, taint.blur(call.input(paths)));
  // The `e` flag runs each changed line as a command.
  const printsInstead = script.replace(/^(s(\W).*\2[giI]*)e([giI]*)$/s, "$1p$3");
  if (printsInstead !== script) return call.script(taint.filter(call.input(paths), run(printsInstead, flavour, true)));
  if (!args.has("-i -I")) return call.print(filtered(call, call.input(paths), change) + added);
  call.print("");
  for (const [index, path] of paths.filter((each) => call.disk.exists(each) !== false).entries()) {
    const before = index < MAX_FOLLOWED ? call.disk.peek(path) : UNKNOWN;
    const after = (index < MAX_FOLLOWED ? taint.filter(before, change) : UNKNOWN) + added;
    if (suffix) call.disk.copy(path, path + suffix);
    const keepsLines = !isQuiet || PRINTS_THE_REST.test(script);
    call.disk.write(path, after, keepsLines ? filterMode(before, after, taint) : "replace");
  }
}

export const seds: Programs = {
  // e.g. sed -i '/API_KEY/d' .env → files.unsaved
  // e.g. sed -i.bak 's/=.*/=/' .env → pass
  // e.g. sed -n 1,20p README.md → reads
  // e.g. sed -I '' -n 1p src/app.ts → files.unsaved
  "sed gsed": { run: sed, traits: { described: true, reads: "!-i|-I" } },
};
