import { globMatcher } from "../../glob.ts";
import { fromLines, UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import type { Git, Verbs } from "./context.ts";

/** Prints a list that Pawl works out itself. The agent's own options never reach git, since some run programs. */
export function printList(git: Git, args: Args, find: () => readonly string[] | undefined): void {
  git.call.printIfWanted(() => {
    const items = git.repository && find();
    return items && fromLines(items, args.has("-z") ? "\0" : "\n");
  });
}

interface Branch {
  readonly name: string;
  readonly upstream: string;
  /** How it stands to its upstream: `gone`, `ahead 2`, or nothing. */
  readonly track: string;
}

function branchLine(git: Git, args: Args, branch: Branch): string {
  const { name, upstream } = branch;
  // After a fetch, any branch that has an upstream may turn out to have lost it.
  const track = upstream && git.session.hasFetched && name !== git.branch ? "gone" : branch.track;
  const field = (_: string, atom: string, part = ""): string => {
    if (atom === "refname") return part ? name : `refs/heads/${name}`;
    if (!part.includes("track")) return upstream && (part ? upstream : `refs/remotes/${upstream}`);
    return track && !part.includes("nobracket") ? `[${track}]` : track;
  };
  const format = args.value("--format");
  if (format !== undefined) return format.replace(/%\((refname|upstream)(:[^)]*)?\)/g, field);
  const verbosity = args.options.filter((option) => /^(?:-v|--verbose)$/.test(option.name)).length;
  const standing = [verbosity > 1 ? upstream : "", track].filter(Boolean).join(": ");
  const details = verbosity > 0 ? ` 0000000 ${standing && `[${standing}]`}` : "";
  return `${name === git.branch ? "*" : " "} ${name}${details}`;
}

export function listBranches(git: Git, args: Args): void {
  printList(git, args, () => {
    const format = args.value("--format");
    if (/%\((?!refname|upstream)/.test(format ?? "") || args.has("-a --all")) return undefined;
    const isRemote = args.has("-r --remotes");
    if (isRemote && (format !== undefined || git.session.hasFetched)) return undefined;
    if (args.has("--show-current")) return git.branch ? [git.branch] : [];
    const filter = args.options.find(({ name }) => name === "--merged" || name === "--no-merged");
    const base = filter && git.repository?.commitOf(filter.value ?? args.operands[0] ?? "HEAD");
    if (filter && !base) return undefined;
    const rows =
      git.repository?.lines(
        "for-each-ref",
        "--format=%(refname:lstrip=2) %(upstream:short) %(upstream:track,nobracket)",
        ...(filter ? [`${filter.name}=${base}`] : []),
        isRemote ? "refs/remotes" : "refs/heads",
      ) ?? [];
    const patterns = filter ? [] : args.operands.map((pattern) => pattern.replace(/^refs\/heads\/?(.*)/, "$1*"));
    return rows
      .map((row) => row.split(" "))
      .filter(([name = ""]) => !name.endsWith("/HEAD"))
      .filter(([name = ""]) => patterns.length === 0 || patterns.some((pattern) => globMatcher(pattern)(name)))
      .map(([name = "", upstream = "", ...words]) => branchLine(git, args, { name, upstream, track: words.join(" ") }));
  });
}

/** Prints the settings that this call has made, which may hold a token, among the others. */
export function listSettings(git: Git, prefix = ""): void {
  git.call.print(fromLines([UNKNOWN, ...git.session.settings.filter((setting) => setting.startsWith(prefix))]));
}

function remote(git: Git): void {
  const args = git.parse("-t -m");
  const [verb, name, url] = args.operands;
  if ((verb === "add" || verb === "set-url") && url) git.session.settings.unshift(`remote.${name}.url=${url}`);
  else if (verb === "get-url" || verb === "show" || args.has("-v --verbose")) listSettings(git, "remote.");
}

/** The verbs that print refs and remotes. */
export const listingVerbs: Verbs = {
  remote,
  "for-each-ref": (git) => {
    const args = git.parse("--format --sort --count");
    if (args.has("--format") && args.operands[0]?.startsWith("refs/heads")) listBranches(git, args);
  },
  "show-ref": (git) => {
    const args = git.parse();
    const kinds = [args.has("--heads --branches") && "refs/heads", args.has("--tags") && "refs/tags"];
    if (args.operands.length > 0 || args.has("-s --hash")) return;
    printList(git, args, () =>
      git.repository?.lines(
        "for-each-ref",
        "--format=%(objectname) %(refname)",
        ...kinds.filter((kind) => kind !== false),
      ),
    );
  },
  "symbolic-ref": (git) => {
    const args = git.parse();
    if (args.operands.join() === "HEAD" && git.branch)
      git.call.print(`${args.has("--short") ? "" : "refs/heads/"}${git.branch}\n`);
  },
};
