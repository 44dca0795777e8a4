// What a handler may print.
import * as v from "valibot";
import { isRecord, lazy } from "../system/values.ts";

function buildSchema() {
  const text = v.nullish(v.string());
  const flag = v.nullish(v.boolean());
  const object = v.nullish(v.custom<Record<string, unknown>>(isRecord, "must be an object"));
  const permission = v.object({
    behavior: v.picklist(["allow", "deny"]),
    updatedInput: object,
    updatedPermissions: v.nullish(v.array(v.unknown())),
    message: text,
    interrupt: flag,
  });
  const specific = v.object({
    hookEventName: v.string(),
    additionalContext: text,
    permissionDecision: v.nullish(v.picklist(["allow", "deny", "ask", "defer"])),
    permissionDecisionReason: text,
    updatedInput: object,
    updatedToolOutput: v.optional(v.unknown()),
    updatedMCPToolOutput: v.optional(v.unknown()),
    classifierContext: text,
    decision: v.nullish(permission),
    retry: flag,
    action: v.nullish(v.picklist(["accept", "decline", "cancel"])),
    content: object,
    sessionTitle: text,
    initialUserMessage: text,
    watchPaths: v.nullish(v.array(v.string())),
    reloadSkills: flag,
    displayContent: text,
    worktreePath: text,
  });
  return v.object({
    continue: flag,
    stopReason: text,
    systemMessage: text,
    terminalSequence: text,
    decision: v.nullish(v.picklist(["approve", "block"])),
    reason: text,
    hookSpecificOutput: v.nullish(specific),
  });
}

export const outputSchema = lazy(buildSchema);

export type HookOutput = v.InferOutput<ReturnType<typeof buildSchema>>;
export type SpecificOutput = Omit<NonNullable<HookOutput["hookSpecificOutput"]>, "hookEventName">;
export type OutputField = keyof SpecificOutput;

/** The rule under which the person's own hooks ask and deny. */
export const OWN_HOOK_RULE = "hook.own";
