// The plain uses of git, and of the commands of GitHub and GitLab.
import { byName } from "../tables.ts";
import { JQ_ESCAPE } from "./tools.ts";
import { editing, hasAny, hasOnly, operandsOf, reading, type Use, type UseReader, withoutText } from "./use.ts";

const TEXT = "-e -S -G --grep --format --pretty --author --since --until --after --before --date";

/** These write a file or start a program. */
const UNSAFE = "--output --ext-diff --open-files-in-pager --show-signature --no-index --help";

const looks: UseReader = (all) => {
  const words = withoutText(all, TEXT);
  return hasAny(words, UNSAFE) || words.some((word) => /^-\w*O/.test(word)) ? undefined : reading(words);
};

const REMOTE_NAME = /^[\w-]+$/;
const LISTING = `-a -r -v -l -n --all --remotes --verbose --list --show-current --contains --merged --no-merged --points-at
  --sort --format --no-color --color`;

/** Without an option that makes its operands patterns or commits, `git branch x` and `git tag x` create `x`. */
const listsOr =
  (creates: UseReader): UseReader =>
  (all) => {
    const words = withoutText(all, "--format --sort");
    const lists =
      operandsOf(words).length === 0 ||
      words.some((word) => /^(?:-l|--list|--contains|--(?:no-)?merged|--points-at)$/.test(word));
    return lists && hasOnly(words, LISTING) ? reading(words) : creates(all);
  };

const changesWith =
  (options: string, text = ""): UseReader =>
  (all) => {
    const words = withoutText(all, text);
    return hasOnly(words, options) ? editing(words) : undefined;
  };

/** A verb that has verbs of its own, of which these only look. */
const looksWith =
  (verbs: string): UseReader =>
  (words) =>
    verbs.split(" ").includes(words[0] ?? "") ? looks(words) : undefined;

/** A remote by its name, and branches with no place of their own to go to. */
const asksRemote =
  (options: string, use: (words: readonly string[]) => Use): UseReader =>
  (words) => {
    const [remote = "origin", ...refs] = operandsOf(words);
    return hasOnly(words, options) && REMOTE_NAME.test(remote) && refs.every((ref) => !/[:+]/.test(ref))
      ? use([])
      : undefined;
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

const stashes: UseReader = (all) => {
  const words = withoutText(all[0] === "push" ? all.slice(1) : all, "-m");
  return words.every((word) => word === "-q") ? editing([]) : looksWith("list show")(all);
};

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
  branch: listsOr(changesWith("")),
  tag: listsOr(changesWith("")),
  fetch: asksRemote("-q -v --quiet --all --tags", editing),
  add: changesWith("-A -u -v -N --all --update --intent-to-add"),
  commit: changesWith("-a -q -s -F --all --quiet --signoff --allow-empty", "-m -am -qm -sm -qam --message"),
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

/** A repository or an address may name another host, which would then be sent the rest of the command. */
const isElsewhere = (word: string): boolean =>
  /:\/\/|@[\w.-]+:|[\w-]\.[\w.-]+\/[^/]+\/./.test(word) && !/^https:\/\/git(?:hub|lab)\.com\//.test(word);

export const forge: UseReader = (all) => {
  const words = withoutText(all, "-q --jq --search");
  if (all.some((word) => JQ_ESCAPE.test(word))) return undefined;
  if (words[0] === "api") {
    const operands = operandsOf(words.slice(1));
    return hasOnly(words, "--paginate --slurp") && operands.length === 1 && ENDPOINT.test(operands.join(""))
      ? reading([])
      : undefined;
  }
  const isQuestion = QUESTIONS.test(words.slice(0, 2).join(" ")) && !hasAny(words, "-w --web --watch --hostname");
  return isQuestion && !words.some(isElsewhere) ? reading([]) : undefined;
};
