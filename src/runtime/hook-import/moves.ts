// Carries out an import, and takes it back. In between two writes a hook may be in both files, and never in neither.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { installer } from "../../hosts/claude-code/install.ts";
import { parseObject } from "../../hosts/install/json-text.ts";
import { readSettings } from "../../hosts/install/settings-file.ts";
import { USER } from "../../system/config/hook-types.ts";
import { type Pinned, pinFiles, pinnedFiles } from "../../system/config/trust.ts";
import { lstat, readText, realPath, writeAtomically } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import { removeIfEmpty } from "../install/runtime.ts";
import { plan, registerEventsInUse, write } from "../install/settings.ts";
import { asImported, type Move } from "./plan.ts";
import { type Placed, withAdded, without } from "./text.ts";

interface Edit {
  readonly file: string;
  readonly before?: string;
  readonly after?: string;
}

export interface Imported {
  readonly origin: string;
  readonly project: string;
  readonly settings: Edit;
  readonly config: Edit;
  readonly moved: readonly Placed[];
}

interface Imports {
  readonly v: 1;
  readonly imports: readonly Imported[];
}

const fileOf = ({ state }: Place): string => join(state, "imports.json");

/** Oldest first. */
export const readImports = (place: Place): readonly Imported[] =>
  readDocument<Imports>(fileOf(place), 1)?.imports ?? [];

const keep = (place: Place, imports: readonly Imported[]): void =>
  imports.length > 0
    ? writeDocument<Imports>(fileOf(place), { v: 1, imports })
    : fs.rmSync(fileOf(place), { force: true });

/** The text in the encoding that the file has now, byte-order mark included. */
function encodedLike(file: string, text: string): Buffer {
  const head = lstat(file) ? fs.readFileSync(file).toString("hex", 0, 3) : "";
  if (head === "efbbbf") return Buffer.from(`\uFEFF${text}`);
  if (!/^(?:fffe|feff)/.test(head)) return Buffer.from(text);
  const wide = Buffer.from(`\uFEFF${text}`, "utf16le");
  return head.startsWith("feff") ? wide.swap16() : wide;
}

/** A link stays a link. `undefined` removes the file. */
function writeConfig(file: string, text: string | undefined): void {
  const target = realPath(file);
  if (text !== undefined)
    return writeAtomically(target, encodedLike(target, text), (lstat(target)?.mode ?? 0o644) & 0o777);
  fs.rmSync(target, { force: true });
  removeIfEmpty(dirname(file));
}

/** `scripts` are the project's files that the moved handlers run, which become trusted along with them. */
export async function carryOut(
  place: Place,
  { origin, settings, config, moved }: Move,
  scripts: Pinned,
): Promise<void> {
  const earlier = readImports(place);
  const pinned = pinnedFiles(place);
  const record = (after: string | undefined): void => {
    const edit = { file: settings.file, before: settings.before, after };
    keep(place, [...earlier, { origin, project: place.project, settings: edit, config, moved }]);
  };
  record(settings.after);
  try {
    writeConfig(config.file, config.after);
    if (origin !== USER) pinFiles(place, { ...pinned, ...scripts, [origin]: config.after });
    write(place, settings, { name: settings.installer.host.id });
  } catch (error) {
    writeConfig(config.file, config.before);
    if (origin !== USER) pinFiles(place, pinned);
    keep(place, earlier);
    throw error;
  }
  await registerEventsInUse(place);
  record(readSettings(settings.file)?.text);
}

/** A config's text with the import taken out, and the handlers that were still there as they were imported. */
function takeOut(text: string | undefined, { config, moved }: Imported): { text: string | undefined; found: Placed[] } {
  if (text === config.after) return { text: config.before, found: [...moved] };
  const found: Placed[] = [];
  let rest = text;
  for (const placed of moved) {
    const shorter = rest && without(rest, asImported(placed));
    if (shorter) found.push(placed);
    rest = shorter || rest;
  }
  return { text: rest, found };
}

/**
 * Moves the latest imports back first. Files that nobody has touched since get their very bytes back.
 * Returns how many handlers were moved: one that has been edited or deleted since stays so.
 */
export function takeBack(place: Place, isWanted: (imported: Imported) => boolean): number {
  let total = 0;
  let imports = readImports(place);
  for (const imported of imports.filter(isWanted).reverse()) {
    const { origin, project, settings, config, moved } = imported;
    const { text, found } = takeOut(readText(config.file), imported);
    if (found.length > 0) {
      const restore = (now: string | undefined): string | undefined => {
        if (now === settings.before || (now === settings.after && found.length === moved.length))
          return settings.before;
        if (now?.trim()) parseObject(now); // which throws on a file that the host would skip
        return withAdded(now ?? "", found);
      };
      const change = plan(place, installer, settings.file, (now, receipt) => ({ text: restore(now), receipt }));
      write(place, change, { name: change.installer.host.id });
      writeConfig(config.file, text);
    }
    if (origin !== USER) {
      // The trusted version is the one in force, so the handlers have to leave that too.
      const { [origin]: trusted, ...others } = pinnedFiles({ ...place, project });
      const rest = takeOut(trusted, imported).text;
      pinFiles({ ...place, project }, rest === undefined ? others : { ...others, [origin]: rest });
    }
    total += found.length;
    imports = imports.filter((other) => other !== imported);
    keep(place, imports);
  }
  return total;
}
