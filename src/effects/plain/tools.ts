// The plain uses of the programs that read, filter and move files.
import { wordSet } from "../../system/values.ts";
import { byName } from "../tables.ts";
import {
  editing,
  hasAny,
  type Options,
  reading,
  type Sorted,
  sorted,
  type Use,
  type UseReader,
  withOnly,
} from "./use.ts";

/** It reads what it is given, unless it has one of these options, which write, run something or read further files. */
const readsUnless =
  (options: string): UseReader =>
  (words) =>
    hasAny(words, `${options} --files0-from`.trim()) ? undefined : reading(words);

const onlyText: UseReader = () => ({ needs: [], words: [] });

/** A second operand would be written to. */
const readsOneFile =
  (options: Options): UseReader =>
  (words) =>
    (sorted(words, options)?.operands.length ?? 2) <= 1 ? reading(words) : undefined;

/** The first operand is a pattern, a script or a filter, unless one of some `options` gives that. */
function scripted(line: Sorted, options: string): { scripts: readonly string[]; files: readonly string[] } {
  const given = line.args.has(options);
  const scripts = given ? line.args.values(options) : line.operands.slice(0, 1);
  return { scripts, files: [...line.operands.slice(given ? 0 : 1), ...line.files] };
}

const SEARCHING = `-i -n -l -c -v -w -x -o -q -s -H -F -P -a --ignore-case --line-number --count --invert-match --word-regexp
  --only-matching --quiet --fixed-strings --files-with-matches --files-without-match --no-filename --line-buffered --color`;
const SEARCH_TEXTS = "-e -A -B -C -m --regexp --max-count --context --after-context --before-context";

const search =
  (switches: string, texts: string): UseReader =>
  (words) => {
    const line = sorted(words, {
      switches: `${SEARCHING} ${switches}`,
      values: "-f --file",
      texts: `${SEARCH_TEXTS} ${texts}`,
    });
    return line && reading(scripted(line, "-e --regexp -f --file --files").files);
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
  // BSD's `-i` takes a suffix, which is usually empty. GNU's takes the letters after it for one.
  const words = all.filter((word, at) => word !== "" || all[at - 1] !== "-i");
  const line = sorted(words, { switches: "-n -E -r -i -s -z --quiet", texts: "-e" });
  if (!line || words.some((word) => /^-\w*i\w/.test(word))) return undefined;
  const { scripts, files } = scripted(line, "-e");
  const isPlain = scripts.length > 0 && scripts.every((script) => script.length < 2000 && SED_SCRIPT.test(script));
  return isPlain ? (line.args.has("-i") ? editing : reading)(files) : undefined;
}

/** With these a program in awk runs commands, or reads or writes files of its own choice. */
const AWK_ESCAPE = /system|getline|ENVIRON|ARG[VC]|@|(?<!\|)\|(?!\|)|printf?\b.*>|\\\n/s;

/** A program whose first operand is a script, which must not match what is `forbidden`. */
const runsScript =
  (options: Options, forbidden: RegExp): UseReader =>
  (words) => {
    const [script = ""] = sorted(words, options)?.operands ?? [];
    // To awk, all that follows the script is a file.
    return script && !forbidden.test(script) ? reading(words.slice(words.indexOf(script) + 1)) : undefined;
  };

/** With these a filter in jq reads the environment or other files. */
export const JQ_ESCAPE = /(?<![.\w"])(?:env|import|include)\b|\$ENV|\$__prog/;

const FIND_TEXTS = wordSet(
  "-name -iname -path -ipath -wholename -regex -iregex -printf -type -size -mtime -mmin -newermt -perm",
);
const FIND_VALUES = wordSet("-maxdepth -mindepth -newer -user");
const FIND_SWITCHES = wordSet("-empty -not -o -or -a -and -prune -print -print0 -ls -quit -executable -depth");

function find(words: readonly string[]): Use | undefined {
  const files: string[] = [];
  for (const rest = [...words]; rest.length > 0; ) {
    const word = rest.shift() ?? "";
    if (FIND_TEXTS.has(word)) rest.shift();
    else if (FIND_VALUES.has(word)) files.push(...rest.splice(0, 1));
    else if (!word.startsWith("-")) files.push(word);
    else if (!FIND_SWITCHES.has(word)) return undefined;
  }
  return reading(files);
}

/** What it starts is judged by itself. A path there could name a script that only looks like a known program. */
const wrapper: UseReader = (words) =>
  /^\w[\w.-]*$/.test(words.find((word) => !/^[\d.]+[smh]?$/.test(word)) ?? "") ? onlyText([]) : undefined;

/** Their effects name the files, and these options change nothing about that. */
const editsWith = (switches: string): UseReader => withOnly({ switches }, editing);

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
  diff: withOnly({ switches: "-u -q -w -b -B -i -y --brief --color", texts: "-U" }, reading),
  cut: withOnly({ switches: "-s --complement", texts: "-d -f -c -b --delimiter --fields" }, reading),
  uniq: readsOneFile({ switches: "-c -d -u -i", texts: "-f -s -w" }),
  xxd: readsOneFile({ switches: "-p -u", texts: "-l -s -c -g" }),
  "grep egrep fgrep": search(
    "-r -E -h -L -I -b -z -Z --recursive --extended-regexp",
    "--include --exclude --exclude-dir",
  ),
  rg: search(
    "-N -S -U -u --files --hidden --no-heading --no-ignore --json --multiline --smart-case",
    "-g -t -T -M --glob --type --type-not --max-depth --sort",
  ),
  sed,
  "awk gawk": runsScript({ texts: "-F -v" }, AWK_ESCAPE),
  jq: runsScript({ switches: "-r -c -s -e -n -R -j -S -M -a --raw-output --compact-output --slurp --tab" }, JQ_ESCAPE),
  find,
  command: (words) => (words[0] === "-v" && !words.join().includes("/") ? reading([]) : undefined),
  "echo true false pwd tr basename dirname seq sleep": onlyText,
  printf: (words) => (words[0]?.startsWith("-v") ? undefined : onlyText(words)),
  date: (words) => (words.every((word) => /^(?:\+|-u$|-I)/.test(word)) ? onlyText(words) : undefined),
  which: (words) => (words.some((word) => word.includes("/")) ? undefined : reading([])),
  cd: (words) => (words.length === 1 && !/^[-+]/.test(words.join("")) ? { needs: [], words } : undefined),
  "timeout time nice": wrapper,
  mkdir: editsWith("-p -v"),
  "touch rmdir": editsWith(""),
  tee: editsWith("-a"),
  rm: editsWith("-r -R -f -v"),
  "cp mv": editsWith("-f -n -v"),
});
