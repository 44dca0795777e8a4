import type { ToolResult } from "../engine/points.ts";
import type { Extras } from "./extras.ts";

/**
 * All that a host is told about one event. Everything in it is settled: a host puts as much of it as it can into its own
 * words, and decides nothing. At most one of `refusal` and `question` is there.
 */
export interface Reply extends Pick<Extras, "permission" | "halt" | "terminalSequence" | "summary" | "fields"> {
  /** Why the call, prompt or stop is refused. */
  readonly refusal?: string;
  /** What to ask the person before the call runs. Only where one can be asked. */
  readonly question?: string;
  /** The call's new input, in the host's words. */
  readonly input?: unknown;
  /** What to put in place of the tool's result. `withheld` says why, if none of the result may be shown. */
  readonly output?: Pick<ToolResult, "content"> & { readonly withheld?: string };
  /** For the model. */
  readonly context: readonly string[];
  /** For the person. */
  readonly notices: readonly string[];
}
