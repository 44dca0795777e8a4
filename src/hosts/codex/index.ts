import type { ToolCall } from "../../engine/points.ts";
import type { Env } from "../../system/place.ts";
import { callIn, type Fields, fieldsOf, mayPrecedeTool, optionalText, requiredText, sessionIn } from "../fields.ts";
import type { Host, HostRequest } from "../host.ts";
import { actionsOf, type Translated, type Where } from "../translate/calls.ts";
import { type FlatReply, flatten, joined, unlessEmpty } from "../translate/flat-reply.ts";
import { asRepeat, requestOf, textOf } from "../translate/request.ts";
import { servicesOf } from "../translate/services.ts";
import { settings } from "./settings.ts";
import { callOf, folderOf, sessionFolderBeside, wasJudgedAsPatch } from "./tools.ts";

const WITH_CONTEXT = /^(?:SessionStart|UserPromptSubmit|PreToolUse|PostToolUse|SubagentStart)$/;

function placed(given: ToolCall, where: Where, transcript: string | undefined): Translated {
  const folder = folderOf(given.id, transcript, where.cwd);
  const call = callOf(given, { ...where, cwd: folder ?? where.cwd });
  return folder ? { ...call, cwd: call.cwd ?? folder } : { ...call, tool: { ...call.tool, folderUnknown: true } };
}

function decode(payload: Fields, env: Env): HostRequest {
  const text = (key: string): string | undefined => optionalText(payload, key);
  const name = requiredText(payload, "hook_event_name");
  const [cwd, transcript, parent] = [text("cwd"), text("transcript_path"), text("parent_tool_use_id")];
  const session = { ...sessionIn("codex", payload), attended: false, replacesOutput: true };
  const general = { name, as: name, session, cwd, fields: payload };
  if (!/ToolUse$|^PermissionRequest$/.test(name)) return requestOf(general);

  const where = { cwd: cwd ?? ".", env };
  const projectDir = text("workspace_cwd") ?? sessionFolderBeside(where, transcript);
  const given = { ...callIn(payload), ...(parent && { id: parent }) };
  const event = { ...general, projectDir, call: callOf(given, where) };
  if (name === "PostToolUse")
    return requestOf({ ...event, output: { text: textOf(payload.tool_response), failed: false } });
  if (name !== "PreToolUse") return requestOf(event);
  // A patch in a heredoc comes twice: as the shell call, and then as a patch.
  if (parent && wasJudgedAsPatch(parent, transcript)) return asRepeat(requestOf(event));
  return requestOf(given.name === "Bash" && !projectDir ? { ...event, call: placed(given, where, transcript) } : event);
}

/** Codex runs the call if a reply has a key too many, an `ask` or an `allow` with no new input. */
function replyTo(
  name: string,
  { refusal, allow, input, output, context, halt }: FlatReply,
): [top: object, specific: object] {
  const added = { additionalContext: WITH_CONTEXT.test(name) ? context : undefined };
  const block = (reason: string | undefined): object => (reason ? { decision: "block", reason } : {});
  switch (name) {
    case "PreToolUse":
      if (refusal) return [{}, { permissionDecision: "deny", permissionDecisionReason: refusal }];
      return [{}, input === undefined ? added : { ...added, permissionDecision: "allow", updatedInput: input }];
    case "PermissionRequest":
      if (refusal) return [{}, { decision: { behavior: "deny", message: refusal } }];
      return [{}, allow && input === undefined ? { decision: { behavior: "allow" } } : {}];
    case "PostToolUse":
      return [block(output), { additionalContext: joined(context, halt) }];
    case "PreCompact":
      return [refusal ? { continue: false, stopReason: refusal } : {}, {}];
    default:
      return [block(/^UserPromptSubmit$|Stop$/.test(name) ? refusal : undefined), added];
  }
}

export const codex: Host = {
  id: "codex",
  settings,
  services: servicesOf({
    program: "codex",
    args: [
      ...["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"],
      ...["hooks", "shell_tool", "view_image", "multi_agent", "apps", "plugins", "goals"].map(
        (feature) => `--config=features.${feature}=false`,
      ),
      '--config=web_search="disabled"',
    ],
    answerIn(rows) {
      const { text } = fieldsOf(rows.findLast(({ item }) => fieldsOf(item).type === "agent_message")?.item);
      const usage = fieldsOf(rows.findLast((row) => row.usage)?.usage);
      return { text, input: usage.input_tokens, output: usage.output_tokens };
    },
  }),
  decode,
  encode(request, reply) {
    const flat = flatten(request, reply);
    const [top, specific] = replyTo(request.name, flat);
    const hookSpecificOutput = unlessEmpty(specific) && { hookEventName: request.name, ...specific };
    return unlessEmpty({ ...top, systemMessage: flat.notice, hookSpecificOutput });
  },
  encodeNotice: (systemMessage) => ({ systemMessage }),
  outputEvent: "PostToolUse",
  encodeWithheld: (reason) => ({ decision: "block", reason, systemMessage: reason }),
  actionsOf,
  mustFailClosed: mayPrecedeTool(/^PreToolUse$/),
};
