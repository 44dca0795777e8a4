// Runs inside OpenCode, as a plugin.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf } from "../../engine/errors.ts";
import { recordFailure } from "../../system/failures.ts";
import { writeAtomically } from "../../system/files.ts";
import { sessionDir } from "../../system/session.ts";
import type { Fields } from "../fields.ts";
import { amended, type Block, type Installed, replaceFields, send } from "../plugin/client.ts";
import type { FlatReply } from "../translate/flat-reply.ts";
import { ErrorTexts, type ToolPart } from "./errors.ts";

/** The little of OpenCode's types that is used here. */
type Request<Data> = (options: { path: { id: string }; body?: object }) => Promise<{ data?: Data }>;

interface Message {
  readonly info: {
    readonly sessionID: string;
    readonly role: string;
    readonly error?: unknown;
    readonly agent?: string;
    readonly model?: object;
  };
  readonly parts: (Block & ToolPart & { readonly id?: string; readonly synthetic?: boolean; readonly url?: string })[];
}

interface Input {
  readonly directory: string;
  readonly client: {
    readonly session: {
      get: Request<{ parentID?: string }>;
      messages: Request<Message[]>;
      prompt: Request<unknown>;
      abort: Request<unknown>;
    };
    postSessionIdPermissionsPermissionId(options: { path: object; body: object }): Promise<unknown>;
    readonly tui: { showToast(options: { body: object }): Promise<unknown> };
  };
}

interface ToolInput {
  readonly tool: string;
  readonly sessionID: string;
  readonly callID: string;
  readonly args?: Fields;
}

/** An MCP tool's result has `content`, and any other's has `output`. */
interface ToolOutput {
  output?: string;
  content?: Block[];
  structuredContent?: unknown;
  metadata?: { exit?: number | null; output?: string };
}

interface OpenSession {
  /** What every payload of this session has. A subagent's session goes by its parent's id. */
  readonly fields: { session_id: string; agent_id?: string; transcript_path?: string; cwd: string };
  /** For the model, with the next prompt or result. */
  readonly additions: string[];
  /** The calls that have been let through, and of whose end Pawl has not heard. */
  readonly running: Set<string>;
  readonly errors: ErrorTexts;
  hasStarted?: boolean;
  /** Whether it has been prompted since its last stop was judged. */
  isWorking?: boolean;
  isRefused?: boolean;
  /** OpenCode would still run a call that was waiting for Pawl when the person interrupted it. */
  interruptions: number;
}

/** OpenCode keeps its sessions in a database, so the plugin keeps this copy for memory and replay. */
export const TRANSCRIPT = "transcript.jsonl";

const textIn = (parts: Message["parts"]): string =>
  parts.flatMap(({ type, text, synthetic }) => (type === "text" && !synthetic && text) || []).join("\n");

/** The files that `--file` or a mention attaches. OpenCode reads them with no tool call. */
const filesIn = (parts: Message["parts"]): string[] =>
  parts.flatMap(({ url }) => (url?.startsWith("file:///") ? fileURLToPath(url) : []));

// `opencode run` disposes of its plugins as soon as a session is idle. A refusal then sets up a second copy of this one,
// which has to go on where the first left off.
const sessions = new Map<string, Promise<OpenSession>>();
const stops = new Set<Promise<void>>();

const isOneRun = process.argv.some((word, index) => word === "run" && process.argv[index - 1] !== "--prompt");

