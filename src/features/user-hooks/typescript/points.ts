// Which points a hook file registers at, so that the resident can answer the other events without loading it.
// One run cannot show that, since a file may register only on Fridays. So its text must name every point outright,
// and a run must have borne that out. The note holds every text that was read, and counts only while all are the same.
import { isBuiltin } from "node:module";
import { join, resolve } from "node:path";
import type { Point } from "../../../engine/points.ts";
import { expecting, UNREADABLE } from "../../../system/expected.ts";
import { recordingFailure } from "../../../system/failures.ts";
import { fileNameFor } from "../../../system/paths.ts";
import { readDocument, writeDocument } from "../../../system/store.ts";
import { sha256 } from "../../../workspace/digest.ts";
import type { Compiled } from "./compile.ts";
import { isRelative, LIBRARY, type Sources } from "./sources.ts";

/** Each name that was tried in loading a hook, with its text, or `null` if there was no such file. */
export type Texts = Record<string, string | null>;

interface Note {
  readonly v: 1;
  readonly texts: Texts;
  /** Absent if the file may register at any point. */
  readonly points?: readonly string[];
}

/** As in `hooks.intercept("beforeToolCall", …)`. */
const NAMED_POINT = /\b(?:intercept|subscribe)\s*\(\s*(["'`])(\w+)\1\s*,/g;
const NAMED_IMPORT = /\brequire\((["'])[^"'\n]+\1\)/g;

/** What could register at a point that is named elsewhere. With another word after it, it is prose. */
const OPEN_ENDED = /\b(?:intercept|subscribe|require|createRequire|getBuiltinModule|eval|Function)\b(?! +\w)/;
const RUNS_OTHER_CODE = /^(?:node:)?(?:module|vm)$/;

const isInView = (specifier: string): boolean =>
  isRelative(specifier) || specifier === LIBRARY || (isBuiltin(specifier) && !RUNS_OTHER_CODE.test(specifier));

/** The points that some modules could register at; `undefined` if their text does not settle that. */
export function pointsNamedIn(modules: readonly Compiled[]): string[] | undefined {
  const isPlain = ({ code, imports }: Compiled): boolean =>
    imports.every(isInView) && !OPEN_ENDED.test(code.replace(NAMED_POINT, "").replace(NAMED_IMPORT, ""));
  if (!modules.every(isPlain)) return undefined;
  return modules.flatMap(({ code }) => [...code.matchAll(NAMED_POINT)].map(([, , point = ""]) => point));
}

const noteFile = ({ root }: Sources, name: string, state: string): string =>
  join(state, "cache", "hooks", `${fileNameFor(resolve(root, name))}.points.json`);

const readNote = (file: string): Note | undefined => expecting(UNREADABLE, () => readDocument<Note>(file, 1));

/** Data that a hook imports may be a secret, so no copy is made of it. */
const kept = (name: string, text: string | null): string | null =>
  text !== null && name.endsWith(".json") ? sha256(text) : text;

export function notePoints(sources: Sources, name: string, state: string, found: Omit<Note, "v">): void {
  const texts = Object.fromEntries(Object.entries(found.texts).map(([each, text]) => [each, kept(each, text)]));
  const [file, note] = [noteFile(sources, name, state), { v: 1, texts, points: found.points } as const];
  if (JSON.stringify(readNote(file)) !== JSON.stringify(note))
    recordingFailure(state, "cache", () => writeDocument<Note>(file, note));
}

/** Whether one of these files may have a hook at a point. It runs none of them, and in doubt says yes. */
export const mayHandle = (sources: Sources, point: Point, state: string): boolean =>
  sources.names.some((name) => {
    const { texts = {}, points } = readNote(noteFile(sources, name, state)) ?? {};
    if (!points || points.includes(point) || !Object.hasOwn(texts, name)) return true;
    return Object.entries(texts).some(([each, text]) => kept(each, sources.read(each) ?? null) !== text);
  });
