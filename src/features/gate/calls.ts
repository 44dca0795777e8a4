// What a tool call means to the gates: where it could write, and whether it hands the work back.
import { resolve } from "node:path";
import type { Effect, EffectOf } from "../../effects/effect.ts";
import { realPath } from "../../system/files.ts";
import { wordSet } from "../../system/values.ts";
import { currentWorkTree, workTreeAt } from "../../workspace/work-trees.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** Programs that write nothing unless given one of `WRITING_FLAGS`. Any program that is not listed here could write. */
const READERS = wordSet(`
  : true false test [ cd pushd popd pwd echo printf sleep wait exit return set shopt export unset local declare read
  type which whereis printenv ls tree find fd cat bat head tail less more wc nl uniq tac rev cut tr sort column paste
  comm diff cmp seq strings od hexdump grep egrep fgrep rg ag sed awk jq stat file du df basename dirname realpath
  readlink md5sum shasum sha1sum sha256sum date whoami id uname hostname nproc uptime free ps pgrep lsof
`);

const WRITING_FLAGS: Readonly<Record<string, RegExp>> = {
  sed: /^-[a-zA-Z]*i|^--in-place/,
  awk: /^inplace$|system\s*\(|print[^;}]*[>|]/,
  sort: /^-[a-zA-Z]*o|^--output/,
  tree: /^-o/,
  find: /^-(?:delete|fprint|fls)/,
};

/** Programs that only start others, which have effects of their own. */
const WRAPPERS = wordSet("command builtin exec env time timeout nice xargs sh bash zsh dash");

/** A redirection to a name that is known only at run time leaves no effect. */
const COMPUTED_TARGET = />\|? [^\s]*[$`]/;

/** Git's verbs that leave the files of a work tree alone. A commit is none: its hooks may rewrite them. */
const GIT_READS = wordSet(`
  status log diff show blame annotate grep shortlog describe reflog whatchanged cherry range-diff help version
  ls-files ls-tree ls-remote cat-file rev-parse rev-list name-rev merge-base show-ref show-branch for-each-ref
  diff-tree diff-files diff-index check-ignore count-objects branch tag remote config fetch
`);
const GIT_LISTS = /^(?:stash (?:list|show)|worktree list|submodule status)$/;
const GH_READS = /^\w+ (?:view|list|diff|status|checks)$|^(?:search|status)\b/;

type Launch = EffectOf<"run">;

/** The arguments that a launch gives to Pawl; `undefined` if it starts something else. */
function pawlArgs({ program, args }: Launch): readonly string[] | undefined {
  if (program === "pawl" || program === "pawl-hooks") return args;
  return program === "node" && /(?:^|[\\/])cli\.cjs$/.test(args[0] ?? "") ? args.slice(1) : undefined;
}

function gitCouldWrite(args: readonly string[]): boolean {
  const takesValue = (word = ""): boolean => /^(?:-[Cc]|--git-dir|--work-tree)$/.test(word);
  const [verb, next] = args.filter((word, index) => !word.startsWith("-") && !takesValue(args[index - 1]));
  if (args.some((word) => word.startsWith("--output"))) return true;
  return verb !== undefined && !GIT_READS.has(verb) && !GIT_LISTS.test(`${verb} ${next}`);
}

function couldWrite(launch: Launch): boolean {
  const { program, args } = launch;
  if (program === "git") return gitCouldWrite(args);
  if (program === "gh") return !GH_READS.test(args.slice(0, 2).join(" "));
  const toPawl = pawlArgs(launch);
  if (toPawl) return toPawl[0] === "gate";
  return READERS.has(program) ? args.some((word) => WRITING_FLAGS[program]?.test(word)) : !WRAPPERS.has(program);
}

/** The folders that a launch moves to, as `cd x` and `git -C x` do. */
function foldersNamed({ program, args }: Launch): readonly string[] {
  if (program === "cd" || program === "pushd") return args;
  return args.filter((_word, index) => /^(?:-C|--prefix|--cwd|--dir|--directory)$/.test(args[index - 1] ?? ""));
}

/** The roots of the project's work trees in which a call could change a file. */
export function workTreesWritten(effects: readonly Effect[], workspace: Workspace): string[] {
  const paths: string[] = [];
  const folders: string[] = [];
  const launched = new Set<string>();
  let isOpenEnded = false;
  for (const effect of effects) {
    switch (effect.kind) {
      case "write":
      case "delete":
      case "chmod":
      case "delete-unknown":
        if (effect.path === undefined) isOpenEnded = true;
        else paths.push(effect.path);
        break;
      case "run":
        isOpenEnded ||= couldWrite(effect) || COMPUTED_TARGET.test(effect.source);
        folders.push(...foldersNamed(effect));
        launched.add(effect.program);
        break;
      case "unknown":
        // A program that was launched has been judged by its name, unless it stands for another.
        isOpenEnded ||= WRAPPERS.has(effect.program) || !launched.has(effect.program);
        break;
      case "unreadable":
        isOpenEnded = true;
        break;
    }
  }
  if (isOpenEnded) paths.push(...folders.map((folder) => realPath(resolve(workspace.place.cwd, folder))));
  const roots = paths.flatMap((path) => workTreeAt(path, workspace) ?? []);
  return [...new Set(isOpenEnded ? [currentWorkTree(workspace), ...roots] : roots)];
}

/** The reason that a call gives to `pawl handoff`. The command cannot be sure which agent runs it; this can. */
export function handoffReason(effects: readonly Effect[]): string | undefined {
  for (const effect of effects) {
    const [verb, ...words] = (effect.kind === "run" && pawlArgs(effect)) || [];
    const reason = words
      .filter((word) => word !== "--")
      .join(" ")
      .trim();
    if (verb === "handoff" && reason && !words.some((word) => word === "-h" || word === "--help")) return reason;
  }
  return undefined;
}
