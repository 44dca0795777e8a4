// The files that leave in a commit, an upload or a package. Whether they hold a secret is for the rules to find out.
import { join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { slashed } from "../system/paths.ts";
import { isAlwaysDisposableName } from "../workspace/disposable.ts";
import type { SharedFile } from "./effect.ts";
import type { Invocation } from "./invocation.ts";
import { shown } from "./marks.ts";

const MAX_WALKED = 20_000;

/** The rules of an ignore file, which apply below its folder. */
interface Exclusion {
  readonly folder: string;
  readonly rules: Ignore;
}

const nameFrom = (from: string, path: string): string => slashed(relative(from, path));

/** Whether some lines of an ignore file in `folder` match a path, which must lie below that folder. */
export function matcherFor(folder: string, lines: string): (path: string) => boolean {
  const rules = ignore().add(shown(lines));
  return (path) => rules.ignores(nameFrom(folder, path));
}

/**
 * The real paths of the files at or below a path, as the call would find them. In each folder, the first of
 * `ignoreFiles` that is there says what to leave out. Dependencies and caches are always left out.
 */
export function filesAt({ disk }: Invocation, path: string, ignoreFiles: readonly string[] = []): string[] {
  const top = disk.locate(path);
  if (top === undefined || disk.kind(top) !== "folder") return top && disk.kind(top) === "file" ? [top] : [];
  const files: string[] = [];
  const queue = [{ folder: top, above: [] as readonly Exclusion[] }];
  for (const { folder, above } of queue) {
    if (files.length + queue.length > MAX_WALKED) break;
    const own = ignoreFiles.map((name) => join(folder, name)).find((file) => disk.kind(file) === "file");
    const exclusions = own ? [{ folder, rules: ignore().add(shown(disk.peek(own))) }, ...above] : above;
    for (const [name, kind] of disk.entries(folder)) {
      const entry = join(folder, name);
      const verdicts = exclusions.map((each) =>
        each.rules.test(nameFrom(each.folder, entry) + (kind === "folder" ? "/" : "")),
      );
      const isIgnored = verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored;
      if (isIgnored || name === ".git" || isAlwaysDisposableName(name)) continue;
      if (kind === "folder") queue.push({ folder: entry, above: exclusions });
      else if (kind === "file") files.push(entry);
    }
  }
  return files;
}

/** Says that files go `to` somewhere, each with the content that the call has left in it. */
export function shareFiles(call: Invocation, paths: readonly string[], to: string): void {
  const { overlay } = call.analysis;
  const files = [...new Set(paths)].flatMap((path): SharedFile[] => {
    const entry = overlay.lookUp(path);
    if (entry.type === "file") return [{ path, text: shown(entry.text) }];
    return entry.type === "copy" && overlay.kind(path) === "file" ? [{ path, from: entry.of }] : [];
  });
  if (files.length > 0) call.emit({ kind: "share", to: shown(to), content: { type: "files", files } });
}

const REGISTRY = "a package registry";

/** A package goes out as the archives that are named or, with none, as what git does not ignore. */
export function sharePackage(call: Invocation, operands: readonly string[]): void {
  const archives = operands.flatMap((path) => (call.disk.kind(path) === "file" ? filesAt(call, path) : []));
  // A wheel or a gem cannot be read, so the sources that it was made from stand in for it.
  const areRead = archives.length > 0 && archives.every((path) => /\.(?:tgz|gz)$/.test(path));
  shareFiles(call, [...archives, ...(areRead ? [] : filesAt(call, ".", [".gitignore"]))], REGISTRY);
}

/** npm packs what `files` lists, or else all that `.npmignore` leaves. It reads `.gitignore` only where there is none. */
export function shareNodePackage(call: Invocation, folder: string, listed: readonly string[]): void {
  const root = call.disk.locate(folder);
  if (root === undefined) return;
  const anchored = listed.map((pattern) => pattern.replace(/^(!?)(?:\.?\/)?/, "$1/"));
  const files =
    listed.length > 0
      ? filesAt(call, root).filter(matcherFor(root, [...anchored, "/package.json", "/README*"].join("\n")))
      : filesAt(call, root, [".npmignore", ".gitignore"]);
  shareFiles(
    call,
    files.filter((path) => !path.endsWith(`${sep}.npmrc`)),
    REGISTRY,
  );
}
