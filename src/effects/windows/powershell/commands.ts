import { posix } from "node:path";
import { lazy } from "../../../system/values.ts";
import { once } from "../../programs/shell/shells.ts";
import { byName } from "../../tables.ts";
import { argumentsIn, asDescribed, isReadByCmd } from "../command-line.ts";
import { environmentVariable } from "../environment.ts";
import { evaluate, wordValue } from "./expressions.ts";
import { itemCmdlets } from "./items.ts";
import { objectCmdlets } from "./objects.ts";
import { type Cmdlets, Parameters } from "./parameters.ts";
import type { PowerShellState } from "./state.ts";
import { bare, type Script, type Word } from "./syntax.ts";
import { cloudCmdlet, systemCmdlets } from "./system.ts";
import { fromOutput, fromStatus, fromText, type Item, textOf, textsOf, type Value } from "./values.ts";

/** Cmdlets that run other code. */
const launchers: Cmdlets = {
  "invoke-expression iex": (given, session) => {
    const code = textOf(given.take("command") ?? given.input, "\n");
    session.call.analysis.runCode(code);
    return session.run(session.parse(code));
  },
  "invoke-command icm start-job sajb start-threadjob measure-command": (given, session) => {
    const code = given.get("scriptblock expression") ?? given.positional.at(-1);
    const name = textOf(given.get("computername cn hostname session"));
    if (!name) return session.run(session.parse(textOf(code)));
    session.call.script(textOf(code), { dialect: "powershell", machine: { name } });
    return undefined;
  },
  "start-process saps start": (given, { call, files }) => {
    const program = textOf(given.take("filepath"));
    const line = textOf(given.take("argumentlist args"));
    const args = argumentsIn(line, program);
    const folder = given.get("workingdirectory");
    call.exec(asDescribed([program, ...args]), { cwd: folder && files.resolve(textOf(folder)), stdin: null });
  },
};

const cmdlets = lazy(() => byName(itemCmdlets, objectCmdlets, systemCmdlets, launchers));

/** Runs a cmdlet, a function, a script or a program, and returns its output. */
export function invoke(words: readonly Word[], input: Value | undefined, session: PowerShellState): Value {
  const [head = [], ...rest] = /^[&.]$/.test(bare(words[0]) ?? "") ? words.slice(1) : words;
  const [target = { text: "" }]: Value = wordValue(head, session);
  const name = target.text.toLowerCase().replace(/^microsoft\.[\w.]+\\/, "");
  const body = target.block ?? session.functions.get(name);
  const isWebAlias =
    /^(?:curl|wget)$/.test(name) && rest.some((word) => /^-(?:uri|method|infile|body)$/i.test(bare(word) ?? ""));
  const cmdlet = cmdlets().get(isWebAlias ? "iwr" : name) ?? cloudCmdlet(name);
  if (!body && !cmdlet && !name.endsWith(".ps1")) return runProgram(target, rest, input, session);

  const given = new Parameters(target.text, cmdlet && !body ? withPathsJoined(rest) : rest, input, session);
  if (given.has("whatif") || rest.some((word) => bare(word) === "-?")) return [];
  if (cmdlet && name.startsWith("remove-") && textOf(session.get("WhatIfPreference")) === "True") return [];
  if (cmdlet && !body) return cmdlet(given, session) ?? [];
  if (!body) session.call.runFile(session.files.resolve(target.text));
  let output: Value = [];
  once(session.call, body ? undefined : target.text, name, () => {
    output = body ? runWith(body, given, session) : runFile(target.text, given, session);
  });
  if (session.jump === "return" || !body) session.jump = undefined;
  return output;
}

/** A cmdlet refuses the two arguments of `"$dir"\x`, and never acts on `$dir`. It is judged by the path that was meant. */
function withPathsJoined(words: readonly Word[]): Word[] {
  const joined: Word[] = [];
  for (const word of words) {
    const continuesPath = word.isTail && word[0]?.type === "text" && /^[\\/]/.test(word[0].text);
    joined.push(continuesPath ? [...(joined.pop() ?? []), ...word] : word);
  }
  return joined;
}

function runFile(file: string, given: Parameters, session: PowerShellState): Value {
  const path = session.files.resolve(file);
  const outer = session.get("PSScriptRoot");
  session.set("PSScriptRoot", fromText(posix.dirname(path)));
  const output = runWith(session.parse(session.files.read(path)), given, session);
  session.set("PSScriptRoot", outer);
  return output;
}

/** Runs a function or a script, after binding what its `param(…)` declares. */
function runWith(script: Script, given: Parameters, session: PowerShellState): Value {
  const header = script.find(({ source }) => /^param\s*\(/i.test(source));
  const declarations = header?.source.replace(/^param\s*\(|\)$|\[\w+\([^\]]*\)\]/gi, "") ?? "";
  for (const [, type = "", name = "", initial = ""] of declarations.matchAll(
    /(\[\w+\])?\s*\$(\w+)\s*(?:=\s*([^,\n]+))?/g,
  )) {
    const key = name.toLowerCase();
    const fallback = (): Value => evaluate(session.parse(initial)[0]?.pipeline[0]?.words ?? [], session);
    session.set(name, /switch/i.test(type) ? fromStatus(given.has(key)) : (given.take(key) ?? fallback()));
  }
  session.set("args", given.positional.flat());
  return session.run(script.filter((statement) => statement !== header));
}

/** Windows PowerShell hands quotes on unescaped, so people write `\"` for a program to get one. */
const asReceived = (argument: string): string =>
  /(?<!\\)"/.test(argument) ? argument : argument.replaceAll('\\"', '"');

/** What follows `--%`, in which only `%NAME%` means anything. */
function verbatimArguments(word: Word, program: string, { call }: PowerShellState): string[] {
  const fill = (whole: string, name: string): string => environmentVariable(call.frame, name) ?? whole;
  return argumentsIn(word[0]?.text ?? "", program).map((argument) => argument.replace(/%([\w()]+)%/g, fill));
}

function runProgram(program: Item, words: readonly Word[], input: Value | undefined, session: PowerShellState): Value {
  const { call } = session;
  const argv = [program.text];
  let isGlued = false;
  for (const [index, word] of words.entries()) {
    const text = bare(word);
    if (text === "--%") argv.push(...verbatimArguments(words[index + 1] ?? [], program.text, session));
    if (text === "--%" || (text === "&" && word === words.at(-1))) break;
    const texts = textsOf(wordValue(word, session)).map(isReadByCmd(program.text) ? String : asReceived);
    // To a program, `a,b` and `-o:x` are one argument each.
    if (isGlued || text === ",") argv.push(argv.pop() + texts.join(" "));
    else argv.push(...texts);
    isGlued = /^(?:,|-\w+:)$/.test(text ?? "");
  }
  const stdin = input ? `${textOf(input, "\n")}\n` : null;
  return fromOutput(call.capture((stdout) => call.exec(asDescribed(argv), { stdin, stdout })));
}
