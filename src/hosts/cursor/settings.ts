import type { HostSettings } from "../../protocol/host-settings.ts";
import { jsonSettings } from "../json-settings.ts";

const hooks = jsonSettings({ takesComments: true, accepts: ({ version }) => version === 1 });

export const settings: HostSettings = { folders: [{ path: ".cursor", files: { "hooks.json": hooks } }] };
