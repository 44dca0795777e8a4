import { basename } from "node:path";
import { globMatcher } from "../../glob.ts";
import type { Invocation } from "../../invocation.ts";
import { fromLines, isKnown, UNKNOWN } from "../../marks.ts";
import { onlyReads, type Programs } from "../program.ts";
import { forEachItem, splitAtWord } from "../shell/wrappers.ts";
import { toRegExp } from "../text/lines.ts";
import { KINDS } from "./find.ts";
import { type Visit, walk } from "./walk.ts";

/** Like ripgrep, `fd` leaves out hidden and ignored files. */
function fd(call: Invocation): void {
  const [own, command] = splitAtWord(call.args, /^(?:-[xX]|--exec(?:-batch)?)$/);
  const args = call.parse({ valued: "-e --extension -t --type -d --max-depth -E --exclude" }, own);
  if (!command && !call.frame.stdout.wanted) return;
  const [pattern = "", ...starts] = args.operands;
  const regex = toRegExp(pattern, "perl", "i");
  const isMatch = args.has("-g --glob") ? globMatcher(pattern) : (name: string): boolean => regex?.test(name) ?? true;
  const { disk, analysis } = call;
  const isShown = ({ path, depth }: Visit): boolean => {
    const real = disk.locate(path, { follow: false });
    if (depth === 0 || real === undefined) return true;
    if (args.values("-E --exclude").some((glob) => globMatcher(glob)(basename(path)))) return false;
    if (basename(path).startsWith(".") && !args.has("-H --hidden -u")) return false;
    return args.has("-I --no-ignore -u") || !analysis.workspace.repositoryAt(real)?.isIgnored(real);
  };
  const isWanted = ({ path, kind, depth }: Visit): boolean => {
    const [types, extensions] = [args.values("-t --type"), args.values("-e --extension")];
    if (!isKnown(path)) return true;
    if (types.length > 0 && !types.some((type) => KINDS[type[0] ?? ""] === kind)) return false;
    const hasExtension = extensions.length === 0 || extensions.some((each) => path.endsWith(`.${each}`));
    return depth > 0 && isMatch(basename(path)) && hasExtension;
  };
  const maxDepth = Number(args.value("-d --max-depth") ?? Infinity);
  const paths = (starts.length > 0 ? starts : ["."])
    .flatMap((start) => walk(disk, start, { maxDepth, enter: isShown, linkDepth: 0 }))
    .filter(isShown)
    .filter(isWanted)
    .map(({ path }) => path);
  call.print(command ? "" : fromLines(paths, args.has("-0 --print0") ? "\0" : "\n"));
  const argv = command?.filter((word) => word !== ";") ?? [];
  if (argv.length === 0) return;
  const template = argv.some((word) => word.includes("{}")) ? argv : [...argv, "{}"];
  forEachItem(call, paths, (path) => call.exec(template.map((word) => word.replaceAll("{}", () => path))));
}

function ls(call: Invocation): void {
  const args = call.parse({ valued: "-I --ignore" });
  const { disk } = call;
  call.needs(args.operands);
  call.printIfWanted(() => {
    if (args.has("-l -R -g -o -s -i -F -p")) return undefined;
    const measure = (path: string): number => disk.stats(path)?.[args.wins("-S", "-t") ? "size" : "mtimeMs"] ?? 2 ** 53;
    const ordered = (names: readonly string[], dir = ""): string[] => {
      const sorted = args.has("-t -S")
        ? names.toSorted((a, b) => measure(dir + b) - measure(dir + a))
        : names.toSorted();
      return args.has("-r") ? sorted.reverse() : sorted;
    };
    const isEntered = (path: string): boolean => disk.kind(path) === "folder" && !args.has("-d");
    const isShown = (name: string): boolean => args.has("-a -A") || !name.startsWith(".");
    const paths = ordered(args.operands.length > 0 ? args.operands : ["."]).filter(
      (path) => disk.exists(path) !== false,
    );
    return fromLines([
      ...paths.filter((path) => !isEntered(path)).map((path) => (disk.kind(path) ? path : `${path}${UNKNOWN}`)),
      ...paths.filter(isEntered).flatMap((dir) => ordered(disk.list(dir)?.filter(isShown) ?? [], `${dir}/`)),
    ]);
  });
}

export const listers: Programs = {
  // e.g. fd -e md -x rm → files.unsaved
  "fd fdfind": onlyReads(fd),
  // e.g. ls 2> notes/draft.md → files.unsaved
  ls: onlyReads(ls),
  // e.g. tree -L 2 src → reads
  "tree id uname hostname nproc uptime free whereis": {
    traits: {
      reads: ({ name, args }) => (name === "hostname" ? args.length === 0 : name !== "tree" || !args.includes("-o")),
    },
  },
};
