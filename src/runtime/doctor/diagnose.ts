import { exampleProblems } from "../../assess/own-rules/examples.ts";
import { RULE_IDS } from "../../assess/rules/index.ts";
import { messageOf } from "../../engine/errors.ts";
import { eventsInUse } from "../../features/user-hooks/uses.ts";
import { type DoctorFinding, fault, type Installer, warning } from "../../hosts/install/installer.ts";
import { loadConfig, loadUserConfig } from "../../system/config/load.ts";
import { expecting } from "../../system/expected.ts";
import type { Place } from "../../system/place.ts";
import { openOwnContext } from "../context.ts";
import type { Build } from "../install/build.ts";
import { launcherFor } from "../install/launcher.ts";
import { isInProject } from "../install/project.ts";
import { readRecord } from "../install/record.ts";
import { isNeeded, planUnregistering } from "../install/settings.ts";
import { gitFinding } from "./git.ts";
import { hookFindings } from "./hooks.ts";
import { memoryFindings } from "./memory.ts";
import { modelFindings } from "./models.ts";
import { notifyFindings } from "./notify.ts";
import { probe } from "./probe.ts";
import { projectFindings } from "./project.ts";
import { configFindings, failureFindings, runtimeFindings, storageFindings } from "./state.ts";

/** A check that cannot be made is a finding too, and the others still run. */
function attempt(check: string, find: () => DoctorFinding[]): DoctorFinding[] {
  try {
    return find();
  } catch (error) {
    return [fault(check, `The ${check} check could not be made: ${messageOf(error)}`)];
  }
}

/** Whether a host would call Pawl here, and whether Pawl would answer. */
export function hostFindings(place: Place, installer: Installer): DoctorFinding[] {
  const launcher = launcherFor(place, installer.host);
  return [
    ...attempt("settings", () => installer.inspect(place, launcher)),
    ...attempt("hook-events", () => installer.inspectUses(place, launcher, eventsInUse(place))),
    // A probe runs in a project of its own, where only the user's config applies.
    ...attempt("probe", () => [probe(place, installer, loadUserConfig(place, RULE_IDS), launcher)]),
  ].map((finding) => ({ ...finding, host: installer.host.id }));
}

function holdsPawl(place: Place, installer: Installer): boolean {
  // `init` names what is wrong with a file that cannot be used.
  return expecting("SetupError", () => planUnregistering(place, installer).some(isNeeded)) ?? false;
}

/** A host of which there is no record may still call Pawl, as when the state folder has been deleted. */
function unrecorded(place: Place, installer: Installer): DoctorFinding {
  const { name, host } = installer;
  const init = `Run \`pawl init --host ${host.id}\``;
  return holdsPawl(place, installer)
    ? fault(
        "registration",
        `${name} still calls Pawl, but the record of that install is gone, so its tool calls may all be blocked. ${init}, or \`pawl uninstall\`.`,
      )
    : warning("registration", `${name} is here, and not guarded. ${init}.`);
}

function allHostFindings(place: Place, installers: readonly Installer[]): DoctorFinding[] {
  const { registrations, runtime } = readRecord(place);
  const installed = installers.filter(({ host }) => registrations.some((known) => known.host === host.id));
  const unguarded = installers
    .filter((installer) => !installed.includes(installer) && installer.isPresent(place))
    .filter((installer) => !isInProject(place, installer) || holdsPawl(place, installer));
  return [
    ...installed.flatMap((installer) => hostFindings(place, installer)),
    ...(runtime && installed.length === 0 ? [fault("registration", "No agent calls Pawl. Run `pawl init`.")] : []),
    ...unguarded.map((installer) => ({ ...unrecorded(place, installer), host: installer.host.id })),
  ];
}

/** Either kind of install will do: the person's own, or the project's. */
function installFindings(place: Place, build: Build, installers: readonly Installer[]): DoctorFinding[] {
  const inProject = installers.filter((installer) => isInProject(place, installer));
  if (inProject.length === 0) return runtimeFindings(place, build);
  return [
    ...(readRecord(place).runtime ? runtimeFindings(place, build) : []),
    ...projectFindings(place, inProject, installers, loadUserConfig(place, RULE_IDS)),
  ];
}

export const diagnose = (place: Place, build: Build, installers: readonly Installer[]): DoctorFinding[] => [
  ...attempt("runtime", () => installFindings(place, build, installers)),
  ...attempt("git", () => [gitFinding(place)]),
  ...attempt("registration", () => allHostFindings(place, installers)),
  ...attempt("config", () => configFindings(place, loadConfig(place, RULE_IDS))),
  ...attempt("examples", () => exampleProblems(openOwnContext({ place })).map((text) => fault("examples", text))),
  ...attempt("hook-lint", () => hookFindings(place, loadConfig(place, RULE_IDS).config)),
  ...attempt("model", () => modelFindings(place, loadConfig(place, RULE_IDS).config)),
  ...attempt("memory", () => memoryFindings(place, loadConfig(place, RULE_IDS).config)),
  ...attempt("notify", () => notifyFindings(place, loadConfig(place, RULE_IDS).config)),
  ...attempt("storage", () => storageFindings(place)),
  ...attempt("failure", () => failureFindings(place)),
];
