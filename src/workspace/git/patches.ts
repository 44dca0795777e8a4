// The text that changes add to a repository.
import { join } from "node:path";
import type { Repository } from "./repository.ts";

const PATCH = [
  "-p",
  "-U0",
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--no-relative",
  "--src-prefix=a/",
  "--dst-prefix=b/",
];
const settings = [["core.quotePath", "false"]] as const;

/** `undefined` if git fails or takes too long, here and below. */
export const stagedPatch = (repository: Repository): Buffer | undefined =>
  repository.bytes(["diff", "--cached", "--ignore-submodules", ...PATCH], { settings });

/** The messages and changes of the commits that no remote has. `--branches` and `--tags` stand for all of those. */
export function unpushedPatch(repository: Repository, revisions: readonly string[]): Buffer | undefined {
  const tips = revisions.flatMap((name) =>
    /^--(?:branches|tags)$/.test(name) ? name : (repository.commitOf(name) ?? repository.head() ?? []),
  );
  if (tips.length === 0) return Buffer.alloc(0);
  const args = ["log", "--format=%x00%B%x00", ...PATCH, ...tips, "--not", "--remotes", "--"];
  return repository.bytes(args, { settings });
}

/** What such a patch adds to each file, and with no `path` each commit's message. */
export function addedLines(patch: string, root: string): { path?: string; text: string }[] {
  return patch.split("\0").flatMap((part, index) => {
    if (index % 2 === 1) return { text: part };
    return part.split(/^diff --git /m).flatMap((diff) => {
      const header = /^\+\+\+ "?b\/(.*?)"?\t?$/m.exec(diff);
      const lines = header ? (diff.slice(header.index + header[0].length).match(/(?<=^\+).*/gm) ?? []) : [];
      return header ? { path: join(root, header[1] ?? ""), text: lines.join("\n") } : [];
    });
  });
}

/** Which of the texts, each of one line, occur in the files of any of the commits. */
export function occurringIn(repository: Repository, commits: readonly string[], texts: readonly string[]): string[] {
  if (commits.length === 0) return [];
  const input = `${[...new Set(texts)].filter(Boolean).join("\n")}\n`;
  return (
    repository
      .bytes(["grep", "-ohFI", "--no-color", "-f", "-", ...commits, "--"], { input })
      ?.toString()
      .split("\n") ?? []
  );
}
