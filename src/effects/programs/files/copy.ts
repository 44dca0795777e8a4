import { basename } from "node:path";
import { isWithin } from "../../../system/paths.ts";
import type { Behaviour, Invocation } from "../../invocation.ts";
import type { Args } from "../../options/args.ts";
import { fullyDescribed, type Programs, quiet } from "../program.ts";

type Pair = [from: string, to: string];

/** With any other option, a copy may fail or lack something. */
const SAFE_FOR_BACKUP = `-r -R -a -f -v -p -t -T -P -L -H -d -D -c -x -X -m -b -S --preserve --no-preserve --parents --backup
  --sparse --reflink --remove-destination`;

/** With these, it depends on what is already there. */
const SPARING = "-n -i -u";

/** BSD's `cp -R dir/` copies what is in the folder, and GNU's the folder itself. */
function copiesContents({ name, disk, analysis }: Invocation, from: string, target: string): boolean {
  if (name !== "cp" || !from.endsWith("/") || disk.kind(from) !== "folder") return false;
  const matters = process.platform === "darwin" || disk.list(from)?.some((each) => disk.kind(`${target}/${each}`));
  return matters === true && analysis.reading.assumes("BSD cp");
}

/** Each source with the exact path that it would get. */
function pairsOf(call: Invocation, args: Args): Pair[] {
  const { disk } = call;
  const folder = args.value("-t");
  const sources = folder === undefined ? args.operands.slice(0, -1) : args.operands;
  const target = folder ?? args.operands.at(-1) ?? "";
  const isFolder =
    folder !== undefined ||
    sources.length > 1 ||
    disk.kind(target) === "folder" ||
    (target.endsWith("/") && disk.kind(sources[0] ?? "") !== "folder");
  // `install -D` makes the folders before the last name, and takes that for the file's.
  const isExact = !isFolder || args.has("-T") || (args.has("-D") && folder === undefined && !disk.kind(target));
  const placeOf = (from: string): string =>
    isExact || copiesContents(call, from, target)
      ? target
      : `${target}/${args.has("--parents") ? from : basename(from)}`;
  const makesFolders = args.has("-D") || (args.has("--parents") && disk.kind(target) === "folder");
  return sources.map((from): Pair => [from, placeOf(from)]).filter(([, to]) => makesFolders || disk.canCreate(to));
}

/** Unless it is answered with a yes, `-i` leaves a file as it is. Of `-f`, `-i` and `-n`, the last one wins. */
function spares({ name, frame }: Invocation, args: Args): boolean {
  if (name !== "ln" && (args.wins("-n", "-f -i") || args.value("--update")?.startsWith("none"))) return true;
  return args.wins("-i", "-f -n") && !/^[yY\uFDD0]/.test(frame.stdin?.text ?? "");
}

const keepsOldFile = (args: Args): boolean =>
  args.has("-b --backup") && !/^(?:no|of)/.test(args.value("--backup") ?? "");

/** Whether the options let every source arrive whole. A hard link is the same file, and is overwritten along with it. */
function hasSafeOptions({ name }: Invocation, args: Args): boolean {
  if (name === "ln") return args.has("-s") && args.hasOnly("-s -f -n -r -v");
  const clones = args.given("--reflink").some(({ value }) => value !== "auto" && value !== "never");
  const hasTooMany = args.has("-T -D") && !args.has("-t") && args.operands.length > 2;
  // To back up and to spare are at odds.
  return !clones && !hasTooMany && args.hasOnly(`${SAFE_FOR_BACKUP} ${args.has("-b -S --backup") ? "" : SPARING}`);
}

/** Whether what is on the disk lets a source arrive whole. */
function isClear({ name, disk }: Invocation, args: Args, [from, to]: Pair): boolean {
  const [source, target] = [disk.kind(from), disk.kind(to)];
  if (isWithin(disk.locate(to) ?? to, disk.locate(from) ?? from) || (source === "file" && to.endsWith("/")))
    return false;
  if (target && (args.has(SPARING) || (target === "folder") !== (source === "folder"))) return false;
  if (!name.endsWith("mv")) return true;
  // Neither `dir/.` nor `link/` can be renamed, and nothing takes the place of a folder with files in it.
  const isLinkWithSlash = from.endsWith("/") && disk.kind(from.slice(0, -1), { follow: false }) === "link";
  return !/(?:^|\/)\.\/?$/.test(from) && !isLinkWithSlash && (disk.list(to) ?? []).length === 0;
}

