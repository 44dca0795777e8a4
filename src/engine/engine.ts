import { type AskAnswerer, asLastLink } from "./answer.ts";
import { ChainRun } from "./chain.ts";
import { copy } from "./copy.ts";
import { Watchdog, withDeadline } from "./deadline.ts";
import { messageOf, type Report } from "./errors.ts";
import type { EventOf, OutcomeOf, Point } from "./points.ts";
import { checkPoint, type Registered, Registry } from "./registry.ts";
import { Deliveries } from "./subscribers.ts";
import type {
  Dispatched,
  HooksOptions,
  Interceptor,
  InterceptorContext,
  InterceptorOptions,
  SessionInfo,
  Subscriber,
} from "./types.ts";

/** By name, because each bundle has its own copy of this module. */
export const ENGINE = Symbol.for("pawl-hooks.engine");

/** The engine behind what `createHooks` returned. Adapters and the shipped plugins need more than users do. */
export function engineOf(hooks: object): Engine {
  const engine = (hooks as { [ENGINE]?: Engine } | undefined)?.[ENGINE];
  if (!engine) throw new TypeError("The hooks must be what createHooks() returned.");
  return engine;
}

/** What the engine knows of the loop that an event comes from. */
export interface LoopState extends SessionInfo {
  /** Text for the model that it has not been given yet. */
  readonly pending: string[];
  /** Why a hook ended the run. The next prompt starts another. */
  stopped: string | undefined;
  /** Whether the loop can replace the output of a call that failed. */
  replacesFailures: boolean;
}

export interface DispatchOptions {
  readonly signal?: AbortSignal;
  readonly session?: LoopState;
  readonly answerer?: AskAnswerer;
  /** Whether the caller's interceptors each get their own copy of the event, so that only their replies count. */
  readonly isolates?: boolean;
}

/** Makes the hooks for one event. They take the place of the mount in that event's chain and trace. */
export type Mount = (point: Point, event: EventOf<Point>, session?: LoopState) => object | PromiseLike<object>;

const DEFAULT_TIMEOUT_MS = 30_000;

/** A broken handler must not change an outcome, and only the console is left to tell. */
function callHandler(name: string, tell: () => unknown): void {
  new Promise((resolve) => resolve(tell())).catch((error) =>
    console.error(`pawl: ${name} failed: ${messageOf(error)}`),
  );
}

/** The outcome holds the very call or result that later hooks judge, so a hook gets a copy of that too. */
export const isolatedContext = <P extends Point>(context: InterceptorContext<P>): InterceptorContext<P> => ({
  session: context.session,
  notify: context.notify,
  record: context.record,
  get signal() {
    return context.signal;
  },
  get outcome() {
    return copy(context.outcome);
  },
});

const isolated = <P extends Point>(entry: Registered<Interceptor<P>>): Registered<Interceptor<P>> => ({
  ...entry,
  hook: (event, context) => entry.hook(copy(event), isolatedContext(context)),
});

export class Engine {
  readonly options: HooksOptions;
  readonly interceptors: Registry;
  readonly subscribers: Registry;
  readonly deliveries: Deliveries;
  readonly #watchdog = new Watchdog();
  readonly #mounts = new Set<unknown>();
  readonly #forbidden = new Map<Point, string>();

  constructor(options: HooksOptions) {
    const { timeoutMs = DEFAULT_TIMEOUT_MS } = options;
    this.options = options;
    this.interceptors = new Registry(timeoutMs);
    this.subscribers = new Registry(timeoutMs);
    this.deliveries = new Deliveries(this.#report);
  }

  readonly #report: Report = (failure, closed) => {
    const { onError } = this.options;
    if (onError) callHandler("onError", () => onError(failure));
    else if (!closed) console.error(`pawl: the hook "${failure.hook}" failed at ${failure.point}: ${failure.message}`);
  };

  notify(notices: readonly string[]): void {
    const { onNotice = console.error } = this.options;
    for (const notice of notices) callHandler("onNotice", () => onNotice(notice));
  }

