import type { Action } from "../effects/action.ts";
import type { ToolCall } from "../engine/points.ts";
import type { Caller } from "../protocol/caller.ts";
import type { Explanation } from "../protocol/explanation.ts";
import type { Verdict } from "../system/config/schema.ts";
import { lazy } from "../system/values.ts";
import type { StoredMoment } from "../workspace/recorder/moment.ts";
import { findingsOn } from "./judge.ts";
import { type ProposedCall, proposeCall } from "./proposed-call.ts";
import type { Finding } from "./rule.ts";

/** All that Pawl makes of one call. Making it costs nothing, and asking it changes nothing. */
export interface Assessment extends ProposedCall {
  /** What the rules object to, denials first. */
  findings(): readonly Finding[];
  verdict(): Verdict;
  /** What it would do and why Pawl minds, for a person. The code for this is loaded only when it is asked for. */
  explanation(): Promise<Explanation>;
}

export function assess(caller: Caller, tool: ToolCall, readActions: () => readonly Action[]): Assessment {
  const call = proposeCall(caller, tool, readActions);
  const findings = lazy(() => findingsOn(call));
  return {
    ...call,
    findings,
    verdict: () => findings()[0]?.verdict ?? "pass",
    explanation: lazy(async () => (await import("./explain/explain.ts")).explain(call, findings())),
  };
}

/** What every feature is given. It remembers what it saw of the disk, so it serves one event. */
export interface EventContext extends Caller {
  /** When the event came in. */
  readonly at: number;
  /** The same assessment for the same call, however many features ask. `actions` are for a call that no host has made. */
  assess(tool: ToolCall, actions?: readonly Action[]): Assessment;
  /** The work tree at this moment, recorded once however many features ask. Throws if Pawl's store cannot be written. */
  look(root: string): StoredMoment;
}
