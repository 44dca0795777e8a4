// What `pawl doctor` finds about the Pawl that a project registers for everybody.

import { join } from "node:path";
import { projectEventsInUse } from "../../features/user-hooks/uses.ts";
import {
  type DoctorFinding,
  fault,
  fine,
  type Installer,
  initCommand,
  warning,
} from "../../hosts/install/installer.ts";
import type { Config } from "../../system/config/schema.ts";
import { lstat } from "../../system/files.ts";
import { homePath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { PROJECT_HOOK } from "../../system/self.ts";
import { withLf } from "../../system/text.ts";
import { peekText } from "../../workspace/peek-text.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { type Build, buildAt, isOlder } from "../install/build.ts";
import { packageIn, registeredDependencies } from "../install/dependencies.ts";
import { launcherFor } from "../install/launcher.ts";
import { buildIn } from "../install/project.ts";
import { projectHookText, projectLauncher } from "../install/project-hook.ts";
import { projectRuntimeDir } from "../install/project-runtime.ts";
import { readRecord } from "../install/record.ts";
import { damagedInPackage, damagedParts, runtimeDir } from "../install/runtime.ts";
import { isRegistered } from "../install/settings.ts";
import { probe } from "./probe.ts";

const INIT = initCommand("project");

/** The sentence for a person whose own Pawl is older than the project's. */
function olderThan(build: Build, place: Place): string[] {
  const { runtime } = readRecord(place);
  const own = runtime && buildAt(runtimeDir(place, runtime));
  if (!own || !isOlder(own, build)) return [];
  const upgrade = `${packageIn(registeredDependencies(place)).replace(/pawl-hooks$/, ".bin/pawl")} init`;
  return [
    `Your own Pawl ${own.version} guards this project, and may not know all the rules of its ${build.version}. \`${upgrade}\` upgrades yours.`,
  ];
}

/** What a person should hear as a session starts, if the project's hook stands aside for theirs. */
export function gapsInPersonsOwn(place: Place, installer: Installer, build: Build): string[] {
  const findings = isRegistered(place, installer) ? installer.inspect(place, launcherFor(place, installer.host)) : [];
  const faults = findings.filter(({ level }) => level === "error");
  return [
    ...faults.map(
      ({ message }) => `This project leaves its guarding to your own Pawl, which is not working. ${message}`,
    ),
    ...olderThan(build, place),
  ];
}

function packageFindings(place: Place, all: readonly Installer[]): DoctorFinding[] {
  const dependencies = registeredDependencies(place);
  const text = peekText(join(place.project, PROJECT_HOOK));
  const build = buildIn(place, dependencies);
  if (!text) return [fault("project", `This project's settings start ${PROJECT_HOOK}, which is missing. Run ${INIT}.`)];
  if (!build) return [fault("project", `This project's Pawl is not installed. Run \`${dependencies.install}\`.`)];
  const copy = projectRuntimeDir(place, build);
  const [damaged] = [...damagedInPackage(build), ...(lstat(copy) ? damagedParts(copy) : [])];
  const repair = damaged?.startsWith(build.dir) ? `\`${dependencies.install}\`` : INIT;
  if (damaged) return [fault("project", `${homePath(damaged, place)} is missing or damaged. Run ${repair}.`)];
  const isCurrent = withLf(text) === projectHookText(build, all, dependencies);
  return [
    isCurrent
      ? fine("project", `This project brings Pawl ${build.version} for everybody who works on it.`)
      : warning("project", `${PROJECT_HOOK} is not as Pawl ${build.version} writes it. Run ${INIT}, and commit it.`),
    ...olderThan(build, place).map((message) => warning("stale", message)),
  ];
}

function ignoredFindings(place: Place, { rules }: Config, registered: readonly Installer[]): DoctorFinding[] {
  const repository = new Workspace(place, rules).repositoryAt(place.project);
  const files = [PROJECT_HOOK, ...registered.map(({ project }) => project.file)];
  const ignored = files.filter((file) => repository?.ignores(join(place.project, file)));
  const message = `Git ignores ${ignored.join(", ")}, so no teammate gets that. Add it with \`git add --force\`.`;
  return ignored.length > 0 ? [warning("project", message)] : [];
}

/** Of an agent that is not on this machine, only the project's file can be judged. */
function registrationFindings(place: Place, installer: Installer, config: Config, isProbed: boolean): DoctorFinding[] {
  const launcher = projectLauncher(installer);
  const standsAside = isRegistered(place, installer);
  const isUsed = installer.isPresent(place) && !standsAside;
  const aside = `In ${installer.name}, your own Pawl handles each event, and the project's stands aside.`;
  const isMissed = isUsed && installer.project.onlyFromTop && place.cwd !== place.project;
  const missed = `${installer.name} reads this project's hooks only if it starts in ${homePath(place.project, place)}. \`pawl init\` guards it in every folder.`;
  return [
    ...installer.inspect(place, launcher).filter(({ check }) => isUsed || /^(?:registration|settings)$/.test(check)),
    ...installer
      .inspectUses(place, launcher, projectEventsInUse(place))
      .filter(({ level }) => isUsed || level === "error"),
    ...(isMissed ? [fault("started-below", missed)] : []),
    ...(standsAside ? [fine("project", aside)] : []),
    ...(isProbed && !standsAside ? [probe(place, installer, config, launcher)] : []),
  ].map((finding) => ({ ...finding, host: installer.host.id }));
}

/** `registered` are the hosts whose settings here start Pawl, and `config` is the user's own. */
export function projectFindings(
  place: Place,
  registered: readonly Installer[],
  all: readonly Installer[],
  config: Config,
): DoctorFinding[] {
  const ofPackage = packageFindings(place, all);
  const present = registered.filter((installer) => installer.isPresent(place));
  const isWhole = ofPackage.every(({ level }) => level !== "error");
  // Windows has no shell to send the test calls through.
  const probed = isWhole && process.platform !== "win32" ? (present.length > 0 ? present : registered.slice(0, 1)) : [];
  return [
    ...ofPackage,
    ...ignoredFindings(place, config, registered),
    ...registered.flatMap((installer) => registrationFindings(place, installer, config, probed.includes(installer))),
  ];
}
