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
export async function beforeTool(engine: Engine, tool: ToolCall, origin: Origin): Promise<OutcomeOf<"beforeToolCall">> {
  const answerer = confirmation(engine.options.confirm);
  const { outcome, notices } = await engine.dispatch(
    "beforeToolCall",
    { tool },
    { ...origin, answerer, isolates: true },
  );
  engine.notify(notices);
  return outcome;
}

export async function afterTool(
  engine: Engine,
  tool: ToolCall,
  result: ToolResult,
  origin: Origin,
): Promise<OutcomeOf<"afterToolCall">> {
  const { outcome, notices } = await engine.dispatch("afterToolCall", { tool, result }, { ...origin, isolates: true });
  engine.notify(notices);
  return outcome;
}

export function resultOf({ result: { content, isError }, context, stop }: OutcomeOf<"afterToolCall">): RunToolResult {
  const ending = stop && { stop: stop.reason };
  if (typeof content === "string") return { content: [content, ...context].join("\n\n"), isError, ...ending };
  return { content, isError, ...(context.length > 0 && { context }), ...ending };
}

export async function attempt(execute: Execute, input: unknown): Promise<ToolResult> {
  try {
    return { content: await execute(input), isError: false };
  } catch (error) {
    return { content: messageOf(error), isError: true };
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
  return resultOf(await afterTool(engine, tool, await attempt(execute, tool.input), origin));
}
