import type { EventContext } from "../../assess/context.ts";
import { reasonFor } from "../../assess/message.ts";
import { deny } from "../../engine/decisions.ts";
import type { Point } from "../../engine/points.ts";
import type { HookEvent, HostInterceptor, HostPlugin } from "../../protocol/extras.ts";
import { forHost } from "../../protocol/extras.ts";
import { toolIn } from "../../protocol/payload.ts";
import { facts } from "../../records/journal/facts.ts";

/** A hook's approval of a permission request must not answer the guard's question, or run an input that it never saw. */
export function checkProposals(ctx: EventContext, { point, payload, extras }: HookEvent): HostPlugin {
  const check: HostInterceptor<Point> = (_event, { record }) => {
    const { proposal } = extras();
    const tool = toolIn(payload);
    if (proposal?.behavior !== "allow" || !tool) return undefined;
    const call = ctx.assess({ ...tool, input: proposal.updatedInput ?? tool.input });
    const [first] = ctx.config.rules.watchOnly ? [] : call.findings();
    if (!first) return forHost({ approval: proposal });
    if (first.verdict === "deny") return deny(reasonFor(call.findings(), ctx), first.rule);
    return record(facts({ leftToPerson: first.rule }));
  };
  return (hooks) => {
    if (payload.hook_event_name === "PermissionRequest") hooks.intercept(point, check, { name: "guard" });
  };
}
