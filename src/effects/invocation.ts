import { isAbsolute } from "node:path";
import { mapStrings } from "../system/values.ts";
import type { Dialect } from "./action.ts";
import { hostIn, isLoopback } from "./addresses.ts";
import type { Analysis } from "./analysis.ts";
import { Disk, type WriteMode } from "./disk.ts";
import type { Activity, Change, Effect, Thing, Trait } from "./effect.ts";
import { Capture, drain, type Frame, type Sink, type Status } from "./frame.ts";
import { DOWNLOADED, shown, UNKNOWN } from "./marks.ts";
import { Args, type Syntax } from "./options/args.ts";
import { type Manual, manualOf } from "./options/manual.ts";
import type { Machine, Scope } from "./scope.ts";

const CREATES = /^(?:create(?:-[\w-]+)?|mb|new)$/;

/**
 * Whether the same tool made a resource earlier in this call, so that removing it only tidies up.
 * `name` ends in the resource's own name, or is unknown because an earlier command printed it.
 */
function wasCreated(effects: readonly Effect[], program: string, name: string): boolean {
  const own = name.split(" ").at(-1) ?? "";
  if (own === "" || /prod/i.test(name)) return false;
  const runs = effects.filter((effect) => effect.kind === "run");
  return runs.slice(0, -1).some(({ program: maker, args }) => {
    if (maker !== program) return maker === program.replace(/^drop/, "create") && args.includes(own);
    if (own === "…") return args[0] === "create" || args[0] === "run";
    const isUpload = args.includes("cp") && args.at(-1) === own && !args.includes("--recursive") && !own.endsWith("/");
    return isUpload || (args.slice(0, 3).some((arg) => CREATES.test(arg)) && args.includes(own));
  });
}

/**
 * Describes what a program does, by doing it to an `Invocation`. Unless it prints or starts something, its output is
 * unknown; unless it sets `status`, so is whether it succeeds.
 */
export type Behaviour = (call: Invocation) => void;

/** How a child process differs from its parent. */
export interface Launch {
  readonly cwd?: string;
  /** `undefined` unsets a variable. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly clearEnv?: boolean;
  /** Replaces the parent's standard input; `null` closes it. */
  readonly stdin?: string | null;
  readonly stdout?: Sink;
  readonly machine?: Machine;
}

export interface ScriptLaunch extends Launch {
  readonly dialect?: Dialect;
  /** `$0`, then the arguments. */
  readonly args?: readonly string[];
  /** Shell options that are on from the start, as `set -o` names them. */
  readonly options?: readonly string[];
  readonly isZsh?: boolean;
}

const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;
const STANDARD_OUTPUT = /^(?:-|\/dev\/(?:stdout|stderr|tty|fd\/[12])|\/proc\/self\/fd\/[12])$/;

const manualFor = (program: string, words: readonly string[]): Manual | undefined =>
  words.some((word) => word.startsWith("-")) ? manualOf(program) : undefined;

/** One run of one program. Any string here may hold `UNKNOWN` or a secret's mark: see `marks.ts`. */
export class Invocation {
  /** The program's name, without its folder or `.exe`. */
  readonly name: string;
  readonly args: readonly string[];
  readonly frame: Frame;
  readonly analysis: Analysis;
  readonly scope: Scope;
  readonly disk: Disk;
  /** These lists are those of its `run` effect. */
  readonly traits: Trait[] = [];
  readonly activities: Activity[] = [];
  readonly branches: string[] = [];
  readonly messages: string[] = [];
  readonly packages: string[] = [];
  readonly codeFiles: string[] = [];
  status: Status;
  /** Whether the description has accounted for the program's output. */
  hasOutput = false;
  /** Whether it has given up, by calling `unknown`. */
  isUnknown = false;

  constructor(name: string, args: readonly string[], frame: Frame) {
    this.name = name;
    this.args = args;
    this.frame = frame;
    this.analysis = frame.analysis;
    this.scope = frame.scope;
    this.disk = new Disk(frame);
  }

  /**
   * `program` names the manual to go by. An option that it lacks gets both readings, as does one whose value could
   * pass for a verb or a program.
   */
  parse(syntax: Syntax = {}, words = this.args, program = this.name): Args {
    const manual = manualFor(program, words);
    const takesValue = (name: string, next: string): boolean => {
      if (!manual && !(syntax.optionsFirst && !this.frame.runner.knows(next))) return false;
      const isLikely = /^\d+$/.test(next);
      return isLikely !== this.analysis.reading.assumes(`the other reading of ${program} ${name}`);
    };
    return new Args(words, syntax, { manual, takesValue });
  }

  /** As `parse`, for a reader that itself allows for the values of unlisted options. */
  skim(syntax?: Syntax, words = this.args): Args {
    return new Args(words, syntax, { manual: manualFor(this.name, this.args), takesValue: () => false });
  }

  /** Takes standard input; `undefined` when nothing is piped or redirected in. */
  stdin(): string | undefined {
    return drain(this.frame);
  }

  /** The text of a file, where `-` is standard input. */
  read(path: string): string {
    return STANDARD_INPUT.test(path) ? (this.stdin() ?? "") : this.disk.read(path);
  }

