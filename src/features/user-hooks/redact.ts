// A hook sees a tool's output before it is redacted, and runs programs that print what they like. So what it says to the
// model is redacted as that output is. What it rewrites is left alone here: a call may need its secret.

import type { EventContext } from "../../assess/assessment.ts";
import { isRecord } from "../../system/values.ts";

/** The keys that hold words for the model, in a handler's reply and in the engine's. */
const SAID =
  /^(?:block|reason|context|message|additionalContext|permissionDecisionReason|initialUserMessage|stopReason)$/;
const HOLDS_MORE = /^(?:specific|decision)$/;

export function redactSaid(text: string, { config, workspace }: EventContext): string {
  return config.rules.watchOnly ? text : workspace.secrets.redact(text);
}

/** A copy of a reply, or of a list of them, with no secret in what it says. */
export function redactReply<T>(reply: T, ctx: EventContext): T {
  if (Array.isArray(reply)) return reply.map((each) => redactReply(each, ctx)) as T;
  if (!isRecord(reply)) return reply;
  const copy: Record<string, unknown> = { ...reply };
  for (const [key, value] of Object.entries(copy)) {
    if (typeof value === "string" && SAID.test(key)) copy[key] = redactSaid(value, ctx);
    else if (HOLDS_MORE.test(key)) copy[key] = redactReply(value, ctx);
  }
  return copy as T;
}
