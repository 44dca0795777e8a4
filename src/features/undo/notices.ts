// What the person and the model are told of a loss, and of what cannot be kept.
import { join } from "node:path";
import type { Caller } from "../../protocol/caller.ts";
import { displayPath } from "../../system/paths.ts";
import { pawlCommand } from "../../system/self.ts";
import { sessionDir } from "../../system/session.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import { count, oneLine } from "../../system/text.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import { whyUnkept } from "../../workspace/recorder/unkept.ts";
import type { Change, Doubt, Version } from "../../workspace/recorder/version.ts";

const MAX_NAMES = 10;

export const DOUBTS: Readonly<Record<Doubt, string>> = {
  "other-agent": "another agent was at work in the same folder",
  subagent: "a subagent was at work in the same folder",
  background: "a command was running in the background",
  dialog: "the call waited for permission",
  unfinished: "the call never reported its end",
  older: "the file is older than the call",
};

function listed(names: readonly string[]): string {
  const rest = names.length - MAX_NAMES;
  return names.slice(0, MAX_NAMES).join(", ") + (rest > 0 ? ` and ${count(rest, "more file")}` : "");
}

const nameOf = (path: string, { place, workspace }: Caller): string =>
  oneLine(workspace.secrets.mask(displayPath(path, place)), 200);

export const lostIn = ({ changes }: Snapshot): Change[] => changes.filter(({ harm }) => harm === "lost");

/** `undefined` if the call destroyed no work. */
export function lossNotice(snapshot: Snapshot, caller: Caller): { forPerson: string; forModel: string } | undefined {
  // The few files at the top of the project are not to be crowded out by the many in one folder.
  const lost = lostIn(snapshot).sort((a, b) => a.path.split(/[\\/]/).length - b.path.split(/[\\/]/).length);
  if (lost.length === 0) return undefined;
  const names = lost.map(({ path, isStaged }) =>
    isStaged ? `the staged version of ${nameOf(path.replace(/\.staged$/, ""), caller)}` : nameOf(path, caller),
  );
  const unkept = lost.flatMap(({ path, before }) =>
    before.type === "unkept" ? `${nameOf(path, caller)} (${whyUnkept(before)})` : [],
  );
  const doubt = lost.find((change) => change.doubt)?.doubt;
  const undo = `\`${pawlCommand(caller.place)} undo ${snapshot.id}\``;
  const facts = [
    `Work that was in no commit was destroyed during “${oneLine(snapshot.label, 120)}”: ${listed(names)}.`,
    ...(doubt ? [`It is not certain who did that, because ${DOUBTS[doubt]}.`] : []),
    ...(unkept.length > 0 ? [`Pawl has no copy of ${listed(unkept)}.`] : []),
  ].join(" ");
  if (unkept.length === lost.length)
    return { forPerson: `Pawl: ${facts}`, forModel: `Pawl: ${facts} Tell the person now.` };
  const it = unkept.length > 0 ? "the rest" : "it";
  const others = snapshot.changes.filter(({ harm }) => harm === "removed").length;
  const besides =
    others > 0 ? `along with ${count(others, "other file")} that the call deleted` : "and changes nothing else";
  return {
    forPerson: `Pawl: ${facts} ${undo} brings ${it} back, ${besides}.`,
    forModel: `Pawl: ${facts} The person can bring ${it} back with ${undo}. Tell them, and do not write these files again from memory.`,
  };
}

interface Named {
  readonly v: 1;
  readonly paths: readonly string[];
}

/** Names each path that there is no copy of, once in a session. */
export function unkeptNotice(versions: Iterable<readonly [string, Version]>, caller: Caller): string | undefined {
  const unkept = [...new Map(versions)].flatMap(([path, version]) =>
    version.type === "unkept" ? { path, version } : [],
  );
  if (unkept.length === 0) return undefined;
  const file = join(sessionDir(caller.place.state, caller.session), "unkept.json");
  const known = new Set(readDocument<Named>(file, 1)?.paths);
  const fresh = unkept.filter(({ path }) => !known.has(path));
  if (fresh.length === 0) return undefined;
  writeDocument<Named>(file, { v: 1, paths: [...known, ...fresh.map(({ path }) => path)] });
  const names = fresh.map(({ path, version }, index) =>
    index < MAX_NAMES ? `${nameOf(path, caller)} (${whyUnkept(version)})` : "",
  );
  return `Pawl has no copy of these, so undo could not bring them back: ${listed(names)}.`;
}
