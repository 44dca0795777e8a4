import { basename } from "node:path";
import { hasSecretName } from "../../../workspace/secrets/names.ts";
import { hostIn, soundsLikeProduction } from "../../addresses.ts";
import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";

export const isOnServer = (path: string): boolean => /^(?![A-Za-z]:[\\/])[^/]+:/.test(path);

interface Transfer {
  /** Whether a path is on the far side. By default, whether it is spelt `host:path`. */
  readonly isRemote?: (path: string) => boolean;
  /** Folders are copied, by their content and not under their own name. */
  readonly merges?: boolean;
  /** What is at the destination and not at the source is deleted. */
  readonly mirrors?: boolean;
  /** Globs of files that are left out. */
  readonly excluded?: readonly string[];
}

/** Copies between this disk and a server or a bucket. The last path is the destination, and `-` is a stream. */
export function transfer(call: Invocation, paths: readonly string[], how: Transfer = {}): void {
  const { isRemote = isOnServer, merges, mirrors, excluded = [] } = how;
  const { disk } = call;
  const to = paths.at(-1) ?? "";
  for (const from of paths.slice(0, -1)) {
    if (isRemote(to)) {
      if (!isRemote(from)) call.send(uploaded(call, from, excluded), to);
      if (mirrors) call.destroy("stored-objects", to);
      else noteCopyTo(call, to);
      continue;
    }
    const isFolder = disk.kind(to) === "folder" || to.endsWith("/");
    const text = isRemote(from) ? downloaded(call, from) : call.read(from);
    if (mirrors) disk.remove(to, { recursive: true, sweeping: true });
    else if (!merges) call.write(isFolder ? `${to}/${basename(from.replace(/^[^/]*:/, ""))}` : to, text);
  }
  call.analysis.unknownProgramRan = true;
}

/** Copying files to production is how many projects deploy. */
export function noteCopyTo({ analysis }: Invocation, to: string): void {
  const place = hostIn(to);
  if (soundsLikeProduction(place) && !/\b(?:tmp|backups?|logs?)\b/.test(to))
    analysis.outward("production", place, "a copy of files");
}

/** The text of a file elsewhere, of which only the name can tell that it is secret. */
export const downloaded = (call: Invocation, path: string): string =>
  hasSecretName(path.replace(/^[^/]*:/, "")) ? call.credential(path) : UNKNOWN;

function uploaded(call: Invocation, path: string, excluded: readonly string[]): string {
  if (path === "-") return call.read(path);
  if (excluded.length === 0 || call.disk.kind(path) !== "folder") return call.disk.readAll(path);
  // Each tool has its own rules for globs. A file counts as left out if it has the literal parts of one.
  const isExcluded = (file: string): boolean =>
    excluded.some((glob) => glob.split(/[*?/]+/).every((part) => file.includes(part)));
  const files = call.disk.secretFilesIn(path).filter((file) => !isExcluded(file));
  return files.map((file) => call.disk.read(file)).join("");
}
