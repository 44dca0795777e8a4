import { shortId, subjectsOf } from "../../assess/allowing.ts";
import type { EventContext } from "../../assess/assessment.ts";
import { hasDownloads, noteDownloads, noteSeen } from "../../assess/downloads.ts";
import { decide, findingsFrom } from "../../assess/judge.ts";
import { reasonFor } from "../../assess/message.ts";
import { checkAppliedSettings, hookSettings } from "../../assess/rules/hook-settings.ts";
import { deny } from "../../engine/decisions.ts";
import type { Point } from "../../engine/points.ts";
import type { Plugin } from "../../engine/types.ts";
import { withOptions } from "../../engine/wrap.ts";
import { toolIn } from "../../protocol/events.ts";
import { forHost, type HookEvent, type HostInterceptor, type HostPlugin } from "../../protocol/reply.ts";
import { facts } from "../../records/journal/facts.ts";
import { recordingFailure } from "../../system/failures.ts";
import { forPerson } from "../../system/language.ts";

/** Stops calls that would destroy work, disclose a secret or switch hooks off. */
export function guard(ctx: EventContext): Plugin {
  return withOptions({ name: "guard" }, (hooks) => {
    hooks.intercept("beforeToolCall", ({ tool }, hook) => {
      const call = ctx.assess(tool);
      const decision = decide(call.findings(), ctx, hook);
      const subjects = decision?.kind === "ask" ? subjectsOf(call.findings(), call) : [];
      if (subjects.length > 0) hook.record(facts({ ask: shortId(subjects), subjects }));
      if (decision?.kind !== "deny") recordingFailure(ctx.place.state, "guard", () => noteDownloads(call));
      return decision;
    });
    hooks.subscribe("afterToolCall", ({ tool }) => hasDownloads(ctx) && noteSeen(ctx.assess(tool)));

    hooks.intercept("beforeConfigChange", ({ file }, hook) => {
      const objection = checkAppliedSettings(file, ctx);
      const findings = objection ? findingsFrom(hookSettings, objection, ctx.config) : [];
      // A change of settings has no dialog to ask in.
      const decision = decide(
        findings.map((finding) => ({ ...finding, verdict: "deny" })),
        ctx,
        hook,
      );
      if (!objection || !decision) return undefined;
      const notice = {
        en: `Pawl kept a change out of this session: ${objection.source} ${objection.consequence}. It is still on disk, and the next session would load it.`,
        zh: `Pawl 没有让一项更改在本次会话中生效：${objection.translations.zh}。这项更改仍在磁盘上，下次会话会加载它。`,
      };
      hook.notify(forPerson(notice, ctx));
      return deny(decision.reason, decision.rule);
    });
  });
}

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
