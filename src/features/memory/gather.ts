// Works out a session's working set from its transcript and the journal. No model is asked.

import { resolve } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { MALFORMED_CALL } from "../../effects/action.ts";
import { hasTrait } from "../../effects/effect.ts";
import { Scanner } from "../../effects/output/scanner.ts";
import type { ToolCall } from "../../engine/points.ts";
import type { Part } from "../../protocol/conversation.ts";
import { factsNamed } from "../../records/journal/facts.ts";
import { JournalReader } from "../../records/journal/reader.ts";
import { type JournalRecord, MACHINE_PROMPT } from "../../records/journal/record.ts";
import { expecting } from "../../system/expected.ts";
import { displayPath } from "../../system/paths.ts";
import { clip, plain } from "../../system/text.ts";
import { peekText } from "../../workspace/peek-text.ts";
import { isSmallTalk } from "./small-talk.ts";
import type { FailingCheck, WorkingSet } from "./working-set.ts";

const MAX_ITEMS = 40;
const MAX_FAILURE_TEXT = 500;
/** Enough that masking sees whole secrets, before the text is clipped for good. */
const RAW_LENGTH = 20_000;
const JOURNAL_REACH_MS = 24 * 60 * 60 * 1000;

type Running = { readonly paths: readonly string[]; readonly tool: ToolCall; readonly command?: string };
type Dated = FailingCheck & { readonly at: string };

/** The first item and the latest. */
const bounded = <T>(items: readonly T[]): T[] => items.toSpliced(1, Math.max(items.length - MAX_ITEMS, 0));

/** Follows a transcript, part by part. */
export class WorkSoFar {
  requests: string[] = [];
  readonly files = new Set<string>();
  readonly todos = new Map<string, { readonly text?: string; readonly open?: boolean }>();
  readonly failing = new Map<string, Dated>();
  readonly #ctx: EventContext;
  readonly #running = new Map<string, Running>();

  constructor(ctx: EventContext) {
    this.#ctx = ctx;
  }

  add(part: Part): void {
    if (part.kind === "said" && part.speaker === "person") {
      this.requests = bounded([...this.requests, part.text.slice(0, RAW_LENGTH)]);
    } else if (part.kind === "call") this.#begin(part.tool, part.cwd);
    else if (part.kind === "result") this.#end(part);
    else if (part.kind === "todos-cleared") this.todos.clear();
    else if (part.kind === "todo") {
      const known = this.todos.get(part.id);
      this.todos.set(part.id, { text: part.text ?? known?.text, open: part.open ?? known?.open });
    }
  }

  #begin(tool: ToolCall, cwd = this.#ctx.place.cwd): void {
    const actions = expecting(MALFORMED_CALL, () => this.#ctx.assess(tool).actions());
    if (!actions) return; // a malformed call did nothing
    const paths = actions.flatMap((each) =>
      each.kind === "write" || each.kind === "edit" ? resolve(cwd, each.path) : [],
    );
    const command = actions.find((each) => each.kind === "shell")?.command.slice(0, RAW_LENGTH);
    this.#running.set(tool.id, { paths, tool, command });
  }

  #end({ call, failed, text, at = "" }: Extract<Part, { kind: "result" }>): void {
    const { paths = [], tool, command: check } = this.#running.get(call) ?? {};
    this.#running.delete(call);
    for (const path of failed ? [] : paths) this.files.add(path);
    if (!tool || !check) return;
    this.failing.delete(check);
    // A search that finds nothing fails too, and is no failing check.
    const effects = failed ? this.#ctx.assess(tool).effects() : [];
    if (effects.some((effect) => hasTrait(effect, "check")))
      this.failing.set(check, { name: check, output: text.slice(-RAW_LENGTH), at });
    if (this.failing.size > MAX_ITEMS) this.failing.delete([...this.failing.keys()][0] ?? "");
  }
}

/** The gate that failed when the gates last ran, if one did. */
function failingGate(records: readonly JournalRecord[]): Dated | undefined {
  const last = records.findLast((record) => factsNamed(record, "gates").length > 0);
  const gate = last && factsNamed(last, "gates").find(({ status }) => status === "failed");
  if (!gate) return undefined;
  const output = peekText(String(gate.log))?.slice(-RAW_LENGTH) ?? last.reason ?? "";
  return { name: `the gate "${gate.name}"`, output, at: last.at };
}

/** The failures in a check's output. Its end, which is often a summary or a notice, stands in if none is recognised. */
function failuresIn(output: string, folder: string): string {
  const scanner = new Scanner(folder);
  scanner.add(plain(output).split("\n"));
  const lines = scanner
    .finish()
    .failures.map(({ name, at, message }) => `${name}${at ? ` (${at})` : ""}: ${clip(message, MAX_FAILURE_TEXT / 2)}`);
  return lines.length > 0 ? clip(lines.join("\n"), MAX_FAILURE_TEXT) : output.slice(-MAX_FAILURE_TEXT);
}

export function workingSetOf(ctx: EventContext, progress: WorkSoFar): WorkingSet {
  const { place, session, workspace } = ctx;
  const mask = (text: string): string => workspace.secrets.mask(text).trim();
  const safe = (texts: readonly string[], length: number): string[] =>
    bounded(texts).map((text) => clip(mask(text), length));

  const since = new Date(Date.now() - JOURNAL_REACH_MS).toISOString();
  const isOurs = (record: JournalRecord): boolean =>
    record.session === session.id && (record.point !== "afterToolCall" || factsNamed(record, "written").length > 0);
  const records = new JournalReader(place.state).latest(2000, isOurs, since);

  // The host writes its transcript late, and perhaps in a way that Pawl cannot read.
  const prompts = records.filter(({ point, verdict }) => point === "beforePrompt" && verdict === "pass");
  const typed = prompts
    .map(({ summary }) => summary)
    .filter((text) => !text.startsWith("/") && text !== MACHINE_PROMPT);
  const read = safe(progress.requests, 500);
  const asked = [...read, ...(read.length > 0 ? typed.slice(-1) : typed).map((text) => clip(text.trim(), 500))];
  const requests = [...new Set(asked)].filter((text, index) => index === 0 || text.length > 12 || !isSmallTalk(text));

  const written = records.flatMap((record) => factsNamed(record, "written")).map(String);
  const files = [...new Set([...progress.files, ...written])].map((path) => displayPath(path, place));
  const todos = [...progress.todos.values()].flatMap(({ text, open }) => (open && text) || []);

  const [gate, command] = [failingGate(records), [...progress.failing.values()].at(-1)];
  const latest = gate && command && command.at > gate.at ? command : (gate ?? command);
  const check = latest && {
    name: clip(mask(latest.name), 200),
    output: failuresIn(mask(latest.output), place.cwd),
  };
  return { v: 1, requests, files: safe(files, 200), check, todos: safe(todos, 200) };
}
