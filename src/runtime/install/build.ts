import fs from "node:fs";
import { join } from "node:path";
import { SetupError } from "../../hosts/install/installer.ts";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { readDocument } from "../../system/store.ts";
import { sha256 } from "../../workspace/digest.ts";

interface Manifest {
  readonly v: 1;
  readonly version: string;
  /** The version, and a hash of all the files. */
  readonly id: string;
  /** The SHA-256 of each file that a runtime needs. */
  readonly files: Readonly<Record<string, string>>;
}

/** A folder of bundles: the package's own, or a copy in the state folder. */
export interface Build extends Manifest {
  readonly dir: string;
}

export const MANIFEST = "build.json";

export function buildAt(dir: string): Build | undefined {
  const manifest = readDocument<Manifest>(join(dir, MANIFEST), 1);
  return manifest && { ...manifest, dir };
}

export const isOlder = (one: Build, other: Build): boolean =>
  one.version.localeCompare(other.version, "en", { numeric: true }) < 0;

export const damagedBuild = (file: string): SetupError =>
  new SetupError(`${file} is missing or damaged. Install the package again, then run its \`pawl init\`.`);

/** The build that is running. */
export function thisBuild(): Build {
  const build = buildAt(__dirname);
  if (!build) throw damagedBuild(join(__dirname, MANIFEST));
  return build;
}

/** A file's bytes; `undefined` unless it can be read and has this SHA-256. */
export function intactBytes(file: string, hash: string | undefined): Buffer | undefined {
  const bytes = expecting(UNREADABLE, () => fs.readFileSync(file));
  return bytes && sha256(bytes) === hash ? bytes : undefined;
}
