import { relative, sep } from "node:path";
import type { Place } from "./place.ts";
import { remembered } from "./remembered.ts";
import { folded } from "./spelling.ts";

/** Whether `path` is `dir` or lies below it. Both must be absolute and normalised. */
export function isWithin(path: string, dir: string): boolean {
  return path.startsWith(dir) && (path.length === dir.length || dir.endsWith(sep) || path[dir.length] === sep);
}

/** With forward slashes on Windows too. */
export const slashed = (path: string): string => (sep === "/" ? path : path.replaceAll(sep, "/"));

/** As `isWithin`, in any spelling. A name that is not on disk yet has no stored one, and may be found by all of them. */
export const mayBeWithin = (path: string, dir: string): boolean => isWithin(folded(path), folded(dir));

/** A path as a person would write it here: relative inside the working folder or project, else from `~`, else whole. */
export function displayPath(path: string, { cwd, project, home }: Place): string {
  if (path === home) return "~";
  if (path !== cwd && (isWithin(path, cwd) || (isWithin(path, project) && isWithin(cwd, project)))) {
    return relative(cwd, path);
  }
  return homePath(path, { home });
}

/** A path that reads the same from any folder: from `~`, or else whole. */
export const homePath = (path: string, { home }: Pick<Place, "home">): string =>
  isWithin(path, home) ? `~${path.slice(home.length)}` : path;

/** A file name that stands for any text: a readable tail, and a hash that keeps different texts apart. */
export const fileNameFor = remembered(1000, nameFor);

function nameFor(text: string): string {
  let hash = 0xcbf29ce484222325n; // FNV-1a, because loading node:crypto would cost every call 6 ms
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return `${text
    .slice(-32)
    .replace(/[^A-Za-z0-9]+/g, "-")
    .replace(/^-/, "")}-${hash.toString(36)}`;
}
