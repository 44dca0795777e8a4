import type { Invocation } from "../../invocation.ts";
import { isKnown } from "../../marks.ts";
import { environmentVariable, spelling } from "../environment.ts";
import { Files } from "../files.ts";
import { parsePowerShell, type Script } from "./syntax.ts";
import { ANYTHING, fromPaths, fromStatus, fromText, textOf, type Value } from "./values.ts";

const MAX_ITERATIONS = 2000;

/** One PowerShell process. Its variables share one scope, and only `$env:` ones reach the programs it starts. */
export class PowerShellState {
  readonly call: Invocation;
  readonly files: Files;
  /** Follows statements and returns what they output. */
  readonly run: (script: Script) => Value;
  readonly functions = new Map<string, Script>();
  readonly locations: string[] = [];
  /** Why the statements that follow are being skipped. */
  jump: "exit" | "return" | "break" | "continue" | undefined;
  readonly #variables = new Map<string, Value>();

  constructor(call: Invocation, run: (script: Script) => Value) {
    this.call = call;
    this.files = new Files(call);
    this.run = (script) => call.analysis.nested(() => run(script));
  }

  parse(source: string): Script {
    return parsePowerShell(source, this.call.analysis);
  }

  /** A variable that nothing here has set may come from a profile or an earlier call, so it is unknown. */
  get(name: string): Value {
    const key = keyOf(name);
    if (key.startsWith("env:")) {
      const text = environmentVariable(this.call.frame, name.slice(4));
      return text === undefined ? ANYTHING : fromText(text);
    }
    if (key === "true" || key === "false") return fromStatus(key === "true");
    if (key === "null") return [];
    if (key === "pwd") return fromPaths([this.call.scope.cwd]);
    const { home } = this.call.analysis.workspace.place;
    if (key === "home") return fromText(home);
    if (key === "profile") return fromText(`${home}/Documents/PowerShell/Microsoft.PowerShell_profile.ps1`);
    return this.#variables.get(key) ?? ANYTHING;
  }

  set(name: string, value: Value): void {
    const { scope, frame } = this.call;
    if (keyOf(name).startsWith("env:")) scope.set(spelling(frame, name.slice(4)), textOf(value), true);
    else this.#variables.set(keyOf(name), value);
  }

  /** Runs a block with `$_` set. */
  apply(block: Script, subject: Value): Value {
    const outer = this.get("_");
    this.set("_", subject);
    const output = this.run(block);
    this.set("_", outer);
    if (this.jump === "return") this.jump = undefined;
    return output;
  }

  /** Runs a loop. Past a limit, one unknown item stands for the rest. */
  each(items: Value, body: (item: Value) => Value): Value {
    const rest = textOf(items.slice(MAX_ITERATIONS));
    const passes = [...items.slice(0, MAX_ITERATIONS), ...(rest ? fromText(this.call.analysis.taint.blur(rest)) : [])];
    const output = passes.flatMap((item) => {
      if (this.jump === "continue") this.jump = undefined;
      return this.jump ? [] : body([item]);
    });
    if (this.jump === "break" || this.jump === "continue") this.jump = undefined;
    return output;
  }

  /** What is left of a value after a change that cannot be followed. */
  blur(value: Value): Value {
    const text = textOf(value);
    return isKnown(text) ? ANYTHING : fromText(this.call.analysis.taint.blur(text));
  }
}

const keyOf = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^(?:script|global|local|using):/, "")
    .replace(/^psitem$/, "_");
