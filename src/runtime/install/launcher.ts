import { join, relative } from "node:path";
import type { Host } from "../../hosts/host.ts";
import { HOSTS } from "../../hosts/index.ts";
import type { Launch, Launcher } from "../../hosts/install/installer.ts";
import { isWithin } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { findOnPath, isExecutable } from "../../system/self.ts";
import { shellQuote } from "../../system/text.ts";
import { DEADLINE_SECONDS } from "../channel.ts";
import { nodesToPin } from "./pins.ts";

export const SCRIPTS = {
  launcher: "hook.bash",
  direct: "hook.cjs",
  plugin: "plugin.cjs",
  command: "bin/pawl",
  batchCommand: "bin/pawl.cmd",
} as const;

// Both texts are part of the registered command, which must stay the same from one release to the next.
const FAILURE = {
  blocked:
    "Pawl is not working, so it blocked this call. Ask the person to run ~/.pawl/bin/pawl doctor, or pawl init again.",
  unchecked: "Pawl is not working, so nothing was checked. Run ~/.pawl/bin/pawl doctor, or pawl init again.",
};

const WITHHELD =
  "The call has run, but Pawl is not working and has withheld its output. Ask the person to run ~/.pawl/bin/pawl doctor.";

/** A shell function that prints the reply for a host and an event, if that is the one that brings a call's output. */
const withholdingFunction = (): string[] => [
  "withhold() {",
  '  case "$1 $2" in',
  ...HOSTS.map((host) => {
    const reply = shellQuote(JSON.stringify(host.encodeWithheld(WITHHELD, {})));
    return `    "${host.id} ${host.outputEvent}") printf '%s\\n' ${reply} ;;`;
  }),
  "    *) return 1 ;;",
  "  esac",
  "}",
];

const HEADER = "Written by `pawl init`, which overwrites any change.";

/** A path in it may be quoted, and the whole line quoted again. */
const OWN_COMMAND =
  /(?:bash['\\]* -p .*\/\.pawl\/hook\.bash|[\\/]\.pawl[\\/]hook\.cjs)['\\]* ([\w-]+) \w+ (?:block|notify)(?:;|$)/s;

function findBash({ env }: Place): string | undefined {
  if (process.platform === "win32") return undefined;
  return isExecutable("/bin/bash") ? "/bin/bash" : findOnPath("bash", env);
}

/** Follows the command that starts a launcher with what its exit codes mean to the host. */
export function withFailurePolicy(
  start: string,
  host: Host,
  { failClosed, mayRefuse }: Parameters<Launcher["launch"]>[1],
  { blocked, unchecked }: typeof FAILURE,
): Launch {
  const echo = (reply: object): string => `echo ${shellQuote(JSON.stringify(reply))}`;
  const reasonOnStdout = host.encodeBlock ? `${echo(host.encodeBlock(blocked))}; ` : "";
  const otherwise = failClosed
    ? `78) exit 2;; *) ${reasonOnStdout}echo ${shellQuote(blocked)} >&2; exit 2;;`
    : `${mayRefuse ? "78) exit 2;; " : ""}*) ${echo(host.encodeNotice(unchecked))};;`;
  return { command: `${start}; case $? in 77) exit 0;; ${otherwise} esac` };
}

export const launcherFor = (place: Place, host: Host): Launcher => launcherWith(findBash(place), place, host);

/** Where there is no `bash`, the host starts Node directly, and only its own fail-closed option stands behind that. */
export function launcherWith(bash: string | undefined, { home }: Pick<Place, "home">, host: Host): Launcher {
  const dir = join(home, ".pawl"); // not `state`, which would change if the folder became a link
  return {
    scope: "user",
    pluginFile: join(dir, SCRIPTS.plugin),
    launch(event, options) {
      const args = [host.id, event, options.failClosed ? "block" : "notify"];
      if (!bash) return { command: process.execPath, args: [join(dir, SCRIPTS.direct), ...args] };
      const start = [bash, "-p", join(dir, SCRIPTS.launcher), ...args].map(shellQuote).join(" ");
      return withFailurePolicy(start, host, options, FAILURE);
    },
    owns({ command, args }) {
      if (args) return /[\\/]\.pawl[\\/]hook\.cjs$/.test(args[0] ?? "") && args[1] === host.id;
      return OWN_COMMAND.exec(command)?.[1] === host.id;
    },
  };
}

/** cmd.exe reads a batch file in the console's code page, so the home folder's name is left for `%~dp0` to supply. */
function batchCommand({ home, state }: Place, dir: string): string {
  const escaped = (path: string): string => path.replaceAll("%", "%%");
  const fromHere = (path: string): string => `%~dp0${escaped(relative(join(state, "bin"), path))}`;
  const isNodeNear = isWithin(process.execPath, home) && isWithin(state, home);
  return [
    "@echo off",
    `rem ${HEADER}`,
    "setlocal DisableDelayedExpansion",
    `set "pawl_node=${isNodeNear ? fromHere(process.execPath) : escaped(process.execPath)}"`,
    'if not exist "%pawl_node%" for %%n in (node.exe) do set "pawl_node=%%~$PATH:n"',
    `"%pawl_node%" "${fromHere(join(dir, "cli.cjs"))}" %*`,
    "",
  ].join("\r\n");
}

/** The text of each script that leads to the runtime in `dir`, by its path in the state folder. */
export function scriptsFor(place: Place, dir: string, launcherBody: string): Record<string, string> {
  const text = (...lines: string[]): string => `${lines.join("\n").trimEnd()}\n`;
  return {
    [SCRIPTS.launcher]: text(
      `# ${HEADER}`,
      `pawl_home=${shellQuote(place.home)}`,
      `pawl_runtime=${shellQuote(dir)}`,
      `pawl_nodes=(${nodesToPin(place).map(shellQuote).join(" ")})`,
      `pawl_deadline=${DEADLINE_SECONDS}`,
      ...withholdingFunction(),
      "",
      launcherBody,
    ),
    [SCRIPTS.direct]: text(
      `// ${HEADER} It starts the hook where there is no bash.`,
      `process.argv.splice(2, 0, "direct", ${JSON.stringify(place.home)});`,
      `require(${JSON.stringify(join(dir, "start.cjs"))});`,
    ),
    [SCRIPTS.plugin]: text(
      `// ${HEADER} The plugins of pi and OpenCode load it.`,
      `module.exports = require(${JSON.stringify(join(dir, "plugin.cjs"))});`,
    ),
    [SCRIPTS.command]: text(
      "#!/bin/sh",
      `# ${HEADER}`,
      `pawl_node=${shellQuote(process.execPath)}`,
      '[ -x "$pawl_node" ] || pawl_node=node',
      `exec "$pawl_node" ${shellQuote(join(dir, "cli.cjs"))} "$@"`,
    ),
    ...(process.platform === "win32" && { [SCRIPTS.batchCommand]: batchCommand(place, dir) }),
  };
}
