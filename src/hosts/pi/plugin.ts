// Runs inside pi, as an extension.
import type { Fields } from "../fields.ts";
import { amended, type Block, type Installed, replaceFields, send } from "../plugin/client.ts";
import type { FlatReply } from "../translate/flat-reply.ts";

/** The little of pi's types that is used here. */
interface Context {
  readonly cwd: string;
  readonly hasUI: boolean;
  readonly signal?: AbortSignal;
  readonly sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
  readonly ui: {
    confirm(title: string, message: string, options: { signal?: AbortSignal }): Promise<boolean>;
    notify(message: string, level: "warning"): void;
  };
  abort(): void;
}

interface ToolEvent {
  readonly toolCallId: string;
  readonly toolName: string;
  readonly input: Fields;
}

interface Events {
  session_start: { readonly reason: string };
  input: { readonly text: string; readonly source: string };
  before_agent_start: unknown;
  tool_call: ToolEvent;
  tool_result: ToolEvent & {
    readonly content: Block[];
    readonly isError: boolean;
    readonly structuredContent?: unknown;
  };
  message_end: { readonly message: { readonly role: string; readonly content: string | Block[] } };
  agent_before_settle: { readonly entries: unknown[]; readonly continue: boolean; readonly outcome: string };
  session_before_compact: { readonly reason: string };
  session_compact: unknown;
  session_shutdown: { readonly reason: string };
}

interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  sendMessage(message: object, options: { deliverAs: "steer" }): void;
}

const SOURCES: Readonly<Record<string, string>> = { new: "clear", reload: "resume" };

const message = (content: string, display = false) => ({ customType: "pawl", content, display });

const callOf = ({ toolCallId, toolName, input }: ToolEvent): Fields => ({
  tool_use_id: toolCallId,
  tool_name: toolName,
  tool_input: input,
});

function show(text: string | undefined, { hasUI, ui }: Context): void {
  if (text && hasUI) ui.notify(text, "warning");
  else if (text) process.stderr.write(`${text}\n`);
}

export function pi(host: Pi, installed: Installed): void {
  /** For the model, with the next prompt. */
  const additions: string[] = [];
  const turn = { stop_hook_active: false, last_assistant_message: "" };

  async function tell(event: string, fields: Fields, context: Context): Promise<FlatReply> {
    const { cwd, hasUI: attended, sessionManager, signal } = context;
    const session = { session_id: sessionManager.getSessionId(), transcript_path: sessionManager.getSessionFile() };
    // What a call did must still be redacted after the person has interrupted it.
    const interruption = /^PreToolUse|^Stop/.test(event) ? signal : undefined;
    const flat = await send(installed, event, { ...session, cwd, attended, ...fields }, interruption);
    show(flat.notice, context);
    return flat;
  }

  host.on("session_start", async ({ reason }, context) => {
    const flat = await tell("SessionStart", { source: SOURCES[reason] ?? reason }, context);
    additions.splice(0, Infinity, flat.context ?? "");
  });

  host.on("input", async ({ text, source }, context) => {
    turn.stop_hook_active = false;
    const flat = await tell("UserPromptSubmit", { prompt: text, by_machine: source === "extension" }, context);
    show(flat.refusal, context);
    if (!flat.refusal) additions.push(flat.context ?? "");
    return { action: flat.refusal ? "handled" : "continue" };
  });

  host.on("before_agent_start", () => {
    const content = additions.splice(0).filter(Boolean).join("\n\n");
    return content ? { message: message(content) } : undefined;
  });

  host.on("tool_call", async (event, context) => {
    const { refusal, question, input, halt, context: added } = await tell("PreToolUse", callOf(event), context);
    if (refusal) return { block: true, reason: refusal, terminate: halt !== undefined };
    if (question && !(await context.ui.confirm("Pawl", question, { signal: context.signal })))
      return { block: true, reason: `The person refused this call.\n${question}` };
    if (input !== undefined) replaceFields(event.input, input);
    if (added) host.sendMessage(message(added), { deliverAs: "steer" });
    return undefined;
  });

  host.on("tool_result", async (event, context) => {
    const outcome = { tool_response: event.content, is_error: event.isError };
    const flat = await tell("PostToolUse", { ...callOf(event), ...outcome }, context);
    if (flat.halt) context.abort();
    if (flat.output === undefined && !flat.context) return undefined;
    // A script in code mode reads the structured result, which would still hold what was taken out of the text.
    const structuredContent = flat.output === undefined ? event.structuredContent : undefined;
    return { content: amended(event.content, flat), structuredContent };
  });

  host.on("message_end", ({ message: { role, content } }) => {
    if (role === "assistant" && Array.isArray(content))
      turn.last_assistant_message = content.map(({ text = "" }) => text).join("");
  });

  host.on("agent_before_settle", async ({ entries, outcome, continue: goesOn }, context) => {
    if (goesOn || outcome !== "completed") return undefined;
    const { refusal } = await tell("Stop", turn, context);
    turn.stop_hook_active = refusal !== undefined;
    return refusal
      ? { continue: true, entries: [...entries, { type: "custom_message", ...message(refusal, true) }] }
      : undefined;
  });

  host.on("session_before_compact", async ({ reason }, context) => {
    const { refusal } = await tell("PreCompact", { trigger: reason === "manual" ? "manual" : "auto" }, context);
    return refusal ? { cancel: true } : undefined;
  });

  host.on("session_compact", async (_event, context) => {
    const { context: restored } = await tell("SessionStart", { source: "compact" }, context);
    if (restored) host.sendMessage(message(restored), { deliverAs: "steer" });
  });

  host.on("session_shutdown", async ({ reason }, context) => {
    await tell("SessionEnd", { reason: reason === "new" ? "clear" : "other" }, context);
  });
}
