import fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { type Folders, mapScripts, type Script } from "../../effects/script-names.ts";
import { hookVariables, PROJECT_VARIABLE } from "../../protocol/variables.ts";
import { type HandlerConfig, isOfProject } from "../../system/config/hook-types.ts";
import { BY_HASH, pinnedFiles, pinnedName, readPinnable } from "../../system/config/trust.ts";
import { lstat } from "../../system/files.ts";
import { nativeEnv, type Place } from "../../system/place.ts";
import type { Entry } from "./entries.ts";

/** A project's hooks were written for the folder that holds its `.pawl`, wherever below it the agent was started. */
export const foldersFor = (origin: string, { project, home, env }: Place): Folders => ({
  project: (!isOfProject(origin) && env[PROJECT_VARIABLE]) || project,
  home,
});

/** The path at which a project's script can be run as it was trusted. A copy made for that is added to `copies`. */
function trustedPath(path: string, place: Place, copies: string[]): string {
  const name = pinnedName(place, path);
  if (name === undefined) return path;
  const [trusted, current] = [pinnedFiles(place)[name], readPinnable(path)];
  if (trusted === current) return path;
  if (trusted === undefined || trusted.startsWith(BY_HASH)) {
    throw new Error(`${name} ${trusted ? "has changed" : "is not trusted"}, and needs \`pawl trust\``);
  }
  // Beside the original, because scripts find their neighbours by their own path.
  const folder = lstat(dirname(path)) ? dirname(path) : place.state;
  const copy = join(folder, `pawl-trusted-${Math.random().toString(36).slice(2)}-${basename(path)}`);
  fs.writeFileSync(copy, trusted, { mode: 0o700, flag: "wx" });
  copies.push(copy);
  return copy;
}

/**
 * Runs `work` with the handler's scripts tied down: a project's are the versions that were trusted, and a relative path
 * still leads into the project after the agent has changed folder. `work` also gets the context that the handler sees.
 */
export async function withTrustedScripts<T>(
  { handler, origin }: Entry,
  ctx: EventContext,
  work: (handler: HandlerConfig, ctx: EventContext) => Promise<T>,
): Promise<T> {
  const { place, session } = ctx;
  const folders = foldersFor(origin, place);
  const env = nativeEnv({ ...place.env, ...hookVariables(folders.project, session.id) });
  const copies: string[] = [];
  const locate = ({ path: written }: Script): string => {
    const path = resolve(folders.project, written);
    const isHere = lstat(resolve(place.cwd, written)) !== undefined;
    if (!isOfProject(origin)) return isHere || !lstat(path) ? written : path;
    const trusted = trustedPath(path, place, copies);
    return isHere || lstat(trusted) ? trusted : written; // what is no file may be a package's name
  };
  try {
    const tied = handler.type === "command" ? mapScripts(handler, folders, locate) : handler;
    return await work(tied, { ...ctx, place: { ...place, env } });
  } finally {
    for (const copy of copies) fs.rmSync(copy, { force: true });
  }
}
