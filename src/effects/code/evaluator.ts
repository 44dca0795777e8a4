import type { Process } from "./process.ts";
import type { Tokens } from "./token.ts";
import type { Value } from "./values.ts";

/** The parts of the evaluator call one another through this, so that none imports a part that imports it. */
export interface Evaluator {
  readonly process: Process;
  expression(tokens: Tokens): Value;
  /** Follows statements, and returns the value of the last. */
  block(tokens: Tokens): Value;
  closure(parameters: Tokens, body: Tokens): Value;
}
