import { slashed } from "../system/paths.ts";
import { mayUseZsh } from "../system/shell.ts";
import type { Analysis } from "./analysis.ts";
import { UNKNOWN } from "./marks.ts";
import { ZSH } from "./readings.ts";
import { variableText } from "./secret-text.ts";
import type { Function as FunctionDefinition } from "./shell/syntax.ts";

/** Somewhere other than the disk that Pawl can see: a server, a pod or a container. */
export interface Machine {
  readonly name: string;
  /** A throwaway container, in which nothing but the mounts is worth keeping. */
  readonly ephemeral?: boolean;
  /** A server that this call has started with no data, so that a database on it is empty. */
  readonly isNewServer?: boolean;
  /** Local folders that it sees. `outside` is a real, absolute path. */
  readonly mounts?: readonly { readonly inside: string; readonly outside: string; readonly readOnly?: boolean }[];
}

export interface ShellFunction {
  readonly body: FunctionDefinition["body"];
  /** How many calls of it are running. */
  depth: number;
}

interface Variable {
  /** One item for a plain variable, any number for an array. `undefined` once it has been unset. */
  readonly items: readonly string[] | undefined;
  readonly exported: boolean;
  readonly isArray?: boolean;
}

/** One shell process's own state. */
export class Scope {
  /** Absolute and, as in a shell, with symlinks left in. It may hold `UNKNOWN`. */
  cwd: string;
  /** Set while `cwd` is a folder that does not exist: where the shell really is if that `cd` failed. */
  fallbackCwd: string | undefined;
  /** Set while `cwd` rests on a guess: the folder in which the call is assumed to have started. */
  guessedFolder: string | undefined;
  machine: Machine | undefined;
  /** The `agent's` shell is the one that its host has chosen, and does not name. */
  shell: "bash" | "zsh" | "either" | "agent's" = "bash";
  /** `$0`, then the arguments. */
  positional: readonly string[] = ["bash"];
  /** Names as `set -o` and `shopt` give them. */
  options = new Set<string>();
  functions = new Map<string, ShellFunction>();
  aliases = new Map<string, string>();
  /** Code to run when this shell ends. */
  traps: string[] = [];
  /** Why the commands that follow are being skipped. */
  jump: "exit" | "return" | "break" | "continue" | undefined;
  /** True once code that cannot be read has run here, and may have set any variable. */
  open = false;
  /** What brings back the variables that the running function's `local` ones hide. */
  locals: (() => void)[] = [];
  #variables = new Map<string, Variable>();
  #inheritsEnvironment = true;
  readonly #analysis: Analysis;

  constructor(analysis: Analysis, cwd: string) {
    this.#analysis = analysis;
    this.cwd = cwd;
  }

