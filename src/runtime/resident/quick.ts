import type { EventContext } from "../../assess/context.ts";
import { entriesFor } from "../../features/user-hooks/entries.ts";
import { sourcesInForce } from "../../features/user-hooks/user-hooks.ts";
import type { HostPoint, HostRequest } from "../../hosts/host.ts";
import { matches, RAN_AWAY } from "../../protocol/matcher.ts";
import { expecting } from "../../system/expected.ts";

const BRIEF_POINTS: readonly HostPoint[] = ["beforeToolCall", "afterToolCall", "beforePrompt", "onHostEvent"];

function runsOwnHooks({ config, place }: EventContext, { payload, views = [payload] }: HostRequest): boolean {
  const entries = entriesFor(config.hooks, payload.hook_event_name);
  const isMatched = (): boolean => entries.some(({ matcher }) => views.some((view) => matches(matcher, view)));
  return (expecting(RAN_AWAY, isMatched) ?? true) || sourcesInForce(place).length > 0;
}

function mayFormat({ config, assess }: EventContext, { occurrence }: HostRequest): boolean {
  if (config.format.length === 0 || occurrence.point !== "afterToolCall") return false;
  return assess(occurrence.event.tool)
    .actions()
    .some(({ kind }) => kind !== "shell" && kind !== "read" && kind !== "search");
}

/**
 * Whether the resident may handle an event. Whatever runs people's code or waits (a gate, a hook, a formatter, a held
 * request) gets a process of its own, which the host can cancel and which holds up nobody else.
 */
export function isQuick(ctx: EventContext, request: HostRequest): boolean {
  const { point } = request.occurrence;
  const isBrief = BRIEF_POINTS.includes(point) && request.payload.hook_event_name !== "PermissionRequest";
  return isBrief && ctx.config.resident.enabled && !runsOwnHooks(ctx, request) && !mayFormat(ctx, request);
}
