import { count } from "../../system/text.ts";
import type { Repository } from "./repository.ts";

/** How many commits only `ref` keeps, once the refs in `going` are gone and it has perhaps moved to `movesTo`. */
export function commitsOnlyOn(repository: Repository, ref: string, going: readonly string[], movesTo?: string): number {
  const tip = repository.commitOf(ref);
  if (!tip) return 0;
  const refs = repository.lines(
    "for-each-ref",
    "--format=%(objectname) %(refname) %(symref)",
    "refs/heads",
    "refs/tags",
    "refs/remotes",
  );
  const keepers = refs
    .map((line) => line.split(" "))
    .flatMap(([hash = "", name = "", target]) => (target || going.includes(name) ? [] : hash));
  const destination = movesTo === undefined ? undefined : repository.commitOf(movesTo);
  const input = [tip, ...[...keepers, ...(destination ? [destination] : [])].map((hash) => `^${hash}`)].join("\n");
  return Number(repository.bytes(["rev-list", "--count", "--stdin"], { input: `${input}\n` })?.toString() ?? 1);
}

/** Whether HEAD has every file that `name` changed, as `name` left it: a squash merge, or a stash that was committed. */
export function isAlreadyInHead(repository: Repository, name: string): boolean {
  const tip = repository.commitOf(name);
  const base = tip && repository.ask("merge-base", "HEAD", tip);
  const hasUntrackedPart = name.startsWith("stash") && repository.commitOf(`${name}^3`);
  if (!tip || !base || hasUntrackedPart || base === tip) return false;
  const changed = (from: string): string[] => repository.lines("diff-tree", "-r", "-z", "--name-only", from, tip);
  const differing = new Set(changed("HEAD"));
  return changed(base).every((file) => !differing.has(file));
}

/** What a repository holds that no remote is known to, in words; `undefined` if nothing. */
export function unpushedWork(repository: Repository): string | undefined {
  const answer = repository.ask("rev-list", "--count", "--branches", "--not", "--remotes");
  if (answer === undefined) return "whatever it holds (git could not read it)";
  const commits = Number(answer) > 0 ? count(Number(answer), "unpushed commit") : "";
  return [commits, repository.commitOf("refs/stash") ? "its stash" : ""].filter(Boolean).join(" and ") || undefined;
}

/** Whether a remote branch has commits by someone else that the local one lacks. */
export function holdsOthersCommits(repository: Repository, tracking: string, branch: string): boolean {
  const [theirs, ours] = [
    repository.commitOf(tracking),
    repository.commitOf(`refs/heads/${branch}`) ?? repository.commitOf("HEAD"),
  ];
  if (!theirs || !ours) return false;
  const authors = repository.lines(
    "rev-list",
    "--no-commit-header",
    "--format=%ae",
    "--cherry-pick",
    "--right-only",
    `${ours}...${theirs}`,
  );
  return authors.some((author) => author !== repository.config().get("user.email"));
}

/** The latest commit of `tip` that a remote has, on any of its branches or on those that `refs` match. */
export function lastPublished(
  repository: Repository,
  tip: string,
  refs: readonly string[] = ["refs/remotes"],
): string | undefined {
  const known = repository.lines(
    "for-each-ref",
    "--sort=-committerdate",
    "--count=200",
    "--format=%(objectname)",
    ...refs,
  );
  return known.length > 0 ? repository.ask("merge-base", tip, ...known) : undefined;
}

/** The latest commit that has come in from a remote since HEAD was at `from`, of those that were made before a time. */
export function pulledSince(repository: Repository, from: string | undefined, time: number): string | undefined {
  const head = repository.head();
  const published = from && head && head !== from && lastPublished(repository, head);
  const before = `--min-age=${Math.floor(time / 1000) - 1}`;
  return (published && repository.ask("rev-list", "-1", before, published, `^${from}`)) || undefined;
}
