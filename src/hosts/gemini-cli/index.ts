import type { Env } from "../../system/place.ts";
import { type Fields, fieldsIn, fieldsOf, mayPrecedeTool, optionalText, requiredText } from "../fields.ts";
import type { Host, HostRequest } from "../host.ts";
import { actionsOf, idOf, SHELL } from "../translate/calls.ts";
import { flatten, joined, unlessEmpty } from "../translate/flat-reply.ts";
import { holdsFeedback } from "../translate/prompts.ts";
import { requestOf, textOf } from "../translate/request.ts";
import { servicesOf } from "../translate/services.ts";
import { lastLineWith, tailOf } from "../translate/tail.ts";
import { settings } from "./settings.ts";
import { callOf, EXIT_CODE, HOOK_CONTEXT, splitPrompt } from "./tools.ts";

/** PreCompress is left out: it comes before every request to the model, whether or not anything is compressed. */
export const EVENTS: Readonly<Record<string, string>> = {
  SessionStart: "SessionStart",
  BeforeAgent: "UserPromptSubmit",
  BeforeTool: "PreToolUse",
  AfterTool: "PostToolUse",
  AfterAgent: "Stop",
  SessionEnd: "SessionEnd",
  Notification: "Notification",
};

/** Gemini CLI forgets a refusal at the next tool call. A hook that goes by `stop_hook_active` would never let go. */
function followsRefusal(transcript: string | undefined): boolean {
  const prompt = lastLineWith(tailOf(transcript, 4 * 1024 * 1024), '"type":"user","content":[{"text":');
  return holdsFeedback(splitPrompt(textOf(fieldsIn(prompt).content)).typed);
}

function fieldsFor(name: string, payload: Fields): Fields {
  const text = (key: string): string => optionalText(payload, key) ?? "";
  switch (name) {
    case "AfterAgent":
      return {
        stop_hook_active: payload.stop_hook_active === true || followsRefusal(text("transcript_path")),
        last_assistant_message: text("prompt_response"),
      };
    case "Notification":
      return { message: payload.message, notification_type: "permission_prompt" };
    default:
      return { source: payload.source, reason: payload.reason };
  }
}

function decode(payload: Fields, env: Env): HostRequest {
  const name = requiredText(payload, "hook_event_name");
  const [cwd, transcript] = [optionalText(payload, "cwd"), optionalText(payload, "transcript_path")];
  const id = optionalText(payload, "session_id") ?? "unknown";
  // An ask hangs a headless run, and nothing tells such a run from the others.
  const session = { host: "gemini-cli", id, transcript, attended: false, replacesOutput: true };
  const event = { name, as: EVENTS[name] ?? name, session, cwd, fields: fieldsFor(name, payload) };
  if (name === "BeforeAgent") {
    const { typed: prompt, attached } = splitPrompt((optionalText(payload, "prompt") ?? "").replace(HOOK_CONTEXT, ""));
    return requestOf({ ...event, fields: { prompt }, attached, byMachine: holdsFeedback(prompt) });
  }
  if (name !== "BeforeTool" && name !== "AfterTool") return requestOf(event);

  const given = { name: requiredText(payload, "tool_name"), input: payload.tool_input };
  const call = callOf({ ...given, id: idOf(given) }, { cwd: cwd ?? ".", env }, payload.mcp_context);
  if (name === "BeforeTool") return requestOf({ ...event, call });
  const { llmContent, error } = fieldsOf(payload.tool_response);
  const text = textOf(llmContent);
  const failed = Boolean(error) || (call.tool.name === SHELL && EXIT_CODE.test(text));
  return requestOf({ ...event, call, output: { text, failed } });
}

export const geminiCli: Host = {
  id: "gemini-cli",
  settings,
  services: servicesOf({
    program: "gemini",
    args: ["--output-format=json", "--extensions=none", "--allowed-mcp-server-names=none"],
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    files: { ".gemini/settings.json": '{"hooksConfig":{"enabled":false},"tools":{"core":[]}}' },
    answerIn(_rows, stdout) {
      const { response, stats } = fieldsIn(stdout);
      const used = Object.values(fieldsOf(fieldsOf(stats).models)).map((model) => fieldsOf(fieldsOf(model).tokens));
      const sum = (kind: string): number => used.reduce((total, tokens) => total + Number(tokens[kind] ?? 0), 0);
      return { text: response, input: sum("prompt"), output: sum("candidates") };
    },
  }),
  decode,
  encode(request, reply) {
    const { refusal, input, output, context, notice, halt } = flatten(request, reply);
    // A tool's output is replaced by denying it, and then the reason is all that the model gets.
    const reason = refusal ?? (output && joined(output, context));
    const specific = { tool_input: input, additionalContext: reason ? undefined : context };
    return unlessEmpty({
      ...(reason && { decision: "deny", reason }),
      ...(halt && { continue: false, stopReason: halt }),
      systemMessage: notice,
      hookSpecificOutput: unlessEmpty(specific) && { hookEventName: request.name, ...specific },
    });
  },
  encodeNotice: (systemMessage) => ({ systemMessage }),
  outputEvent: "AfterTool",
  encodeWithheld: (reason) => ({ decision: "deny", reason, systemMessage: reason }),
  actionsOf,
  mustFailClosed: mayPrecedeTool(/^BeforeTool$/),
};
