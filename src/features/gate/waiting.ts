// Which calls wait for a gate. Every call asks this. It looks for the pin, which may hold a gate that the config has lost,
// and goes no further unless some gate has a `before`.
import type { Assessment, EventContext } from "../../assess/assessment.ts";
import { type Departure, departuresIn } from "../../effects/checks/departures.ts";
import type { ToolCall } from "../../engine/points.ts";
import type { Gate } from "../../system/config/schema.ts";
import { gatesInForce, readPin } from "./pin.ts";

export interface GatedDeparture extends Departure {
  readonly gates: readonly Gate[];
}

function findDepartures(tool: ToolCall, ctx: EventContext): GatedDeparture[] {
  const early = gatesInForce(readPin(ctx), ctx.config).filter(({ before }) => before?.length);
  if (early.length === 0) return [];
  return departuresIn(tool.name, ctx.assess(tool).effects(), ctx.workspace)
    .map((departure) => ({ ...departure, gates: early.filter(({ before }) => before?.includes(departure.moment)) }))
    .filter(({ gates }) => gates.length > 0);
}

const found = new WeakMap<Assessment, readonly GatedDeparture[]>();

/** Worked out once for a call, however often it is asked for. */
export function gatedDepartures(tool: ToolCall, ctx: EventContext): readonly GatedDeparture[] {
  const call = ctx.assess(tool);
  const departures = found.get(call) ?? findDepartures(tool, ctx);
  found.set(call, departures);
  return departures;
}

export const waitsForGate = (tool: ToolCall, ctx: EventContext): boolean => gatedDepartures(tool, ctx).length > 0;