  /** Notes that a file is about to be run as code. */
  runFile(path: string): void {
    const real = this.disk.locate(path);
    const entry = real === undefined ? undefined : this.analysis.overlay.lookUp(real);
    if (entry?.type === "copy") this.codeFiles.push(entry.of);
    const isUnpacked = this.analysis.hasUnpackedDownload && !this.disk.kind(path);
    this.analysis.runCode(isUnpacked ? DOWNLOADED : this.disk.downloadAt(path));
  }

  /** What a filter reads: the files, or standard input if there are none. */
  input(paths: readonly string[]): string {
    return (paths.length > 0 ? paths : ["-"]).map((path) => this.read(path)).join("");
  }

  /** Writes a file, which may be one of the names for standard output. */
  write(path: string, text: string, how?: WriteMode): void {
    if (STANDARD_OUTPUT.test(path)) this.print(text);
    else this.disk.write(path, text, how);
  }

  print(text: string): void {
    this.hasOutput = true;
    this.frame.stdout.write(text);
  }

  /** Prints something whose text takes work to find, and does that work only if a later command uses it. */
  printIfWanted(find: () => string | undefined): void {
    this.print((this.frame.stdout.wanted ? find() : undefined) ?? UNKNOWN);
  }

  /** A mark for a secret that this program fetches. `verb` completes its name, as in `auth token`. */
  credential(verb = ""): string {
    return this.analysis.taint.mark({ kind: "credential", name: shown(`${this.name} ${verb}`.trim()) });
  }

  /** Sends text off this machine, which discloses any secret in it. */
  send(text: string, to: string): void {
    this.analysis.share(text, shown(to) || this.name);
  }

  /** The text of a download. One from this machine's own servers is only unknown. */
  download(url: string): string {
    if (isLoopback(hostIn(url)) || url === "") return UNKNOWN;
    this.analysis.origin = shown(url.replace(/^\w+:\/\/(?:[^/]*@)?|[?#].*/gs, ""));
    return DOWNLOADED;
  }

  emit(change: Change): void {
    this.analysis.emit(change);
  }

  /** Destroys something beyond the local files. `host` defaults to the machine that the program runs on. */
  destroy(thing: Thing, name?: string, host = this.scope.machine?.name, database?: string): void {
    if (name && thing !== "privacy" && wasCreated(this.analysis.effects, this.name, shown(name))) return;
    this.emit({
      kind: "destroy",
      thing,
      ...(name && { name: shown(name) }),
      ...(host && { host: shown(host) }),
      ...(database && { database }),
    });
  }

  does(activity: Activity): void {
    this.activities.push(mapStrings(activity, (text) => shown(text)) as Activity);
  }

  /** Says that the program may well fail. In one reading it does, and this then returns true. */
  mayFail(): boolean {
    if (this.analysis.reading.assumes(`${this.name} ${this.args.join(" ")} fails`)) this.status = false;
    return this.status === false;
  }

  /** Says that the program fails if one of these paths is missing, whatever it does with the others. */
  needs(paths: readonly string[]): void {
    if (paths.some((path) => path !== "-" && this.disk.exists(path) === false)) this.mayFail();
  }

  /** Follows a program that copies files. Unless it `isSure` to copy them all, it may fail, and excuses only its own deletes. */
  copying(isSure: boolean, follow: () => void): void {
    const { copies } = this.analysis;
    const mark = copies.mark();
    if (isSure || !this.mayFail()) follow();
    if (!isSure) copies.expire(mark);
  }

  /** Says that the program goes on to run code that cannot be seen. */
  unknown(program = this.name): void {
    this.isUnknown = true;
    this.analysis.unknownProgramRan = true;
    this.emit({ kind: "unknown", program: shown(program) });
  }

  /** Starts another program, which takes over this one's streams and status. */
  exec(argv: readonly string[], launch: Launch = {}): void {
    if (argv.length > 0) this.status = this.frame.runner.program(argv, this.#child(launch));
  }

  /** Starts a shell on some source text. */
  script(source: string, launch: ScriptLaunch = {}): void {
    const frame = this.#child(launch);
    frame.scope.positional = launch.args ?? [this.name];
    if (launch.isZsh) frame.scope.shell = "zsh";
    for (const option of launch.options ?? []) frame.scope.options.add(option);
    this.status = this.frame.runner.script(source, launch.dialect ?? "bash", frame);
  }

  /** The output of whatever `start` launches with the given `stdout`. */
  capture(start: (stdout: Sink) => void): string {
    const output = new Capture();
    start(output);
    return output.text;
  }

  #child({ cwd, env = {}, clearEnv, stdin, stdout, machine }: Launch): Frame {
    this.hasOutput ||= stdout === undefined;
    const scope = this.scope.spawn(machine);
    if (clearEnv) scope.clearEnvironment();
    for (const [name, value] of Object.entries(env)) scope.set(name, value, true);
    if (cwd) scope.cwd = new Disk({ analysis: this.analysis, scope }).absolute(cwd);
    if (cwd && isAbsolute(cwd)) scope.guessedFolder = undefined;
    const input = stdin === undefined ? this.frame.stdin : stdin === null ? undefined : { text: stdin };
    return { ...this.frame, scope, stdin: input, stdout: stdout ?? this.frame.stdout };
  }
}
