import type { WriteMode } from "../disk.ts";
import { escapeGlob, expandGlob } from "../glob.ts";
import type { Invocation } from "../invocation.ts";
import { isKnown, linesOf, UNKNOWN } from "../marks.ts";
import { rewriteMode } from "../rewrite.ts";
import type { Taint } from "../taint.ts";
import type { Tokens } from "./token.ts";
import type { Language } from "./tokenize.ts";
import { type Arguments, dictionary, type Handle, itemsOf, list, text, textOf, type Value } from "./values.ts";

/** What a library function does. It returns the function's result, if that is known. */
export type Api = (args: Arguments, process: Process) => Value | undefined;

/** Functions by their full names. A key may hold several, separated by spaces. */
export type Apis = Readonly<Record<string, Api>>;

export type Method = (self: Value, args: Arguments, process: Process) => Value | undefined;

export type Methods = Readonly<Record<string, Method>>;

/** What a name such as `process.env` is worth without being called. */
export type Constant = (process: Process) => Value;

export interface Library {
  readonly language: Language;
  readonly functions: ReadonlyMap<string, Api>;
  readonly constants: ReadonlyMap<string, Constant>;
}

/** The parts of the evaluator call one another through this, so that none imports a part that imports it. */
export interface Evaluator {
  readonly process: Process;
  expression(tokens: Tokens): Value;
  /** Follows statements, and returns the value of the last. */
  block(tokens: Tokens): Value;
  closure(parameters: Tokens, body: Tokens): Value;
}

/** Past this many statements in one call, loops are cut short and functions are no longer entered. */
export const MAX_STEPS = 20_000;

export const MAX_ITERATIONS = 1000;

export interface Start {
  /** The script's name, then its arguments. */
  readonly argv: readonly string[];
  /** A script that was there before the call is somebody's program: only what it plainly does at its top level counts. */
  readonly isCautious: boolean;
}

/** One run of an interpreter: its variables, and the world as its code reaches it. */
export class Process {
  readonly call: Invocation;
  readonly library: Library;
  readonly language: Language;
  readonly taint: Taint;
  readonly argv: readonly string[];
  readonly isCautious: boolean;
  /** All scopes in one. A function's parameters are put back when it returns. */
  readonly variables = new Map<string, Value>();
  /** Why the statements that follow are being skipped. */
  jump: { readonly kind: string; readonly value: Value } | undefined;
  /** Follows more source in this process, as `eval` does. */
  readonly evaluate: (source: string) => Value;
  /** The functions that are being followed. */
  readonly running = new Set<Tokens>();
  readonly #read = new Set<string | undefined>();
  readonly #unwritten = new Set<Handle>();

  constructor(call: Invocation, library: Library, { argv, isCautious }: Start, evaluate: (source: string) => Value) {
    this.evaluate = evaluate;
    this.call = call;
    this.library = library;
    this.language = library.language;
    this.taint = call.analysis.taint;
    this.argv = argv;
    this.isCautious = isCautious;
  }

  get home(): string {
    return this.call.scope.get("HOME") ?? UNKNOWN;
  }

  environment(): Value {
    const { scope } = this.call;
    const variables = scope.names(true).map((name) => [name, scope.get(name) ?? ""] as const);
    return dictionary(variables, true);
  }

  /** What is left of values after a change that cannot be followed: anything, their secrets included. */
  blur(...values: readonly (Value | undefined)[]): Value {
    return text(this.taint.blur(values.map(textOf).join("")));
  }

  read(path: string): string {
    if (path === "0") return this.call.stdin() ?? "";
    this.#read.add(this.call.disk.locate(path));
    return this.call.read(path);
  }

  /** What a loop sees: of a file its lines, and past a limit one unknown item for the rest. */
  iterate(value: Value): Value[] {
    const items =
      value.type === "handle" ? linesOf(this.read(value.path)).map((line) => text(`${line}\n`)) : itemsOf(value);
    const limit = this.call.analysis.steps > MAX_STEPS ? 1 : MAX_ITERATIONS;
    return items.length > limit ? [...items.slice(0, limit), this.blur(list(items.slice(limit)))] : items;
  }

