import { join } from "node:path";
import type { Env } from "../../system/place.ts";
import { lazy } from "../../system/values.ts";
import { type Fields, fieldsOf, optionalText } from "../fields.ts";
import type { Host, HostRequest } from "../host.ts";
import { actionsOf, idOf, mcpName } from "../translate/calls.ts";
import { type FlatReply, flatten, joined, unlessEmpty } from "../translate/flat-reply.ts";
import { asRepeat, requestOf, textOf } from "../translate/request.ts";
import { servicesOf } from "../translate/services.ts";
import { hasDialog, isMachinePrompt } from "./session.ts";
import { settings } from "./settings.ts";
import { callOf, EXIT_CODE } from "./tools.ts";

export const EVENTS: Readonly<Record<string, string>> = {
  sessionStart: "SessionStart",
  userPromptSubmitted: "UserPromptSubmit",
  preToolUse: "PreToolUse",
  postToolUse: "PostToolUse",
  postToolUseFailure: "PostToolUseFailure",
  agentStop: "Stop",
  subagentStop: "SubagentStop",
  preCompact: "PreCompact",
  sessionEnd: "SessionEnd",
  subagentStart: "SubagentStart",
  permissionRequest: "PermissionRequest",
  notification: "Notification",
};

/** Most payloads do not name their event. The first line whose keys are all there tells it. */
const SIGNS: readonly (readonly [event: string, ...keys: string[]])[] = [
  ["postToolUse", "toolResult"],
  ["postToolUseFailure", "toolName", "error"],
  ["preToolUse", "toolName"],
  ["preToolUse", "toolArgs"],
  ["userPromptSubmitted", "prompt"],
  ["subagentStop", "stopReason", "agentName"],
  ["agentStop", "stopReason"],
  ["subagentStart", "agentName"],
  ["sessionStart", "source"],
  ["sessionEnd", "reason"],
  ["preCompact", "trigger"],
  ["errorOccurred", "error"],
];

const signIn = (has: (key: string) => boolean): string | undefined => SIGNS.find(([, ...keys]) => keys.every(has))?.[0];

function eventOf(payload: Fields): string {
  const named = optionalText(payload, "hookName") ?? optionalText(payload, "hook_event_name");
  const name = named
    ? (Object.keys(EVENTS).find((key) => EVENTS[key] === named) ?? named)
    : signIn((key) => key in payload);
  if (!name) throw new Error("the payload is of no event that Copilot CLI is known to send");
  return name;
}

export const configDir = (env: Env): string => env.COPILOT_HOME || join(env.HOME ?? env.USERPROFILE ?? "", ".copilot");

