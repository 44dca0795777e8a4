// Where the settings that hosts declare are, from one place.

import { join, resolve } from "node:path";
import type { Caller } from "../../protocol/caller.ts";
import type { SettingsFolder, SettingsFormat } from "../../protocol/host-settings.ts";
import { listNames, realPath } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";

function foldersOf({ path, moved: [variable = "", below = ""] = ["", ""] }: SettingsFolder, place: Place): string[] {
  const { home, project, cwd, env } = place;
  const usual = [...new Set([home, project, cwd])].map((root) => join(root, path));
  return env[variable] ? [...usual, resolve(cwd, env[variable], below)] : usual;
}

/** A file kept as a symlink can be changed through either name. */
const bothNames = (path: string): string[] => [...new Set([path, realPath(path)])];

/** The scripts in the folder where hooks are usually kept. */
const scriptsBelow = (dir: string): string[] =>
  listNames(join(dir, "hooks"))
    .filter((name) => !/\.(?:md|log|txt)$|^node_modules$/.test(name))
    .map((name) => join(dir, "hooks", name));

export interface SettingsFile {
  /** One of its names. */
  readonly path: string;
  readonly format: SettingsFormat;
}

export interface HookFiles {
  /** Every file that could register hooks here or switch them off, whether or not it exists. */
  readonly settings: readonly SettingsFile[];
  /** The hook and plugin files that `pawl init` writes whole, whether or not they exist. */
  readonly own: readonly string[];
  readonly scripts: readonly string[];
}

export function hookFiles({ place, hostSettings }: Caller): HookFiles {
  const folders = hostSettings
    .flatMap((host) => host.folders)
    .flatMap((folder) => foldersOf(folder, place).map((dir) => ({ ...folder, dir })));
  const formats = [
    ...folders.flatMap(({ dir, files = {} }) =>
      Object.entries(files).map(([name, format]) => [join(dir, name), format] as const),
    ),
    ...hostSettings.flatMap(({ managed = {} }) => Object.entries(managed)),
  ];
  return {
    settings: formats.flatMap(([file, format]) => bothNames(file).map((path) => ({ path, format }))),
    own: folders.flatMap(({ dir, own }) => (own ? bothNames(join(dir, own)) : [])),
    scripts: folders.flatMap(({ dir }) => scriptsBelow(dir).flatMap(bothNames)),
  };
}
