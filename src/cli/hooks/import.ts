import { targetOf } from "../../features/user-hooks/entries.ts";
import { currentScripts } from "../../features/user-hooks/project-code.ts";
import { layersIn } from "../../features/user-hooks/uses.ts";
import { installer as claudeCodeInstaller } from "../../hosts/claude-code/install.ts";
import { recordNote } from "../../records/journal/write.ts";
import { carryOut, type Imported, readImports, takeBack } from "../../runtime/hook-import/moves.ts";
import { type Move, planImport } from "../../runtime/hook-import/plan.ts";
import { isRegistered, registerEventsInUse } from "../../runtime/install/settings.ts";
import { USER } from "../../system/config/hook-types.ts";
import { type Pinned, pinnedFiles } from "../../system/config/trust.ts";
import { displayPath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { count, oneLine, visible } from "../../system/text.ts";
import { currentPlace, print, requireConsent, UserError } from "../command.ts";
import { showChange } from "../trust.ts";

interface Options {
  readonly project?: boolean;
  readonly undo?: boolean;
  readonly yes?: boolean;
}

const sizeOf = (moves: readonly Pick<Move, "moved">[]): number => moves.flatMap(({ moved }) => moved).length;

function describe({ settings, config, moved, left }: Move, place: Place): void {
  const [from, to] = [settings.file, config.file].map((file) => visible(displayPath(file, place)));
  if (moved.length > 0) print(`Move from ${from} to ${to}:`);
  for (const { event, group, handler } of moved) {
    print(`  ${event}  ${oneLine(group.matcher || "*")}  ${oneLine(targetOf(handler), 2000)}`);
  }
  for (const { event, why } of left) print(`A hook on ${oneLine(event)} stays in ${from}: ${why}.`);
}

/** The scripts that a project's moved handlers run, and that are not yet trusted as they are. */
function newScripts({ origin, config }: Move, place: Place): Pinned {
  if (origin === USER) return {};
  const pinned = pinnedFiles(place);
  if (pinned[origin] !== config.before) {
    throw new UserError(`${origin} is not trusted as it is. Run \`pawl trust\` first. Nothing was changed.`);
  }
  const scripts = Object.entries(currentScripts(place, layersIn({ [origin]: config.after })));
  return Object.fromEntries(scripts.filter(([name, text]) => pinned[name] !== text));
}

async function moveIn(place: Place, options: Options): Promise<void> {
  if (!isRegistered(place, claudeCodeInstaller)) {
    throw new UserError("Claude Code does not run Pawl yet, so nothing would run these hooks. Run `pawl init` first.");
  }
  const plans = planImport(place, options.project === true);
  const moves = plans
    .filter(({ moved }) => moved.length > 0)
    .map((move) => ({ move, scripts: newScripts(move, place) }));
  for (const plan of plans) describe(plan, place);
  if (moves.length === 0) {
    return print(`There are no hooks to import.${options.project ? "" : " --project looks at this project's."}`);
  }
  print();
  for (const [name, text] of moves.flatMap(({ scripts }) => Object.entries(scripts))) {
    showChange(name, pinnedFiles(place)[name], text);
  }
  if (options.project) print("This trusts them. Someone who works on this project without Pawl no longer gets them.");
  await requireConsent("Go ahead?", options);

  for (const { move, scripts } of moves) await carryOut(place, move, scripts);
  const moved = `Imported ${count(sizeOf(plans), "hook")} from Claude Code`;
  recordNote(place, moved);
  print(`${moved}. As there, a failure blocks nothing: remove "onFailure": "continue" from a hook to change that.`);
  print(
    `Restart Claude Code if it is running. \`pawl hooks import --undo${options.project ? " --project" : ""}\` moves them back.`,
  );
}

async function moveBack(place: Place, options: Options): Promise<void> {
  const isWanted = ({ origin, project }: Imported): boolean =>
    options.project ? origin !== USER && project === place.project : origin === USER;
  const imported = sizeOf(readImports(place).filter(isWanted));
  if (imported === 0) return print("No hooks were imported, so there is nothing to move back.");
  await requireConsent(`Move ${count(imported, "hook")} back to Claude Code's settings?`, options);
  const moved = takeBack(place, isWanted);
  await registerEventsInUse(place);
  recordNote(place, `Moved ${count(moved, "hook")} back to Claude Code`);
  print(`Moved ${count(moved, "hook")} back.`);
  if (moved < imported) print(`Left alone: ${count(imported - moved, "hook")} that you have edited or deleted since.`);
}

export async function importHooks(options: Options): Promise<void> {
  const place = currentPlace();
  if (options.project && place.project === place.home) throw new UserError("Run this in a project.");
  await (options.undo ? moveBack : moveIn)(place, options);
}
