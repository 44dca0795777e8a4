import { approvalOf } from "../../assess/approving/approval.ts";
import type { EventContext } from "../../assess/assessment.ts";
import { forHost, type HookEvent, type HostInterceptor, type HostPlugin } from "../../protocol/reply.ts";
import { facts } from "../../records/journal/facts.ts";

/** Spares the person the host's prompt for what is plainly safe. Register it after everything that may ask or deny. */
export function autoApprove(ctx: EventContext, { point, payload, extras }: HookEvent): HostPlugin {
  const isWanted = point === "beforeToolCall" && ctx.config.autoApprove.length > 0 && !ctx.config.rules.watchOnly;
  if (!isWanted || !ctx.services?.dialog?.takesApproval(payload)) return () => {};

  const approve: HostInterceptor<"beforeToolCall"> = ({ tool }, { outcome, record }) => {
    if (outcome.decision.kind !== "pass" || extras().permission) return undefined;
    const reason = approvalOf(ctx.assess(tool), ctx);
    if (reason === undefined) return undefined;
    record(facts({ approved: reason }));
    return forHost({ permission: { decision: "allow", reason: `Pawl approved this under autoApprove (${reason}).` } });
  };
  return (hooks) => void hooks.intercept("beforeToolCall", approve, { name: "auto-approve", failClosed: false });
}
