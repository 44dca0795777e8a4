import { approvalOf, reasonFor } from "../../assess/approving/approval.ts";
import type { EventContext } from "../../assess/assessment.ts";
import { forHost, type HookEvent, type HostInterceptor, type HostPlugin } from "../../protocol/reply.ts";
import { facts } from "../../records/journal/facts.ts";

/** Spares the person the host's prompt for what is plainly safe. Register it after everything that may ask or deny. */
export function autoApprove(ctx: EventContext, { point, payload, extras }: HookEvent): HostPlugin {
  const isWanted = point === "beforeToolCall" && ctx.config.autoApprove.length > 0 && !ctx.config.rules.watchOnly;
  if (!isWanted || !ctx.services?.dialog?.takesApproval(payload)) return () => {};

  const approve: HostInterceptor<"beforeToolCall"> = async ({ tool }, { outcome, record }) => {
    if (outcome.decision.kind !== "pass" || extras().permission) return undefined;
    const call = ctx.assess(tool);
    const kinds = approvalOf(call, ctx);
    if (!kinds) return undefined;
    const onlyReads = kinds.every((kind) => kind === "reads");
    if (!onlyReads && (await import("../../assess/approving/cautions.ts")).mayBeForbidden(call)) return undefined;
    const reason = reasonFor(kinds);
    record(facts({ approved: reason }));
    return forHost({ permission: { decision: "allow", reason: `Pawl approved this under autoApprove (${reason}).` } });
  };
  return (hooks) => void hooks.intercept("beforeToolCall", approve, { name: "auto-approve", failClosed: false });
}
