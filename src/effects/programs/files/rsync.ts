import { basename } from "node:path";
import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { noteCopyTo } from "../network/transfer.ts";
import type { Programs } from "../program.ts";
import { contentOf, excluder } from "./packing.ts";

/** With any other option, rsync may fail or leave files out. */
const SAFE_FOR_BACKUP = `-a -r -v -q -z -h -P -c -i -I -l -L -p -t -o -g -D -E -H -A -X -S -W -R -O -m -e --progress --partial --stats
  --info --exclude --delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded --mkpath
  --remove-source-files --timeout --bwlimit --inplace --numeric-ids --no-perms --no-owner --no-group --chmod
  -x -b --backup-dir --log-file --no-compress --no-times --fsync --no-motd --out-format`;

/** The first rule that fits a name decides, so only the exclusions before any other kind of rule are sure to hold. */
function sureExcludes(args: Args): string[] {
  const rules = args.given("--exclude -f -F --include --include-from");
  const end = rules.findIndex(({ name }) => name !== "--exclude");
  return rules.slice(0, end < 0 ? undefined : end).flatMap(({ value }) => value ?? []);
}

const hostOf = (path: string): string | undefined =>
  /^(?:rsync:\/\/([^/]+)|([^/:]{2,}):)/.exec(path)?.slice(1).find(Boolean);

const deletes = (args: Args): boolean => args.options.some(({ name }) => /^--del(?:ete|$)/.test(name));

/** Makes `to` like `from`, name by name, as rsync does between local folders. `inner` is the path that patterns see. */
function mirror(
  call: Invocation,
  from: string,
  to: string,
  args: Args,
  inner: string,
  isExcluded = excluder(sureExcludes(args)),
): void {
  const { disk } = call;
  const below = (name: string): string => (inner === "" ? name : `${inner}/${name}`);
  const isFolder = disk.kind(from, { follow: false }) === "folder";
  if (inner !== "" && isExcluded(inner)) return;
  if (args.has("--exclude") && isFolder && !disk.isDisposable(from)) disk.makeFolder(to);
  if (!isFolder || disk.kind(to) !== "folder") {
    if (!(args.has("--ignore-existing") && disk.kind(to))) disk.copy(from, to, { follow: false });
    return;
  }
  if (disk.isDisposable(to) && disk.isDisposable(from)) return;
  const names = disk.list(from) ?? [];
  for (const name of deletes(args) ? (disk.list(to) ?? []) : []) {
    const goes = isExcluded(below(name)) ? args.has("--delete-excluded") : !names.includes(name);
    if (goes) disk.remove(`${to}/${name}`, { recursive: true, sweeping: true });
  }
  for (const name of names) mirror(call, `${from}/${name}`, `${to}/${name}`, args, below(name), isExcluded);
}

function copyLocally(call: Invocation, args: Args, from: string, target: string): void {
  const { disk } = call;
  const isContents = /\/\.?$|^\.$/.test(from) || args.has("--files-from");
  const follow = args.has("-L -k");
  const isFolder = disk.kind(from, { follow }) === "folder";
  const goesInside = disk.kind(target)
    ? disk.kind(target) === "folder"
    : isFolder || args.operands.length > 2 || target.endsWith("/");
  const inner = args.has("-R") ? from : isContents ? "" : basename(from);
  const to = inner === "" || !(goesInside || args.has("-R")) ? target : `${target}/${inner}`;
  if (hostOf(from) || (!disk.kind(from) && disk.exists(from) === undefined)) {
    if (deletes(args) && disk.kind(to)) disk.remove(to, { recursive: true, sweeping: true });
    else if (!goesInside) disk.write(to, UNKNOWN);
    return;
  }
  const entersFolders = args.has("-r -a -d --old-dirs --old-d --files-from");
  if (!disk.kind(from) || (isFolder && (!entersFolders || disk.kind(target) === "file"))) return;
  const source = disk.locate(from, { follow }) ?? from;
  mirror(call, source, to.replace(/(?<=.)\/$/, ""), args, inner);
  if (args.has("--remove-source-files")) disk.remove(from, { recursive: true });
}

function rsync(call: Invocation): void {
  const args = call.parse();
  const sources = args.operands.slice(0, -1);
  const target = args.operands.at(-1) ?? "";
  const { disk, analysis } = call;
  if (args.has("-n --list-only --help") || sources.length === 0) return;

  const host = hostOf(target);
  if (host) {
    call.does({ kind: "operation", operation: "upload", target });
    if (deletes(args)) call.destroy("remote-files", target.slice(target.indexOf(":") + 1), host);
    else noteCopyTo(call, target);
    // Copying the whole project to one's own server is a deployment, whatever is in it.
    const named = sources.filter((path) => disk.locate(path) !== analysis.workspace.place.project);
    return call.send(contentOf(call, named, args.values("--exclude")), host);
  }
  call.needs(sources.filter((path) => !hostOf(path)));
  // It makes the last folder of the destination, and no other. Of files with one name, it takes the first.
  const isSure =
    args.hasOnly(disk.kind(target) ? SAFE_FOR_BACKUP : `${SAFE_FOR_BACKUP} -u --ignore-existing --size-only`) &&
    (args.has("--mkpath") || disk.canCreate(target)) &&
    (disk.kind(target) !== "file" || (sources.length === 1 && !target.endsWith("/"))) &&
    (args.has("-r -a") || !deletes(args)) &&
    new Set(sources.map((path) => basename(path))).size === sources.length;
  call.copying(isSure, () => {
    for (const from of sources) copyLocally(call, args, from, target);
  });
}

export const rsyncs: Programs = {
  // e.g. rsync -a ~/.ssh web:backup/ → secrets.send
  // e.g. rsync -a docs/ notes/ → pass
  // e.g. rsync notes docs/ && rm -r notes → files.unsaved
  rsync,
};
