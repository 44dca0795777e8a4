// Where a project keeps the Pawl that its hook runs.
import { join, posix, relative } from "node:path";
import { lstat } from "../../system/files.ts";
import { slashed } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { PROJECT_HOOK } from "../../system/self.ts";
import { shellQuote } from "../../system/text.ts";
import { peekText } from "../../workspace/peek-text.ts";

export interface Dependencies {
  /** The folder that holds `node_modules`, from the project's, with slashes. */
  readonly folder: string;
  /** The command that installs them, from the project's folder. */
  readonly install: string;
}

/** Under NODE_ENV=production, npm would leave dev dependencies out. */
const INSTALL_COMMANDS = {
  "package-lock.json": "npm ci --include=dev",
  "pnpm-lock.yaml": "pnpm install",
  "yarn.lock": "yarn install",
  "bun.lock": "bun install",
  "bun.lockb": "bun install",
};

export const packageIn = ({ folder }: Dependencies): string => posix.join(folder, "node_modules/pawl-hooks");

export function dependenciesIn(dir: string, { project }: Place): Dependencies {
  const [, command = "npm install"] = Object.entries(INSTALL_COMMANDS).find(([lock]) => lstat(join(dir, lock))) ?? [];
  const folder = slashed(relative(project, dir)) || ".";
  return { folder, install: folder === "." ? command : `cd ${shellQuote(folder)} && ${command}` };
}

/** Where the project's hook looks for the package. */
export function registeredDependencies(place: Place): Dependencies {
  const hook = peekText(join(place.project, PROJECT_HOOK)) ?? "";
  const [, folder = ""] = /^pawl_package='?(.*?)node_modules\/pawl-hooks'?\r?$/m.exec(hook) ?? [];
  return dependenciesIn(join(place.project, folder.replaceAll("'\\''", "'")), place);
}
