// What a handler's reply comes to, as the engine's replies and the host's extras.

import { ask, deny, rewrite } from "../../engine/decisions.ts";
import type { Point, ReplyOf } from "../../engine/points.ts";
import { OWN_HOOK_RULE } from "../../protocol/hook-output.ts";
import { type ForHost, forHost, type HookEvent } from "../../protocol/reply.ts";
import { clip } from "../../system/text.ts";
import type { HandlerReply } from "./reply.ts";

/** A reason goes to the model whole, so a hook that dumps a log would fill its context. */
const MAX_REASON = 50_000;

const WITH_CONTEXT: readonly Point[] = [
  "afterToolCall",
  "beforePrompt",
  "beforeCompact",
  "onHostEvent",
  "onSessionStart",
];

type EngineReply = ReplyOf<Point> | ForHost;

/** `did` has a word for each thing that the handler did. */
export function engineReplies(
  { point, payload }: HookEvent,
  reply: HandlerReply,
): { replies: EngineReply[]; did: string[] } {
  const { additionalContext, updatedInput, updatedToolOutput, updatedMCPToolOutput, ...others } = reply.specific;
  const { permissionDecision, permissionDecisionReason, decision: proposal, ...fields } = others;
  const replies: EngineReply[] = [forHost({ fields, proposal, terminalSequence: reply.terminalSequence ?? undefined })];
  const did: string[] = [];
  const add = (word: string, ...more: EngineReply[]): void => {
    did.push(word);
    replies.push(...more);
  };

  if (reply.continue === false) add("end the turn", forHost({ halt: { reason: reply.stopReason ?? undefined } }));
  did.push(...Object.keys(fields).filter((field) => field !== "watchPaths"));
  if (proposal?.behavior === "allow") add("allow");
  if (additionalContext)
    add(
      "context",
      WITH_CONTEXT.includes(point) ? { context: additionalContext } : forHost({ context: [additionalContext] }),
    );
  const content =
    updatedToolOutput ?? (String(payload.tool_name).startsWith("mcp__") ? updatedMCPToolOutput : undefined);
  if (content !== undefined) add("rewrite", { content });

  if (reply.block !== undefined) {
    const reason = clip(reply.block, MAX_REASON);
    add("deny", point === "afterToolCall" ? { context: reason } : deny(reason, OWN_HOOK_RULE));
    return { replies, did };
  }
  if (updatedInput) add("rewrite", rewrite(updatedInput));
  const reason = permissionDecisionReason ?? undefined;
  if (permissionDecision === "ask" && point === "beforeToolCall")
    add("ask", ask(reason || "A hook asks for approval.", OWN_HOOK_RULE));
  else if (permissionDecision && permissionDecision !== "deny")
    add(permissionDecision, forHost({ permission: { decision: permissionDecision, reason } }));
  return { replies, did };
}
