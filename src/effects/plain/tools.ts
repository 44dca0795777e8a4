// The plain uses of the programs that read, filter and move files.
import { byName } from "../tables.ts";
import {
  editing,
  hasAny,
  hasOnly,
  operandsOf,
  reading,
  type Use,
  type UseReader,
  without,
  withoutText,
} from "./use.ts";

/** It reads what it is given, unless it has one of these options, which write, run something or read further files. */
const readsUnless =
  (options: string): UseReader =>
  (words) =>
    hasAny(words, `${options} --files0-from`.trim()) ? undefined : reading(words);

const onlyText: UseReader = () => ({ needs: [], words: [] });

/** A second operand would be written to. */
const readsOneFile =
  (valued: string): UseReader =>
  (words) =>
    operandsOf(words, valued).length <= 1 ? reading(words) : undefined;

const SEARCH_VALUES = `-A -B -C -m -g -t -T -M -d -D --glob --type --type-not --max-count --context --after-context
  --before-context --include --exclude --exclude-dir --max-depth`;

const search =
  (unsafe: string): UseReader =>
  (all) => {
    const words = withoutText(all, "-e --regexp");
    const hasPattern = words.length < all.length || hasAny(words, "-e -f --file --files");
    const rest = hasPattern ? words : without(words, operandsOf(words, SEARCH_VALUES)[0]);
    return hasAny(words, unsafe) ? undefined : reading(rest);
  };

const REGEX = String.raw`/(?:[^/\\\n[]|\\.|\[[^\]/\n]*\])*/`;
const ADDRESS = String.raw`(?:\d+|\$|${REGEX})`;
const RANGE = String.raw`(?:${ADDRESS}(?:, ?(?:${ADDRESS}|\+\d+))? ?!? ?)?`;
/** `s/a/b/g`, `s|a|b|` and `s#a#b#2`. A bracket may hide the delimiter, so one that holds it is not plain. */
const SUBSTITUTION = ["/", "[|]", "#", "@"].map((mark) => {
  const sign = mark.replace(/[[\]]/g, "");
  return String.raw`s${mark}(?:[^${sign}\\\n[]|\\.|\[[^\]${sign}\n]*\])*${mark}(?:[^${sign}\\\n]|\\.)*${mark}[gIip\d]*`;
});
/** Commands that print, delete or substitute. `w`, `r` and `e` touch other files and programs. */
const SED_SCRIPT = new RegExp(
  String.raw`^(?:[\s;}]*${RANGE}(?:\{|(?:[pdq=]|${SUBSTITUTION.join("|")})(?=[\s;}]|$)))+[\s;}]*$`,
);

function sed(all: readonly string[]): Use | undefined {
  // BSD's `-i` takes a suffix, which is usually empty.
  const words = all.filter((word, at) => word !== "" || all[at - 1] !== "-i");
  const given = words.filter((_, at) => words[at - 1] === "-e");
  const rest = withoutText(words, "-e");
  const [first] = operandsOf(rest);
  const scripts = given.length > 0 ? given : [first ?? ""];
  if (
    !hasOnly(rest, "-n -E -r -i -s -z --quiet") ||
    !scripts.every((script) => script.length < 2000 && SED_SCRIPT.test(script))
  )
    return undefined;
  // GNU's takes the letters after it for one.
  if (rest.some((word) => /^-\w*i\w/.test(word))) return undefined;
  return (hasAny(rest, "-i") ? editing : reading)(given.length > 0 ? rest : without(rest, first));
}

/** With these a program in awk runs commands, or reads or writes files of its own choice. */
const AWK_ESCAPE = /system|getline|ENVIRON|ARG[VC]|@|(?<!\|)\|(?!\|)|printf?\b.*>|\\\n/s;

function awk(all: readonly string[]): Use | undefined {
  const words = withoutText(all, "-F -v").filter((word) => !word.startsWith("-F"));
  const [script = "", ...files] = words;
  return words.some((word) => word.startsWith("-")) || AWK_ESCAPE.test(script) ? undefined : reading(files);
}

