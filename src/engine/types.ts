import type { Ask } from "./decisions.ts";
import type { EventOf, OutcomeOf, Point, ReplyOf, ToolCall, ToolResult } from "./points.ts";

export type Facts = Readonly<Record<string, unknown>>;

export interface SessionInfo {
  readonly id: string;
}

export interface InterceptorContext<P extends Point = Point, Message = unknown, Model = unknown> {
  /** What the interceptors before this one add up to. */
  readonly outcome: OutcomeOf<P, Message, Model>;
  /** Aborts when the hook's deadline passes or the caller gives up. */
  readonly signal: AbortSignal;
  /** Present inside `hooks.session` and under an adapter. */
  readonly session?: SessionInfo;
  /** Tells the person something. The model does not see it. */
  notify(message: string): void;
  /** Adds facts to this hook's entry in the trace. */
  record(facts: Facts): void;
}

/** What one interceptor did. One whose matcher did not match has no entry. */
export interface TraceEntry {
  readonly hook: string;
  /** Whole milliseconds. */
  readonly ms: number;
  /** The reply's `kind`, or `change` for one that has none; of several, the last. Absent for no opinion. */
  readonly replied?: string;
  readonly error?: string;
  readonly facts?: Facts;
}

export interface Dispatched<P extends Point, Message = unknown, Model = unknown> {
  readonly outcome: OutcomeOf<P, Message, Model>;
  readonly notices: readonly string[];
  readonly trace: readonly TraceEntry[];
}

export interface SubscriberContext<P extends Point, Message = unknown, Model = unknown>
  extends Dispatched<P, Message, Model> {
  /** Aborts when the subscriber's deadline passes. */
  readonly signal: AbortSignal;
  readonly session?: SessionInfo;
}

/** Several replies, such as a rewrite and an ask, count in order. */
// biome-ignore lint/suspicious/noConfusingVoidType: lets a hook with no return statement be an interceptor
export type Opinion<Reply> = Reply | readonly Reply[] | undefined | void;

export type Interceptor<P extends Point, Message = unknown, Model = unknown> = (
  event: EventOf<P, Message, Model>,
  context: InterceptorContext<P, Message, Model>,
) => Opinion<ReplyOf<P, Message, Model>> | PromiseLike<Opinion<ReplyOf<P, Message, Model>>>;

/** Gets its own copy of the final event and outcome, once the outcome is settled. What it returns is ignored. */
export type Subscriber<P extends Point, Message = unknown, Model = unknown> = (
  event: EventOf<P, Message, Model>,
  context: SubscriberContext<P, Message, Model>,
) => unknown;

/**
 * Whole names joined by `|`, in which `*` is any text; a regular expression; or a test of the event. The first two
 * are held against the tool's name, or the session's `source` or `reason`. A test that throws fails its hook.
 */
export type Matcher<Event> = string | RegExp | ((event: Event) => boolean);

export interface HookOptions<Event = never> {
  /** Shown in traces and failures. Defaults to the function's name. */
  readonly name?: string;
  readonly matcher?: Matcher<Event>;
  readonly timeoutMs?: number;
}

export interface InterceptorOptions<Event = never> extends HookOptions<Event> {
  /** Whether a failure denies, or withholds a result or the messages. It is the default only before a tool call. */
  readonly failClosed?: boolean;
  /** Runs after every interceptor without this, so that it judges what they have made of the event. */
  readonly last?: boolean;
}

export interface HookFailure {
  readonly point: Point;
  readonly hook: string;
  readonly message: string;
}

/** Only `true` lets the call run. It has no deadline, and an abort does not wait for it. */
export type Confirm = (request: { tool: ToolCall; ask: Ask; signal: AbortSignal }) => boolean | PromiseLike<boolean>;

