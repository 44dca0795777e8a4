import { checkOptions, SIGNAL, TEXT } from "./checks.ts";
import type { Engine, LoopState } from "./engine.ts";
import type { EventOf, OutcomeOf, Point, ToolCall, ToolResult } from "./points.ts";
import { runTool } from "./run-tool.ts";
import type { Execute, RunToolResult, Session, SessionOptions, Turn } from "./types.ts";

const DEFAULT_MAX_REFUSALS = 8;

export const randomId = (): string => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 12)}`;

/** What a loop has to remember between points. It starts at once, and each method waits for that. */
export class LoopSession<Message = unknown, Model = unknown> implements Session<Message, Model>, LoopState {
  readonly id: string;
  readonly engine: Engine;
  readonly signal: AbortSignal | undefined;
  readonly started: Promise<void>;
  readonly pending: string[] = [];
  stopped: string | undefined;
  replacesFailures = true;
  #turn = 0;
  #refusals = 0;
  #ending: Promise<unknown> | undefined;

  constructor(engine: Engine, { id = randomId(), signal }: SessionOptions = {}) {
    this.id = id;
    this.engine = engine;
    this.signal = signal;
    this.started = this.#dispatch("onSessionStart", { source: "startup" }, signal).then(({ context }) => {
      this.pending.push(...context);
    });
  }

  #dispatch<P extends Point>(point: P, event: EventOf<P>, signal?: AbortSignal): Promise<OutcomeOf<P>> {
    return this.engine.outcomeOf(point, event, { signal, session: this });
  }

  /** An abort skips hooks, so the outcome of a point that it cut off must not be acted on. */
  async #pass<P extends Point>(point: P, event: EventOf<P>): Promise<OutcomeOf<P>> {
    await this.started;
    const outcome = await this.#dispatch(point, event, this.signal);
    this.signal?.throwIfAborted();
    return outcome;
  }

  async prompt(text: string, byPerson = true): Promise<void> {
    this.stopped = undefined;
    this.#refusals = 0;
    const { decision, context } = await this.#pass("beforePrompt", { text, byPerson });
    if (decision.kind === "deny") throw new Error(decision.reason);
    this.pending.push(...context);
  }

  async countTurn(): Promise<void> {
    await this.#pass("onTurnStart", { turn: ++this.#turn });
  }

  async startTurn(current: { model: Model; messages: readonly Message[] }): Promise<Turn<Message, Model>> {
    await this.countTurn();
    const event = { turn: this.#turn, model: current.model, messages: [...current.messages] };
    const { model, messages, context } = await this.#pass("prepareNextTurn", event);
    return { model, messages: [...messages], context: [...this.pending.splice(0), ...context] } as Turn<Message, Model>;
  }

  async convertToLlm(history: readonly Message[]): Promise<Message[]> {
    const { messages, withheld } = await this.#pass("convertToLlm", { messages: history });
    if (withheld !== undefined) throw new Error(withheld);
    return [...messages] as Message[];
  }

  async runTool(tool: ToolCall, execute: Execute): Promise<ToolResult> {
    await this.started;
    return this.keepRequests(await runTool(this.engine, tool, execute, { signal: this.signal, session: this }));
  }

  /** All that waits for the model, as one message. */
  takePending(): string {
    return this.pending.splice(0).join("\n\n");
  }

  /** Keeps what a call's hooks asked of the run. */
  keepRequests({ content, isError, context = [], stop }: RunToolResult): ToolResult {
    this.pending.push(...context);
    this.stopped ??= stop;
    return { content, isError };
  }

  async endTurn(turn: { calledTools: boolean; text?: string; backgroundTasks?: number }): Promise<boolean> {
    await this.started;
    const isOver = (): boolean => this.stopped !== undefined || this.signal?.aborted === true;
    if (isOver()) return false;
    const event = { backgroundTasks: 0, ...turn, turn: this.#turn, refusals: this.#refusals };
    const { decision, stop } = await this.#dispatch("shouldStopAfterTurn", event, this.signal);
    this.stopped ??= stop?.reason;
    if (isOver()) return false;
    if (decision.kind === "pass") return turn.calledTools;

    const { maxRefusals = DEFAULT_MAX_REFUSALS } = this.engine.options;
    if (!turn.calledTools && this.#refusals++ >= maxRefusals) {
      this.engine.notify([`pawl: the run ended at maxRefusals (${maxRefusals}), against this: ${decision.reason}`]);
      return false;
    }
    this.pending.push(decision.reason);
    return true;
  }

  /** Only the first call counts. */
  async end(failure?: { readonly error?: unknown; readonly aborted?: boolean }): Promise<void> {
    const unfailed = this.stopped === undefined ? "done" : "stopped";
    const reason = this.signal?.aborted || failure?.aborted ? "aborted" : failure ? "error" : unfailed;
    const event = { reason, ...(failure?.error !== undefined && { error: failure.error }) };
    this.#ending ??= this.started.then(() => this.#dispatch("onSessionEnd", event));
    await this.#ending;
  }

  /** Ends the session when `work` does, however it does. */
  async around<T>(work: () => T | PromiseLike<T>): Promise<T> {
    try {
      const value = await work();
      await this.end();
      return value;
    } catch (error) {
      await this.end({ error });
      throw error;
    }
  }
}

export async function runSession<T>(
  engine: Engine,
  loop: (session: Session) => T | PromiseLike<T>,
  options: SessionOptions = {},
): Promise<T> {
  if (typeof loop !== "function") throw new TypeError("session takes the function that runs the loop.");
  checkOptions(options, { id: TEXT, signal: SIGNAL }, "session");
  const session = new LoopSession(engine, options);
  // Without `this`, so that a loop can take its methods apart.
  const view: Session = {
    id: session.id,
    prompt: (text) => session.prompt(text),
    startTurn: (current) => session.startTurn(current),
    convertToLlm: (messages) => session.convertToLlm(messages),
    runTool: (tool, execute) => session.runTool(tool, execute),
    endTurn: (turn) => session.endTurn(turn),
  };
  await session.started;
  return session.around(() => loop(view));
}
