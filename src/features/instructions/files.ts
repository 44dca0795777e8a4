// Finds the files in which a project instructs its agents.
import fs from "node:fs";
import { join, posix, relative } from "node:path";
import type { Caller } from "../../protocol/caller.ts";
import { decodeText, lstat, realPath } from "../../system/files.ts";
import { isWithin, slashed } from "../../system/paths.ts";
import { filesBelow } from "../../workspace/walk.ts";

export interface InstructionFile {
  /** From the project's folder, with forward slashes. */
  readonly name: string;
  /** The folder that it is about; empty for the whole project. */
  readonly folder: string;
  /** Its front matter is blank lines here, so that lines keep their numbers. */
  readonly text: string;
  /** The files that it applies to, where its front matter says. */
  readonly globs: readonly string[];
}

export interface Unread {
  readonly name: string;
  readonly cause: string;
}

const MAX_BYTES = 256 * 1024;

/** Other people's projects bring their own instructions along. */
const NOT_OURS = /(?:^|\/)(?:node_modules|vendor|third[_-]party|testdata|fixtures|templates)\//;

const FRONT_MATTER = /^---\n(.*?)\n---(?=\n|$)/s;

function globsIn(frontMatter: string): string[] {
  const [, list = ""] = /^(?:globs|applyTo|paths):(.*(?:\n +- .*)*)/m.exec(frontMatter) ?? [];
  const globs = list.match(/(?:[\w*./@?-]|\{[^}]*\})+/g)?.filter((glob) => glob !== "-") ?? [];
  return /^alwaysApply: *true/m.test(frontMatter) || globs.some((glob) => /^[*/]+$/.test(glob)) ? [] : globs;
}

function namesIn({ place, workspace }: Caller): string[] {
  const repository = workspace.repositoryAt(place.project);
  const paths = repository
    ? repository
        .lines("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        .map((name) => join(repository.root, name))
    : filesBelow(place.project, workspace).entries.map(({ path }) => path);
  // Some people keep theirs out of git.
  const atTop = fs.readdirSync(place.project).map((name) => join(place.project, name));
  const names = [...atTop, ...paths].flatMap((path) =>
    isWithin(path, place.project) ? slashed(relative(place.project, path)) : [],
  );
  return [...new Set(names)].filter((name) => !NOT_OURS.test(name));
}

function open(name: string, folder: string, path: string): InstructionFile | Unread {
  const stats = lstat(path);
  if (!stats?.isFile()) return { name, cause: "it is not a regular file" };
  if (stats.size > MAX_BYTES) return { name, cause: `it is larger than ${MAX_BYTES / 1024} KB` };
  const whole = decodeText(fs.readFileSync(path)).replace(/\r\n?/g, "\n");
  if (/[\0\uFFFD]/.test(whole)) return { name, cause: "it is not saved as UTF-8" };
  const text = whole.replace(FRONT_MATTER, (block) => block.replace(/.+/g, ""));
  return { name, folder, text, globs: globsIn(FRONT_MATTER.exec(whole)?.[1] ?? "") };
}

/** The project's instruction files, outer ones first. Of a file and a link to it, only the file. */
export function instructionFiles(caller: Caller): (InstructionFile | Unread)[] {
  const { place, hostSettings } = caller;
  const ends = ["AGENTS\\.md", ...hostSettings.flatMap(({ instructions }) => instructions?.source ?? [])];
  const pattern = new RegExp(`(?:^|/)(?:${ends.join("|")})$`, "i");
  const found = namesIn(caller).flatMap((name) => {
    const at = name.search(pattern);
    const path = realPath(join(place.project, name));
    return at < 0 || !lstat(path) ? [] : { name, folder: posix.normalize(name.slice(0, at)).replace(/^\.$/, ""), path };
  });
  const isLink = ({ name, path }: { name: string; path: string }): boolean => join(place.project, name) !== path;
  return found
    .filter((file) => !isLink(file) || !found.some((other) => other.path === file.path && !isLink(other)))
    .sort((a, b) => a.folder.length - b.folder.length || (a.name < b.name ? -1 : 1))
    .map(({ name, folder, path }) =>
      isWithin(path, place.project) ? open(name, folder, path) : { name, cause: "it leads out of the project" },
    );
}
