import type { Decision } from "../../engine/decisions.ts";
import { withSummary } from "../../features/explain/claim.ts";
import { specOf } from "../../features/user-hooks/events.ts";
import type { Requests } from "../../features/user-hooks/output.ts";
import { inShapeOf, overwritten } from "../../system/result-shape.ts";
import { clip } from "../../system/text.ts";
import { isRecord } from "../../system/values.ts";
import { type Answer, type HostRequest, TextReply } from "../host.ts";
import { NOBODY } from "../translate/gist.ts";

/** Past this, the model gets a preview and a file path in place of the text. */
const MAX_CONTEXT = 10_000;

/** These events have no JSON for a refusal. */
export const REFUSED_BY_EXIT_CODE: readonly string[] = [
  "TaskCreated",
  "TaskCompleted",
  "TeammateIdle",
  "WorktreeCreate",
];

const NO_WORKTREE =
  "Pawl is registered for WorktreeCreate, and no handler gave a path. If Pawl is not paused, run `pawl doctor`.";

interface Parts {
  readonly top?: object;
  readonly specific?: object;
}

export function encode(request: HostRequest, answer: Answer, requests: Requests): object | undefined {
  const text = textReply(request, answer, requests);
  if (text) return text;

  const parts = partsOf(request, answer, requests);
  const context = [...("context" in answer.outcome ? answer.outcome.context : []), ...requests.context];
  const specific = { ...requests.fields, ...addition(request, context), ...parts.specific };
  const { halt, terminalSequence } = requests;
  const reply = {
    ...parts.top,
    ...(halt && { continue: false, stopReason: halt.reason }),
    ...(terminalSequence && { terminalSequence }),
    ...(answer.notices.length > 0 && { systemMessage: answer.notices.join("\n") }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName: request.name, ...specific } }),
  };
  return Object.keys(reply).length > 0 ? reply : undefined;
}

function textReply({ name }: HostRequest, answer: Answer, { fields }: Requests): TextReply | undefined {
  if (answer.point !== "onHostEvent" && answer.point !== "beforeCompact") return undefined;
  const { decision, context } = answer.outcome;
  if (decision.kind === "deny")
    return REFUSED_BY_EXIT_CODE.includes(name) ? new TextReply(2, decision.reason) : undefined;
  if (name === "WorktreeCreate") return new TextReply(fields.worktreePath ? 0 : 2, fields.worktreePath || NO_WORKTREE);
  return name === "PreCompact" && context.length > 0 ? new TextReply(0, context.join("\n\n")) : undefined;
}

function partsOf(request: HostRequest, answer: Answer, requests: Requests): Parts {
  switch (answer.point) {
    case "beforeToolCall":
      return { specific: verdict(request, answer, requests) };
    case "afterToolCall":
      return { specific: newOutput(answer) };
    case "beforePrompt":
    case "shouldStopAfterTurn":
    case "beforeConfigChange":
    case "beforeCompact":
      return { top: block(answer.outcome.decision) };
    case "onHostEvent":
      return refusal(request, answer.outcome.decision, requests);
    case "onSessionStart":
    case "onSessionEnd":
      return {};
  }
}

const permission = (decision: string, reason?: string): object => ({
  permissionDecision: decision,
  permissionDecisionReason: reason,
});

/** Says nothing for a pass, unless the person's own hook does: `allow` skips Claude Code's own permission prompt. */
function verdict(
  { name, session }: HostRequest,
  { event, outcome: { decision, tool } }: Extract<Answer, { point: "beforeToolCall" }>,
  { permission: wish, summary }: Requests,
): object {
  if (decision.kind === "deny") return permission("deny", decision.reason);
  // Where the host ignores a rewrite, it runs an input that the guard never judged.
  const rewrite = tool.input === event.tool.input ? undefined : { updatedInput: tool.input };
  if (rewrite && name !== "PreToolUse")
    return permission("deny", `A hook rewrote this command, and ${name} cannot run the new one.`);
  if (decision.kind === "pass") {
    const isHeeded = wish && !(rewrite && wish.decision === "defer");
    return { ...(isHeeded && permission(wish.decision, wish.reason)), ...rewrite, ...described(tool.input, summary) };
  }
  if (!session.attended) return permission("deny", `${decision.reason}\n${NOBODY}`);
  return { ...permission("ask", decision.reason), ...rewrite };
}

/** The dialog shows a command's description under it. A new one forces no prompt, and keeps the "always allow" options. */
const described = (input: unknown, summary: string | undefined): object =>
  summary && isRecord(input)
    ? { updatedInput: { ...input, description: withSummary(summary, input.description) } }
    : {};

function refusal({ name }: HostRequest, decision: Decision, { permission: wish, fields }: Requests): Parts {
  if (decision.kind !== "deny") return { specific: wish && permission(wish.decision, wish.reason) };
  switch (name) {
    case "PermissionRequest": {
      const interrupt = fields.decision?.behavior === "deny" ? fields.decision.interrupt : undefined;
      return { specific: { decision: { behavior: "deny", message: decision.reason, interrupt } } };
    }
    case "PreModelSwitch":
      return { specific: permission("deny", decision.reason) };
    case "Elicitation":
    case "ElicitationResult":
      return { specific: { action: "decline", content: undefined } };
    default:
      return specOf(name).block ? { top: block(decision) } : {};
  }
}

function newOutput({ event, outcome }: Extract<Answer, { point: "afterToolCall" }>): object {
  // The output of a failed call cannot be replaced.
  if (event.result.isError || outcome.result.content === event.result.content) return {};
  const { withheld } = outcome;
  const original = event.result.content;
  return {
    updatedToolOutput:
      withheld === undefined
        ? inShapeOf(event.tool.name, original, outcome.result.content)
        : overwritten(original, withheld),
  };
}

const block = (decision: Decision): object =>
  decision.kind === "deny" ? { decision: "block", reason: decision.reason } : {};

/** Cuts the longest texts, so that one wordy hook does not crowd out those after it. */
function joinedWithin(texts: readonly string[], limit: number): string {
  const gap = "\n\n";
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  let room = limit - gap.length * (texts.length - 1);
  let share = limit;
  for (const [index, length] of lengths.entries()) {
    share = Math.max(1, Math.floor(room / (lengths.length - index)));
    if (length > share) break;
    room -= length;
  }
  return clip(texts.map((text) => clip(text, share)).join(gap), limit);
}

/** A field that the event does not have would make the whole reply invalid. */
const addition = ({ name }: HostRequest, context: readonly string[]): object =>
  context.length > 0 && specOf(name).output?.includes("additionalContext")
    ? { additionalContext: joinedWithin(context, MAX_CONTEXT) }
    : {};
