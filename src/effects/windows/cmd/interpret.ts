import { posix } from "node:path";
import { Capture, type Frame, not, type Status } from "../../frame.ts";
import { Invocation } from "../../invocation.ts";
import { isKnown, linesOf, UNKNOWN } from "../../marks.ts";
import { once } from "../../programs/shell/shells.ts";
import { forEachItem } from "../../programs/shell/wrappers.ts";
import { argumentsIn, asDescribed } from "../command-line.ts";
import { environmentVariable } from "../environment.ts";
import { Files, hasWildcard } from "../files.ts";
import { builtins, matching } from "./builtins.ts";
import { type Command, type List, parseCmd, type Redirect } from "./syntax.ts";

/** The values of `for` variables, by their letters. */
type Loop = Readonly<Record<string, string>>;

const VARIABLE = /%%?(?:~([fdpnx]*))?([a-z\d])(?![\w()]*%(?![%~]))|%([\w()]+)(:[^%]*)?%|!(\w+)!/gi;

/** Follows a command line of cmd, or a batch file. */
export function runCmd(source: string, frame: Frame): Status {
  const outer = frame.analysis.source;
  runList(parseCmd(source, frame.analysis), frame, {});
  frame.analysis.source = outer;
  return undefined;
}

const unquoted = (word: string): string => word.replace(/\^(.)|"/g, "$1");

const expand = (word: string, frame: Frame, loop: Loop): string => withVariables(unquoted(word), frame, loop);

function withVariables(text: string, frame: Frame, loop: Loop): string {
  const fill = (whole: string, parts = "", letter?: string, name?: string, edit?: string, delayed?: string): string => {
    if (letter !== undefined) {
      const value = /\d/.test(letter) ? (frame.scope.positional[+letter] ?? "") : (loop[letter] ?? whole);
      if (/^d?p$/i.test(parts)) return `${posix.dirname(value)}/`;
      return /^nx?$/i.test(parts) ? posix.parse(value)[parts.length > 1 ? "base" : "name"] : value;
    }
    const variable = name ?? delayed ?? "";
    const value = /^cd$/i.test(variable) ? frame.scope.cwd : (environmentVariable(frame, variable) ?? UNKNOWN);
    return edit ? frame.analysis.taint.blur(value) : value;
  };
  return text.replace(VARIABLE, fill);
}

function runList(list: List, frame: Frame, loop: Loop): void {
  let { stdin } = frame;
  for (const [index, { command }] of list.entries()) {
    const pipe = list[index + 1]?.joint === "|" ? new Capture() : undefined;
    frame.analysis.nested(() => run(command, { ...frame, stdin, stdout: pipe ?? frame.stdout }, loop));
    stdin = pipe ? { text: pipe.text } : frame.stdin;
  }
}

function run(command: Command, frame: Frame, loop: Loop): void {
  const call = new Invocation("cmd", [], frame);
  const expanded = (words: readonly string[]): string[] => words.map((word) => expand(word, frame, loop));
  if (command.type === "if") {
    const truth = test(expanded(command.test), call);
    if (truth !== false) runList(command.body, frame, loop);
    if (truth !== true) runList(command.otherwise, frame, loop);
  } else if (command.type === "for") {
    const letter = command.options.at(-1)?.slice(-1) ?? "";
    const options = expanded(command.options.slice(0, -1));
    const second = String.fromCharCode(letter.charCodeAt(0) + 1);
    forEachItem(call, itemsOf(options, expanded(command.set), call), (item) => {
      const delimiters = /delims=(.*?)(?: \w+=|$)/i.exec(options[1] ?? "")?.[1] ?? " \t";
      const splits = /^\/f$/i.test(options[0] ?? "") && !/tokens=\*/i.test(options[1] ?? "");
      const end = splits ? item.split("").findIndex((char) => delimiters.includes(char)) : -1;
      const fields = end < 0 ? { [letter]: item } : { [letter]: item.slice(0, end), [second]: item.slice(end + 1) };
      runList(command.body, frame, { ...loop, ...fields });
    });
  } else {
    frame.analysis.pipelineStart = frame.analysis.effects.length;
    if (command.type === "simple") frame.analysis.begin(command.words.join(" "));
    else frame.analysis.steps++;
    const redirects = command.redirects.map(({ operator, target }) => ({
      operator,
      target: expand(target, frame, loop),
    }));
    redirected(redirects, call, (inner) =>
      command.type === "block" ? runList(command.body, inner, loop) : dispatch(command.words, inner, loop),
    );
  }
}

function test(words: readonly string[], call: Invocation): Status {
  const [kind = "", ...operands] = words.filter((word) => !/^(?:\/i|not)$/i.test(word));
  const [left = "", right] = [kind, ...operands].join("").toLowerCase().split("==");
  const equality = right !== undefined && isKnown(left + right) ? left === right : undefined;
  const truth = /^exist$/i.test(kind) ? new Files(call).exists(operands[0] ?? "") : equality;
  return words.some((word) => /^not$/i.test(word)) ? not(truth) : truth;
}

function itemsOf(options: readonly string[], set: readonly string[], call: Invocation): string[] {
  const files = new Files(call);
  const has = (name: string): boolean => options.some((option) => option.toLowerCase() === name);
  if (has("/l")) return [UNKNOWN];
  if (has("/f")) {
    const command = /^['`](.*)['`]$/s.exec(set.join(" "))?.[1];
    if (command === undefined) return set.flatMap((path) => linesOf(files.read(path)));
    return linesOf(call.capture((stdout) => call.script(command, { dialect: "cmd", stdout })));
  }
  const root = options.find((option) => !/^\/[a-z]$/i.test(option)) ?? ".";
  const fits = (path: string): boolean => !call.disk.kind(path) || files.isFolder(path) === has("/d");
  return set
    .flatMap((word) => word.split(/[,;]/).filter(Boolean))
    .flatMap((word) => {
      if (has("/r")) return matching(files, `${root}/${hasWildcard(word) ? "" : "*"}${word}`, true).filter(fits);
      return hasWildcard(word) ? files.expand(word).filter(fits) : [word];
    });
}

function redirected(redirects: readonly Redirect[], call: Invocation, body: (frame: Frame) => void): void {
  const files = new Files(call);
  const input = redirects.find(({ operator }) => operator === "<");
  const outputs = redirects.filter(({ operator }) => /^\d?>>?$/.test(operator));
  const isOutput = ({ operator }: Redirect): boolean => !operator.startsWith("2");
  const capture = outputs.some(isOutput) ? new Capture() : undefined;
  const { frame } = call;
  body({ ...frame, stdin: input ? { text: files.read(input.target) } : frame.stdin, stdout: capture ?? frame.stdout });
  for (const output of outputs) {
    const how = output.operator.endsWith(">>") ? "append" : "replace";
    files.write(output.target, (isOutput(output) && capture?.text) || "", how);
  }
}

function dispatch([head = "", ...words]: readonly string[], frame: Frame, loop: Loop): void {
  const first = expand(head, frame, loop);
  const rest = words.map((word) => expand(word, frame, loop));
  const table = frame.analysis.memo(builtins);
  // A builtin needs no space after its name: `rd/s/q`, `cd..`, `echo.`.
  const [, word = "", glued = ""] = /^@?([a-z]*)([/\\].*|\.+)?$/is.exec(first) ?? [];
  const name = word.toLowerCase();
  const call = new Invocation(name || first, glued ? [glued, ...rest] : rest, frame);
  const builtin = table.get(name);
  if (builtin) builtin(call);
  else if (name === "call" || name === "start") {
    const start = rest.findIndex((arg) => !/^(?:\/\w+|)$/.test(arg));
    if (start >= 0) frame.analysis.nested(() => dispatch(words.slice(start), frame, loop));
  } else if (/^[a-z]:$/i.test(first)) new Files(call).changeFolder(first);
  else if (first !== "") {
    const program = first.replace(/^@/, "");
    const line = words.join(" ").replace(/("[^"]*"?)|\^(.)/g, "$1$2");
    call.exec(asDescribed([program, ...argumentsIn(line, program).map((arg) => withVariables(arg, frame, loop))]));
  }
}

/** Runs a `.bat` or `.cmd` file that is named as a command. Returns false if there is none. */
export function runBatchFile(call: Invocation, command: string): boolean {
  const files = new Files(call);
  const path = files.resolve(command);
  if (call.disk.kind(path) !== "file") return false;
  once(call, path, path, () => call.script(files.read(path), { dialect: "cmd", args: [path, ...call.args] }));
  return true;
}
