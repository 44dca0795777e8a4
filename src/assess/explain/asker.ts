import { basename } from "node:path";
import type { Caller } from "../../protocol/caller.ts";
import type { Asker, Explanation } from "../../protocol/explanation.ts";
import { withoutSummary } from "../../protocol/summary.ts";
import { sessionRecords } from "../../records/journal/reader.ts";
import { MACHINE_PROMPT } from "../../records/journal/record.ts";
import { oneLine } from "../../system/text.ts";
import { isRecord, wordSet } from "../../system/values.ts";
import type { ProposedCall } from "../proposed-call.ts";
import { safeLine } from "./concerns.ts";

const PROMPTS_BACK = 10;

const GO_AHEAD = wordSet(`
  y yes yeah yep ok okay sure fine good great please thanks thank you go on ahead continue proceed do it that keep going
  carry try again retry sounds looks lgtm approved
`);
const CHINESE_GO_AHEAD = /好的|可以|没问题|继续|同意|谢谢|重试|再试一次|[好是对行嗯请吧的]/g;

/** Whether a prompt only tells the agent to go on, so that the task before it still holds. */
export function isGoAhead(prompt: string): boolean {
  const words =
    prompt
      .toLowerCase()
      .replace(CHINESE_GO_AHEAD, " ")
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.every((word) => GO_AHEAD.has(word));
}

/** What the person last asked of this session. The journal has masked it. */
export function taskIn({ place, session }: Caller): string | undefined {
  const prompts: string[] = [];
  for (const { summary, verdict } of sessionRecords(place.state, session, "beforePrompt")) {
    if (summary === MACHINE_PROMPT || verdict === "deny") continue;
    if (prompts.push(summary) >= PROMPTS_BACK || !isGoAhead(summary)) break;
  }
  const task = prompts.find((prompt) => !isGoAhead(prompt)) ?? prompts[0];
  return task && oneLine(task, 300);
}

/** Where agents say why they want a call. These fields change nothing about what runs. */
const CLAIM_KEYS = ["description", "justification", "explanation", "instruction"];

/** A call's input without the agent's reason, and that reason. An unknown tool's `description` may be its content. */
export function splitClaim(call: ProposedCall): { input: unknown; claim?: string } {
  const actions = call.actions();
  const isKnown = actions.length > 0 && actions.every(({ kind }) => kind !== "opaque");
  if (!isKnown || !isRecord(call.tool.input)) return { input: call.tool.input };
  const fields = Object.entries(call.tool.input);
  const said = fields.find(([key, value]) => CLAIM_KEYS.includes(key) && typeof value === "string")?.[1];
  const input = Object.fromEntries(fields.filter(([key]) => !CLAIM_KEYS.includes(key)));
  return { input, claim: typeof said === "string" ? withoutSummary(said) : undefined };
}

export function askerIn(caller: Caller, agentType?: unknown): Asker {
  const { session, place } = caller;
  const subagent = session.agent && (typeof agentType === "string" && agentType ? agentType : session.agent);
  const branch = caller.workspace.repositoryAt(place.cwd)?.branch();
  return {
    host: session.host,
    project: safeLine(caller, basename(place.project) || place.project, 80),
    branch: branch && safeLine(caller, branch, 80),
    subagent: subagent && safeLine(caller, subagent, 60),
  };
}

/** Adds who asks, what for, and the reason that they give. */
export function withAsker(explanation: Explanation, call: ProposedCall, agentType?: unknown): Explanation {
  const { claim } = splitClaim(call);
  return {
    ...explanation,
    asker: askerIn(call, agentType),
    task: taskIn(call),
    claim: claim && safeLine(call, claim, 300),
  };
}
