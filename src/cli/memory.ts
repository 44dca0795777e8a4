import { forget } from "../features/memory/forget.ts";
import { finishForgetting } from "../features/memory/forgetting.ts";
import { followMove } from "../features/memory/moves.ts";
import { commandToEnforce } from "../features/memory/offers.ts";
import { mostUsefulFirst } from "../features/memory/recall.ts";
import { memoryDir, projectScope, scopesAt, userScope } from "../features/memory/scope.ts";
import { search } from "../features/memory/search.ts";
import { MAX_TEXT, type Memory, memoriesIn, remember } from "../features/memory/store.ts";
import { keyOf } from "../features/memory/terms.ts";
import { recordNote } from "../records/journal/write.ts";
import { openOwnContext } from "../runtime/context.ts";
import { recordingFailure } from "../system/failures.ts";
import { lstat } from "../system/files.ts";
import type { Place } from "../system/place.ts";
import { count, oneLine } from "../system/text.ts";
import { currentPlace, homePlace, print, printJson, type Register, UserError } from "./command.ts";
import { commandContext } from "./context.ts";

interface Options {
  readonly json?: boolean;
  readonly user?: boolean;
}

const MAX_HITS = 20;
const SHORTEST_ID = 4;
const HEADINGS = { project: "This project", user: "All projects" } as const;

function known(place: Place): Memory[] {
  if (lstat(memoryDir(place.state))) followMove(place);
  return memoriesIn(scopesAt(place));
}

/** Text that stays text when it is rendered. Backticks stay as they are, since people write commands in them. */
const markdown = (text: string): string => oneLine(text, MAX_TEXT * 2).replace(/<(?=[A-Za-z/!])|\](?=\()/g, "\\$&");

function itemFor({ id, text, quote, kind, speaker, origin, at, source, seen }: Memory): string {
  const whence = origin === "added" ? "added by you" : `${source.host} session ${source.session?.slice(0, 8)}`;
  const facts = [kind, at.slice(0, 10), markdown(whence), ...(seen > 1 ? [`said ${seen} times`] : [])];
  const evidence = origin === "added" ? "" : `\n  > ${speaker === "person" ? "You" : "The agent"}: ${markdown(quote)}`;
  return `- \`${id}\` ${markdown(text)} (${facts.join(", ")})${evidence}`;
}

function asJson({ id, text, kind, scope, quote, speaker, origin, at, source, seen }: Memory): object {
  return { id, text, kind, scope: scope.kind, quote, speaker, origin, at, source, seen };
}

function list({ json }: Options): void {
  const memories = mostUsefulFirst(known(currentPlace()));
  if (json) return printJson(memories.map(asJson));
  const sections = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const items = memories.filter(({ scope }) => scope.kind === kind).map(itemFor);
    return items.length > 0 ? `## ${heading}\n\n${items.join("\n")}` : [];
  });
  const ctx = openOwnContext({ place: currentPlace() });
  const offers = memories.flatMap((memory) => commandToEnforce(memory, ctx) ?? []);
  if (offers.length > 0)
    sections.push(`## These could be rules\n\n${offers.map((command) => `    ${command}`).join("\n")}`);
  print(sections.join("\n\n") || "Nothing is remembered here.");
}

function find(words: readonly string[], { json }: Options): void {
  const hits = search(known(currentPlace()), words.join(" "), { prefixes: true }).slice(0, MAX_HITS);
  if (json) return printJson(hits.map(({ memory }) => asJson(memory)));
  print(hits.map(({ memory }) => itemFor(memory)).join("\n") || "No memory matches.");
}

function add(words: readonly string[], { json, user }: Options): void {
  const { place, workspace, config } = commandContext();
  const typed = words.join(" ").trim();
  if (typed === "") throw new UserError("There is nothing to remember: the text is empty.");
  const text = workspace.secrets.mask(typed);
  if (text.length > MAX_TEXT)
    throw new UserError(`A memory holds at most ${MAX_TEXT} characters, and this has ${text.length}.`);
  followMove(place);
  const scope = user ? userScope(place) : projectScope(place);
  const at = new Date().toISOString();
  remember(scope, [
    { kind: "note", text, quote: text, speaker: "person", at, origin: "added", source: { host: "cli" } },
  ]);
  const added = memoriesIn([scope]).filter(({ id }) => id === keyOf(text));
  recordNote(place, `Added the memory ${keyOf(text)}`);
  if (json) return printJson(added.map(asJson)[0]);
  print(added.map(itemFor).join("\n"));
  if (text !== typed) print("\nWhat looked like a secret was left out.");
  if (!config.memory.enabled) print("\nMemory is off (memory.enabled), so no agent will be shown this.");
}

function memoryWith(id: string, memories: readonly Memory[]): Memory {
  const [found, other] = id.length < SHORTEST_ID ? [] : memories.filter((memory) => memory.id.startsWith(id));
  if (other) throw new UserError(`More than one memory has an id that starts with "${id}". Nothing was forgotten.`);
  if (!found)
    throw new UserError(
      `No memory here has the id "${oneLine(id)}". \`pawl memory list\` shows the ids. Nothing was forgotten.`,
    );
  return found;
}

function erase(ids: readonly string[], { json }: Options): void {
  const place = currentPlace();
  // Running the same command again is how a person finishes one that was cut short.
  const finished = finishForgetting(place).filter((id) => ids.some((given) => id.startsWith(given)));
  const memories = known(place);
  const left = ids.filter((given) => !finished.some((id) => id.startsWith(given)));
  const chosen = [...new Set(left.map((id) => memoryWith(id, memories)))];
  if (chosen.length > 0) forget(place, chosen, scopesAt(place));
  const gone = [...finished, ...chosen.map(({ id }) => id)];
  if (json) return printJson(gone.map((id) => ({ id })));
  print(`Forgot ${count(gone.length, "memory", "memories")}. The agent's own transcripts are as they were.`);
}

export const memory: Register = (program) => {
  program.hook("preAction", (_program, action) => {
    if (action.name() === "forget") return;
    const place = homePlace();
    recordingFailure(place.state, "memory", () => finishForgetting(place));
  });
  const command = program.command("memory").description("see and change what is remembered");
  const verb = (name: string, description: string) =>
    command.command(name).description(description).option("--json", "print JSON in place of Markdown");
  verb("list", "show what is remembered here, the most useful first").action(list);
  verb("search", "show the memories that match best").argument("<words...>", "the words to look for").action(find);
  verb("add", "remember something")
    .argument("<text...>", "what to remember")
    .option("--user", "remember it for all your projects, and not only this one")
    .action(add);
  verb("forget", "erase memories from disk, and never learn them again")
    .argument("<id...>", "the ids that `pawl memory list` shows")
    .action(erase);
};
