// The part of approvals that is always loaded. It only decides whether the rest is needed.

import type { EventContext } from "../../assess/assessment.ts";
import type { AskAnswerer } from "../../engine/answer.ts";
import type { Point } from "../../engine/points.ts";
import type { InterceptorContext, Plugin, Subscriber } from "../../engine/types.ts";
import { withOptions } from "../../engine/wrap.ts";
import { toolIn } from "../../protocol/events.ts";
import type { HookEvent, HostInterceptor, HostPlugin } from "../../protocol/reply.ts";
import { factsNamed } from "../../records/journal/facts.ts";
import { lstat } from "../../system/files.ts";
import type { Asking, LateWork } from "./asking.ts";
import { marksDir } from "./marks.ts";

const name = "approvals";

/** How long a model may go on explaining once the host has its reply. */
const REMARKS_MS = 90_000;

const ANSWER_MS = 30_000;

const events = () => import("./events.ts");

/** Files what the person should hear of, and withdraws each request once a later event shows that it is settled. */
function watching(ctx: EventContext, { point, payload }: HookEvent): Plugin {
  const event = payload.hook_event_name;
  return withOptions({ name }, (hooks) => {
    hooks.subscribe("shouldStopAfterTurn", async (_event, done) => {
      const [gate] = factsNamed(done, "gate");
      // While background tasks run, the gates have only been put off.
      if (gate === "passed" || (gate === "unverified" && factsNamed(done, "causes").join() !== "background"))
        (await events()).onGateResult(gate === "passed" ? undefined : done.notices.join("\n"), ctx);
    });
    const refused = event === "PermissionDenied" && toolIn(payload);
    if (refused) hooks.subscribe(point, async () => (await events()).onRefusal(ctx.assess(refused), payload, ctx));
    if (point === "beforeToolCall" || !lstat(marksDir(ctx))) return;
    const turnOver = async (): Promise<void> => (await events()).onTurnOver(ctx);
    hooks.subscribe("afterToolCall", async ({ tool }) => (await events()).onCallOver(tool, ctx));
    hooks.subscribe("beforePrompt", ({ byPerson }) => byPerson && turnOver());
    hooks.subscribe("shouldStopAfterTurn", (_event, { outcome }) => outcome.decision.kind === "pass" && turnOver());
    hooks.subscribe("onSessionEnd", async () => (await events()).onSessionOver(ctx));
    if (event === "Interrupt" || event === "StopFailure") hooks.subscribe(point, turnOver);
    if (event === "PostToolBatch") hooks.subscribe(point, async () => (await events()).onBatchOver(payload, ctx));
  });
}

export interface Approvals {
  readonly plugin: HostPlugin;
  /** For the dispatch. Absent while Pawl is paused. */
  readonly answerer?: AskAnswerer;
}

/** Takes each ask and permission request to the person, wherever they are. */
export function approvals(ctx: EventContext, event: HookEvent, { paused }: { readonly paused: boolean }): Approvals {
  const { point, payload, extras } = event;
  const requested = payload.hook_event_name === "PermissionRequest" && toolIn(payload);
  if (paused || (point !== "beforeToolCall" && !requested)) return { plugin: watching(ctx, event) };

  const later: LateWork[] = [];
  const asking = (hook: InterceptorContext): Asking => ({
    ctx,
    event,
    hook,
    afterwards: (work) => void later.push(work),
  });
  const finish: Subscriber<Point> = (_event, late) =>
    later.length > 0 && Promise.all(later.map((work) => work(late.signal)));
  const hold: HostInterceptor<"onHostEvent"> = async (_event, hook) =>
    requested && !extras().approval
      ? (await events()).onPermissionRequest(ctx.assess(requested), asking(hook))
      : undefined;
  return {
    plugin(hooks) {
      hooks.subscribe(point, finish, { name, timeoutMs: REMARKS_MS });
      hooks.intercept("onHostEvent", hold, { name, timeoutMs: Infinity });
      hooks.use(watching(ctx, event));
    },
    answerer: {
      name,
      timeoutMs: ANSWER_MS,
      failClosed: false, // the ask then stands as it was
      answer: async (tool, ask, hook) => (await events()).onAsk(ctx.assess(tool), ask, hook.trace, asking(hook)),
    },
  };
}
