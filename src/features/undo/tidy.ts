// Holds the recorder's store to its limits, and forgets sessions that have long been idle.
import fs from "node:fs";
import { join } from "node:path";
import type { Config } from "../../system/config/schema.ts";
import { listNames, lstat, removeTree, writeAtomically } from "../../system/files.ts";
import { readDocument, readRecords } from "../../system/store.ts";
import { loadMoment, type MomentId, type Pin, pinsFolder } from "../../workspace/recorder/moment.ts";
import { type Content, MEGABYTE, Objects } from "../../workspace/recorder/objects.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import { Snapshots } from "../../workspace/recorder/snapshots.ts";
import type { Version } from "../../workspace/recorder/version.ts";
import type { Sighting } from "./observe.ts";
import { openCalls, removeCall, waitingFile } from "./open-calls.ts";
import { tidiedMarker } from "./tidy-times.ts";

const HOUR_MS = 60 * 60 * 1000;
const DAY_MS = 24 * HOUR_MS;
const SESSION_LIFE_MS = 30 * DAY_MS;

/** Reading a moment takes time, and the calls of an older turn are on record without it. */
const MAX_PINS = 100;

/** From the most valuable down. What is in use is kept whatever it takes, and so takes no room from a loss. */
const VALUES = ["loss", "restore", "in use", "routine"] as const;

interface Item {
  readonly value: (typeof VALUES)[number];
  readonly time: number;
  contents(): Content[];
  remove(): void;
}

const filesAmong = (versions: readonly (Version | undefined)[]): Content[] =>
  versions.flatMap((version) => (version?.type === "file" ? version : []));

function contentsOfMoment(state: string, id: MomentId): Content[] {
  const moment = loadMoment(state, id);
  return moment
    ? [id, ...filesAmong([...moment.entries.values()].map(({ version }) => version)), ...moment.staged.values()]
    : [];
}

function worthOf({ kind, changes, copies, dropped }: Snapshot): Item["value"] {
  if (kind === "undo") return "restore";
  return dropped || changes.some(({ harm }) => harm === "lost") || (copies && kind === "call") ? "loss" : "routine";
}

function itemsIn(state: string, snapshots: Snapshots, now: number): Item[] {
  const removing = (file: string) => (): void => fs.rmSync(file, { force: true });
  const records = snapshots.files().map(({ file, time }): Item => {
    const snapshot = snapshots.read(file);
    const { changes = [], copies = [] } = snapshot ?? {};
    const versions = [
      ...changes.flatMap(({ before, after, earlier }) => [before, after, earlier]),
      ...copies.map(([, version]) => version),
    ];
    return {
      value: snapshot ? worthOf(snapshot) : "in use",
      time,
      contents: () => filesAmong(versions),
      remove: removing(file),
    };
  });
  const pins = listNames(pinsFolder(state))
    .map((name) => join(pinsFolder(state), name))
    .map((file) => ({ file, time: lstat(file)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time)
    .map(({ file, time }, index): Item => {
      const { moment, isAwaited } = readDocument<Pin>(file, 1) ?? {};
      const isInUse = isAwaited ? now - time < DAY_MS : now - time < HOUR_MS && index < MAX_PINS / 5;
      const contents = (): Content[] => (moment ? contentsOfMoment(state, moment) : []);
      return {
        value: isInUse ? "in use" : "routine",
        time: isInUse || index < MAX_PINS ? time : 0,
        contents,
        remove: removing(file),
      };
    });
  const calls = openCalls(state).map(({ file, call }): Item => {
    const copied = (): Version[] => [
      ...call.copies.map(([, version]) => version),
      ...readRecords<Sighting>(waitingFile(file), 1).map(({ version }) => version),
    ];
    const contents = (): Content[] => [
      ...filesAmong(copied()),
      ...call.moments.flatMap((id) => contentsOfMoment(state, id)),
    ];
    return { value: "in use", time: call.at, contents, remove: () => removeCall(file) };
  });
  return [...records, ...pins, ...calls];
}

/** Drops what is past the age limit, then the least valuable until the size limit holds, then the objects left unused. */
export function evict(state: string, { days, megabytes }: Config["undo"], now = Date.now()): void {
  const [snapshots, objects] = [new Snapshots(state), new Objects(state)];
  const items = itemsIn(state, snapshots, now).sort(
    (a, b) => VALUES.indexOf(a.value) - VALUES.indexOf(b.value) || b.time - a.time,
  );
  const [used, counted] = [new Set<string>(), new Set<string>()];
  let room = megabytes * MEGABYTE;
  // Once a routine state has gone, so do all before it, or a turn could be rewound with a call missing.
  let isFull = false;
  for (const [index, item] of items.entries()) {
    const isOut: boolean = now - item.time > days * DAY_MS || (isFull && item.value === "routine");
    const contents = isOut ? [] : item.contents().filter(({ hash }) => !counted.has(hash));
    const files = new Map(contents.flatMap((content) => objects.filesFor(content)).filter(([name]) => !used.has(name)));
    const bytes = [...files.values()].reduce((sum, size) => sum + size, 0);
    if (isOut || (bytes > Math.max(room, 0) && index > 0 && item.value !== "in use")) {
      isFull ||= !isOut && item.value === "routine";
      item.remove();
      continue;
    }
    room -= bytes;
    for (const name of files.keys()) used.add(name);
    for (const { hash } of contents) counted.add(hash);
  }
  // A snapshot from a later release may need objects that cannot be told from here.
  if (![...snapshots.unreadable].some((file) => lstat(file))) objects.sweep(used, now);
}

const ageOf = (path: string): number => Date.now() - (lstat(path)?.mtimeMs ?? 0);

/** It reads every snapshot, which can take seconds. */
export function tidy(state: string, limits: Config["undo"]): void {
  writeAtomically(tidiedMarker(state), "");
  evict(state, limits);
  for (const [folder, life] of [
    ["sessions", SESSION_LIFE_MS],
    ["recovered", limits.days * DAY_MS],
  ] as const) {
    for (const dir of listNames(join(state, folder)).map((name) => join(state, folder, name))) {
      if ([dir, ...listNames(dir).map((file) => join(dir, file))].every((path) => ageOf(path) > life)) removeTree(dir);
    }
  }
}
