import { withoutSummary } from "../../protocol/summary.ts";
import { isRecord } from "../../system/values.ts";
import type { ProposedCall } from "../proposed-call.ts";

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
