// What a project commits so that its hosts start the Pawl among its dependencies: `.pawl/hook.bash`, and the commands that run it.

import type { Installer, Launcher } from "../../hosts/install/installer.ts";
import { PROJECT_HOOK } from "../../system/self.ts";
import { shellQuote } from "../../system/text.ts";
import type { Build } from "./build.ts";
import { type Dependencies, packageIn } from "./dependencies.ts";
import { withFailurePolicy } from "./launcher.ts";
import { partOf } from "./runtime.ts";

/** On a branch that lacks the hook, the spare that it has left in the person's home serves. */
const START = `[ -f ${PROJECT_HOOK} ] || cd ~/.pawl/project-runtimes; bash -p ${PROJECT_HOOK}`;

// Both texts are part of the registered command, which must stay the same from one release to the next.
const FAILURE = {
  blocked:
    "Pawl is not working, so it blocked this call. Ask the person to restart the agent, or to run node_modules/.bin/pawl doctor.",
  unchecked: "Pawl is not working, so nothing was checked. Restart the agent, or run node_modules/.bin/pawl doctor.",
};

export function projectLauncher({ host, project: { enter = "" } }: Installer): Launcher {
  const start = (event: string, mode: string): string => `${enter}${START} ${host.id} ${event} ${mode}`;
  return {
    scope: "project",
    findPlugin: `${start("PreToolUse", "block")} plugin`,
    launch: (event, options) =>
      withFailurePolicy(start(event, options.failClosed ? "block" : "notify"), host, options, FAILURE),
    owns: ({ command }) => command.includes(`bash -p ${PROJECT_HOOK} ${host.id} `),
  };
}

/** A shell function that does for each host what `bodyFor` gives, and `otherwise` where that is nothing. */
function byHost(
  name: string,
  installers: readonly Installer[],
  bodyFor: (installer: Installer) => string | undefined,
  otherwise: string,
): string[] {
  const cases = installers.flatMap((each) => (bodyFor(each) ? `    ${each.host.id}) ${bodyFor(each)} ;;` : []));
  return [`${name}() {`, "  case $pawl_host in", ...cases, `    *) ${otherwise} ;;`, "  esac", "}"];
}

const printing = (reply: object | undefined): string | undefined =>
  reply && `printf '%s\\n' ${shellQuote(JSON.stringify(reply))}`;

export const HEADER = "# Written by `pawl init --project`, which overwrites any change. Commit this file.";

/** It serves every host, registered or not, so that it is the same whichever were named. */
export function projectHookText(build: Build, installers: readonly Installer[], dependencies: Dependencies): string {
  const run = `\`${dependencies.install}\``;
  const cause = "Pawl guards this project, but is not installed yet";
  const blocked = `${cause}, so it blocked this call. Run ${run} and nothing else, then ask the person to restart the agent.`;
  const notice = `${cause}. Run ${run}, then restart the agent. Until then, every other tool call is blocked.`;
  return [
    HEADER,
    `pawl_package=${shellQuote(packageIn(dependencies))}`,
    `pawl_blocked=${shellQuote(blocked)}`,
    ...byHost("runs_persons_own", installers, ({ project }) => project.runsPersonsOwn, "false"),
    ...byHost("no_opinion", installers, ({ project }) => printing(project.noOpinion), ":"),
    ...byHost("block_on_stdout", installers, ({ host }) => printing(host.encodeBlock?.(blocked)), "false"),
    ...byHost("ask_to_install", installers, ({ host }) => printing(host.encodeNotice(notice)), ":"),
    "",
    partOf(build, "project-hook.bash").toString(),
  ].join("\n");
}
