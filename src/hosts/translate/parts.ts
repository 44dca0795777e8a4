// What the transcript readers of the other hosts share.
import type { Part, Speaker } from "../../protocol/conversation.ts";
import type { Fields } from "../fields.ts";
import type { PastCall } from "../transcript.ts";
import type { CallOf, Where } from "./calls.ts";
import { holdsFeedback } from "./prompts.ts";

/** Hosts file their own text under the person's name, in tags of these kinds. */
const HOSTS_TEXT = /<((?:[a-z]+[_-])+[a-z]+|skill|INSTRUCTIONS)(?:\s[^<>]{0,500})?>.*?<\/\1>/gs;

export const injected = (text: string): Part[] => (text.trim() ? [{ kind: "injected", text }] : []);

/** A message as prose, apart from whatever a hook or the host has put into it. */
export function proseOf(speaker: Speaker, text: string, at?: string): Part[] {
  const own = (speaker === "person" ? text.replace(HOSTS_TEXT, "") : text).trim();
  if (speaker === "person" && holdsFeedback(own)) return injected(text);
  const others = speaker === "person" ? (text.match(HOSTS_TEXT) ?? []).flatMap(injected) : [];
  return own ? [...others, { kind: "said", speaker, text: own, at }] : others;
}

/** A transcript's calls are translated in the folder that it names, with no environment. */
export const whereIn = (cwd: string | undefined): Where => ({ cwd: cwd ?? ".", env: {} });

/** A recorded call, put into Claude Code's words by its host's `callOf`. */
export function pastCall(callOf: CallOf, { id, name, input }: Fields, folder?: string, at?: string): PastCall {
  const { tool, cwd } = callOf({ id: String(id), name: String(name), input }, whereIn(folder));
  return { tool, cwd, at };
}

export const callParts = (calls: readonly PastCall[]): Part[] =>
  calls.flatMap(({ tool, cwd }): Part[] => [{ kind: "call", tool, cwd }, ...todosIn(tool.name, tool.input as Fields)]);

/** Each of these tools replaces the whole list. */
function todosIn(name: string, input: Fields | undefined): Part[] {
  const list = /^(?:TodoWrite|update_plan)$/.test(name) ? (input?.todos ?? input?.plan) : undefined;
  if (!Array.isArray(list)) return [];
  const items = list.map((item, index): Part => {
    const text = String(item?.content ?? item?.description ?? item?.step ?? "");
    return { kind: "todo", id: String(index), text, open: !/^(?:completed|cancelled)$/.test(item?.status) };
  });
  return [{ kind: "todos-cleared" }, ...items];
}
