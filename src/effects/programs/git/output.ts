import { join, relative } from "node:path";
import { isWithin } from "../../../system/paths.ts";
import { mainWorkTree } from "../../../system/place.ts";
import type { StatusEntry } from "../../../workspace/git/status.ts";
import { hasSecretName } from "../../../workspace/secrets/names.ts";
import { globMatcher } from "../../glob.ts";
import { isKnown, UNKNOWN } from "../../marks.ts";
import { type Git, TRACKED, type Verbs } from "./context.ts";
import { printList } from "./listings.ts";

function changed(git: Git, pathspecs: readonly string[], test: (entry: StatusEntry) => boolean): StatusEntry[] {
  const roots = git.select(pathspecs);
  return [...(git.repository?.status()?.values() ?? [])].filter(
    (entry) => test(entry) && roots.some((root) => isWithin(entry.path, root)),
  );
}

/** For the verbs that print what files hold or held. A secret file only shows if git has ever had it. */
function showContent(git: Git): void {
  const args = git.parse();
  const { call, repository } = git;
  const showsNamesOnly = args.has("--stat --name-only --name-status --numstat --shortstat --quiet -s -t -e");
  const paths = showsNamesOnly ? [] : args.operands.map((operand) => operand.replace(/^[^:]*:/, ""));
  const secrets = paths
    .filter((path) => isKnown(path) && hasSecretName(call.disk.absolute(path)))
    .map((path) => {
      const real = call.disk.locate(path) ?? path;
      if (args.has("--no-index")) return call.disk.read(path);
      if (
        !repository?.ask("rev-list", "-1", "--all", "--", real) ||
        !call.analysis.workspace.secrets.isSecretFile(real)
      )
        return "";
      return call.analysis.taint.mark({ kind: "file", path: real });
    });
  call.print(call.analysis.taint.blur(secrets.join("")));
}

/** `--diff-filter` takes the letters of the changes to list, or in lower case of those to leave out. */
function passesFilter(code: string, filter = ""): boolean {
  const letters = [...code.trim()];
  if (/[A-Z]/.test(filter)) return letters.some((letter) => filter.includes(letter));
  return letters.some((letter) => !filter.includes(letter.toLowerCase()));
}

/** With any other option, the output may not be a whole patch. The digits are those of `-U5` and `-M50`. */
const SAFE_FOR_BACKUP = `--cached --staged --binary --full-index --color --no-color --no-ext-diff -p -u --patch --patch-with-stat
  -U --unified -M -C --find-renames --no-renames --no-prefix --src-prefix --dst-prefix --patience --histogram --minimal
  -0 -1 -2 -3 -4 -5 -6 -7 -8 -9`;

function diff(git: Git): void {
  const args = git.parse("--diff-filter");
  const revisions = args.operands.slice(0, args.beforeDashes).filter((word) => !git.call.disk.kind(word));
  const pathspecs = args.operands.filter((word) => !revisions.includes(word));
  const isAgainstHead = revisions.join() === "HEAD";
  const states = args.has("--cached --staged") ? ["staged" as const] : isAgainstHead ? TRACKED : ["modified" as const];
  const isLocal = revisions.length === 0 || isAgainstHead;

  const filter = args.value("--diff-filter");
  const entries = (): StatusEntry[] =>
    changed(git, pathspecs, (entry) =>
      entry.states.includes("conflicted")
        ? filter?.includes("U") === true
        : entry.states.some((state) => states.includes(state)) && passesFilter(entry.code, filter),
    );
  if (args.has("--quiet --exit-code") && isLocal && git.repository && entries().length > 0) git.call.status = false;
  if (args.has("--name-only")) {
    return printList(git, args, () => (isLocal ? entries().map(({ path }) => relative(git.root, path)) : undefined));
  }
  if (args.has("--name-status")) {
    const line = ({ code, path }: StatusEntry): string => `${code.trim().at(-1)}\t${relative(git.root, path)}`;
    return printList(git, args, () => (isLocal && !args.has("-z") ? entries().map(line) : undefined));
  }
  // A patch that is saved to a file keeps the changes.
  const isPatch = isLocal && args.hasOnly(args.has("-p --patch") ? `${SAFE_FOR_BACKUP} --stat` : SAFE_FOR_BACKUP);
  if (isPatch) git.call.frame.stdout.whenSaved?.((holder) => git.keepIn(holder, pathspecs, states));
  showContent(git);
}

function listFiles(git: Git): void {
  const args = git.parse();
  printList(git, args, () => {
    const cwd = git.call.disk.locate(".") ?? git.root;
    const pathspecs = args.operands.length > 0 ? args.operands : ["."];
    const wantsOthers = args.has("-o --others");
    const wantsIgnored = wantsOthers && (args.has("-i --ignored") || !args.has("--exclude-standard"));
    const isWanted = ({ states }: StatusEntry): boolean =>
      (args.has("-m --modified") && states.includes("modified")) ||
      (wantsOthers && !args.has("-i --ignored") && states.includes("untracked")) ||
      (wantsIgnored && states.includes("ignored"));
    const listed = changed(git, pathspecs, isWanted).map(
      ({ path, isFolder }) => relative(cwd, path) + (isFolder && !args.has("--directory") ? `/${UNKNOWN}` : ""),
    );
    if (args.has("-o --others -m --modified -d --deleted") && !args.has("-c --cached")) return listed;

    const matchers = pathspecs.map(
      (spec) => (path: string) => spec === "." || isWithin(path, spec.replace(/\/$/, "")) || globMatcher(spec)(path),
    );
    const tracked =
      git.repository?.lines("ls-files", "-z", "--", cwd).map((file) => relative(cwd, join(git.root, file))) ?? [];
    return [...listed, ...tracked.filter((path) => matchers.some((test) => test(path)))];
  });
}

function status(git: Git): void {
  const args = git.parse();
  printList(git, args, () => {
    if (!args.has("-s --short --porcelain -z")) return undefined;
    const entries = changed(git, args.operands, ({ states }) => args.has("--ignored") || !states.includes("ignored"));
    return entries.map(({ code, path }) => `${code} ${relative(git.root, path)}`);
  });
}

/** The verbs that only print. Their output matters where it feeds another command or shows a secret. */
export const outputVerbs: Verbs = {
  diff,
  status,
  "ls-files": listFiles,
  show: showContent,
  blame: showContent,
  "cat-file": showContent,
  log: (git) => (git.parse().has("-p --patch -u") ? showContent(git) : undefined),
  grep: (git) => {
    const args = git.parse();
    const readsIgnored =
      args.has("--no-exclude-standard") || (args.has("--no-index") && !args.has("--exclude-standard"));
    if (readsIgnored) git.call.exec(["grep", "-r", ...git.words.filter((word) => !/^--(?:no-|untracked)/.test(word))]);
  },
  credential: (git) => (git.words[0] === "fill" ? git.call.print(git.call.credential("credential fill")) : undefined),
  "rev-parse": (git) => {
    const common = git.repository && join(mainWorkTree(git.root), ".git");
    const answers: Record<string, string | undefined> = {
      "--show-toplevel": git.repository?.root,
      "--show-cdup": git.repository && `${git.root}/`, // the same folder, spelt from the root
      "--git-dir": git.repository?.gitDir(),
      "--git-common-dir": common,
      "--git-path hooks": common && join(common, "hooks"),
      "--abbrev-ref HEAD": git.branch,
    };
    git.call.print(`${answers[git.words.join(" ")] ?? UNKNOWN}\n`);
  },
};