  register(registry: Registry, point: Point, hook: unknown, options?: InterceptorOptions): () => void {
    if (registry === this.subscribers && options?.failClosed) {
      throw new TypeError("A subscriber changes nothing, so it cannot fail closed.");
    }
    if (registry === this.subscribers && options?.last) {
      throw new TypeError("Subscribers run in parallel, so none can be last.");
    }
    const refusal = this.#forbidden.get(point);
    if (refusal) throw new TypeError(refusal);
    return registry.add(point, hook, options);
  }

  /** `options` are for making the hooks: a mount that fails counts as an interceptor that did. */
  mount(point: Point, mount: Mount, options: InterceptorOptions<EventOf<Point>>): void {
    this.register(this.interceptors, point, mount, options);
    this.#mounts.add(mount);
  }

  uses(point: Point): boolean {
    return this.interceptors.at(point).length + this.subscribers.at(point).length > 0;
  }

  /** Makes a hook on any of these points an error, whether it is there already or comes later. */
  forbid(points: readonly Point[], framework: string): void {
    const refusal = (point: Point): string => `${framework} cannot honour ${point}, so a hook on it would never run.`;
    const used = points.find((point) => this.uses(point));
    if (used) throw new TypeError(refusal(used));
    for (const point of points) this.#forbidden.set(point, refusal(point));
  }

  dispatch<P extends Point>(point: P, event: EventOf<P>, options: DispatchOptions): Promise<Dispatched<P>> {
    if (this.#mounts.size > 0 || options.isolates) return this.#assembleAndRun(point, event, options);
    return this.#run(point, event, options, this.interceptors.at(point), this.subscribers.at(point));
  }

  /** Dispatches for a loop, whose `onNotice` gets the notices. */
  async outcomeOf<P extends Point>(point: P, event: EventOf<P>, options: DispatchOptions): Promise<OutcomeOf<P>> {
    const { outcome, notices } = await this.dispatch(point, event, options);
    this.notify(notices);
    return outcome;
  }

  async #assembleAndRun<P extends Point>(
    point: P,
    event: EventOf<P>,
    options: DispatchOptions,
  ): Promise<Dispatched<P>> {
    const interceptors: Registered<Interceptor<P>>[] = [];
    const subscribers = [...this.subscribers.at<Subscriber<P>>(point)];
    for (const entry of this.interceptors.at<Interceptor<P>>(point)) {
      if (!this.#mounts.has(entry.hook)) {
        interceptors.push(options.isolates ? isolated(entry) : entry);
        continue;
      }
      try {
        if (entry.matches && !entry.matches(event)) continue;
        const mount = entry.hook as unknown as Mount;
        const inner = engineOf(
          await withDeadline(() => mount(point, event, options.session), entry.timeoutMs, options.signal),
        );
        interceptors.push(...inner.interceptors.at<Interceptor<P>>(point));
        subscribers.push(...inner.subscribers.at<Subscriber<P>>(point));
      } catch (error) {
        interceptors.push({ ...entry, hook: () => Promise.reject(error) });
      }
    }
    return this.#run(point, event, options, interceptors, subscribers);
  }

  #run<P extends Point>(
    point: P,
    event: EventOf<P>,
    { signal, session, answerer }: DispatchOptions,
    registered: readonly Registered<Interceptor<P>>[],
    subscribers: readonly Registered<Subscriber<P>>[],
  ): Promise<Dispatched<P>> {
    return new Promise((resolve) => {
      if (registered.length === 0) checkPoint(point);
      const interceptors = answerer ? [...registered, asLastLink(answerer) as Registered<Interceptor<P>>] : registered;
      const finish = (done: Dispatched<P>, last: EventOf<P>): void => {
        if (subscribers.length > 0) this.deliveries.post(point, subscribers, { ...done, event: last }, session);
        resolve(done);
      };
      const dispatch = { point, interceptors, signal, session, report: this.#report, watchdog: this.#watchdog, finish };
      new ChainRun(dispatch, event).start();
    });
  }
}
