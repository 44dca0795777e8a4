// The plain uses of git, and of the commands of GitHub and GitLab.
import { byName } from "../tables.ts";
import { JQ_ESCAPE } from "./tools.ts";
import { editing, hasAny, reading, sorted, type Use, type UseReader, withOnly } from "./use.ts";

/** These write a file or start a program. */
const UNSAFE = "--output --ext-diff --open-files-in-pager --show-signature --no-index --help";

/** Its options are too many to list, so every word is taken for a possible file. */
const looks: UseReader = (words) =>
  hasAny(words, UNSAFE) || words.some((word) => /^-\w*O/.test(word)) ? undefined : reading(words);

const changesWith = (switches: string, texts?: string): UseReader => withOnly({ switches, texts }, editing);

const FILTERS = "-l --list --contains --merged --no-merged --points-at";
const LISTING = `${FILTERS} -a -r -v -n --all --remotes --verbose --show-current --no-color --color`;

/** Without an option that makes their operands patterns or commits, `git branch x` and `git tag x` create `x`. */
const listsOrCreates: UseReader = (words) => {
  const line = sorted(words, { switches: LISTING, texts: "--format --sort" });
  return line && (line.operands.length === 0 || line.args.has(FILTERS)) ? reading([]) : changesWith("")(words);
};

/** A verb that has verbs of its own, of which these only look. */
const looksWith =
  (verbs: string): UseReader =>
  (words) =>
    verbs.split(" ").includes(words[0] ?? "") ? looks(words) : undefined;

/** A remote by its name, and branches with no place of their own to go to. */
const asksRemote =
  (switches: string, use: (words: readonly string[]) => Use): UseReader =>
  (words) => {
    const line = sorted(words, { switches });
    const [remote = "origin", ...refs] = line?.operands ?? [];
    return line && /^[\w-]+$/.test(remote) && refs.every((ref) => !/[:+]/.test(ref)) ? use([]) : undefined;
  };

/** To a branch that is there, or with `option` to a new one. Git itself refuses if that would lose a change. */
const switches =
  (option: string): UseReader =>
  (all) => {
    const words = all.filter((word) => word !== "-q");
    const names = words.slice(words[0] === option ? 1 : 0);
    const [target = "HEAD", ...rest] = words[0] === option ? names.slice(1) : names;
    const isPlain = names.length > 0 && rest.length === 0 && names.every((name) => /^\w[\w./-]*$/.test(name));
    return isPlain ? { ...editing([]), checksOut: target } : undefined;
  };

const stashes: UseReader = (words) =>
  sorted(words.slice(words[0] === "push" ? 1 : 0), { switches: "-q", texts: "-m" })?.operands.length === 0
    ? editing([])
    : looksWith("list show")(words);

const VERBS = byName<UseReader>({
  [`status log diff show blame shortlog describe grep ls-files ls-tree rev-parse rev-list cat-file merge-base show-ref
    for-each-ref name-rev diff-tree check-ignore count-objects cherry range-diff whatchanged`]: looks,
  reflog: (words) => (words.some((word) => /^(?:expire|delete|drop|write)$/.test(word)) ? undefined : looks(words)),
  stash: stashes,
  restore: (words) => (words[0] === "--staged" ? changesWith("")(words.slice(1)) : undefined),
  worktree: looksWith("list"),
  remote: (words) => (/^(?:|-v|get-url [\w-]+)$/.test(words.join(" ")) ? reading([]) : undefined),
  config: (words) =>
    /^(?:--get )?(?:user|core|branch|remote|init)\.[\w./-]+$/.test(words.join(" ")) ? reading([]) : undefined,
  "ls-remote": asksRemote("--heads --tags", reading),
  branch: listsOrCreates,
  tag: listsOrCreates,
  fetch: asksRemote("-q -v --quiet --all --tags", editing),
  add: changesWith("-A -u -v -N --all --update --intent-to-add"),
  commit: withOnly(
    { switches: "-a -q -s --all --quiet --signoff --allow-empty", values: "-F", texts: "-m --message" },
    editing,
  ),
  checkout: switches("-b"),
  switch: switches("-c"),
  mv: changesWith("-v"),
  rm: changesWith("-r -q"),
});

/** Its `-C` is among the words, so that it too must lie in the project. */
export const git: UseReader = (all) => {
  const words = all[0] === "--no-pager" ? all.slice(1) : all;
  const folder = words[0] === "-C" ? words.slice(1, 2) : [];
  const [verb = "", ...rest] = words.slice(folder.length * 2).filter((word, at) => at > 0 || word !== "--no-pager");
  const use = VERBS.get(verb)?.(rest);
  return (
    use && {
      ...use,
      words: [
        ...folder,
        ...use.words.map((word) => (folder[0] && /^[^-/]/.test(word) ? `${folder[0]}/${word}` : word)),
      ],
    }
  );
};

const QUESTIONS =
  /^(?:(?:pr|mr|issue|run|release|workflow|repo|label|ci) (?:view|list|status|diff|checks)|search \w+)$/;

/** Below one repository, and none of the places that hold its keys and settings. */
const ENDPOINT = /^\/?repos\/[\w.{}:-]+\/[\w.{}:-]+(?!.*(?:secrets|variables|keys|hooks|\.\.))(?:[/?][^\s]*)?$/;

/** `host/owner/name` and an address may name another host, which would then be sent the rest of the command. */
const isElsewhere = (word: string): boolean =>
  /:\/\/|@/.test(word) && !/^@me$|^https:\/\/git(?:hub|lab)\.com\//.test(word);

const QUESTION_OPTIONS = {
  switches:
    "-c --comments --log --log-failed --name-only --patch --required --verbose --color --all --paginate --slurp",
  values: "-R --repo",
  texts: `-q --jq --json -L --limit -s --state -S --search -A --author -a --assignee -l --label -B --base -H --head -b --branch
    --status --workflow -j --job`,
};

export const forge: UseReader = (words) => {
  const line = sorted(words, QUESTION_OPTIONS);
  if (!line || line.args.values("-q --jq").some((filter) => JQ_ESCAPE.test(filter))) return undefined;
  const [group, ...rest] = line.operands;
  const isPlain =
    group === "api"
      ? line.args.hasOnly("-q --jq --paginate --slurp") && rest.length === 1 && ENDPOINT.test(rest.join(""))
      : QUESTIONS.test(`${group} ${rest[0]}`) && !rest.some(isElsewhere);
  const repositories = [...line.files, ...(group === "repo" ? rest.slice(1) : [])];
  return isPlain && repositories.every((name) => /^[\w.-]+\/[\w.-]+$/.test(name)) ? reading([]) : undefined;
};