/** With these a filter in jq reads the environment or other files. */
export const JQ_ESCAPE = /(?<![.\w"])(?:env|import|include)\b|\$ENV|\$__prog/;

function jq(words: readonly string[]): Use | undefined {
  const [filter = ""] = operandsOf(words);
  const isPlain = hasOnly(
    words,
    "-r -c -s -e -n -R -j -S -M -a --raw-output --compact-output --slurp --tab --sort-keys",
  );
  return isPlain && !JQ_ESCAPE.test(filter) ? reading(without(words, filter)) : undefined;
}

const FIND_TEXT = "-name -iname -path -ipath -wholename -regex -iregex -printf -type -size -mtime -mmin -newermt -perm";
const FIND_SWITCHES = /^-(?:maxdepth|mindepth|newer|empty|not|o|or|a|and|prune|print0?|ls|quit|executable|depth|user)$/;

function find(all: readonly string[]): Use | undefined {
  const words = withoutText(all, FIND_TEXT);
  return words.every((word) => !word.startsWith("-") || FIND_SWITCHES.test(word)) ? reading(words) : undefined;
}

/** Its effects name the files, and these options change nothing about that. */
const editsWith =
  (options: string): UseReader =>
  (words) =>
    hasOnly(words, options) ? editing(words) : undefined;

/** What it starts is judged by itself. A path there could name a script that only looks like a known program. */
const wrapper =
  (options: string): UseReader =>
  (words) => {
    const at = words.findIndex((word) => !/^(?:-|[\d.]+[smh]?$)/.test(word));
    return at >= 0 && hasOnly(words.slice(0, at), options) && /^[\w.-]+$/.test(words[at] ?? "")
      ? onlyText([])
      : undefined;
  };

export const TOOLS: ReadonlyMap<string, UseReader> = byName<UseReader>({
  "cat head tac nl rev fold paste comm cmp column expand od hexdump strings stat wc realpath readlink test [":
    readsUnless(""),
  "md5sum sha1sum sha256sum shasum md5 cksum": readsUnless("-c --check"),
  tail: readsUnless("-f -F --follow"),
  "ls du": readsUnless("-L --dereference"),
  tree: readsUnless("-o -l -R --fromfile"),
  file: readsUnless("-C -f -m -z --compile --files-from --magic-file --uncompress"),
  sort: readsUnless("-o -T --output --compress-program --temporary-directory"),
  // Between folders it follows links.
  diff: (words) => (hasOnly(words, "-u -U -q -w -b -B -i -y --brief --color") ? reading(words) : undefined),
  cut: (words) => reading(withoutText(words, "-d --delimiter").filter((word) => !word.startsWith("-d"))),
  uniq: readsOneFile("-f -s -w"),
  xxd: readsOneFile("-l -s -c -g"),
  "grep egrep fgrep": search("-R -S --dereference-recursive"),
  rg: search("-L -z --pre --hostname-bin --follow --search-zip"),
  sed,
  "awk gawk": awk,
  jq,
  find,
  "echo true false pwd tr basename dirname seq sleep": onlyText,
  printf: (words) => (words[0]?.startsWith("-v") ? undefined : onlyText(words)),
  date: (words) => (words.every((word) => /^(?:\+|-u$|-I)/.test(word)) ? onlyText(words) : undefined),
  which: (words) => (words.some((word) => word.includes("/")) ? undefined : reading([])),
  cd: (words) => (words.length === 1 && !/^[-+]/.test(words.join("")) ? { needs: [], words } : undefined),
  "timeout time nice": wrapper("-p -n -k"),
  mkdir: editsWith("-p -v"),
  "touch rmdir": editsWith(""),
  tee: editsWith("-a"),
  rm: editsWith("-r -R -f -v"),
  "cp mv": editsWith("-f -n -v"),
});
