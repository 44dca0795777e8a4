import { HOSTS } from "./index.ts";
import type { Installer } from "./install/installer.ts";

/** Each is found in its host's folder, so that none is in the hook's bundle. */
export const loadInstallers = (): Promise<Installer[]> =>
  Promise.all(HOSTS.map(async ({ id }) => (await import(`./${id}/install.ts`)).installer));