export interface HooksOptions {
  /** The deadline of hooks that set none. 30 seconds unless given. */
  readonly timeoutMs?: number;
  /** Answers an ask in `runTool`. Without it, an ask denies. */
  readonly confirm?: Confirm;
  /** How many stops may be refused after one prompt. 8 unless given. */
  readonly maxRefusals?: number;
  /** Hears of every hook that throws or overruns. Without it, failures that deny nothing go to `console.error`. */
  readonly onError?: (failure: HookFailure) => void;
  /** Gets what hooks tell the person in `runTool` and in a session. `console.error` unless given. */
  readonly onNotice?: (message: string) => void;
}

export interface CallOptions {
  readonly signal?: AbortSignal;
}

export interface SessionOptions extends CallOptions {
  /** Plugins keep what they know under this, so give the same one to go on with a conversation. Random unless given. */
  readonly id?: string;
}

/** Gets the input as the hooks' replies left it. What it returns is the result's content, and what it throws is an error result. */
export type Execute = (input: unknown) => unknown;

export interface RunToolResult extends ToolResult {
  /** What hooks added for the model, if the content is no string that it could be joined to. */
  readonly context?: readonly string[];
  /** Why a hook wants the run to end, if one does. */
  readonly stop?: string;
}

export interface Turn<Message, Model> {
  readonly model: Model;
  readonly messages: Message[];
  /** All that hooks have had for the model since the last turn. Append each as a user message. */
  readonly context: readonly string[];
}

/** One conversation of a loop. After an abort, `prompt`, `startTurn` and `convertToLlm` reject with its reason. */
export interface Session<Message = unknown, Model = unknown> extends SessionInfo {
  /** Announces what the person said, which starts a new run. Rejects with the reason if `beforePrompt` denies it. */
  prompt(text: string): Promise<void>;
  /** Runs `onTurnStart` and `prepareNextTurn`. Carry on with the model and messages that it returns. */
  startTurn(current: { readonly model: Model; readonly messages: readonly Message[] }): Promise<Turn<Message, Model>>;
  /** The messages to send in one model call. Rejects if a hook with `failClosed` failed. */
  convertToLlm(messages: readonly Message[]): Promise<Message[]>;
  /** As `hooks.runTool`, except that the session takes care of `context` and `stop`. */
  runTool(tool: ToolCall, execute: Execute): Promise<ToolResult>;
  /** Runs `shouldStopAfterTurn`, and tells whether to take another turn. With no hooks, that is `calledTools`. */
  endTurn(turn: { readonly calledTools: boolean; readonly text?: string }): Promise<boolean>;
}

export type Plugin<Message = unknown, Model = unknown> = (hooks: Hooks<Message, Model>) => void;

export interface Hooks<Message = unknown, Model = unknown> {
  /** Interceptors run one after another, in registration order. Returns the function that unregisters. */
  intercept<P extends Point>(
    point: P,
    interceptor: Interceptor<P, Message, Model>,
    options?: InterceptorOptions<EventOf<P, Message, Model>>,
  ): () => void;
  /** Subscribers run in parallel and can neither change nor delay the outcome. Returns the function that unregisters. */
  subscribe<P extends Point>(
    point: P,
    subscriber: Subscriber<P, Message, Model>,
    options?: HookOptions<EventOf<P, Message, Model>>,
  ): () => void;
  use(plugin: Plugin<Message, Model>): Hooks<Message, Model>;
  use(plugin: Plugin): Hooks<Message, Model>;
  /** Runs one point's hooks. Never rejects because of a hook. */
  dispatch<P extends Point>(
    point: P,
    event: EventOf<P, Message, Model>,
    options?: CallOptions,
  ): Promise<Dispatched<P, Message, Model>>;
  /** Runs a tool between its hooks. A refusal, an abort and a throwing tool all come back as error results. */
  runTool(tool: ToolCall, execute: Execute, options?: CallOptions): Promise<RunToolResult>;
  /** Runs a loop between `onSessionStart` and `onSessionEnd`, and settles as the loop does. */
  session<T>(loop: (session: Session<Message, Model>) => T | PromiseLike<T>, options?: SessionOptions): Promise<T>;
  /** Resolves once every subscriber that has been told of something is done or past its deadline. */
  settled(): Promise<void>;
}
