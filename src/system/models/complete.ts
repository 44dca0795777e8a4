import type { Config } from "../config/schema.ts";
import type { Place } from "../place.ts";
import { askCli } from "./cli.ts";
import { isUnderWay, modelsDir, reserve } from "./ledger.ts";
import { type Completion, estimateTokens, type Question, type Route } from "./model.ts";

/** Set for a host's program while it answers. It holds the id of the call, so nobody else can set it to any effect. */
const MARKER = "PAWL_MODEL_CALL";

export interface ModelCall {
  readonly place: Place;
  readonly settings: Config["model"];
  readonly route: Route;
  /** What the call is for, as the ledger shows it. */
  readonly purpose: string;
  readonly signal?: AbortSignal;
}

/** Whether this process was started by one of Pawl's own model calls, through a hook that could not be switched off. */
export function isInsideModelCall({ env, state }: Place): boolean {
  const id = env[MARKER];
  return id !== undefined && isUnderWay(state, id);
}

/** Asks one question, within the deadline and the daily cap. Whatever it started has ended when it settles. */
export async function complete(question: Question, call: ModelCall): Promise<Completion> {
  const { place, settings, route, purpose } = call;
  if (isInsideModelCall(place)) throw new Error("one of Pawl's own model calls may not start another");
  call.signal?.throwIfAborted();
  const input = estimateTokens(question);
  const { id, settle } = reserve(place.state, settings, purpose, input + question.maxOutputTokens);

  const deadline = new AbortController();
  const late = new Error(`the model gave no answer in ${settings.timeout} s (model.timeout)`);
  const timer = setTimeout(() => deadline.abort(late), settings.timeout * 1000);
  const signal = call.signal ? AbortSignal.any([call.signal, deadline.signal]) : deadline.signal;
  try {
    const completion = await (route.provider === "host"
      ? askCli(route, question, { cwd: modelsDir(place.state), env: { ...place.env, [MARKER]: id }, signal })
      : (await import("./endpoint.ts")).askEndpoint(route, question, { env: place.env, signal }));
    settle("done", completion.usage);
    return completion;
  } catch (error) {
    settle("failed", { input, output: 0 });
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
