import type { AskAnswerer } from "./answer.ts";
import { copy } from "./copy.ts";
import { type Decision, deny, PASS } from "./decisions.ts";
import type { DispatchOptions, Engine } from "./engine.ts";
import { messageOf } from "./errors.ts";
import type { OutcomeOf, ToolCall, ToolResult } from "./points.ts";
import type { Confirm, Execute, RunToolResult } from "./types.ts";

type Origin = Pick<DispatchOptions, "signal" | "session">;

const confirmation = (confirm: Confirm | undefined): AskAnswerer => ({
  name: "confirm",
  timeoutMs: Infinity,
  failClosed: true,
  async answer(tool, ask, { signal }) {
    const refuse = (why: string): Decision => deny(`${why}: ${ask.reason}`, ask.rule);
    if (!confirm) return refuse("Blocked until a person approves");
    try {
      const agreed = await confirm({ tool: copy(tool), ask, signal });
      return agreed === true ? PASS : refuse("Blocked, because the person declined");
    } catch (error) {
      return refuse(`Blocked, because no answer came (${messageOf(error)})`);
    }
  },
});

/** The first half of a call. Its decision is a pass or a deny, since any ask has been answered. */
export function beforeTool(engine: Engine, tool: ToolCall, origin: Origin): Promise<OutcomeOf<"beforeToolCall">> {
  const answerer = confirmation(engine.options.confirm);
  return engine.outcomeOf("beforeToolCall", { tool }, { ...origin, answerer, isolates: true });
}

export function afterTool(
  engine: Engine,
  tool: ToolCall,
  result: ToolResult,
  origin: Origin,
): Promise<OutcomeOf<"afterToolCall">> {
  return engine.outcomeOf("afterToolCall", { tool, result }, { ...origin, isolates: true });
}

export function resultOf({ result: { content, isError }, context, stop }: OutcomeOf<"afterToolCall">): RunToolResult {
  const ending = stop && { stop: stop.reason };
  if (typeof content === "string") return { content: [content, ...context].join("\n\n"), isError, ...ending };
  return { content, isError, ...(context.length > 0 && { context }), ...ending };
}

export async function attempt(
  execute: Execute,
  input: unknown,
): Promise<{ result: ToolResult; thrown?: { error: unknown } }> {
  try {
    return { result: { content: await execute(input), isError: false } };
  } catch (error) {
    return { result: { content: messageOf(error), isError: true }, thrown: { error } };
  }
}

export async function runTool(
  engine: Engine,
  requested: ToolCall,
  execute: Execute,
  origin: Origin,
): Promise<RunToolResult> {
  if (typeof requested?.name !== "string") throw new TypeError("runTool takes a call such as { id, name, input }.");
  if (typeof execute !== "function") throw new TypeError("runTool needs the function that runs the tool.");
  const { decision, tool } = await beforeTool(engine, requested, origin);
  if (decision.kind !== "pass") return { content: decision.reason || "Blocked by a hook.", isError: true };
  if (origin.signal?.aborted) return { content: "Blocked, because the call was cancelled.", isError: true };
  const { result } = await attempt(execute, tool.input);
  return resultOf(await afterTool(engine, tool, result, origin));
}
