import { lazy } from "../../system/values.ts";
import { Invocation } from "../invocation.ts";
import { javascript } from "./apis/javascript.ts";
import { perl } from "./apis/perl.ts";
import { php } from "./apis/php.ts";
import { python } from "./apis/python.ts";
import { ruby } from "./apis/ruby.ts";
import { type Library, Process, type Start } from "./process.ts";
import { evaluatorFor } from "./statements.ts";
import { type Language, tokenize } from "./tokenize.ts";
import type { Value } from "./values.ts";

const LIBRARIES: Readonly<Record<Language, () => Library>> = {
  python: lazy(python),
  javascript: lazy(javascript),
  perl: lazy(perl),
  ruby: lazy(ruby),
  php: lazy(php),
};

/**
 * Starts an interpreter for `drive` to give source to. The evaluator is light: it follows strings, paths and
 * collections through the common library calls, takes every branch that it cannot rule out, and skips the rest.
 */
export function interpret(call: Invocation, language: Language, start: Start, drive: (process: Process) => void): void {
  const { analysis } = call;
  const { effects } = analysis;
  const before = effects.length;
  const evaluate = (source: string): Value => evaluatorFor(process).block(tokenize(source, language, analysis));
  const own = new Invocation(call.name, call.args, { ...call.frame, scope: call.scope.spawn() });
  const process = new Process(own, LIBRARIES[language](), start, evaluate);
  drive(process);
  process.closeFiles();
  if (!start.isCautious) return;
  // The scripts that it starts are as much somebody's programs as it is.
  for (const [offset, { kind, source }] of effects.slice(before).entries()) {
    if (kind === "delete-unknown") effects[before + offset] = { kind: "unknown", program: call.name, source };
  }
}
