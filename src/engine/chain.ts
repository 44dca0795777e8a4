// The dispatcher. It is written with callbacks, and makes signals and timers only on demand, because each of those
// would cost more than the hooks themselves: bench/dispatch measures it.
import { onAbort } from "./abort.ts";
import { isThenable, overrun, setDeadline, type Watchdog } from "./deadline.ts";
import { messageOf, type Report } from "./errors.ts";
import { type Chain, MERGERS, type Merger } from "./merge.ts";
import type { EventOf, OutcomeOf, Point } from "./points.ts";
import type { Registered } from "./registry.ts";
import { checkReply } from "./replies.ts";
import type { Dispatched, Facts, Interceptor, InterceptorContext, SessionInfo, TraceEntry } from "./types.ts";

const CANCELLED = "the call was cancelled";

export interface Dispatch<P extends Point> {
  readonly point: P;
  readonly interceptors: readonly Registered<Interceptor<P>>[];
  readonly signal: AbortSignal | undefined;
  readonly session: SessionInfo | undefined;
  readonly report: Report;
  readonly watchdog: Watchdog;
  /** Also gets the event as the last interceptor left it. */
  finish(done: Dispatched<P>, event: EventOf<P>): void;
}

/** One interceptor's context. */
class HookRun<P extends Point> implements InterceptorContext<P> {
  declare readonly outcome: OutcomeOf<P>;
  declare readonly run: ChainRun<P>;
  declare facts?: Facts;
  declare controller?: AbortController;

  constructor(run: ChainRun<P>, outcome: OutcomeOf<P>) {
    this.run = run;
    this.outcome = outcome;
  }

  get session(): SessionInfo | undefined {
    const { session } = this.run.dispatch;
    return session && { id: session.id };
  }

  get trace(): readonly TraceEntry[] {
    return this.run.trace;
  }

  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    return this.controller.signal;
  }

  get notify(): (message: string) => void {
    return (message) => void this.run.notices.push(message);
  }

  get record(): (facts: Facts) => void {
    return (facts) => {
      this.facts = { ...this.facts, ...facts };
    };
  }
}

/** Takes one event through one point's interceptors. */
export class ChainRun<P extends Point> {
  readonly dispatch: Dispatch<P>;
  readonly notices: string[] = [];
  readonly trace: TraceEntry[] = [];
  readonly #merger: Merger<P>;
  #chain: Chain<P>;
  #index = 0;
  #hookRun!: HookRun<P>;
  /** When the current interceptor started, which is when the one before it ended. */
  #startedAt = 0;
  #isWatched = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #stopListening: (() => void) | undefined;
  #onReply!: (opinion: unknown) => void;
  #onError!: (error: unknown) => void;

  constructor(dispatch: Dispatch<P>, event: EventOf<P>) {
    const merger: Merger<P> = MERGERS[dispatch.point];
    const first = merger.isolate && dispatch.interceptors.length > 0 ? merger.isolate(event) : event;
    this.dispatch = dispatch;
    this.#merger = merger;
    this.#chain = { event: first, outcome: merger.start(first) };
  }

  start(): void {
    this.#listen();
    this.#startedAt = Date.now();
    this.#advance();
  }

  /** Runs interceptors until one has to be waited for, or none is left. */
  #advance(): void {
    const { interceptors, signal } = this.dispatch;
    while (this.#index < interceptors.length && !this.#chain.ended) {
      const { hook, matches } = this.#interceptor();
      const { event, outcome } = this.#chain;
      this.#hookRun = new HookRun(this, outcome);
      try {
        if (matches && !matches(event, outcome)) {
          this.#index++;
          continue;
        }
        if (signal?.aborted) throw signal.reason;
        const opinion = hook(event, this.#hookRun);
        if (isThenable(opinion)) return this.#wait(opinion);
        this.#take(opinion);
      } catch (error) {
        this.#fail(error);
      }
    }
    this.#finish();
  }

  #interceptor(): Registered<Interceptor<P>> {
    return this.dispatch.interceptors[this.#index] as Registered<Interceptor<P>>;
  }

