// A hook sees a tool's output before it is redacted, and runs programs that print what they like. So what it says to the
// model is redacted as that output is. What it rewrites is left alone here: a call may need its secret.

import type { EventContext } from "../../assess/assessment.ts";
import { isRecord } from "../../system/values.ts";
import { redacted } from "../../workspace/secrets/scan.ts";

/** The keys that hold words for the model, in a handler's reply and in the engine's. */
const SAID =
  /^(?:block|reason|context|message|additionalContext|permissionDecisionReason|initialUserMessage|stopReason)$/;
const HOLDS_MORE = /^(?:specific|decision)$/;

export async function redactSaid(text: string, { config, workspace }: EventContext): Promise<string> {
  return config.rules.watchOnly ? text : redacted(text, workspace.secrets);
}

/** A copy of a reply, or of a list of them, with no secret in what it says. */
export async function redactReply<T>(reply: T, ctx: EventContext): Promise<T> {
  if (Array.isArray(reply)) return (await Promise.all(reply.map((each) => redactReply(each, ctx)))) as T;
  if (!isRecord(reply)) return reply;
  const copy: Record<string, unknown> = { ...reply };
  for (const [key, value] of Object.entries(copy)) {
    if (typeof value === "string" && SAID.test(key)) copy[key] = await redactSaid(value, ctx);
    else if (HOLDS_MORE.test(key)) copy[key] = await redactReply(value, ctx);
  }
  return copy as T;
}
