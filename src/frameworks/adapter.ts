// What the adapters share. They only translate: every decision is the engine's.

import { checkOptions, TEXT } from "../engine/checks.ts";
import type { Deny } from "../engine/decisions.ts";
import { type Engine, engineOf } from "../engine/engine.ts";
import type { Point, ToolCall, ToolResult } from "../engine/points.ts";
import { afterTool, attempt, beforeTool, resultOf } from "../engine/run-tool.ts";
import type { LoopSession } from "../engine/session.ts";
import type { Execute } from "../engine/types.ts";
import { isRecord, jsonOf } from "../system/values.ts";
import type { AdapterOptions, AnyHooks } from "./options.ts";

const CODING_AGENTS_ONLY: readonly Point[] = ["beforeCompact", "beforeConfigChange", "onHostEvent"];

/** Checks an adapter's arguments, and makes a hook on a point that the framework `lacks` an error. */
export function setUp(hooks: AnyHooks, options: AdapterOptions, framework: string, lacks: Point[] = []): Engine {
  const engine = engineOf(hooks);
  checkOptions(options, { sessionId: TEXT }, "withHooks");
  engine.forbid([...CODING_AGENTS_ONLY, ...lacks], framework);
  return engine;
}

export const watchesTools = (engine: Engine): boolean => engine.uses("beforeToolCall") || engine.uses("afterToolCall");

export const asText = (content: unknown): string => (typeof content === "string" ? content : jsonOf(content));

/** The text of a message's content, which is a string or a list of parts. */
export const textIn = (content: unknown): string =>
  Array.isArray(content)
    ? content.flatMap((part) => (isRecord(part) && typeof part.text === "string" ? part.text : [])).join("\n")
    : String(content ?? "");

/** Some frameworks and providers drop the error flag, so the text itself must say that the call did not run. */
function refusalOf({ reason, rule }: Pick<Deny, "reason" | "rule">): string {
  if (/^(?:Pawl blocked|Blocked)\b/.test(reason)) return reason;
  return `Blocked${rule ? ` [${rule}]` : ""}: ${reason}`;
}

export type Admission = { readonly tool: ToolCall; readonly refusal?: string };

/** The first half of a call. `signal` is the framework's own for this call, if it has one. */
export async function admit(session: LoopSession, requested: ToolCall, signal = session.signal): Promise<Admission> {
  await session.started;
  const { decision, tool } = await beforeTool(session.engine, requested, { signal, session });
  return decision.kind === "pass" ? { tool } : { tool, refusal: refusalOf(decision) };
}

/** The second half. */
export async function review(
  session: LoopSession,
  tool: ToolCall,
  result: ToolResult,
  signal = session.signal,
): Promise<ToolResult> {
  return session.keepRequests(resultOf(await afterTool(session.engine, tool, result, { signal, session })));
}

export interface Ran extends ToolResult {
  /** Present if the tool threw and no hook changed the result, so that the framework can have its own error. */
  readonly thrown?: { readonly error: unknown };
}

/** Both halves, around the tool. */
export async function runHooked(
  session: LoopSession,
  requested: ToolCall,
  execute: Execute,
  signal = session.signal,
): Promise<Ran> {
  const { tool, refusal } = await admit(session, requested, signal);
  if (refusal !== undefined || signal?.aborted) return { content: refusal ?? "Blocked: cancelled", isError: true };
  const { result: raw, thrown } = await attempt(execute, tool.input);
  const result = await review(session, tool, raw, signal);
  return result.isError && result.content === raw.content ? { ...result, thrown } : result;
}

/** Keeps changes to a history that the framework will not keep, and lays them over its next version. */
export class Amendments<Message> {
  readonly #keyOf: (message: Message) => unknown;
  #theirs: readonly unknown[] = [];
  #ours: readonly Message[] = [];

  constructor(keyOf: (message: Message) => unknown) {
    this.#keyOf = keyOf;
  }

  /** A history that does not carry on from the last one has been replaced by its owner, and stands as it is. */
  apply(history: readonly Message[]): Message[] {
    const carriesOn = this.#theirs.every(
      (key, at) => at < history.length && key === this.#keyOf(history[at] as Message),
    );
    return carriesOn ? [...this.#ours, ...history.slice(this.#theirs.length)] : [...history];
  }

  keep(theirs: readonly Message[], ours: readonly Message[]): void {
    this.#theirs = theirs.map(this.#keyOf);
    this.#ours = ours;
  }
}

/** `target` with some members replaced. The rest still run on `target` itself, whose private fields they may need. */
export function overriding<T extends object>(target: T, members: object, current: () => object = () => target): T {
  return new Proxy(target, {
    get(_target, key) {
      if (Object.hasOwn(members, key)) return Reflect.get(members, key);
      const value: unknown = Reflect.get(current(), key);
      return typeof value === "function" && key !== "constructor" ? value.bind(current()) : value;
    },
  });
}
