import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join, relative } from "node:path";
import { type Checkout, checkoutAt, isSameCheckout } from "../checkout.ts";
import { expecting, UNREADABLE } from "../expected.ts";
import { listNames } from "../files.ts";
import { fileNameFor, isWithin, slashed } from "../paths.ts";
import { mainWorkTree, type Place } from "../place.ts";
import { readDocument, writeDocument } from "../store.ts";

/** A project's config files, relative to it, in the order in which they apply. */
export const PROJECT_FILES = [".pawl/config.json", ".pawl/config.local.json"] as const;

/**
 * The text of each file as the person last trusted it: the config, and the code that its hooks run.
 * Keeping the text lets that version stay in force.
 */
export type Pinned = Readonly<Record<string, string>>;

interface Trust {
  readonly v: 1;
  readonly project: string;
  readonly at: string;
  readonly files: Pinned;
  /** What lay at that path. Release 0.1.0 did not record it. */
  readonly checkout?: Checkout;
}

const fileOf = (state: string, project: string): string => join(state, "trust", `${fileNameFor(project)}.json`);

function trustIn(place: Place): Trust | undefined {
  const project = mainWorkTree(place.project);
  const trust = readDocument<Trust>(fileOf(place.state, project), 1);
  const isAboutThis = trust?.project === project && (!trust.checkout || isSameCheckout(project, trust.checkout));
  return isAboutThis ? trust : undefined;
}

export const pinnedFiles = (place: Place): Pinned => trustIn(place)?.files ?? {};

/** Whether the person has agreed to run this project's code, with `pawl trust` or by adding a gate. */
export const isTrusted = (place: Place): boolean => trustIn(place) !== undefined;

/** The pinned files of each trusted project that still exists. */
export function everyPinned(state: string): Pinned[] {
  return listNames(join(state, "trust")).flatMap((name) => {
    const trust = readDocument<Trust>(join(state, "trust", name), 1);
    return trust && fs.existsSync(trust.project) ? [trust.files] : [];
  });
}

/** How the pin of a file begins that is binary or too large to keep. */
export const BY_HASH = "(not shown) SHA-256 ";

const MAX_PINNED_BYTES = 1024 * 1024;

/** What would be pinned of a file as it is now; `undefined` if there is no regular file that can be read. */
export function readPinnable(path: string): string | undefined {
  return expecting([...UNREADABLE, "ERR_FS_FILE_TOO_LARGE"], () => {
    if (!fs.statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
    const bytes = fs.readFileSync(path);
    const isText = bytes.length <= MAX_PINNED_BYTES && isUtf8(bytes) && bytes.indexOf(BY_HASH) !== 0;
    return isText ? bytes.toString() : BY_HASH + createHash("sha256").update(bytes).digest("hex");
  });
}

/** The name that a file is pinned under; `undefined` outside the project, and for an installed package's. */
export function pinnedName({ project }: Place, path: string): string | undefined {
  const name = slashed(relative(project, path));
  return isWithin(path, project) && !/(?:^|\/)(?:node_modules|\.?venv)\//.test(name) ? name : undefined;
}

export function pinFiles(place: Place, files: Pinned): void {
  const project = mainWorkTree(place.project);
  writeDocument<Trust>(fileOf(place.state, project), {
    v: 1,
    project,
    at: new Date().toISOString(),
    files,
    checkout: checkoutAt(project),
  });
}