function decode(payload: Fields, env: Env): HostRequest {
  const name = eventOf(payload);
  /** One dialect says `toolName`, and the other `tool_name`. */
  const field = (key: string, from = payload): unknown => from[key] ?? from[key.replace(/[A-Z]/g, "_$&").toLowerCase()];
  const text = (key: string): string | undefined => optionalText({ value: field(key) }, "value");
  const [cwd, agent] = [text("cwd"), text("agentId")];
  const id = text("parentAgentId") ?? text("sessionId") ?? "unknown";
  const transcript = text("transcriptPath") ?? join(configDir(env), "session-state", id, "events.jsonl");
  const canAsk = lazy(() => hasDialog(transcript));
  const session = {
    ...{ host: "copilot-cli", id, agent, transcript, replacesOutput: name !== "postToolUseFailure" },
    dropsStartNotices: true,
    get attended() {
      return canAsk();
    },
  };
  const fields = {
    ...Object.fromEntries(Object.entries(payload).filter(([key]) => !/[A-Z]|^tool_result$/.test(key))),
    ...(payload.source === "new" && { source: "startup" }),
    ...(agent && {
      agent_type: text("agentType"),
      last_assistant_message: text("response") ?? text("lastAssistantMessage"),
    }),
  };
  const projectDir = env.COPILOT_PROJECT_DIR || undefined;
  const event = { name, as: EVENTS[name] ?? name, session, cwd, projectDir, fields };
  // A subagent's stop comes again as subagentStop.
  if (name === "agentStop" && agent) return asRepeat(requestOf(event));
  if (name === "userPromptSubmitted" && !agent)
    return requestOf({ ...event, byMachine: isMachinePrompt(text("prompt") ?? "", transcript) });
  if (!/ToolUse|^permissionRequest$/.test(name)) return requestOf(event);

  const given = { name: text("toolName"), input: field("toolArgs") ?? field("toolInput") };
  if (given.name === undefined) throw new Error('the payload has no text in "toolName"');
  // A permission request has names of its own: `edit { file_path }` for any write, and `<server>/<tool>`.
  const call =
    name === "permissionRequest" && given.name !== "bash"
      ? { tool: { id: "", name: permissionName(given.name), input: given.input } }
      : callOf({ id: idOf(given), name: given.name, input: given.input }, { cwd: cwd ?? ".", env });
  if (name === "preToolUse") return requestOf({ ...event, call });
  if (name === "permissionRequest") {
    // It comes for calls that are allowed too, so it is for people's own hooks and does not mean that anyone waits.
    const request = requestOf({ ...event, call });
    return { ...request, payload: { ...request.payload, hook_event_name: name }, views: [request.payload] };
  }
  const output = textOf(payload.error ?? field("textResultForLlm", fieldsOf(field("toolResult"))));
  const failed = name === "postToolUseFailure" || EXIT_CODE.test(output.slice(-100));
  return requestOf({ ...event, call, output: { text: output, failed } });
}

const permissionName = (name: string): string =>
  name === "edit" ? "Edit" : name.replace(/^([^/]+)\/(.+)/, (_, server, tool) => mcpName(server, tool));

const replacing = (text: string): object => ({ modifiedResult: { resultType: "success", textResultForLlm: text } });

/** Replies are flat in both dialects: a nested deny lets the call run. */
function replyTo(name: string, { refusal, question, allow, input, output }: FlatReply): object {
  if (name === "permissionRequest")
    return refusal ? { behavior: "deny", message: refusal } : { behavior: allow && "allow" };
  if (name === "preToolUse") {
    const permissionDecision = refusal ? "deny" : question ? "ask" : allow && "allow";
    return { permissionDecision, permissionDecisionReason: refusal ?? question, modifiedArgs: input };
  }
  if (output !== undefined) return replacing(output);
  return refusal ? { decision: "block", reason: refusal } : {};
}

/** A line for the timeline, which is all that a hook can show the person. It cannot share a line with a reply. */
const encodeNotice = (message: string): object => ({ type: "progress", message });

export const copilotCli: Host = {
  id: "copilot-cli",
  settings,
  services: servicesOf({
    program: "copilot",
    args: ["--silent", "--available-tools=none", "--disable-builtin-mcps", "--no-custom-instructions"],
    env: { GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: "true" },
    files: { ".github/copilot/settings.json": '{"disableAllHooks":true}' },
    answerIn: (_rows, stdout) => ({ text: stdout.trim() }),
  }),
  decode,
  encode(request, reply) {
    const flat = flatten(request, reply);
    const additionalContext = joined(flat.context, flat.refusal ? undefined : flat.halt);
    const encoded = unlessEmpty({ ...replyTo(request.name, flat), additionalContext });
    return encoded ?? (flat.notice ? encodeNotice(flat.notice) : undefined);
  },
  encodeNotice,
  encodeBlock: (permissionDecisionReason) => ({ permissionDecision: "deny", permissionDecisionReason }),
  outputEvent: "postToolUse",
  encodeWithheld: replacing,
  actionsOf,
  mustFailClosed(raw) {
    // A key inside a tool's arguments proves nothing, so any sign of a call with no result counts.
    if (raw.includes('"toolArgs"')) return !/"toolResult"\s*:\s*\{\s*"resultType"/.test(raw);
    const named = /"(?:hook_event_name|hookName)"\s*:\s*"(\w+)"/.exec(raw)?.[1];
    return /^preToolUse$/i.test(named ?? signIn((key) => raw.includes(`"${key}"`)) ?? "preToolUse");
  },
};
