import type { Dialect } from "./action.ts";
import type { Analysis } from "./analysis.ts";
import type { Scope } from "./scope.ts";

/** Whether a command succeeds; `undefined` when only running it would tell. */
export type Status = boolean | undefined;

export const not = (status: Status): Status => (status === undefined ? undefined : !status);

export const all = (statuses: readonly Status[]): Status =>
  statuses.includes(false) ? false : statuses.includes(undefined) ? undefined : true;

export const any = (statuses: readonly Status[]): Status => not(all(statuses.map(not)));

export interface Sink {
  write(text: string): void;
  /** Whether the exact text matters to what comes next. If not, a program need not work it out. */
  readonly wanted: boolean;
  /** The real path of the file that it is redirected to. */
  readonly file?: string;
  /** For a file: calls back with what holds the output, once that is written. */
  whenSaved?(keep: (holder: string) => void): void;
}

/** Standard input. Reading takes from `text`, so the next reader gets what is left. */
export interface Input {
  text: string;
}

/** Everything that a command runs in. */
export interface Frame {
  readonly analysis: Analysis;
  readonly runner: Runner;
  readonly scope: Scope;
  /** Absent when nothing is piped or redirected in. */
  readonly stdin: Input | undefined;
  readonly stdout: Sink;
  readonly stderr: Sink;
  /** The redirections of the command whose own output is piped. zsh adds them to the pipe. */
  readonly besidePipe?: readonly unknown[];
}

/** Shells run programs and programs start shells. Both go through this, so neither imports the other. */
export interface Runner {
  program(argv: readonly string[], frame: Frame): Status;
  /** Whether a word is the name of a program that is described. */
  knows(word: string): boolean;
  /** A whole shell process, from its start to its exit. */
  script(source: string, dialect: Dialect, frame: Frame): Status;
  /** Bash source in the frame's own scope, as `eval` and `source` run it. */
  evaluate(source: string, frame: Frame): Status;
}

export const DISCARD: Sink = { write() {}, wanted: false };

export class Capture implements Sink {
  text = "";
  readonly wanted: boolean;

  constructor(wanted = true) {
    this.wanted = wanted;
  }

  write(text: string): void {
    this.text += text;
  }
}

/** Takes all that is left of standard input. */
export function drain({ stdin }: Frame): string | undefined {
  const text = stdin?.text;
  if (stdin) stdin.text = "";
  return text;
}
