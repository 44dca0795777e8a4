import { resolve } from "node:path";
import type { HostSettings } from "../protocol/host-settings.ts";
import type { Place } from "../system/place.ts";

/** The user's own folder for a host: the one that a variable can move, or else the first that it declares. */
export function configDirOf({ folders }: HostSettings, { env, home, cwd }: Place): string {
  const { path = "", moved: [variable = "", below = ""] = [] } = folders.find(({ moved }) => moved) ?? folders[0] ?? {};
  return env[variable] ? resolve(cwd, env[variable], below) : resolve(cwd, home, path);
}
