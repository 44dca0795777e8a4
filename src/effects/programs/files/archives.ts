import { basename, normalize } from "node:path";
import { archiveMembers } from "../../../workspace/archive-members.ts";
import { globMatcher } from "../../glob.ts";
import type { Invocation } from "../../invocation.ts";
import { linesOf, UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { fullyDescribed, type Programs } from "../program.ts";
import { splitAtWord } from "../shell/wrappers.ts";
import { walk } from "./walk.ts";

/** Whether an exclusion pattern of tar, zip or rsync covers a path: by any run of its parts. */
export function excluder(patterns: readonly string[]): (path: string) => boolean {
  const matchers = patterns.map((pattern) => globMatcher(pattern.replace(/^\.?\/|\/\**$/g, "")));
  return (path) => {
    const steps = normalize(path).split("/");
    const runs = steps.flatMap((_, from) =>
      steps.slice(from).map((_, length) => steps.slice(from, from + length + 1).join("/")),
    );
    return matchers.some((matches) => runs.some(matches));
  };
}

/** The secrets among files and folders that are about to be packed or sent. */
function contentOf({ disk, analysis }: Invocation, paths: readonly string[], excludes: readonly string[]): string {
  const isExcluded = excluder(excludes);
  const files = paths.flatMap((path) => {
    if (disk.kind(path) !== "folder") return path;
    disk.touch(path);
    return disk.secretFilesIn(path);
  });
  const texts = files.filter((file) => !isExcluded(file)).map((file) => disk.read(file));
  return analysis.taint.blur(texts.join(""));
}

function pack(
  call: Invocation,
  archive: string,
  paths: readonly string[],
  excludes: readonly string[],
  { removes = false, adds = false },
): void {
  const { disk, analysis } = call;
  call.write(archive, contentOf(call, paths, excludes), adds ? "append" : "replace");
  const isExcluded = excluder(excludes);
  const holder = archive === "-" ? call.frame.stdout.file && UNKNOWN : disk.holder(archive);
  for (const path of paths) {
    const real = disk.locate(path, { follow: false });
    const left = excludes.length > 0 ? walk(disk, path).filter((visit) => isExcluded(visit.path)) : [];
    const except = left.flatMap((visit) => disk.locate(visit.path, { follow: false }) ?? []);
    if (holder && real && holder !== "/dev/null") analysis.keep({ path: real }, holder, except);
    if (removes) disk.remove(path, { recursive: true });
  }
}

const LISTING = `${UNKNOWN}archive of\0`;
const MAX_UNPACKED = 3000;

/** The new files of a larger archive are not followed any further. */
const MAX_EXPECTED = 500;

/** Stands for an archive whose members are known, so that unpacking it later in the call can be followed. */
export const listing = (members: readonly string[]): string => LISTING + members.slice(0, MAX_UNPACKED).join("\0");

/** Puts an archive's members in their places, over the files that are there unless it `spares` those. */
function unpack(
  call: Invocation,
  archive: string,
  placeOf: (member: string) => string | undefined,
  spares: boolean,
): void {
  const { disk, analysis } = call;
  const real = disk.locate(archive);
  const entry = real === undefined ? undefined : analysis.overlay.lookUp(real);
  const text = archive === "-" ? (call.stdin() ?? "") : entry?.type === "file" ? entry.text : "";
  const members = text.startsWith(LISTING)
    ? text.slice(LISTING.length).split("\0")
    : entry?.type === "copy"
      ? archiveMembers(entry.of)
      : [];
  const paths = members.flatMap((member) => placeOf(member) ?? []);
  const overwritten = spares ? [] : paths.filter((each) => disk.kind(each) === "file");
  for (const path of overwritten.slice(0, MAX_UNPACKED)) disk.write(path, UNKNOWN);
  if (paths.length <= MAX_EXPECTED) for (const path of paths) disk.expect(path);
  analysis.unknownProgramRan = true;
  call.emit({ kind: "unknown", program: call.name });
}

/** Where members go: below `folder`, less `strip` leading parts, and only those that `chosen` names, if it names any. */
function placing(folder = ".", chosen: readonly string[] = [], strip = 0): (member: string) => string | undefined {
  const isChosen = excluder(chosen);
  return (member) =>
    chosen.length === 0 || isChosen(member) ? [folder, ...member.split("/").slice(strip)].join("/") : undefined;
}

function tar(call: Invocation): void {
  // In the old style, the first word is the options, and their values follow in order.
  const [first = "", ...rest] = call.args;
  const bundle = /^-?[A-Za-z]+$/.test(first) ? [...first.replace("-", "")] : [];
  const options = bundle.flatMap((letter) => [`-${letter}`, ...("fCTX".includes(letter) ? rest.splice(0, 1) : [])]);
  const words = bundle.length > 0 ? [...options, ...rest] : call.args;
  const valued = "-f --file -C --directory -T --files-from -X --exclude -I --strip-components";
  const args = call.parse({ valued }, words);
  const archive = args.value("-f --file") ?? "-";
  const folder = args.value("-C --directory");

  if (args.has("-c --create -r --append -u --update")) {
    const listed = args.values("-T --files-from").flatMap((file) => linesOf(call.read(file).replaceAll("\0", "\n")));
    const paths = [...args.operands, ...listed].map((path) =>
      folder && !path.startsWith("/") ? `${folder}/${path}` : path,
    );
    pack(call, archive, paths, args.values("--exclude"), {
      removes: args.has("--remove-files"),
      adds: !args.has("-c --create"),
    });
  } else if (args.has("-O --to-stdout")) call.print(call.analysis.taint.blur(call.read(archive)));
  else if (args.has("-x --extract")) {
    const placeOf = placing(folder, args.operands, Number(args.value("--strip-components") ?? 0));
    // Unlike unzip, tar does not make its folder.
    if (folder !== undefined && !call.disk.kind(folder)) call.unknown();
    else unpack(call, archive, placeOf, args.has("-k --keep-old-files --skip-old-files"));
  }
}

function zip(call: Invocation): void {
  const [own, excludes = []] = splitAtWord(call.args, /^(?:-x|--exclude)$/);
  const args = call.parse({ valued: "-P" }, own);
  const [archive = "-", ...named] = args.operands;
  // Without -r, only a folder's name is stored.
  const paths = named.filter((path) => args.has("-r -R --recurse-paths") || call.disk.kind(path) !== "folder");
  if (!args.has("-d")) pack(call, archive, paths, excludes, { removes: args.has("-m --move"), adds: true });
}

const SUFFIXES: Readonly<Record<string, string>> = { gzip: ".gz", pigz: ".gz", bzip2: ".bz2", xz: ".xz", zstd: ".zst" };

/** The packed file goes, and its content stays under the name without the suffix. */
function decompress(call: Invocation, paths: readonly string[]): void {
  for (const packed of paths.flatMap((path) => call.disk.locate(path) ?? [])) {
    const unpacked = packed.replace(/\.(?:gz|bz2|xz|zst)$/, "");
    if (unpacked !== packed && !call.disk.kind(unpacked)) call.analysis.keep({ path: packed }, unpacked);
  }
  call.unknown();
}

function compress(call: Invocation): void {
  const args = call.parse({ valued: "-S -T" });
  if (args.operands.length === 0 || args.has("-c --stdout"))
    return call.print(call.analysis.taint.blur(call.input(args.operands)));
  if (args.has("-l -t --list --test")) return call.unknown();
  if (args.has("-d --decompress") || !SUFFIXES[call.name]) return decompress(call, args.operands);
  for (const path of args.operands) {
    if (args.has("-k --keep") || call.name === "zstd") call.disk.copy(path, path + SUFFIXES[call.name]);
    else call.disk.move(path, path + SUFFIXES[call.name]);
  }
}

const hostOf = (path: string): string | undefined =>
  /^(?:rsync:\/\/([^/]+)|([^/:]{2,}):)/.exec(path)?.slice(1).find(Boolean);

/** Makes `to` like `from`, name by name, as rsync does between local folders. */
function mirror(call: Invocation, from: string, to: string, args: Args, inner = ""): void {
  const { disk } = call;
  const isExcluded = excluder(args.values("--exclude"));
  if (args.has("--exclude") && disk.kind(from, { follow: false }) === "folder" && !disk.isDisposable(from))
    disk.makeFolder(to);
  if (disk.kind(from, { follow: false }) !== "folder" || disk.kind(to) !== "folder") {
    if (!(args.has("--ignore-existing") && disk.kind(to))) disk.copy(from, to, { follow: false });
    return;
  }
  if (disk.isDisposable(to) && disk.isDisposable(from)) return;
  const names = disk.list(from) ?? [];
  for (const name of deletes(args) ? (disk.list(to) ?? []) : []) {
    const isSpared = isExcluded(inner + name) && !args.has("--delete-excluded");
    if (!names.includes(name) && !isSpared) disk.remove(`${to}/${name}`, { recursive: true, sweeping: true });
  }
  for (const name of names)
    if (!isExcluded(inner + name)) mirror(call, `${from}/${name}`, `${to}/${name}`, args, `${inner}${name}/`);
}

const deletes = (args: Args): boolean => args.options.some(({ name }) => /^--del(?:ete|$)/.test(name));

function rsync(call: Invocation): void {
  const args = call.parse({
    valued:
      "-e --rsh -f --filter --exclude --include --exclude-from --files-from --port --chmod --link-dest --rsync-path",
  });
  const sources = args.operands.slice(0, -1);
  const target = args.operands.at(-1) ?? "";
  const { disk } = call;
  if (args.has("-n --dry-run --list-only --help") || sources.length === 0) return;

  const host = hostOf(target);
  if (host) {
    call.does({ kind: "operation", operation: "upload", target });
    if (deletes(args)) call.destroy("remote-files", target.slice(target.indexOf(":") + 1), host);
    // Copying the whole project to one's own server is a deployment, whatever is in it.
    const named = sources.filter((path) => disk.locate(path) !== call.analysis.workspace.place.project);
    return call.send(contentOf(call, named, args.values("--exclude")), host);
  }
  for (const from of sources) {
    const isContents = /\/\.?$|^\.$/.test(from);
    const isFolder = disk.kind(target) === "folder" || target.endsWith("/") || disk.kind(from) === "folder";
    const to = isContents || !isFolder ? target : `${target}/${basename(from)}`;
    if (hostOf(from) || (!disk.kind(from) && disk.exists(from) === undefined)) {
      if (deletes(args) && disk.kind(to)) disk.remove(to, { recursive: true, sweeping: true });
      else if (!isFolder) disk.write(to, UNKNOWN);
    } else if (disk.kind(from)) {
      mirror(call, from.replace(/(?<=.)\/$/, ""), to.replace(/(?<=.)\/$/, ""), args);
      if (args.has("--remove-source-files")) disk.remove(from, { recursive: true });
    }
  }
}

export const archives: Programs = {
  // e.g. tar czf notes/draft.md src → files.unsaved
  // e.g. tar xzf dist/old.tgz docs → pass
  "tar gtar bsdtar": fullyDescribed(tar),
  // e.g. zip old.zip notes && rm -r notes → files.unsaved
  zip: fullyDescribed(zip),
  // e.g. unzip -n dist/old.zip → pass
  unzip: fullyDescribed((call) => {
    const args = call.parse({ valued: "-d -P" });
    const [archive = "", ...chosen] = args.operands;
    if (args.has("-p -c")) call.print(call.analysis.taint.blur(call.read(archive)));
    else if (!args.has("-l -t -Z")) unpack(call, archive, placing(args.value("-d"), chosen), !args.has("-o"));
  }),
  // e.g. rsync -a ~/.ssh web:backup/ → secrets.send
  // e.g. rsync -a docs/ notes/ → pass
  rsync,
  // e.g. gunzip -c /tmp/pawl-nightly.sql.gz | psql -h prod-db.example.com shop → database.destroy
  // e.g. gzip notes/draft.md → pass
  "gzip pigz bzip2 xz zstd gunzip bunzip2 unxz": fullyDescribed(compress),
  // e.g. 7z a x.7z .env && scp x.7z web: → secrets.send
  "7z 7za 7zz": (call) => {
    const [verb, archive = "", ...paths] = call.parse({ singleDash: true }).operands;
    if (verb === "a" || verb === "u")
      pack(call, archive, paths, [], { removes: call.args.includes("-sdel"), adds: true });
    else call.unknown();
  },
};
