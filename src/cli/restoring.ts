// What `undo`, `rewind` and `changes` share: finding a project's history, and showing and carrying out a restore.
import { RULE_IDS } from "../assess/rules/index.ts";
import { revivalOf, stillDropped } from "../features/undo/dropped.ts";
import { History, type Turn } from "../features/undo/history.ts";
import { droppedName } from "../features/undo/notices.ts";
import { observerAt } from "../features/undo/observe.ts";
import type { Left } from "../features/undo/plan.ts";
import { isIdle, type Restore } from "../features/undo/requests.ts";
import { asideFor, Busy, carryOut, type Restored } from "../features/undo/restore.ts";
import { loadConfig } from "../system/config/load.ts";
import { displayPath, homePath } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { pawlCommand } from "../system/self.ts";
import { count, oneLine, visible } from "../system/text.ts";
import type { Snapshot } from "../workspace/recorder/snapshot.ts";
import { confirm, currentPlace, print, printJson, UserError, warn } from "./command.ts";
import { paint } from "./style.ts";

export interface RestoreOptions {
  readonly yes?: boolean;
  readonly json?: boolean;
}

/** Runs a command on this project's history, and then says which snapshots it had to pass over. */
export async function withHistory(work: (history: History, place: Place) => void | Promise<void>): Promise<void> {
  const place = currentPlace();
  const history = new History(observerAt(place, loadConfig(place, RULE_IDS).config));
  try {
    await work(history, place);
  } finally {
    const { unreadable } = history.store;
    const [latest] = unreadable;
    if (latest)
      warn(`Skipped ${count(unreadable.size, "snapshot")} that cannot be read. The latest is ${show(latest, place)}.`);
  }
}

export const show = (path: string, place: Place): string => oneLine(displayPath(path, place), 300);

export const heading = ({ id, at }: Pick<Snapshot, "id" | "at">, text: string): string =>
  `${paint("bold", id)}  ${new Date(at).toLocaleString()}  ${oneLine(text, 110)}`;

function only<T>(found: readonly T[], id: string, noun: string): T {
  const [first] = id === "" ? [] : found;
  if (!first)
    throw new UserError(`There is no ${noun} "${oneLine(id)}". \`pawl undo --list\` shows the ones that are kept.`);
  if (found.length > 1) throw new UserError(`"${oneLine(id)}" starts ${found.length} ids. Give more of it.`);
  return first;
}

export const snapshotNamed = (id: string, history: History): Snapshot =>
  only(
    history.everywhere().filter((each) => each.id.startsWith(id)),
    id,
    "snapshot",
  );

/** The turn with an id, or with a call that has it. With no id, the latest. */
export function turnNamed(id: string | undefined, history: History): Turn {
  const turns = history.turnsOf(history.snapshots());
  if (id !== undefined)
    return only(
      turns.filter((turn) => [turn, ...turn.calls].some((each) => each.id.startsWith(id))),
      id,
      "turn",
    );
  if (!turns[0]) throw new UserError("No turn of an agent is on record for this project.");
  return turns[0];
}

/** Points to the last turn before this one whose changes have not been taken back. */
export function hintOfEarlier(turn: Turn, verb: string, history: History): string {
  const hasChanges = ({ calls }: Turn): boolean => calls.some((call) => history.standingChanges(call).length > 0);
  const earlier = history.turnsOf(history.snapshots()).find((each) => each.at < turn.at && hasChanges(each));
  const command = `${pawlCommand(history.observer.place)} ${verb} ${earlier?.id}`;
  return earlier ? ` For the last turn before it that changed files, run \`${command}\`.` : "";
}

const LEFT: Readonly<Record<Left["why"], string>> = {
  conflict: "conflict",
  uncertain: "left",
  "no-copy": "no copy",
  replaced: "also kept",
};

const LINKS = { shared: " (and its other hard links)", cut: " (its other hard links stay as they are)" } as const;

function preview(restore: Restore, place: Place): void {
  const { steps, left } = restore.plan;
  print(heading(restore, restore.subject));
  for (const { action, path, from, to, links } of steps) {
    const slash = (to.type === "absent" ? from : to).type === "folder" ? "/" : "";
    print(
      `  ${paint(action === "restore" ? "green" : "yellow", action.padEnd(9))}  ${show(path, place)}${slash}${links ? LINKS[links] : ""}`,
    );
  }
  for (const { path, why, reason, copy } of left) {
    const aside = copy
      ? `; the earlier version goes to ${oneLine(homePath(asideFor(path, restore, place), place), 400)}`
      : "";
    print(
      `  ${paint("red", LEFT[why].padEnd(9))}  ${show(path, place)} (${why === "uncertain" ? "it may be your work, since " : ""}${reason}${aside})`,
    );
  }
}

function carriedOut(restore: Restore, place: Place): Restored {
  try {
    return carryOut(restore, place);
  } catch (error) {
    throw error instanceof Busy ? new UserError(error.message) : error;
  }
}

/** Shows a restore, asks, and carries it out. It exits 1 if something that was wanted could not be brought back. */
export async function offer(restore: Restore, idleText: string, place: Place, options: RestoreOptions): Promise<void> {
  const { id, plan, resumes } = restore;
  const left = plan.left.map(({ path, why, copy }) => ({
    path,
    why,
    ...(copy && { copy: asideFor(path, restore, place) }),
  }));
  const rest = left.length > 0 && { left };
  if (left.some(({ why }) => why === "no-copy" || why === "conflict")) process.exitCode = 1;
  if (!options.json && (plan.steps.length > 0 || rest)) preview(restore, place);
  if (isIdle(restore) && !resumes)
    return options.json ? printJson({ id, changes: [], ...rest }) : print(rest ? "Nothing was changed." : idleText);
  // Nothing is awaited after a --yes, since a reader that has closed the pipe would end the process there.
  if (!options.yes && !(await confirm("Do this?", options))) return print("Nothing was changed.");

  const { id: undo, done, failed } = carriedOut(restore, place);
  for (const { path, reason } of failed) warn(`${show(path, place)} was not restored: ${oneLine(reason, 300)}.`);
  if (failed.length > 0) process.exitCode = 1;
  if (options.json)
    return printJson({ id, undo, changes: done.map(({ action, path }) => ({ action, path })), ...rest });
  const stays = new Set(left.flatMap(({ path, why }) => (why === "replaced" ? [] : path))).size + failed.length;
  const outcome =
    done.length > 0
      ? `Restored. \`${pawlCommand(place)} undo ${undo}\` takes this back.`
      : "Nothing in the project was changed.";
  print(stays > 0 ? `${outcome} As shown above, ${count(stays, "path")} could not be put back.` : outcome);
}

/** Says how to bring back the branches and stash entries that some calls dropped, and returns whether there are any. */
export function tellOfDropped(calls: readonly Snapshot[], place: Place, { withUnchecked = false } = {}): boolean {
  const unchecked = calls.flatMap(({ dropped = [] }) => dropped.filter((each) => withUnchecked && each.isUnchecked));
  const all = [...calls.flatMap((call) => stillDropped(call, place)), ...unchecked];
  for (const each of all) {
    const command = revivalOf(each, place);
    const way = command ? `\`${visible(command)}\` brings it back` : "Git has pruned its commits";
    warn(`${droppedName(each).en} was dropped. ${way}.`);
  }
  return all.length > 0;
}