/** Calls `place` for each source that goes somewhere. */
function placeAll(call: Invocation, args: Args, place: (...pair: Pair) => void): void {
  const { name, disk } = call;
  const pairs = pairsOf(call, args).filter(([, to]) => !(spares(call, args) && disk.kind(to)));
  const takesFolders = name.endsWith("mv") || args.has("-r -a");
  const isLeftOut = ([from]: Pair): boolean =>
    disk.exists(from) === false || (disk.kind(from) === "folder" && !takesFolders);
  if (pairs.length === 0 || (!args.has("-s") && pairs.some(isLeftOut))) call.mayFail();

  const collide = new Set(pairs.map(([, to]) => to)).size < pairs.length;
  call.copying(hasSafeOptions(call, args) && !collide && pairs.every((pair) => isClear(call, args, pair)), () => {
    for (const [from, to] of pairs) {
      const isOtherFile = disk.kind(to) === "file" && disk.locate(from) !== disk.locate(to);
      if (keepsOldFile(args) && isOtherFile) disk.move(to, to + (args.value("-S") ?? "~"));
      place(from, to);
    }
  });
}

const STREAM = /^\/dev\/(?:std(?:in|out|err)|tty|fd\/[012])$/;

function cp(call: Invocation): void {
  const args = call.parse();
  const { disk } = call;
  const isRecursive = args.has("-r -a");
  const follow = args.has("-L -H") || !(isRecursive || args.has("-P -d"));
  const place = (from: string, to: string): void => {
    if (STREAM.test(to) || from === "/dev/stdin") call.write(to, call.read(from));
    else if (args.has("-s")) disk.makeLink(to, from);
    else if (isRecursive || disk.kind(from) !== "folder") disk.copy(from, to, { follow });
  };
  placeAll(call, args, place);
}

const mv: Behaviour = (call) => placeAll(call, call.parse(), (from, to) => call.disk.move(from, to));

function ln(call: Invocation): void {
  const args = call.parse();
  const { disk } = call;
  if (args.operands.length === 1 && !args.has("-t")) args.operands.push(".");
  const [source = "", target = ""] = args.operands;
  const place = (from: string, to: string): void => {
    if (disk.kind(to, { follow: false }) && !args.has("-f")) return void call.mayFail();
    if (args.has("-s")) disk.makeLink(to, args.has("-r") ? disk.absolute(from) : from);
    else if (disk.kind(from) !== "folder") disk.copy(from, to);
  };
  if (args.has("-n -h") && args.has("-s") && disk.kind(target, { follow: false }) === "link") place(source, target);
  else placeAll(call, args, place);
}

function install(call: Invocation): void {
  const args = call.parse();
  const { disk } = call;
  const place = (from: string, to: string): void => (disk.kind(from) === "folder" ? undefined : disk.copy(from, to));
  if (args.has("-d")) for (const path of args.operands) disk.makeFolder(path);
  else placeAll(call, args, place);
}

/** macOS's copier puts what is in each source folder into the destination, and makes that if it must. */
function ditto(call: Invocation): void {
  const args = call.parse({ valued: "--arch --bom --zlibCompressionLevel --password" });
  const { disk } = call;
  const [sources, target = ""] = [args.operands.slice(0, -1), args.operands.at(-1)];
  if (args.has("-x")) return call.exec(["unzip", "-o", ...sources.slice(0, 1), "-d", target]);
  if (args.has("-c")) return call.exec(["tar", "-cf", target, "--", ...sources]);
  call.copying(args.hasOnly("-v -V --rsrc --norsrc --extattr --noextattr --acl --noacl --noqtn"), () => {
    for (const from of sources) {
      const goesInside = disk.kind(from) !== "folder" && (sources.length > 1 || disk.kind(target) === "folder");
      disk.copy(from, goesInside ? `${target}/${basename(from)}` : target);
    }
  });
}

export const copiers: Programs = quiet({
  // e.g. cp README.md notes/draft.md → files.unsaved
  // e.g. cp -n .env.example .env → pass
  // e.g. cp --attributes-only notes/draft.md docs; rm -r notes → files.unsaved
  "cp gcp": fullyDescribed(cp),
  // e.g. mv -n -f README.md notes/draft.md → files.unsaved
  // e.g. mv missing.md notes/draft.md → pass
  "mv gmv": fullyDescribed(mv),
  // e.g. ln -sfn .env.example .env → files.unsaved
  ln: fullyDescribed(ln),
  // e.g. install README.md notes/draft.md → files.unsaved
  install,
  // e.g. ditto README.md notes/draft.md → files.unsaved
  // e.g. ditto notes /tmp/pawl-saved/notes && rm -r notes → pass
  ditto: fullyDescribed(ditto),
});