export function opencode({ client, directory: cwd }: Input, installed: Installed): object {
  let isDisposed = false;

  function noteFailure(error: unknown): undefined {
    recordFailure(installed.state, "opencode", messageOf(error));
  }

  async function open(id: string): Promise<OpenSession> {
    const { data } = (await client.session.get({ path: { id } }).catch(noteFailure)) ?? {};
    const parent = data?.parentID && (await sessionOf(data.parentID));
    const transcript_path = join(sessionDir(installed.state, { host: "opencode", id }), TRANSCRIPT);
    const fields = parent ? { ...parent.fields, agent_id: id } : { session_id: id, transcript_path, cwd };
    return { fields, additions: [], running: new Set(), errors: new ErrorTexts(installed.state, id), interruptions: 0 };
  }

  function sessionOf(id: string): Promise<OpenSession> {
    const session = sessions.get(id) ?? open(id);
    sessions.set(id, session);
    return session;
  }

  function show(message: string): void {
    const body = { title: "Pawl", message, variant: "warning", duration: 15_000 };
    // `opencode run` has nowhere to show a toast.
    if (isOneRun) process.stderr.write(`${message}\n`);
    else client.tui.showToast({ body }).catch(noteFailure);
  }

  async function tell(event: string, session: OpenSession, fields: Fields): Promise<FlatReply> {
    const flat = await send(installed, event, { ...session.fields, ...fields });
    if (flat.notice) show(flat.notice);
    if (flat.context) session.additions.push(flat.context);
    return flat;
  }

  const takeAdditions = ({ additions }: OpenSession): string | undefined =>
    additions.splice(0).join("\n\n") || undefined;

  /** Tells Pawl of the calls that have failed, and puts what it makes of their errors into some messages. */
  async function redactErrors(messages: readonly Message[], session: OpenSession): Promise<void> {
    const parts = messages.flatMap((message) => message.parts);
    for (const { callID = "", tool = "", state } of parts) {
      if (state?.status !== "error" || !session.running.delete(callID)) continue;
      const call = { tool_name: tool, tool_use_id: callID, tool_input: state.input };
      const { output } = await tell("PostToolUse", session, { ...call, tool_response: state.error, is_error: true });
      if (output !== undefined)
        session.errors.replace(callID, [output, takeAdditions(session)].filter(Boolean).join("\n\n"));
    }
    session.errors.applyTo(parts);
  }

  async function keepTranscript(id: string, session: OpenSession): Promise<Message[]> {
    const { fields } = session;
    const { data = [] } = await client.session.messages({ path: { id } });
    await redactErrors(data, session);
    const rows = [{ v: 1, type: "opencode", cwd }, ...data].map((row) => `${JSON.stringify(row)}\n`);
    if (fields.transcript_path && data.length > 0) writeAtomically(fields.transcript_path, rows.join(""));
    return data;
  }

  /** OpenCode has no hook that can refuse a stop, so a refusal is a new prompt to the idle session. */
  async function onIdle(id: string): Promise<void> {
    const session = await sessionOf(id);
    if (!session.isWorking || session.fields.agent_id) return;
    session.isWorking = false;
    const messages = await keepTranscript(id, session);
    const last = messages.at(-1);
    if (!last || last.info.error || last.info.role !== "assistant") return;
    const turn = { stop_hook_active: session.isRefused === true, last_assistant_message: textIn(last.parts) };
    const { refusal } = await tell("Stop", session, turn);
    session.isRefused = refusal !== undefined;
    if (isOneRun && turn.stop_hook_active) show(turn.last_assistant_message); // the run has stopped printing
    if (!refusal || session.isWorking || (isDisposed && !isOneRun)) return;
    const { agent, model } = messages.findLast(({ info }) => info.role === "user")?.info ?? {};
    await client.session.prompt({ path: { id }, body: { agent, model, parts: [{ type: "text", text: refusal }] } });
    await onIdle(id);
  }

  const callOf = ({ tool, callID }: ToolInput, args: unknown): Fields => ({
    tool_name: tool,
    tool_use_id: callID,
    tool_input: args,
  });

  return {
    async "chat.message"(
      { sessionID }: ToolInput,
      { message, parts }: { message: { id: string }; parts: Message["parts"] },
    ) {
      const session = await sessionOf(sessionID);
      const isSubagent = session.fields.agent_id !== undefined;
      if (!session.hasStarted && !isSubagent) await tell("SessionStart", session, { source: "startup" });
      session.hasStarted = true;
      const prompt = textIn(parts);
      const attachments = filesIn(parts);
      const by_machine = !prompt && attachments.length === 0;
      const { refusal } = await tell("UserPromptSubmit", session, { prompt, attachments, by_machine });
      if (refusal) {
        show(refusal);
        throw new Error(refusal);
      }
      session.isWorking = true;
      const text = takeAdditions(session);
      const id = `${parts.at(-1)?.id ?? "prt_"}pawl`; // parts are ordered by id
      const addition = { id, sessionID, messageID: message.id, type: "text", text, synthetic: true };
      if (text) parts.push(addition);
    },

    async "tool.execute.before"(input: ToolInput, { args }: { args: Fields }) {
      const session = await sessionOf(input.sessionID);
      const { interruptions } = session;
      const flat = await tell("PreToolUse", session, callOf(input, args));
      if (flat.halt) void client.session.abort({ path: { id: input.sessionID } });
      if (flat.refusal ?? flat.question) throw new Error(flat.refusal ?? flat.question);
      if (session.interruptions > interruptions) throw new Error("The call was cancelled.");
      if (flat.input !== undefined) replaceFields(args, flat.input);
      session.running.add(input.callID);
    },

    async "tool.execute.after"(input: ToolInput, result: ToolOutput | undefined) {
      if (!result) return;
      const session = await sessionOf(input.sessionID);
      session.running.delete(input.callID);
      const outcome = { tool_response: result.content ?? result.output, is_error: Boolean(result.metadata?.exit) };
      const { output, halt } = await tell("PostToolUse", session, { ...callOf(input, input.args), ...outcome });
      const context = takeAdditions(session);
      if (halt) void client.session.abort({ path: { id: input.sessionID } });
      if (output === undefined && !context) return;
      if (result.content) result.content = amended(result.content, { output, context });
      else result.output = [output ?? result.output, context].filter(Boolean).join("\n\n");
      if (output !== undefined) delete result.structuredContent;
      if (output !== undefined && result.metadata?.output) result.metadata.output = output;
    },

    async "experimental.chat.messages.transform"(_input: unknown, { messages }: { messages: Message[] }) {
      const id = messages[0]?.info.sessionID;
      if (id) await redactErrors(messages, await sessionOf(id));
    },

    async "experimental.session.compacting"({ sessionID }: ToolInput, { context }: { context: string[] }) {
      const session = await sessionOf(sessionID);
      if (session.fields.agent_id) return;
      await keepTranscript(sessionID, session).catch(noteFailure); // the journal also knows what was asked
      await tell("PreCompact", session, { trigger: "auto" });
      context.push(...session.additions.splice(0));
      await tell("SessionStart", session, { source: "compact" });
    },

    async event({
      event: { type, properties },
    }: {
      event: { type: string; properties: { sessionID?: string; id?: string } };
    }) {
      const id = properties?.sessionID;
      if (!id || !sessions.has(id)) return;
      if (type === "session.error") (await sessionOf(id)).interruptions++;
      if (type === "permission.asked" && isOneRun && stops.size > 0) {
        // The run has stopped answering these too, and the call would wait for ever.
        const body = { response: process.argv.includes("--auto") ? "once" : "reject" };
        await client.postSessionIdPermissionsPermissionId({ path: { id, permissionID: properties.id }, body });
      }
      if (type !== "session.idle") return;
      const stop = onIdle(id).catch((error) => show(`Pawl: this work is UNVERIFIED. ${error}`));
      stops.add(stop);
      await stop;
      stops.delete(stop);
    },

    /** `opencode run` leaves as soon as the session is idle, but waits for this. */
    async dispose() {
      isDisposed = true;
      while (isOneRun && stops.size > 0) await Promise.all(stops);
      for (const [id, opening] of [...sessions]) {
        const session = await opening;
        if (session.fields.cwd !== cwd || !sessions.delete(id)) continue;
        if (session.hasStarted && !session.fields.agent_id) await tell("SessionEnd", session, { reason: "other" });
      }
    },
  };
}
