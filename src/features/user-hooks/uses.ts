import { join } from "node:path";
import { RULE_IDS } from "../../assess/rules/index.ts";
import { EVENTS, type EventUse } from "../../protocol/events.ts";
import { type HooksLayer, isOfProject } from "../../system/config/hook-types.ts";
import { loadUserConfig } from "../../system/config/load.ts";
import { parseConfig } from "../../system/config/parse.ts";
import { everyPinned, type Pinned, PROJECT_FILES, readPinnable } from "../../system/config/trust.ts";
import type { Place } from "../../system/place.ts";
import { allEntries, type Entry } from "./entries.ts";
import { type Sources, sourcesOnDisk, trustedSources } from "./typescript/sources.ts";

/** The `hooks` blocks in the texts of a project's files. */
export function layersIn(files: Pinned): HooksLayer[] {
  return PROJECT_FILES.flatMap((origin) => {
    const parsed = parseConfig(files[origin] ?? "", RULE_IDS);
    return "value" in parsed && parsed.value.hooks ? { origin, block: parsed.value.hooks } : [];
  });
}

/** Registering WorktreeCreate replaces git's own work trees in every project, so only a handler for all of them may. */
export const canBeRegistered = ({ event, origin }: Pick<Entry, "event" | "origin">): boolean =>
  EVENTS.has(event) && (event !== "WorktreeCreate" || !isOfProject(origin));

/** A TypeScript hook is not run to find out: it needs the events that it names in quotes. */
function eventsNamedIn({ names, read }: Sources): string[] {
  const texts = names.map((name) => read(name) ?? "").filter((text) => text.includes("onHostEvent"));
  const quoted = texts.flatMap((text) => text.match(/(?<=["'`])[A-Z]\w+(?=["'`])/g) ?? []);
  return quoted.filter((event) => event !== "WorktreeCreate");
}

function watchedFiles(entries: readonly Entry[]): string[] | undefined {
  const matchers = entries.filter(({ event }) => event === "FileChanged").map(({ matcher }) => matcher || "*");
  const names = new Set(matchers.flatMap((matcher) => (matcher === "*" ? ".*" : matcher.split("|"))));
  return matchers.some((matcher) => matcher !== "*") ? [...names].sort() : undefined;
}

function usesOf(layers: readonly HooksLayer[], sources: readonly Sources[]): EventUse[] {
  const entries = allEntries(layers).filter(canBeRegistered);
  const used = new Set([...entries.map(({ event }) => event), ...sources.flatMap(eventsNamedIn)]);
  return [...EVENTS.keys()]
    .filter((event) => used.has(event))
    .map((event) => ({ event, files: event === "FileChanged" ? watchedFiles(entries) : undefined }));
}

/** What the person's own hooks need, and those of every project that they trust: one registration serves them all. */
export function eventsInUse(place: Place): EventUse[] {
  const projects = everyPinned(place.state);
  const sources = [sourcesOnDisk(place.home, true), ...projects.map((pinned) => trustedSources(place, pinned))];
  return usesOf([...loadUserConfig(place, RULE_IDS).hooks, ...projects.flatMap(layersIn)], sources);
}

/** What the hooks that a project commits need, whoever has trusted them. */
export function projectEventsInUse({ project }: Place): EventUse[] {
  const [shared] = PROJECT_FILES;
  return usesOf(layersIn({ [shared]: readPinnable(join(project, shared)) ?? "" }), [sourcesOnDisk(project, false)]);
}
