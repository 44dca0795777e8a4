import { dirname } from "node:path";
import { fieldsOf, optionalText } from "../fields.ts";
import type { Installer, Launcher, ProjectLauncher, UserLauncher } from "../install/installer.ts";
import { installerFor, ownFile, type Setup, shellProbe } from "../install/setup.ts";
import type { Installed } from "./client.ts";

const EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "PreCompact", "SessionEnd"];

interface PluginSetup extends Omit<Setup, "events" | "sends" | "registrar" | "probes" | "refusalIn"> {
  /** The file's export. It has `load()`, which may throw, `installed`, and `blocked(error)` for a reason. */
  readonly source: string;
}

const launchesFor = (launcher: Launcher): Installed["launches"] =>
  Object.fromEntries(EVENTS.map((event) => [event, launcher.launch(event, { failClosed: event === "PreToolUse" })]));

function personsLoader(launcher: UserLauncher): string {
  const installed: Installed = { state: dirname(launcher.pluginFile), launches: launchesFor(launcher) };
  return `// Written by \`pawl init\`, which overwrites any change. \`pawl uninstall\` removes it.
import { createRequire } from "node:module";

const installed = ${JSON.stringify(installed, null, 2)};

const file = ${JSON.stringify(launcher.pluginFile)};
const load = () => createRequire(file)(file);
const blocked = (error) =>
  \`Pawl is not working, so it blocked this call: \${String(error).split("\\n")[0]}. Ask the person to run pawl init again.\`;
`;
}

/** The project's hook names the module to load, or none where the person has Pawl for themselves. */
const projectLoader = (launcher: ProjectLauncher, hostId: string): string =>
  `// Written by \`pawl init --project\`, which overwrites any change. Commit this file.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const cwd = fileURLToPath(new URL("../..", import.meta.url));
const launches = ${JSON.stringify(launchesFor(launcher), null, 2)};
const installed = { cwd, launches, state: join(homedir(), ".pawl") };

function load() {
  const find = ${JSON.stringify(launcher.findPlugin)};
  const { status, stdout, stderr, error } = spawnSync("sh", ["-c", find], { cwd, encoding: "utf8" });
  if (status !== 77) throw error ?? new Error(stderr.trim());
  const file = stdout.trim();
  return file ? createRequire(file)(file) : { ${hostId}: () => ({}) };
}
const blocked = ({ message }) =>
  message.startsWith("Pawl ") ? message : \`Pawl is not working, so it blocked this call: \${message}\`;
`;

/** The file only loads Pawl's own module, so it stays the same across upgrades. */
export function pluginInstaller({ source, ...setup }: PluginSetup): Installer {
  return installerFor({
    ...setup,
    events: EVENTS,
    sends: Object.fromEntries(EVENTS.map((event) => [event, event])),
    registrar: ownFile(
      (launcher) =>
        `${launcher.scope === "user" ? personsLoader(launcher) : projectLoader(launcher, setup.host.id)}\n${source}`,
    ),
    probes: (call) => [shellProbe("PreToolUse", "bash", call)],
    refusalIn: (reply) => optionalText(fieldsOf(reply), "refusal"),
  });
}
