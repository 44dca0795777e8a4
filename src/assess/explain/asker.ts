import { basename } from "node:path";
import type { Caller } from "../../protocol/caller.ts";
import type { Asker, Explanation } from "../../protocol/explanation.ts";
import type { ProposedCall } from "../proposed-call.ts";
import { splitClaim } from "./claim.ts";
import { safeLine } from "./concerns.ts";
import { taskIn } from "./task.ts";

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
