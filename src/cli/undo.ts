import { basename, dirname, join, resolve } from "node:path";
import { type History, pathsIn } from "../features/undo/history.ts";
import { lostIn } from "../features/undo/notices.ts";
import { latestLoss, undoOf, unfinishedRestore } from "../features/undo/requests.ts";
import { lstat, realPath } from "../system/files.ts";
import { homePath } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { pawlCommand } from "../system/self.ts";
import { count, oneLine, shellQuote } from "../system/text.ts";
import type { Snapshot } from "../workspace/recorder/snapshot.ts";
import { print, printJson, type Register, UserError } from "./command.ts";
import { heading, offer, type RestoreOptions, show, snapshotNamed, tellOfDropped, withHistory } from "./restoring.ts";

function list(snapshots: readonly Snapshot[], { json }: RestoreOptions): void {
  const rowOf = (snapshot: Snapshot) => {
    const { id, at, kind, label } = snapshot;
    return { id, at, kind, label, files: pathsIn(snapshot), lost: lostIn(snapshot).map(({ path }) => path) };
  };
  if (json) return printJson(snapshots.map(rowOf));
  for (const row of snapshots.map(rowOf)) {
    const files =
      row.lost.length > 0 ? `${row.lost.length} lost` : row.files.length > 0 ? count(row.files.length, "file") : "";
    print(heading(row, `${row.kind.padEnd(10)}  ${files.padEnd(9)}  ${row.label}`));
  }
  if (snapshots.length === 0) print("There are no snapshots of this project.");
}

/** The person may be in the wrong folder, or may have lost something outside any call. */
function nothingToUndo(paths: readonly string[], history: History, place: Place): UserError {
  const names = paths.map((path) => show(path, place));
  const latest = history.everywhere().find(({ kind }) => kind === "call");
  const checkpoint = history.snapshots().find(({ kind }) => kind === "checkpoint");
  const command = [pawlCommand(place), "undo", checkpoint?.id, ...names.map(shellQuote)].join(" ");
  const sentences = [
    `There is nothing to undo: no loss ${names.length > 0 ? `of ${names.join(" or ")}` : "in this project"} is waiting to be brought back.`,
    latest &&
      !history.snapshots().includes(latest) &&
      `The latest of any project is ${latest.id}, in ${oneLine(homePath(latest.project, place), 200)}.`,
    checkpoint && `If it happened outside a call, \`${command}\` goes back to your last prompt.`,
  ];
  return new UserError(sentences.filter(Boolean).join(" "));
}

async function restore(
  words: readonly string[],
  options: RestoreOptions,
  history: History,
  place: Place,
): Promise<void> {
  const [first] = words;
  const pathOf = (word: string): string =>
    join(realPath(dirname(resolve(place.cwd, word))), basename(resolve(place.cwd, word)));
  const isPath = (word: string): boolean =>
    !history.everywhere().some(({ id }) => word !== "" && id.startsWith(word)) &&
    word !== "" &&
    (/[./\\]/.test(word) ||
      lstat(pathOf(word)) !== undefined ||
      history.snapshots().some((each) => each.changes.some(({ path }) => path.startsWith(pathOf(word)))));
  const id = first === undefined || isPath(first) ? undefined : first;
  const paths = words.slice(id === undefined ? 0 : 1).map(pathOf);

  const named = id === undefined ? undefined : snapshotNamed(id, history);
  const resumed = paths.length === 0 ? unfinishedRestore(named?.id, history) : undefined;
  const chosen = resumed ?? (named ? undoOf(named, paths, history) : latestLoss(paths, history));
  const dropping = paths.length > 0 ? undefined : (named ?? history.snapshots().find(({ dropped }) => dropped));
  if (dropping && tellOfDropped([dropping], place, { withUnchecked: named !== undefined }) && !chosen?.paths.length)
    throw new UserError("Undo does not write to git, and there is no file for it to bring back.");
  if (!chosen) throw nothingToUndo(paths, history, place);
  if (paths.length > 0 && chosen.paths.length === 0)
    throw new UserError(
      `Snapshot ${chosen.id} has no change to ${paths.map((path) => show(path, place)).join(" or ")}.`,
    );
  await offer(chosen, "Everything in that snapshot is already as it was.", place, options);
}

export const undo: Register = (program) => {
  program
    .command("undo")
    .description("bring back what a call destroyed, and change nothing else")
    .argument("[id]", "a snapshot's id; the default is that of the latest call that lost something")
    .argument("[path...]", "restore only these files or folders")
    .option("--list", "list this project's snapshots, newest first")
    .option("-y, --yes", "restore without asking")
    .option("--json", "print JSON")
    .action((id: string | undefined, paths: string[], options: RestoreOptions & { list?: boolean }) =>
      withHistory((history, place) =>
        options.list
          ? list(history.snapshots(), options)
          : restore(id === undefined ? [] : [id, ...paths], options, history, place),
      ),
    );
};
