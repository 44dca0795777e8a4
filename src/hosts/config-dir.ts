import { posix, resolve } from "node:path";
import type { HostSettings, SettingsFolder } from "../protocol/host-settings.ts";
import type { Place } from "../system/place.ts";

/** The one that a variable can move, or else the first that the host declares. */
const usersFolder = ({ folders }: HostSettings): SettingsFolder =>
  folders.find(({ moved }) => moved) ?? folders[0] ?? { path: "" };

/** The user's own folder for a host. */
export function configDirOf(settings: HostSettings, { env, home, cwd }: Place): string {
  const { path, moved: [variable = "", below = ""] = [] } = usersFolder(settings);
  return env[variable] ? resolve(cwd, env[variable], below) : resolve(cwd, home, path);
}

/** The same for a shell to work out, such as `${XDG_CONFIG_HOME:-$HOME/.config}/opencode`. It needs double quotes. */
export function configDirInShell(settings: HostSettings): string {
  const { path, moved: [variable, below = ""] = [] } = usersFolder(settings);
  const usual = posix.join("$HOME", path, below && "..");
  return variable ? posix.join(`\${${variable}:-${usual}}`, below) : usual;
}
