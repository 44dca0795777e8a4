// Reads the part of a transcript that has not been learned from yet, in bounded memory.

import type { EventContext } from "../../assess/assessment.ts";
import { MALFORMED_CALL } from "../../effects/action.ts";
import type { Part, Said } from "../../protocol/conversation.ts";
import { expecting } from "../../system/expected.ts";
import { type Request, requestsIn } from "./explicit.ts";
import { heardIn, markOfPrompt } from "./heard.ts";
import { isSmallTalk } from "./small-talk.ts";

export interface Message extends Said {
  readonly at: string;
}

export interface Prose {
  /** The latest messages that fit into one model call, without secrets. */
  readonly messages: readonly Message[];
  /** What the person said to remember, however long the session was. */
  readonly requests: readonly (Request & { readonly message: Message })[];
  /** Stand for the person's messages, to be noted as heard once they are learned from. */
  readonly marks: readonly string[];
  readonly hasSubstance: boolean;
}

/** In characters. The person's words are the evidence, so the agent's cannot crowd them out. */
const ROOM = { person: { each: 3000, all: 24_000 }, agent: { each: 1200, all: 12_000 } };
const MAX_MESSAGES = 200;
const MAX_REQUESTS = 200;

/** Cuts at a space, because a part of a secret is no longer known for one. The copy lets go of the long original. */
function ends(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = text.slice(0, length / 2).replace(/(?<![!-~])[!-~]*$/, "");
  return Buffer.from(`${head}\n[…]\n${text.slice(-length / 2).replace(/^[!-~]*/, "")}`).toString();
}

/** Drops a speaker's oldest messages until the rest fit. */
function trim(messages: Message[], speaker: Said["speaker"]): void {
  const own = messages.filter((message) => message.speaker === speaker);
  let excess = own.reduce((sum, { text }) => sum + Math.min(text.length, ROOM[speaker].each), 0) - ROOM[speaker].all;
  for (const [index, oldest] of own.entries()) {
    if (excess <= 0 && own.length - index <= MAX_MESSAGES) return;
    messages.splice(messages.indexOf(oldest), 1);
    excess -= Math.min(oldest.text.length, ROOM[speaker].each);
  }
}

/** The prose of a transcript, with what the person typed when they refused a command or a change to a file. */
async function* saidIn(parts: AsyncIterable<Part>, ctx: EventContext): AsyncGenerator<Said> {
  const open = new Map<string, Extract<Part, { kind: "call" }>>();
  for await (const part of parts) {
    if (part.kind === "said") yield part;
    if (part.kind === "call") open.set(part.tool.id, part);
    if (part.kind !== "result") continue;
    const call = open.get(part.call);
    open.delete(part.call);
    if (!call || !part.refusal) continue;
    // The host words the errors of these tools itself, so no program can pass its output off as the person's.
    const [action] = expecting(MALFORMED_CALL, () => ctx.assess(call.tool).actions()) ?? [];
    if (action && /^(?:shell|edit|write|read)$/.test(action.kind) && !call.tool.name.startsWith("mcp__"))
      yield { kind: "said", speaker: "person", text: part.refusal, at: part.at, cwd: call.cwd };
  }
}

export async function readProse(ctx: EventContext, parts: AsyncIterable<Part>): Promise<Prose> {
  const mask = (text: string): string => ctx.workspace.secrets.mask(text);
  const heard = heardIn(ctx);
  const now = new Date().toISOString();
  const kept: Message[] = [];
  const requests: Prose["requests"][number][] = [];
  const marks: string[] = [];
  let isFresh = false;
  let hasSubstance = false;

  for await (const part of saidIn(parts, ctx)) {
    const time = new Date(part.at ?? now);
    const message = { ...part, at: time.getTime() < Date.now() ? time.toISOString() : now };
    if (part.speaker === "person") {
      // A forked session repeats its rows under another id, with their times as they were.
      const mark = markOfPrompt(part.at ?? ctx.session.id, part.text);
      isFresh = !heard.has(mark) && !heard.has(markOfPrompt(ctx.session.id, part.text));
      if (!isFresh) continue;
      marks.push(mark);
      hasSubstance ||= !isSmallTalk(part.text.slice(0, ROOM.person.each));
      const found = requestsIn(part.text).length > 0 ? requestsIn(mask(part.text)) : [];
      requests.push(
        ...found.slice(0, MAX_REQUESTS).map((request) => ({ ...request, message: { ...message, text: "" } })),
      );
      requests.splice(0, requests.length - MAX_REQUESTS);
    }
    if (!isFresh) continue;
    kept.push({ ...message, text: ends(part.text, ROOM[part.speaker].each * 8) });
    trim(kept, part.speaker);
  }

  const messages = kept.map((each) => ({ ...each, text: ends(mask(each.text), ROOM[each.speaker].each) }));
  return { messages, requests, marks, hasSubstance };
}
