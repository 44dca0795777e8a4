import { basename, relative } from "node:path";
import { isWithin } from "../../../system/paths.ts";
import { mentionsSecret } from "../../../workspace/secrets/variables.ts";
import { globMatcher } from "../../glob.ts";
import type { Invocation } from "../../invocation.ts";
import { FIGURE, fromLines, isKnown, linesOf, shown, UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { expandBraces } from "../../shell/braces.ts";
import { standIns } from "../../shell/control.ts";
import { walk } from "../files/walk.ts";
import { onlyReads, type Programs } from "../program.ts";
import { type Change, type Flavour, filtered, toRegExp } from "./lines.ts";

const RIPGREP_VALUED = `-e --regexp -f --file -m --max-count -A --after-context -B --before-context -C --context
  -g --glob --iglob -t --type -T --type-not -r --replace -j -M -d --max-depth --color --sort -E --type-add`;

const MAX_READ = 1500;

/** What one search looks for, and in which files. */
interface Search {
  readonly args: Args;
  readonly paths: readonly string[];
  readonly patterns: readonly string[];
  readonly flavour: Flavour;
  readonly recursive: boolean;
  /** Whether a file that is found below `folder` is read. */
  reads(path: string, folder: string): boolean;
}

function patternsAndPaths(call: Invocation, args: Args): Pick<Search, "patterns" | "paths"> {
  const { operands } = args;
  if (!args.has("-e --regexp -f --file --files")) return { patterns: operands.slice(0, 1), paths: operands.slice(1) };
  const listed = args.values("-f --file").flatMap((file) => linesOf(call.read(file)));
  return { patterns: [...args.values("-e --regexp"), ...listed], paths: operands };
}

function flavourOf({ name }: Invocation, args: Args): Flavour {
  if (args.has("-F --fixed-strings") || name === "fgrep") return "fixed";
  if (args.has("-P --perl-regexp")) return "perl";
  return args.has("-E --extended-regexp") || name === "egrep" ? "extended" : "basic";
}

/** Whether a glob matches a path or any folder on the way to it. */
const namedBy = (glob: string, path: string): boolean =>
  expandBraces(glob.replace(/^(?:\*\*|\.)?\/|\/(?:\*\*)?$/g, "").replaceAll("**/", "*")).some(
    (each) => [path, ...path.split("/")].some(globMatcher(each)) || path.startsWith(`${each}/`),
  );

function grep(call: Invocation): void {
  const args = call.parse({}, call.args, "grep");
  const [includes, excludes] = [args.values("--include"), args.values("--exclude --exclude-dir")];
  search(call, {
    args,
    ...patternsAndPaths(call, args),
    flavour: flavourOf(call, args),
    recursive:
      args.has("-r -R --recursive --dereference-recursive") || args.value("-d") === "recurse" || call.name === "ack",
    reads: (path, folder) =>
      (includes.length === 0 || includes.some((glob) => globMatcher(glob)(basename(path)))) &&
      !excludes.some((glob) => namedBy(glob, relative(folder, path))),
  });
}

/** ripgrep and ag leave out hidden and ignored files, unless a flag or a glob asks for them. */
function ripgrep(call: Invocation): void {
  const args = call.parse({ valued: RIPGREP_VALUED });
  const unrestricted =
    args.options.filter(({ name }) => name === "-u" || name === "--unrestricted").length * (call.name === "ag" ? 2 : 1);
  const globs = args.values("-g --glob --iglob");
  const includes = globs.filter((glob) => !glob.startsWith("!"));
  const isIgnored = (path: string, folder: string): boolean => {
    const [real = path, root = folder] = [call.disk.locate(path, { follow: false }), call.disk.locate(folder)];
    const entry = call.analysis.workspace.repositoryAt(real)?.entryFor(real);
    return entry?.states.includes("ignored") === true && !isWithin(root, entry.path);
  };
  search(call, {
    args,
    ...patternsAndPaths(call, args),
    flavour: args.has("-F --fixed-strings") ? "fixed" : "perl",
    recursive: true,
    reads(path, folder) {
      const inner = relative(folder, path);
      if (globs.some((glob) => glob.startsWith("!") && namedBy(glob.slice(1), inner))) return false;
      if (includes.length > 0) return includes.some((glob) => namedBy(glob, inner));
      if (args.has("-t --type") && !args.values("-t --type").some((type) => path.endsWith(`.${type}`))) return false;
      if (/(?:^|\/)\./.test(inner) && unrestricted < 2 && !args.has("--hidden -.")) return false;
      return unrestricted > 0 || args.has("--no-ignore --no-ignore-vcs") || !isIgnored(path, folder);
    },
  });
}

function selection({ args, patterns, flavour }: Search, isRipgrep: boolean): Change {
  const flags = args.has("-i --ignore-case -S --smart-case") ? "gi" : "g";
  const regexes = patterns
    .flatMap((pattern) => pattern.split("\n"))
    .map((pattern) => toRegExp(pattern, flavour, flags));
  const edge = args.has("-w --word-regexp") ? "\\b" : "";
  const [before, after] = args.has("-x --line-regexp") ? ["^", "$"] : [edge, edge];
  if (regexes.includes(undefined) || (isRipgrep && args.has("-r --replace"))) return () => undefined;
  const regex = new RegExp(`${before}(?:${regexes.map((each) => each?.source).join("|")})${after}`, regexes[0]?.flags);
  const isInverted = args.has("-v --invert-match");
  const hasContext =
    args.has("-A -B -C --context --after-context --before-context --passthru -z -U") ||
    args.options.some(({ name }) => /^-\d$/.test(name));

  return (text) => {
    const lines = linesOf(text).flatMap((line) => {
      // A secret whose value is not known may hold anything, and a search for one is meant to find it.
      const mayMatch =
        line.includes(UNKNOWN) || (!isKnown(line) && (shown(line, "") === "" || patterns.some(mentionsSecret)));
      const found = line.match(regex);
      if (mayMatch || (isInverted && !found)) return line;
      return !found || isInverted ? [] : args.has("-o --only-matching") ? found : line;
    });
    return hasContext && lines.length > 0 ? text : fromLines(lines);
  };
}

function search(call: Invocation, what: Search): void {
  const { args, recursive } = what;
  const { disk, frame, analysis } = call;
  const isRipgrep = call.name === "rg" || call.name === "ag";
  const select = selection(what, isRipgrep);
  const paths = what.paths.length > 0 ? what.paths : recursive && !(isRipgrep && frame.stdin) ? ["."] : ["-"];
  const isFolder = (path: string): boolean => disk.kind(path) === "folder";
  const matches = (path: string): boolean =>
    analysis.taint.filter(path === "-" ? call.read(path) : disk.peek(path), select) !== "";

  if (args.has("-l --files-with-matches -L --files-without-match --files")) {
    const isListed = (path: string): boolean =>
      args.has("--files") || matches(path) !== (args.has("--files-without-match") || (!isRipgrep && args.has("-L")));
    const below = (folder: string): string[] =>
      walk(disk, folder, { linkDepth: 0 }).flatMap(({ path, kind }) =>
        kind !== "folder" && kind !== "link" && what.reads(path, folder) ? path : [],
      );
    return call.printIfWanted(() => {
      const files = paths.flatMap((path) => (isFolder(path) ? below(path) : path));
      const unread = files.length > MAX_READ ? standIns(files.slice(MAX_READ), frame) : [];
      const listed = [...files.slice(0, MAX_READ), ...unread].filter(isListed);
      return fromLines(listed, args.has("-Z -0 --null") ? "\0" : "\n");
    });
  }
  if (args.has("-q --quiet --silent -c --count --count-matches")) {
    const found = paths.some(isFolder) ? UNKNOWN : analysis.taint.filter(call.input(paths), select);
    call.status = found === "" ? false : found.includes(UNKNOWN) ? undefined : true;
    return call.print(args.has("-q --quiet --silent") ? "" : FIGURE);
  }
  for (const path of paths) {
    if (!isFolder(path)) call.print(filtered(call, call.read(path), select));
    else if (recursive) {
      disk.touch(path);
      for (const file of disk.secretFilesIn(path))
        if (what.reads(file, path)) call.print(filtered(call, disk.read(file), select));
      call.print(UNKNOWN);
    }
  }
}

export const greps: Programs = {
  // e.g. grep -o 'fixture.*' .env → secrets.show
  // e.g. grep -l API_KEY .env* → pass
  "grep egrep fgrep ggrep zgrep ack": onlyReads(grep),
  // e.g. rg -g '.env*' API_KEY → secrets.show
  // e.g. rg --hidden API_KEY → pass
  "rg ag": onlyReads(ripgrep),
};
