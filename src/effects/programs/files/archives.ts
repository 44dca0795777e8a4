import { basename, isAbsolute } from "node:path";
import type { Invocation } from "../../invocation.ts";
import { holdsDownload, linesOf } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { manualOf } from "../../options/manual.ts";
import { fullyDescribed, type Programs } from "../program.ts";
import { splitAtWord } from "../shell/wrappers.ts";
import { excluder, membersOf, pack, unpack } from "./packing.ts";

/** The members that some patterns name; with no pattern, all of them. */
const chosen = (members: readonly string[], patterns: readonly string[]): readonly string[] =>
  patterns.length === 0 ? members : members.filter(excluder(patterns));

function noteDownload(call: Invocation, archive: string): void {
  const content = archive === "-" ? (call.frame.stdin?.text ?? "") : call.disk.downloadAt(archive);
  if (holdsDownload(content)) call.analysis.hasUnpackedDownload = true;
}

/** In the old style, the first word is the options, and their values follow in order. */
function tarWords([first = "", ...rest]: readonly string[]): string[] {
  if (!/^[A-Za-z]+$/.test(first)) return [first, ...rest];
  const options = [...first].flatMap((letter) => [
    `-${letter}`,
    ...(manualOf("tar")?.exactly(`-${letter}`)?.takes === "value" ? rest.splice(0, 1) : []),
  ]);
  return [...options, ...rest];
}

const COMPRESSORS = "-z -j -J -a -I --zstd --lzma";

/** With any other option, tar may fail or leave files out. */
const SAFE_FOR_BACKUP = `-f -C -T -v -p -P -h -S --null --exclude --remove-files --totals --format --posix --sort --mtime
  --owner --group --numeric-owner --acls --xattrs --no-acls --no-xattrs --no-mac-metadata --disable-copyfile --warning
  --exclude-vcs --one-file-system --ignore-failed-read --transform`;

function packTar(call: Invocation, args: Args, words: readonly string[]): void {
  const folder = args.value("-C");
  const listed = args.values("-T").flatMap((file) => linesOf(call.read(file).replaceAll("\0", "\n")));
  const base = folder === undefined ? "" : `${folder}/`;
  // Even with a slash after it, a link is packed as a link.
  const paths = [...args.operands, ...listed].map((path) =>
    (isAbsolute(path) ? path : base + path).replace(/(?<=.)\/+$/, ""),
  );
  const adds = !args.has("-c");
  // A change of folder applies only to the names after it.
  const leading = call.parse({}, words.slice(0, args.positionOf(0)), "tar");
  const isWhole =
    args.hasOnly(`${SAFE_FOR_BACKUP} ${adds ? "-r" : `-c ${args.has("-W") ? "-W" : COMPRESSORS}`}`) &&
    args.given(COMPRESSORS).length < 2 &&
    args.given("-C").length === Math.min(leading.given("-C").length, 1) &&
    (folder === undefined || call.disk.exists(folder) !== false);
  const excludes = [...args.values("--exclude"), ...(args.has("--exclude-vcs") ? [".git*", ".hg*", ".svn"] : [])];
  const how = { excludes, removes: args.has("--remove-files"), adds, isWhole, base };
  pack(call, args.value("-f") ?? "-", paths, how);
}

function unpackTar(call: Invocation, args: Args): void {
  const { disk } = call;
  const folder = args.value("-C") ?? ".";
  noteDownload(call, args.value("-f") ?? "-");
  // Unlike unzip, tar does not make its folder.
  if (!disk.kind(folder)) return call.unknown();
  const strip = Number(args.value("--strip-components") ?? 0);
  const members = chosen(membersOf(call, args.value("-f") ?? "-"), args.operands).map((name) =>
    name.split("/").slice(strip),
  );
  for (const [top] of args.has("--recursive-unlink") ? members.filter((steps) => steps.length > 1) : [])
    disk.remove(`${folder}/${top}`, { recursive: true, sweeping: true });
  const paths = members.map((steps) => [folder, ...steps].join("/"));
  unpack(call, paths, args.wins("-k --skip-old-files", "--overwrite"));
}

function tar(call: Invocation): void {
  const words = tarWords(call.args);
  const args = call.parse({}, words, "tar");
  if (args.has("-c -r -u")) packTar(call, args, words);
  else if (args.has("-O")) call.print(call.analysis.taint.blur(call.read(args.value("-f") ?? "-")));
  else if (args.has("-x")) unpackTar(call, args);
}

function zip(call: Invocation): void {
  const [own, excludes = []] = splitAtWord(call.args, /^(?:-x|--exclude)$/);
  const args = call.parse({ valued: "-P -b -t -n" }, own);
  const [archive = "-", ...named] = args.operands;
  // Without -r, only a folder's name is stored.
  const paths = named.filter((path) => args.has("-r -R --recurse-paths") || call.disk.kind(path) !== "folder");
  const isWhole =
    args.hasOnly(
      "-r --recurse-paths -q --quiet -v -y --symlinks -m --move -u -D -X -T -P -0 -1 -2 -3 -4 -5 -6 -7 -8 -9",
    ) && !excludes.some((word) => /^[-@]/.test(word));
  if (!args.has("-d")) pack(call, archive, paths, { excludes, removes: args.has("-m --move"), adds: true, isWhole });
}

function unzip(call: Invocation): void {
  const args = call.parse({ valued: "-d -P" });
  const [archive = "", ...patterns] = call.parse({ valued: "-d -P" }, splitAtWord(call.args, /^-x$/)[0]).operands;
  if (args.has("-p -c")) return call.print(call.analysis.taint.blur(call.read(archive)));
  if (args.has("-l -t -Z")) return;
  noteDownload(call, archive);
  const members = chosen(membersOf(call, archive), patterns);
  const paths = members.map((name) => `${args.value("-d") ?? "."}/${args.has("-j") ? basename(name) : name}`);
  // Without -o it asks, and `y` or `A` overwrites.
  unpack(call, paths, !args.has("-o") && (args.has("-n") || !/^[yA]/.test(call.stdin() ?? "")));
}

export const archives: Programs = {
  // e.g. tar czf notes/draft.md src → files.unsaved
  // e.g. tar xzf dist/old.tgz docs → pass
  "tar gtar bsdtar": fullyDescribed(tar),
  // e.g. zip old.zip notes && rm -r notes → files.unsaved
  zip: fullyDescribed(zip),
  // e.g. unzip -n dist/old.zip → pass
  unzip: fullyDescribed(unzip),
  // e.g. 7z a x.7z .env && scp x.7z web: → secrets.send
  // e.g. 7z a x.7z notes '-xr!*.md' && rm -r notes → files.unsaved
  "7z 7za 7zz": (call) => {
    const { operands, options } = call.parse({ singleDash: true });
    const [verb, archive = "", ...paths] = operands;
    const isWhole = options.every(({ name }) => /^-(?:[tmpy]|b[bds]|sdel$)/.test(name));
    if (verb === "a" || verb === "u")
      pack(call, archive, paths, { removes: call.args.includes("-sdel"), adds: true, isWhole });
    else call.unknown();
  },
};