  /** Writing a file that the code has read is how it edits one. */
  #modeFor(path: string, content = UNKNOWN): WriteMode {
    const { disk } = this.call;
    return this.#read.has(disk.locate(path)) ? rewriteMode(disk.peek(path), content, this.taint) : "replace";
  }

  write(path: string, content: string, how = this.#modeFor(path, content)): void {
    this.call.write(path === "1" ? "-" : path, content, how);
  }

  /** `mode` is as for C's `fopen`. */
  open(path: string, mode: string): Handle {
    const keeping = mode.includes("a") ? "append" : mode.includes("+") ? "edit" : undefined;
    const how = mode.includes("w") ? this.#modeFor(path) : keeping;
    const handle: Handle = { type: "handle", path, how };
    if (mode.includes("w")) this.#unwritten.add(handle);
    const real = how === "replace" ? this.call.disk.locate(path) : undefined;
    // The file is empty from here on, even for the arguments of the first write.
    if (real && this.call.disk.kind(real) === "file")
      this.call.analysis.overlay.put(real, { type: "file", text: "", sources: [] });
    return handle;
  }

  /** Writes to an open file. Any other target is taken for a standard stream. */
  writeTo(target: Value | undefined, content: string): void {
    if (target?.type !== "handle") return this.call.print(content);
    if (target.how === undefined) return;
    this.write(target.path, content, content === "" && target.how === "edit" ? "replace" : target.how);
    this.#unwritten.delete(target);
    target.how = "append";
  }

  /** The text of an open file, or of a value that is text already. */
  contentOf(value: Value | undefined): string {
    return value?.type === "handle" ? this.read(value.path) : textOf(value);
  }

  /** Opening a file for writing empties it, even if no write to it could be followed. */
  closeFiles(): void {
    for (const handle of this.#unwritten) this.writeTo(handle, UNKNOWN);
  }

  remove(path: string, recursive: boolean): void {
    if (isKnown(path) || !this.isCautious) this.call.disk.remove(path, { recursive });
  }

  /** Copies or moves to `to`, or with `into` inside it if it is a folder. */
  transfer(from: string, to: string, { move = false, into = false }): void {
    const { disk } = this.call;
    const target = into && disk.kind(to) === "folder" ? `${to}/${from.split("/").findLast(Boolean)}` : to;
    if (move) disk.move(from, target);
    else disk.copy(from, target);
  }

  /** The matches of a pattern below `dir`, spelt from it. Where the disk cannot tell, one unknown path. */
  glob(pattern: string, { dir = "", dotfiles = false } = {}): string[] {
    const { disk } = this.call;
    const whole = dir === "" ? pattern : `${escapeGlob(dir)}/${pattern}`;
    if (!isKnown(whole) || disk.locate(".") === undefined) return [whole.replace(/\*+/g, UNKNOWN)];
    return expandGlob(whole, disk, { dotfiles }).filter(
      (path) => !/(?:^|\/)\.git\/./.test(path.slice(dir.length)) || pattern.includes(".git"),
    );
  }

  names(dir: string): string[] {
    return this.call.disk.list(dir || ".") ?? [UNKNOWN];
  }

  /** Runs a shell command or a command line, and returns its output. `shows` also prints that. */
  start(command: string | readonly string[], args: Arguments | undefined, shows: boolean): string {
    const { call } = this;
    const input = args?.option("input");
    const launch = { cwd: textOf(args?.option("cwd")), stdin: input ? textOf(input) : null };
    if (this.isCautious && ![command].flat().every(isKnown)) return UNKNOWN;
    const output = call.capture((stdout) =>
      typeof command === "string"
        ? call.script(command, { ...launch, stdout })
        : call.exec(command, { ...launch, stdout }),
    );
    if (shows) call.print(output);
    return output;
  }
}
