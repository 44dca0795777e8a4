// What the person and the model are told of a loss, and of what cannot be kept.

import { join } from "node:path";
import type { Caller } from "../../protocol/caller.ts";
import { causeInWords } from "../../system/causes.ts";
import { BETWEEN_SENTENCES, COMMA, forPerson, fromPawl, joined, type Phrase, verbatim } from "../../system/language.ts";
import { displayPath } from "../../system/paths.ts";
import { pawlCommand } from "../../system/self.ts";
import { sessionDir } from "../../system/session.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import { oneLine, visible } from "../../system/text.ts";
import type { Dropped, Snapshot } from "../../workspace/recorder/snapshot.ts";
import { whyUnkept } from "../../workspace/recorder/unkept.ts";
import type { Change, UnkeptVersion, Version } from "../../workspace/recorder/version.ts";
import { revivalOf } from "./dropped.ts";
import * as words from "./words.ts";

const MAX_NAMES = 10;

function listed(names: readonly Phrase[]): Phrase {
  const shown = joined(names.slice(0, MAX_NAMES), COMMA);
  return names.length > MAX_NAMES ? words.withMoreFiles(shown, names.length - MAX_NAMES) : shown;
}

const nameOf = (path: string, { place, workspace }: Caller): string =>
  oneLine(workspace.secrets.mask(displayPath(path, place)), 200);

const unkeptName = (path: string, version: UnkeptVersion, caller: Caller): Phrase =>
  words.unkeptFile(nameOf(path, caller), causeInWords(whyUnkept(version)));

export const lostIn = ({ changes }: Snapshot): Change[] => changes.filter(({ harm }) => harm === "lost");

export interface Notice {
  readonly forPerson: string;
  readonly forModel: string;
}

/** `undefined` if the call destroyed no work. */
export function lossNotice(snapshot: Snapshot, caller: Caller): Notice | undefined {
  // The few files at the top of the project are not to be crowded out by the many in one folder.
  const lost = lostIn(snapshot).sort((a, b) => a.path.split(/[\\/]/).length - b.path.split(/[\\/]/).length);
  if (lost.length === 0) return undefined;
  const names = lost.map(({ path, isStaged }) =>
    isStaged ? words.stagedVersion(nameOf(path.replace(/\.staged$/, ""), caller)) : verbatim(nameOf(path, caller)),
  );
  const unkept = lost.flatMap(({ path, before }) => (before.type === "unkept" ? unkeptName(path, before, caller) : []));
  const doubt = lost.find((change) => change.doubt)?.doubt;
  const undo = `\`${pawlCommand(caller.place)} undo ${snapshot.id}\``;
  const sentences = [
    words.destroyed(oneLine(snapshot.label, 120), listed(names)),
    ...(doubt ? [words.authorInDoubt(doubt)] : []),
    ...(unkept.length > 0 ? [words.noCopyOf(listed(unkept))] : []),
  ];
  const facts = fromPawl(joined(sentences, BETWEEN_SENTENCES));
  if (unkept.length === lost.length)
    return { forPerson: forPerson(facts, caller), forModel: `${facts.en} Tell the person now.` };
  const it = unkept.length > 0 ? words.THE_REST : words.ALL_OF_IT;
  const others = snapshot.changes.filter(({ harm }) => harm === "removed").length;
  return {
    forPerson: forPerson(joined([facts, words.bringsBack(undo, it, others)], BETWEEN_SENTENCES), caller),
    forModel: `${facts.en} The person can bring ${it.en} back with ${undo}. Tell them, and do not write these files again from memory.`,
  };
}

export const droppedName = ({ branch, commit }: Dropped): Phrase =>
  branch === undefined ? words.stashEntry(commit.slice(0, 8)) : words.branch(oneLine(branch, 200));

/** `undefined` if no branch or stash entry took work with it. */
export function droppedNotice({ id, label, dropped }: Snapshot, caller: Caller): Notice | undefined {
  if (!dropped) return undefined;
  const shown = dropped.filter(({ isUnchecked }) => !isUnchecked).slice(0, MAX_NAMES);
  const commands = shown.flatMap((each) => revivalOf(each, caller.place) ?? []).map((each) => `\`${visible(each)}\``);
  const [call, others] = [oneLine(label, 120), dropped.length - shown.length];
  const sentences = [
    ...(shown.length > 0 ? [words.dropped(call, joined(shown.map(droppedName), COMMA))] : []),
    ...(commands.length > 0 ? [words.revives(commands)] : []),
    ...(commands.length < shown.length ? [words.PRUNED] : []),
    ...(others > 0 ? [words.manyDropped(call, others, `\`${pawlCommand(caller.place)} undo ${id}\``)] : []),
  ];
  const facts = fromPawl(joined(sentences, BETWEEN_SENTENCES));
  return { forPerson: forPerson(facts, caller), forModel: `${facts.en} Tell the person now.` };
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
    index < MAX_NAMES ? unkeptName(path, version, caller) : verbatim(""),
  );
  return forPerson(words.notKept(listed(names)), caller);
}
