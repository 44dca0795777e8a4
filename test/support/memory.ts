// Sessions as Claude Code files them, and the steps of a memory's life.
import fs from "node:fs";
import path from "node:path";
import { parseRecords } from "../../src/system/store.ts";
import { configure, send, startEndpoint } from "./endpoint.ts";
import { emptyHome } from "./fixture.ts";
import { event, pawl } from "./product.ts";
import { workersDone } from "./workers.mjs";

let clock = Date.parse("2026-01-05T09:00:00Z");

/** Each row is a second later than the one made before it. */
function row(type, fields) {
  clock += 1000;
  return { type, sessionId: "s", timestamp: new Date(clock).toISOString(), ...fields };
}

export const person = (content, fields) => row("user", { message: { role: "user", content }, ...fields });
const assistant = (block) => row("assistant", { message: { role: "assistant", content: [block] } });
export const agent = (text) => assistant({ type: "text", text });
export const injected = (text) =>
  row("attachment", { attachment: { type: "hook_additional_context", content: [text] } });

/** The two rows of a call and its result. */
export function called(name, input, content = "", { failed = false, toolUseResult } = {}) {
  const id = `toolu_${clock}`;
  const result = { type: "tool_result", tool_use_id: id, content, is_error: failed };
  return [assistant({ type: "tool_use", id, name, input }), person([result], { toolUseResult })];
}

export const transcriptOf = ({ home }, session) => path.join(home, `${session}.jsonl`);

export function writeRows(fixture, session, rows) {
  fs.appendFileSync(transcriptOf(fixture, session), rows.map((each) => `${JSON.stringify(each)}\n`).join(""));
}

/** Sends an event of a session, and does not wait for a worker. */
export const tell = (fixture, session, name, fields, env) =>
  send(
    fixture,
    event(fixture, name, { session_id: session, transcript_path: transcriptOf(fixture, session), ...fields }),
    env,
  );

/** Adds rows to a session, ends it, and waits for the worker. */
export async function endSession(fixture, session, rows = []) {
  writeRows(fixture, session, rows);
  await tell(fixture, session, "SessionEnd", { reason: "other" });
  await workersDone(fixture.home);
}

const heard = ({ reply }) => ({
  context: reply.hookSpecificOutput?.additionalContext ?? "",
  notice: reply.systemMessage ?? "",
});

/** What the model and the person are told at a start. It waits for a worker that the start sets off. */
export async function startSession(fixture, session, source = "startup", env = {}) {
  const result = await tell(fixture, session, "SessionStart", { source }, env);
  await workersDone(fixture.home);
  return heard(result);
}

export const prompt = async (fixture, session, text) =>
  heard(await tell(fixture, session, "UserPromptSubmit", { prompt: text }));

export const memories = (fixture, options) => JSON.parse(pawl(fixture, ["memory", "list", "--json"], options).stdout);

export const texts = (fixture, options) =>
  memories(fixture, options)
    .map(({ text }) => text)
    .sort();

export function runs({ state }) {
  const file = path.join(state, "memory/runs.jsonl");
  return fs.existsSync(file) ? parseRecords(fs.readFileSync(file, "utf8"), 1) : [];
}

/** The files in Pawl's folder that hold a text. */
export const filesHolding = ({ state }, text) =>
  fs
    .readdirSync(state, { recursive: true })
    .filter(
      (name) => fs.statSync(path.join(state, name)).isFile() && fs.readFileSync(path.join(state, name)).includes(text),
    );

/** A home whose model is a scripted endpoint, and the `requests` that reach it. */
export async function withModel(...answers) {
  const { config: model, requests } = await startEndpoint(...answers);
  return { fixture: configure(emptyHome(), { model }), model, requests };
}

/** A model's answer with these proposals, which are preferences unless they say otherwise. */
export const proposing = (...proposals) => ({ memories: proposals.map((each) => ({ kind: "preference", ...each })) });

/** The ids of the sessions that Pawl has heard from. */
export function sessionsIn(fixture) {
  const records = JSON.parse(pawl(fixture, ["log", "--json", "--limit", "all"]).stdout);
  return new Set(records.flatMap(({ session }) => session ?? []));
}

/** A lesson as a model proposes it, and the rows that it rests on. */
export const PNPM = { text: "Install packages with pnpm.", quote: "we install packages with pnpm" };
export const teachPnpm = () => [person("Careful, we install packages with pnpm here."), agent("Noted.")];
