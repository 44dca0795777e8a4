// The part of spoken bans that is always loaded. It only decides whether the rest is needed.
import type { EventContext } from "../../assess/assessment.ts";
import type { Plugin } from "../../engine/types.ts";
import { withOptions } from "../../engine/wrap.ts";
import { bansOf } from "../../records/bans.ts";

/** Every ban has one of these. */
const MAY_FORBID =
  /\b(?:no|not|never|don['’]?t|\w+n['’]t|avoid|refrain|stop|stay|keep|leave|off|only|before|first|instead|rather)\b|[别不勿禁避先才]|只读/i;

/** Keeps what the person forbids in a prompt, for the guard to enforce until a later prompt lifts it. */
export function spokenBans(ctx: EventContext): Plugin {
  if (ctx.session.agent || ctx.config.rules.verdicts["custom.spoken"] === "pass") return () => {};
  return withOptions({ name: "bans" }, (hooks) => {
    hooks.intercept("beforePrompt", async ({ text, typed = text, byPerson }, hook) => {
      if (byPerson && (MAY_FORBID.test(typed) || bansOf(ctx).length > 0))
        (await import("./hear.ts")).hear(typed, ctx, hook);
    });
  });
}
