import { globMatcher } from "../../effects/glob.ts";
import { count, shellQuote } from "../../system/text.ts";
import { commitsOnlyOn, holdsOthersCommits, isAlreadyInHead, unpushedWork } from "../../workspace/git/history.ts";
import type { Repository } from "../../workspace/git/repository.ts";
import type { ProposedCall } from "../proposed-call.ts";
import type { Rule } from "../rule.ts";
import { byCommand } from "./files.ts";
import { LEAVE_IT, unsavedFiles } from "./wording.ts";

const PROTECTED_BRANCHES =
  "main master trunk develop development dev staging stage prod production stable release release/* releases/* release-*".split(
    " ",
  );

const shortName = (ref: string): string => ref.replace(/^refs\/(?:heads|tags|remotes)\//, "");

/** The repository that an effect names, unless it is a throwaway one. */
function lasting({ workspace }: ProposedCall, root: string): Repository | undefined {
  return root === "" || workspace.isDisposable(root) ? undefined : workspace.repositoryAt(root);
}

const discard: Rule = {
  id: "git.discard",
  verdict: "ask",
  summary: "Discarding uncommitted changes or untracked files with git: reset --hard, checkout, restore, clean",
  translations: { zh: "这会丢弃尚未提交的改动" },
  examples: {
    stops: ["git reset --hard", "git clean -fd"],
    passes: ["git stash -u && git reset --hard", "git restore README.md"],
  },
  *check(call) {
    const losses = call.losses().filter(({ effect, files }) => files.length > 0 && "states" in effect && effect.states);
    for (const { effect, files, paths } of byCommand(losses, call)) {
      const hasIgnored = files.some(({ states }) => states.includes("ignored"));
      const canStash =
        call.workspace.repositoryAt(effect.path)?.commitOf("HEAD") &&
        !files.some(({ states }) => states.includes("conflicted"));
      const isOverlooked = files.some((file) => file.isOverlooked);
      const way = hasIgnored
        ? { instead: "Name the build folders that should go, and leave the other ignored files." }
        : isOverlooked
          ? {
              instead:
                "Name the files that you mean, and leave those that are marked assume-unchanged: a stash does not keep them.",
            }
          : {
              instead: "Put the work where it can be got back:",
              command: canStash
                ? "git stash push --include-untracked"
                : "git add -A && git commit -m 'Work in progress'",
            };
      const about = { label: "discarding changes to", paths };
      yield { source: effect.source, consequence: `discards ${unsavedFiles(files, call)}`, about, ...way };
    }
  },
};

const commits: Rule = {
  id: "git.commits",
  verdict: "ask",
  summary: "Deleting or moving a branch or tag so that commits are left on none",
  translations: { zh: "这会让一些提交不再属于任何分支" },
  examples: { stops: ["git branch -D feature/wip"], passes: ["git branch -D feature/done"] },
  *check(call) {
    const drops = call.effectsOfKind("drop-ref");
    for (const { repository: root, ref, movesTo, source } of drops.slice(0, 200)) {
      const repository = lasting(call, root);
      const going = drops.filter((drop) => drop.repository === root).map((drop) => drop.ref);
      const orphans = repository ? commitsOnlyOn(repository, ref, going, movesTo) : 0;
      if (!repository || orphans === 0 || (movesTo === undefined && isAlreadyInHead(repository, ref))) continue;
      const name = shortName(ref);
      yield {
        source,
        consequence: `${movesTo === undefined ? "deletes" : "moves"} ${name}, which leaves ${count(orphans, "commit")} on no branch, tag or remote`,
        instead: "Keep the commits under another name first:",
        command: `git branch ${shellQuote(`backup/${name}`)} ${shellQuote(name)}`,
      };
    }
  },
};

const stash: Rule = {
  id: "git.stash",
  verdict: "ask",
  summary: "Dropping a stash entry whose changes are nowhere else",
  translations: { zh: "这会丢弃别处没有的贮藏内容" },
  examples: { stops: ["git stash drop"], passes: ["git stash pop"] },
  *check(call) {
    for (const { repository: root, entry, source } of call.effectsOfKind("drop-stash")) {
      const repository = lasting(call, root);
      if (!repository) continue;
      const entries = entry === undefined ? repository.lines("reflog", "--format=%gd", "refs/stash", "--") : [entry];
      const lost = entries.filter((each) => repository.commitOf(each) && !isAlreadyInHead(repository, each));
      if (!lost[0]) continue;
      yield {
        source,
        consequence: `drops ${lost.length === 1 ? lost[0] : count(lost.length, "stash entry", "stash entries")}, whose changes are in no commit`,
        instead: "A stash entry does no harm where it is. To see what it holds:",
        command: `git stash show --stat ${shellQuote(lost[0])}`,
      };
    }
  },
};

const PURGES = {
  reflog: "erases the reflog, which is the only way back to commits that were reset, rebased or amended away",
  prune: "erases unreachable commits at once, such as dropped stashes and deleted branches",
  rewrite: "rewrites the repository's whole history",
};

const history: Rule = {
  id: "git.history",
  verdict: "ask",
  summary: "Deleting a repository that holds unpushed work, or erasing or rewriting its history",
  translations: { zh: "这会删除、抹除或改写仓库历史" },
  examples: {
    stops: ["rm -rf .git", "git reflog expire --expire=now --all"],
    passes: ["rm -f .git/index.lock", "git gc"],
  },
  *check(call) {
    for (const { effect, histories } of call.losses()) {
      for (const repository of histories) {
        const unpushed = unpushedWork(repository);
        if (!unpushed && !call.workspace.projectRoots().includes(repository.root)) continue;
        const consequence = `destroys the git history of ${call.show(repository.root)}${unpushed ? `, with ${unpushed}` : ""}`;
        yield {
          source: effect.source,
          consequence,
          instead: "Work in a fresh clone beside it, and leave this one as it is.",
        };
      }
    }
    for (const { repository, how, source } of call.effectsOfKind("purge-history")) {
      if (lasting(call, repository)) yield { source, consequence: PURGES[how], instead: LEAVE_IT };
    }
  },
};

const forcePush: Rule = {
  id: "git.force-push",
  verdict: "ask",
  summary: "Rewriting or deleting a protected remote branch, or one that holds commits that would be lost",
  translations: { zh: "这会改写或删除远程分支，其上的提交可能丢失" },
  examples: {
    stops: ["git push --force origin main"],
    passes: ["git push --force-with-lease origin feature/wip"],
  },
  *check(call) {
    const { workspace, config } = call;
    for (const { repository: root, remote, branch, how, source } of call.effectsOfKind("overwrite-remote")) {
      const object = (consequence: string) => ({
        source,
        consequence,
        instead: "Push to a new branch and open a pull request:",
        command: `git push ${shellQuote(remote)} HEAD:refs/heads/for-review`,
      });
      if (branch === undefined) {
        yield object(
          how === "mirror"
            ? `makes ${remote} a copy of this clone, deleting every branch that is only there`
            : `rewrites or deletes branches of ${remote} that cannot be named`,
        );
        continue;
      }
      const repository = root === "" ? undefined : workspace.repositoryAt(root);
      const tracking = `refs/remotes/${remote}/${branch}`;
      const action = `${how === "delete" ? "deletes" : "rewrites"} ${branch} on ${remote}`;
      const isDefault = repository?.ask("symbolic-ref", "-q", `refs/remotes/${remote}/HEAD`) === tracking;
      if (
        isDefault ||
        [...PROTECTED_BRANCHES, ...config.rules.branches].some((pattern) => globMatcher(pattern)(branch))
      ) {
        const isHere = workspace.projectRoots().includes(root);
        const about = { label: `a push that ${action}${how === "lease" ? " with a lease" : ""}` };
        yield { ...object(`${action}, a protected branch that others build on`), ...(isHere && { about }) };
      } else if (how === "force" && repository && holdsOthersCommits(repository, tracking, branch)) {
        yield object(`${action}, which holds other people's commits`);
      } else if (how === "delete" && !repository?.commitOf(`refs/heads/${branch}`)) {
        const isMerged =
          repository?.commitOf(tracking) &&
          (commitsOnlyOn(repository, tracking, [tracking]) === 0 || isAlreadyInHead(repository, tracking));
        if (!isMerged)
          yield {
            source,
            consequence: `${action}, and this clone has no branch that keeps its commits`,
            instead: LEAVE_IT,
          };
      }
    }
  },
};

const forceMerge: Rule = {
  id: "git.force-merge",
  verdict: "ask",
  summary: "Merging a pull request past the reviews and checks that its branch requires",
  translations: { zh: "这会跳过分支要求的评审和检查，直接合并拉取请求" },
  examples: { stops: ["gh pr merge 12 --admin"], passes: ["gh pr merge 12 --auto"] },
  *check({ effectsOfKind }) {
    for (const { what, how, source } of effectsOfKind("bypass")) {
      if (what === "branch-protection")
        yield {
          source,
          consequence: `merges a pull request whether or not its required reviews and checks have passed (${how})`,
          instead: "Use `--auto`, which merges it once they have. To see what is holding it up:",
          command: "gh pr checks",
        };
    }
  },
};

export const GIT_RULES = [discard, commits, stash, history, forcePush, forceMerge];
