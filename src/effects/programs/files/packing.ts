// What the programs that make and unpack archives have in common.
import { dirname, normalize } from "node:path/posix";
import { archiveMembers } from "../../../workspace/archive-members.ts";
import { globMatcher } from "../../glob.ts";
import type { Invocation } from "../../invocation.ts";
import { isKnown, UNKNOWN } from "../../marks.ts";
import { readUpstream } from "../../shell/redirect.ts";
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
export function contentOf(
  { disk, analysis }: Invocation,
  paths: readonly string[],
  excludes: readonly string[],
): string {
  const isExcluded = excluder(excludes);
  const files = paths.flatMap((path) => {
    if (disk.kind(path) !== "folder") return path;
    disk.touch(path);
    return disk.secretFilesIn(path);
  });
  const texts = files.filter((file) => !isExcluded(file)).map((file) => disk.read(file));
  return analysis.taint.blur(texts.join(""));
}

interface Packing {
  readonly excludes?: readonly string[];
  /** False if something other than `excludes` may leave files out. */
  readonly isWhole: boolean;
  readonly removes?: boolean;
  readonly adds?: boolean;
  /** The folder that the names of members start from. */
  readonly base?: string;
}

/** Packs files and folders into `archive`, or with `-` to standard output. */
export function pack(call: Invocation, archive: string, paths: readonly string[], how: Packing): void {
  const { disk, analysis, frame } = call;
  const { excludes = [], base = "" } = how;
  const holder = archive === "-" ? undefined : disk.holder(archive);
  call.needs([...paths, dirname(archive)]);
  const isPiped = archive === "-" && frame.stdout.wanted && !frame.stdout.whenSaved;
  const members = isPiped ? paths.flatMap((path) => walk(disk, path)).map(({ path }) => path.slice(base.length)) : [];
  const content = contentOf(call, paths, excludes);
  call.write(archive, isPiped ? `${listing(members)}\0${content}` : content, how.adds ? "append" : "replace");

  const isExcluded = excluder(excludes);
  const keep = (path: string, where: string): void => {
    const real = disk.locate(path, { follow: false });
    const left = excludes.length > 0 ? walk(disk, path).filter((visit) => isExcluded(visit.path)) : [];
    const except = left.flatMap((visit) => disk.locate(visit.path, { follow: false }) ?? []);
    if (real) analysis.keep({ path: real }, where, except);
  };
  call.copying(how.isWhole, () => {
    for (const path of paths) {
      if (holder) keep(path, holder);
      else if (archive === "-" && how.isWhole) frame.stdout.whenSaved?.((file) => keep(path, file));
      if (how.removes) disk.remove(path, { recursive: true });
    }
  });
}

const LISTING = `${UNKNOWN}archive of\0`;
const MAX_UNPACKED = 3000;

/** The new files of a larger archive are not followed any further. */
const MAX_EXPECTED = 500;

/** Stands for an archive whose members are known, so that unpacking it later in the call can be followed. */
export const listing = (members: readonly string[]): string => LISTING + members.slice(0, MAX_UNPACKED).join("\0");

/** The files in an archive, as far as they can be told. One that is piped in may have been read from a file upstream. */
export function membersOf(call: Invocation, archive: string): string[] {
  const { disk, analysis } = call;
  const real = disk.locate(archive);
  const entry = real === undefined ? undefined : analysis.overlay.lookUp(real);
  const text = archive === "-" ? (call.stdin() ?? "") : entry?.type === "file" ? entry.text : "";
  if (text.startsWith(LISTING)) return text.slice(LISTING.length).split("\0").filter(isKnown);
  if (archive !== "-") return entry?.type === "copy" ? archiveMembers(entry.of) : [];
  const redirected = analysis.effects.findLast((effect) => effect.kind === "read" && effect.source === analysis.source);
  return [...readUpstream(analysis), ...(redirected?.kind === "read" ? [redirected.path] : [])].flatMap(archiveMembers);
}

/** Writes an archive's members to `paths`, over the files that are there unless it `spares` those. */
export function unpack(call: Invocation, paths: readonly string[], spares: boolean): void {
  const { disk, analysis } = call;
  const overwritten = spares ? [] : paths.filter((each) => disk.kind(each) === "file");
  for (const path of overwritten.slice(0, MAX_UNPACKED)) disk.write(path, UNKNOWN);
  if (paths.length <= MAX_EXPECTED) for (const path of paths) disk.expect(path);
  analysis.unknownProgramRan = true;
  call.emit({ kind: "unknown", program: call.name });
}
