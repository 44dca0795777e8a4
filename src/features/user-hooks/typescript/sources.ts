import { join, posix, resolve } from "node:path";
import { type Pinned, readPinnable } from "../../../system/config/trust.ts";
import { listNames, lstat } from "../../../system/files.ts";
import type { Place } from "../../../system/place.ts";

/** Where TypeScript hooks and what they import are read from. Names are relative to `root`, with forward slashes. */
export interface Sources {
  readonly root: string;
  /** The hooks, in the order in which they run. */
  readonly names: readonly string[];
  /** Whether these are the person's own, and not a project's. Only those may import packages. */
  readonly isOwn: boolean;
  read(name: string): string | undefined;
}

const FOLDER = ".pawl/hooks";

/** A file whose name starts with `_` is there to be imported. */
const isHook = (name: string): boolean => /^\.pawl\/hooks\/[^/._][^/]*(?<!\.d|\.test)\.ts$/.test(name);

export function sourcesOnDisk(root: string, isOwn: boolean): Sources {
  const folder = join(root, FOLDER);
  const names = lstat(folder) ? listNames(folder).map((name) => `${FOLDER}/${name}`) : [];
  return { root, isOwn, names: names.filter(isHook).sort(), read: (name) => readPinnable(resolve(root, name)) };
}

export const trustedSources = ({ project }: Place, pinned: Pinned): Sources => ({
  root: project,
  isOwn: false,
  names: Object.keys(pinned).filter(isHook).sort(),
  read: (name) => (Object.hasOwn(pinned, name) ? pinned[name] : undefined),
});

export const LIBRARY = "pawl-hooks";

export const isRelative = (specifier: string): boolean => /^\.\.?(?:\/|$)/.test(specifier);

/** The file that a relative import means, as TypeScript and Node let it be written. */
export function resolveImport({ read }: Sources, from: string, specifier: string): string | undefined {
  const name = posix.join(posix.dirname(from), specifier);
  const candidates = [name, name.replace(/js$/, "ts"), `${name}.ts`, `${name}.js`, `${name}/index.ts`];
  return candidates.find((candidate) => /\.(?:[cm]?[jt]s|json)$/.test(candidate) && read(candidate) !== undefined);
}

export const labelOf = ({ isOwn }: Sources, name: string): string => (isOwn ? `~/${name}` : name);