  #wait(opinion: PromiseLike<unknown>): void {
    const { signal, watchdog } = this.dispatch;
    Promise.resolve(opinion).then(this.#onReply, this.#onError);
    if (!this.#isWatched) {
      this.#isWatched = true;
      watchdog.watch(this);
      this.#stopListening = signal && onAbort(signal, () => this.#cancel());
    } else if (this.#timer) this.arm();
    if (signal?.aborted) this.#cancel();
  }

  /** Makes the callbacks for hooks' promises. Making them anew silences a hook that has been given up on. */
  #listen(): void {
    const onReply = (opinion: unknown): void => {
      if (this.#onReply !== onReply) return;
      this.#take(opinion);
      this.#advance();
    };
    this.#onReply = onReply;
    this.#onError = (error) => {
      if (this.#onReply !== onReply) return;
      this.#fail(error);
      this.#advance();
    };
  }

  arm(): void {
    const { timeoutMs } = this.#interceptor();
    clearTimeout(this.#timer);
    this.#timer = setDeadline(() => this.#giveUp(overrun(timeoutMs)), this.#startedAt, timeoutMs);
  }

  /** The caller's signal has aborted. A hook that aborts it in its own call has no promise yet: `#wait` sees to that. */
  #cancel(): void {
    const hookRun = this.#hookRun;
    queueMicrotask(() => this.#hookRun === hookRun && !this.#isOver() && this.#giveUp(this.dispatch.signal?.reason));
  }

  #isOver(): boolean {
    return this.#index >= this.dispatch.interceptors.length || this.#chain.ended === true;
  }

  #giveUp(reason: unknown): void {
    this.#listen();
    this.#hookRun.controller ??= new AbortController();
    this.#hookRun.controller.abort(reason);
    this.#onError(reason);
  }

  #take(opinion: unknown): void {
    const now = Date.now();
    const { timeoutMs, idle } = this.#interceptor();
    if (idle && opinion === undefined && now === this.#startedAt && !this.#hookRun.facts) {
      this.trace.push(idle);
      this.#index++;
    } else if (now - this.#startedAt > timeoutMs) {
      this.#fail(overrun(timeoutMs)); // a hook that blocks the thread cannot be cut short, so it fails afterwards
    } else this.#merge(opinion, now);
  }

  #merge(opinion: unknown, now: number): void {
    let chain = this.#chain;
    let replied: string | undefined;
    try {
      for (const reply of Array.isArray(opinion) ? opinion : [opinion]) {
        if (reply === undefined || reply === null || chain.ended) continue;
        if (this.#interceptor().decides) chain = { ...chain, outcome: { ...chain.outcome, decision: reply } };
        else chain = this.#merger.add(chain, checkReply(this.dispatch.point, reply));
        replied = reply.kind ?? "change";
      }
    } catch (error) {
      return this.#fail(error);
    }
    this.#chain = chain;
    this.#note(now, replied === undefined ? undefined : { replied });
  }

  #fail(thrown: unknown): void {
    const { point, signal, report } = this.dispatch;
    const { name, failClosed = this.#merger.failsClosed } = this.#interceptor();
    const error = messageOf(thrown);
    const cause = signal?.aborted ? CANCELLED : `the hook "${name}" failed: ${error}`;
    const closed = failClosed ? this.#merger.close?.(this.#chain, cause) : undefined;
    this.#chain = closed ?? this.#chain;
    if (!signal?.aborted) report({ point, hook: name, message: error }, closed !== undefined);
    this.#note(Date.now(), { error });
  }

  /** Puts the current interceptor in the trace, and moves past it. */
  #note(now: number, more?: Partial<TraceEntry>): void {
    const { facts } = this.#hookRun;
    this.trace.push({ hook: this.#interceptor().name, ms: now - this.#startedAt, ...more, ...(facts && { facts }) });
    this.#startedAt = now;
    this.#index++;
  }

  #finish(): void {
    const { signal, watchdog, finish } = this.dispatch;
    if (this.#timer) clearTimeout(this.#timer);
    if (this.#isWatched) {
      watchdog.forget(this);
      this.#stopListening?.();
    }
    const isCutOff = signal?.aborted && this.#merger.failsClosed && !this.#chain.ended;
    const { event, outcome } = (isCutOff && this.#merger.close?.(this.#chain, CANCELLED)) || this.#chain;
    finish({ outcome, notices: this.notices, trace: this.trace }, event);
  }
}