  mayBeZsh(): boolean {
    return this.shell === "agent's" ? mayUseZsh(this.#analysis.workspace.place.env) : this.shell !== "bash";
  }

  /** Ask only where the two shells differ: if it may be either, the call is then followed once for each. */
  isZsh(): boolean {
    return this.shell === "zsh" || (this.mayBeZsh() && this.#analysis.reading.assumes(ZSH));
  }

  isArray(name: string): boolean {
    return this.#variables.get(name)?.isArray === true;
  }

  get(name: string): string | undefined {
    return this.items(name)?.[0];
  }

  items(name: string): readonly string[] | undefined {
    if (name === "PWD") return [slashed(this.cwd)];
    const variable = this.#variables.get(name);
    if (variable) return variable.items;
    const { workspace, taint } = this.#analysis;
    const { env, home } = workspace.place;
    const inherited = this.#inheritsEnvironment ? (name === "HOME" ? slashed(home) : env[name]) : undefined;
    const text = variableText(name, typeof inherited === "string" ? inherited : undefined, taint);
    return text !== undefined ? [text] : this.open ? [UNKNOWN] : undefined;
  }

  set(name: string, value: string | readonly string[] | undefined, exported = false): void {
    const wasExported = this.#variables.get(name)?.exported ?? this.#inherited().includes(name);
    const items = typeof value === "string" ? [value] : value;
    const isExported = exported || wasExported || this.options.has("allexport");
    this.#variables.set(name, { items, exported: isExported, isArray: Array.isArray(value) });
  }

  /** Returns the function that puts a variable back as it is now. */
  save(name: string): () => void {
    const saved = this.#variables.get(name);
    return () => void (saved ? this.#variables.set(name, saved) : this.#variables.delete(name));
  }

  /** The value that this call itself gave a variable, as opposed to one from the environment. */
  assigned(name: string): string | undefined {
    return this.#variables.get(name)?.items?.[0];
  }

  /** All the variables that this call itself has set and exported. */
  assignments(): [name: string, value: string][] {
    return [...this.#variables].flatMap(([name, { items, exported }]) =>
      exported && items?.[0] ? [[name, items[0]]] : [],
    );
  }

  /** The variables that are set; with `exportedOnly`, those that a child process gets. */
  names(exportedOnly: boolean): string[] {
    const own = [...this.#variables].filter(([, { exported }]) => exported || !exportedOnly).map(([name]) => name);
    return [...new Set([...this.#inherited(), ...own])].filter((name) => this.items(name));
  }

  clearEnvironment(): void {
    this.#variables.clear();
    this.#inheritsEnvironment = false;
  }

  /** A subshell: it starts the same, and nothing it changes comes back. */
  fork(): Scope {
    const twin = Object.assign(new Scope(this.#analysis, this.cwd), this, { traps: [], locals: [] });
    twin.options = new Set(this.options);
    twin.functions = new Map(this.functions);
    twin.aliases = new Map(this.aliases);
    twin.#variables = new Map(this.#variables);
    twin.#inheritsEnvironment = this.#inheritsEnvironment;
    return twin;
  }

  /** A child process, which gets only the exported variables. On another `machine` it gets none. */
  spawn(machine?: Machine): Scope {
    const child = new Scope(this.#analysis, this.cwd);
    child.machine = machine ?? this.machine;
    child.guessedFolder = child.machine ? undefined : this.guessedFolder;
    child.open = this.open || machine !== undefined;
    child.functions = new Map(machine ? [] : this.functions); // `export -f` is not tracked
    child.#inheritsEnvironment = this.#inheritsEnvironment && !machine;
    if (machine) {
      child.cwd = "/home/user";
      child.set("HOME", child.cwd, true);
    } else child.#variables = new Map([...this.#variables].filter(([, { exported }]) => exported));
    return child;
  }

  /** Continues after a choice that cannot be foreseen: what the branches disagree on becomes unknown. */
  merge(branches: readonly Scope[]): void {
    const [first, ...others] = branches;
    if (!first) return;
    const { taint, reading } = this.#analysis;
    const changed = branches.flatMap((branch) =>
      [...branch.#variables].filter(([name, variable]) => variable !== this.#variables.get(name)),
    );
    for (const name of new Map(changed).keys()) {
      const values = branches.map((branch) => branch.items(name)?.join("\0"));
      const agreed = values.every((value) => value === values[0]);
      const exported = branches.some((branch) => branch.#variables.get(name)?.exported);
      this.#variables.set(name, {
        items: agreed ? first.items(name) : [taint.blur(values.join(""))],
        exported,
        isArray: first.isArray(name),
      });
    }
    // A write to an unknown folder could not be judged, so each folder gets a reading too.
    const chosen = (): Scope | undefined => branches.find(({ cwd }) => reading.assumes(`the shell goes on in ${cwd}`));
    this.cwd = others.every(({ cwd }) => cwd === first.cwd) ? first.cwd : (chosen()?.cwd ?? UNKNOWN);
    this.fallbackCwd = branches.find(({ fallbackCwd }) => fallbackCwd)?.fallbackCwd;
    this.guessedFolder = branches.find(({ guessedFolder }) => guessedFolder)?.guessedFolder;
    this.positional = first.positional;
    for (const branch of branches) {
      this.open ||= branch.open;
      this.traps.push(...branch.traps);
      for (const [name, body] of branch.functions) this.functions.set(name, body);
    }
  }

  #inherited(): string[] {
    return this.#inheritsEnvironment ? Object.keys(this.#analysis.workspace.place.env) : [];
  }
}
