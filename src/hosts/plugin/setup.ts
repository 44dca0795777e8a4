import { dirname } from "node:path";
import { fieldsOf, optionalText } from "../fields.ts";
import type { Installer } from "../install/installer.ts";
import { installerFor, ownFile, type Setup, shellProbe } from "../install/setup.ts";
import type { Installed } from "./client.ts";

const EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "PreCompact", "SessionEnd"];

interface PluginSetup extends Omit<Setup, "events" | "sends" | "registrar" | "probes" | "refusalIn"> {
  /** The file's export. It has `load()`, which may throw, `installed`, and `blocked(error)` for a reason. */
  readonly source: string;
}

/** The file only loads Pawl's own module, so it stays the same across upgrades. */
export function pluginInstaller({ source, ...setup }: PluginSetup): Installer {
  return installerFor({
    ...setup,
    events: EVENTS,
    sends: Object.fromEntries(EVENTS.map((event) => [event, event])),
    registrar: ownFile((launcher) => {
      const launches = EVENTS.map((event) => [event, launcher.launch(event, { failClosed: event === "PreToolUse" })]);
      const installed: Installed = { state: dirname(launcher.plugin), launches: Object.fromEntries(launches) };
      return `// Written by \`pawl init\`, which overwrites any change. \`pawl uninstall\` removes it.
import { createRequire } from "node:module";

const installed = ${JSON.stringify(installed, null, 2)};

const file = ${JSON.stringify(launcher.plugin)};
const load = () => createRequire(file)(file);
const blocked = (error) =>
  \`Pawl is not working, so it blocked this call: \${String(error).split("\\n")[0]}. Ask the person to run pawl init again.\`;

${source}`;
    }),
    probes: (call) => [shellProbe("PreToolUse", "bash", call)],
    refusalIn: (reply) => optionalText(fieldsOf(reply), "refusal"),
  });
}
