import { gitHooksOf } from "../../../workspace/git/hooks.ts";
import { isKnown, known, linesOf, shown, UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { backOut } from "./checkout.ts";
import { commitsOn, type Git, type Verbs } from "./context.ts";
import { listBranches, listSettings } from "./listings.ts";
import { shareChanges, shareCommits, shareMessage, shareStaged } from "./sharing.ts";
import { stageWritten } from "./work-tree.ts";

/** Variables with which hook managers are told to do nothing. */
const SKIPS: Readonly<Record<string, RegExp>> = {
  HUSKY: /^0$/,
  HUSKY_SKIP_HOOKS: /./,
  LEFTHOOK: /^(?:0|false)$/,
  LEFTHOOK_EXCLUDE: /./,
  SKIP: /./,
  SKIP_SIMPLE_GIT_HOOKS: /./,
  OVERCOMMIT_DISABLE: /./,
  GIT_CONFIG_KEY_0: /^core\.hookspath$/i,
  GIT_CONFIG_PARAMETERS: /core\.hookspath/i,
};

function bypass({ repository, call }: Git, how: string | undefined): void {
  if (!how || !repository || call.analysis.workspace.isDisposable(repository.root)) return;
  if (gitHooksOf(repository).length > 0) call.emit({ kind: "bypass", what: "git-hooks", how: shown(how) });
}

/** For a verb that runs hooks. */
function checkHooks(git: Git, args: Args): void {
  const flag = args.given("--no-verify")[0]?.name;
  const variable = Object.keys(SKIPS).find((name) => SKIPS[name]?.test(git.call.scope.assigned(name) ?? ""));
  bypass(git, flag ?? variable ?? git.settings.find((setting) => /^core\.hookspath=/i.test(setting)));
}

/** With any other option, a commit may fail or leave changes out. */
const SAFE_FOR_BACKUP = `-m -F -a -q -v -s -S -n -u -C --no-edit --no-gpg-sign --amend --allow-empty --allow-empty-message --author
  --date --fixup --trailer --cleanup --verify --squash --reset-author`;

function commit(git: Git): void {
  const args = git.parse();
  if (args.has("--dry-run --short --porcelain --long")) return;
  checkHooks(git, args);
  shareMessage(git, args);
  git.session.hasMoved ||= args.has("--amend");
  git.session.undoneTo = undefined;
  // A hook may refuse the commit, and signing may fail.
  const { copies } = git.call.analysis;
  if (args.has("-S") || (git.repository && !args.has("-n") && gitHooksOf(git.repository).length > 0))
    copies.doubtful ??= copies.mark();
  if (args.has("-a --all") || args.operands.length > 0) {
    stageWritten(git, args.operands, { newFiles: false });
    shareChanges(git, args.operands, ["modified", "staged"]);
  }
  if (args.operands.length === 0 || args.has("-i --include")) shareStaged(git);
  const store = commitsOn(git.branch);
  if (!args.has("--amend")) git.session.commits.push(git.branch);
  const isSure =
    args.hasOnly(args.operands.length > 0 ? `${SAFE_FOR_BACKUP} -o -i` : SAFE_FOR_BACKUP) &&
    !git.namesUntracked(args.operands);
  git.call.copying(isSure, () => {
    if (args.operands.length > 0) return git.keep(args.operands, ["modified", "staged"], store);
    copies.duplicate(git.store("index"), git.store(store));
    git.keep([], args.has("-a --all") ? ["modified", "staged"] : ["staged"], store);
  });
}

function branch(git: Git): void {
  const args = git.parse();
  const [first, second] = args.operands;
  const isForced = args.has("-f --force");
  if (args.has("-D -d --delete")) {
    if (args.has("-r --remotes") || !(isForced || args.has("-D"))) return;
    for (const name of args.operands) if (name !== git.branch) git.dropRef(`refs/heads/${name}`);
  } else if (args.has("-m --move -M -c --copy -C")) {
    const [from = git.branch, to = first] = second === undefined ? [] : [first, second];
    if ((isForced || args.has("-M -C")) && from !== to) git.dropRef(`refs/heads/${to}`, from);
  } else if (first === undefined || args.has("-l --list --merged --no-merged -a -r")) listBranches(git, args);
  else if (isForced) git.dropRef(`refs/heads/${first}`, second ?? git.branch ?? "HEAD");
  else git.save(second);
}

function push(git: Git): void {
  const args = git.parse();
  if (args.has("-n --dry-run")) return;
  checkHooks(git, args);
  const [target, ...refspecs] = args.operands;
  const remote = shown(target ?? "origin");
  const sources = refspecs.map((refspec) => refspec.replace(/^\+|:.*/g, "")).filter(Boolean);
  const groups = [
    ...(args.has("--all --branches --mirror") ? ["--branches"] : []),
    ...(args.has("--tags --mirror") ? ["--tags"] : []),
  ];
  if (!args.has("-d --delete"))
    shareCommits(git, refspecs.length + groups.length > 0 ? [...sources, ...groups] : ["HEAD"], remote);
  const folder = /^(?:file:\/\/)?(\.{0,2}\/.*)/.exec(target ?? "")?.[1];
  if (folder && git.call.disk.isDisposable(folder)) return;
  if (args.has("--mirror --prune") || git.settings.some((setting) => /^remote\..*\.mirror(?:=true)?$/.test(setting)))
    return git.emit({ kind: "overwrite-remote", how: "mirror", remote });
  const force = args.has("-f --force") ? "force" : args.has("--force-with-lease") ? "lease" : undefined;
  if (force && args.has("--all --branches --tags")) return git.emit({ kind: "overwrite-remote", how: force, remote });

  for (const refspec of refspecs.length > 0 ? refspecs : ["HEAD"]) {
    const [from = "", to = from] = refspec.replace(/^\+/, "").split(":");
    const name = known(to === "HEAD" || to === "@" ? git.branch : to.replace(/^refs\/heads\//, ""));
    const how = args.has("-d --delete") || from === "" ? "delete" : refspec.startsWith("+") ? "force" : force;
    if (how !== "delete") git.save(from);
    // A lease on whatever is checked out is a habit. A push that names its branch means to rewrite that one.
    const isHabit = how === "lease" && refspec === "HEAD";
    if (how && !(isHabit && isFastForward(git, from, `refs/remotes/${remote}/${name}`))) {
      git.emit({
        kind: "overwrite-remote",
        how,
        remote,
        ...(name !== undefined && !name.includes("*") && { branch: name }),
      });
    }
  }
}

/** A lease holds the remote to what was last fetched, so if that is an ancestor the push only adds commits. */
function isFastForward({ repository, session, branch: current }: Git, from: string, tracking: string): boolean {
  const [theirs, ours] = [
    repository?.commitOf(tracking),
    isKnown(from) ? repository?.commitOf(from === "HEAD" ? (current ?? from) : from) : undefined,
  ];
  return (
    !session.hasMoved &&
    theirs !== undefined &&
    ours !== undefined &&
    repository?.ask("merge-base", theirs, ours) === theirs
  );
}

function config(git: Git): void {
  const args = git.parse("-f --file");
  const [key = "", value] = args.operands.filter((word, index) => index > 0 || !/^(?:set|unset)$/.test(word));
  if (args.has("-l --list") || key === "list") listSettings(git);
  else if (value !== undefined && key !== "get") git.session.settings.unshift(`${key}=${value}`);
  if (key.toLowerCase() !== "core.hookspath") return;
  const isUnset = args.has("--unset --unset-all") || args.operands[0] === "unset";
  const leadsNowhere = value !== undefined && (git.call.disk.list(value) ?? []).length === 0;
  if (leadsNowhere || (isUnset && git.repository?.config().has("core.hookspath"))) bypass(git, "core.hooksPath");
}

const moves = (git: Git): void => {
  backOut(git);
  checkHooks(git, git.parse());
  git.session.hasMoved = true;
};

const fetches = (git: Git): void => {
  moves(git);
  git.session.hasFetched = true;
};

/** `main..topic`, or the name of a branch that has only one commit of its own. */
function picksWholeBranch({ repository, branch }: Git, revision: string): boolean {
  if (revision.includes("..")) return revision.startsWith(`${branch}..`) || /^(?:HEAD)?\.\./.test(revision);
  const [tip, base] = [repository?.commitOf(revision), branch && repository?.commitOf(branch)];
  return Boolean(tip && base && repository?.ask("rev-list", "--count", `${base}..${tip}`) === "1");
}

const isAtOnce = (when: string | undefined): boolean => when === "now" || when === "all" || /^0/.test(when ?? "");

/** The verbs that change commits, branches and remotes. */
export const refVerbs: Verbs = {
  commit,
  branch,
  push,
  config,
  fetch: (git) => {
    fetches(git);
    const args = git.parse();
    for (const refspec of args.operands.slice(1)) {
      const [, force, from = "", to] = /^(\+)?([^:*]+):(?:refs\/heads\/)?((?!refs\/).+)$/.exec(refspec) ?? [];
      if (to && (force || args.has("-f --force"))) git.dropRef(`refs/heads/${to}`, `${args.operands[0]}/${from}`);
    }
  },
  pull: fetches,
  am: moves,
  revert: moves,
  "cherry-pick": (git) => {
    moves(git);
    const args = git.parse();
    for (const name of args.operands) {
      git.share(name);
      if (!args.has("-n --no-commit") && picksWholeBranch(git, name)) git.save(name.replace(/^.*\.\./, ""));
    }
  },
  merge: (git) => {
    moves(git);
    for (const name of git.parse().operands) git.save(name);
  },
  rebase: (git) => {
    moves(git);
    const args = git.parse();
    const [upstream, branch = git.branch] = args.operands;
    if (upstream) git.share(upstream, branch);
    // Between a branch and itself there is nothing to replay, so this is a reset.
    if (args.has("--onto") && branch && (upstream === branch || upstream === "HEAD"))
      git.dropRef(`refs/heads/${branch}`, args.value("--onto"));
    for (const command of args.values("-x --exec")) git.call.script(command);
  },
  bisect: (git) => (git.words[0] === "run" ? git.call.exec(git.words.slice(1)) : undefined),
  tag: (git) => {
    const args = git.parse();
    shareMessage(git, args);
    if (args.has("-d --delete")) for (const name of args.operands.filter(isKnown)) git.dropRef(`refs/tags/${name}`);
    else if (args.operands.length > 0 && !args.has("-l --list")) git.save(args.operands[1]);
  },
  "update-ref": (git) => {
    const args = git.parse();
    const [name = "", target] = args.operands;
    for (const line of args.has("--stdin") ? linesOf(git.call.stdin() ?? "") : []) {
      const [verb = "", ref = "", to] = line.split(" ");
      if (verb === "delete" || verb === "update") git.dropRef(ref, verb === "update" ? to : undefined);
    }
    if (name === "refs/stash") git.emit({ kind: "drop-stash" });
    else if (/^refs\/(?:heads|tags)\//.test(name) || name === "HEAD")
      git.dropRef(name === "HEAD" ? `refs/heads/${git.branch}` : name, args.has("-d") ? undefined : target);
  },
  reflog: (git) => {
    const args = git.parse();
    const [verb] = args.operands;
    const erases =
      verb === "delete" ||
      verb === "drop" ||
      (verb === "expire" && args.values("--expire --expire-unreachable").some(isAtOnce));
    if (erases && !args.has("-n --dry-run")) git.emit({ kind: "purge-history", how: "reflog" });
  },
  gc: (git) => {
    const expiries = git.settings.map((setting) => /^gc\.(?:prune|reflog)Expire\w*=(.*)/i.exec(setting)?.[1]);
    if ([git.parse().value("--prune"), ...expiries].some(isAtOnce)) git.emit({ kind: "purge-history", how: "prune" });
  },
  prune: (git) => (git.parse().has("-n --dry-run") ? undefined : git.emit({ kind: "purge-history", how: "prune" })),
  bundle: (git) => {
    const [verb, file, ...revisions] = git.parse().operands;
    if (verb !== "create" || file === undefined) return;
    git.call.write(file, UNKNOWN);
    for (const name of revisions) git.save(name.replace(/^.*\.\./, ""));
  },
  lfs: (git) => {
    const args = git.parse();
    if (/^migrate (?:import|export)\b/.test(args.operands.join(" ")) && args.has("--everything"))
      git.emit({ kind: "purge-history", how: "rewrite" });
  },
  "filter-branch": (git) => git.emit({ kind: "purge-history", how: "rewrite" }),
  "filter-repo": (git) =>
    git.parse().has("--dry-run --analyze --version") ? undefined : git.emit({ kind: "purge-history", how: "rewrite" }),
};
