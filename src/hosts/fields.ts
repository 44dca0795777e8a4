import { MALFORMED_CALL } from "../effects/action.ts";
import type { ToolCall } from "../engine/points.ts";
import { parseJson } from "../system/json.ts";
import type { AgentSession } from "../system/session.ts";
import { isRecord } from "../system/values.ts";

export type Fields = Record<string, unknown>;

/** A value's fields; none if it is no object. */
export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});

/** The objects in a list; none if it is no list. */
export const recordsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isRecord) : []);

/** The fields of the object that a text holds as JSON; none if it holds anything else. */
export const fieldsIn = (text = ""): Fields => fieldsOf(parseJson(text.trim()));

export function optionalText(fields: Fields, key: string): string | undefined {
  const value = fields[key];
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** `owner` names the object in the error. */
export function requiredText(fields: Fields, key: string, owner = "the payload"): string {
  const value = fields[key];
  if (typeof value === "string") return value;
  throw Object.assign(new Error(`${owner} has no text in "${key}"`), { code: MALFORMED_CALL });
}

/** The session that a payload in Claude Code's format names. */
export const sessionIn = (host: string, payload: Fields): Omit<AgentSession, "attended"> => ({
  host,
  id: optionalText(payload, "session_id") ?? "unknown",
  agent: optionalText(payload, "agent_id"),
  transcript: optionalText(payload, "transcript_path"),
});

/** The tool call in such a payload. */
export const callIn = (payload: Fields): ToolCall => ({
  id: optionalText(payload, "tool_use_id") ?? "",
  name: requiredText(payload, "tool_name"),
  input: payload.tool_input,
});

/** Whether a payload that could not be handled may be about to run a tool: it names such an event, or none. */
export const mayPrecedeTool =
  (events: RegExp) =>
  (rawPayload: string): boolean => {
    const names = [...rawPayload.matchAll(/"hook_event_name"\s*:\s*"(\w+)"/g)];
    return names.length === 0 || names.some(([, name = ""]) => events.test(name));
  };
