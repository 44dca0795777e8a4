import { RULE_IDS } from "../assess/rules/index.ts";
import { eventsInUse } from "../features/user-hooks/uses.ts";
import { HOSTS } from "../hosts/index.ts";
import type { Installer } from "../hosts/install/installer.ts";
import { loadInstallers } from "../hosts/load.ts";
import { hostFindings } from "../runtime/doctor/diagnose.ts";
import { type Build, thisBuild } from "../runtime/install/build.ts";
import { gitToPin } from "../runtime/install/pins.ts";
import { readRecord, updateRecord } from "../runtime/install/record.ts";
import { installRuntime, isInstalled } from "../runtime/install/runtime.ts";
import { backupsDir, type Change, isNeeded, planRegistering, register } from "../runtime/install/settings.ts";
import { hasConfig, writeStarter } from "../runtime/install/starter.ts";
import { loadUserConfig } from "../system/config/load.ts";
import { namesModel, storeConsent, storedConsent } from "../system/models/consent.ts";
import { homePath } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { pawlCommand } from "../system/self.ts";
import { nearest, oneLine, visible } from "../system/text.ts";
import { gitFor, type PinnedGit } from "../workspace/git/program.ts";
import { offerAutoApprove } from "./auto-approve.ts";
import { confirm, currentPlace, print, type Register, requireConsent, UserError } from "./command.ts";
import { printInstallFindings } from "./doctor.ts";
import { offerGates } from "./gate.ts";
import { initProject } from "./init-project.ts";
import { offerImport } from "./rules/import.ts";

interface Options {
  readonly host?: readonly string[];
  readonly project?: boolean;
  readonly yes?: boolean;
}

const IDS = HOSTS.map(({ id }) => id);

function withIds(all: readonly Installer[], ids: readonly string[] = []): Installer[] {
  const unknown = ids.find((id) => !IDS.includes(id));
  if (unknown !== undefined) {
    const meant = IDS.find((id) => id.startsWith(unknown)) ?? nearest(unknown, IDS);
    throw new UserError(`There is no host "${oneLine(unknown)}"; did you mean "${meant}"?`);
  }
  return all.filter(({ host }) => ids.includes(host.id));
}

/** The hosts that are on this machine, or that Pawl is registered with. */
function found(place: Place, all: readonly Installer[]): Installer[] {
  const registered = readRecord(place).registrations.map(({ host }) => host);
  const chosen = all.filter((installer) => registered.includes(installer.host.id) || installer.isPresent(place));
  if (chosen.length === 0) throw new UserError(`No coding agent was found. Name one with --host: ${IDS.join(", ")}.`);
  return chosen;
}

function describe(place: Place, build: Build, changes: readonly Change[]): string[] {
  const show = (path: string): string => visible(homePath(path, place));
  const lines: string[] = [];
  for (const { installer, file, before } of changes.filter(isNeeded)) {
    lines.push(`${before === undefined ? "Create" : "Edit"} ${show(file)}, so that ${installer.name} runs Pawl on:`);
    for (const event of installer.eventsFor(eventsInUse(place))) lines.push(`  + ${event}`);
    if (before !== undefined)
      lines.push(`  The rest of the file stays as it is. A backup goes to ${show(backupsDir(place))}.`);
  }
  if (!isInstalled(place, build))
    lines.push(`Copy Pawl ${build.id} into ${show(place.state)}, where hooks run it from.`);
  if (lines.length > 0 && !hasConfig(place))
    lines.push(`Write a config to start from, ${show(place.state)}/config.json.`);
  return lines;
}

/** Says which git Pawl will run, if that changes. */
function describeGit(place: Place, pinned: PinnedGit): string[] {
  const [before, after] = [gitFor(place), gitFor(place, pinned)];
  if (!after || (after.program === before?.program && after.configHome === before.configHome)) return [];
  const settings = after.configHome ? `, with your settings in ${homePath(after.configHome, place)}` : "";
  return [visible(`Ask ${homePath(after.program, place)} about your repositories${settings}.`)];
}

/** Asks once whether Pawl may call a model. An upgrade with `--yes` does not overturn an earlier no. */
async function askAboutModels(place: Place, options: Options): Promise<void> {
  const { model } = loadUserConfig(place, RULE_IDS);
  const isSettled = namesModel(model) || storedConsent(place.state) !== undefined;
  if (isSettled || !(options.yes || process.stdin.isTTY)) return;
  print("To write its memory, Pawl can show the prose of each finished session to a cheap model, through that agent's");
  print(`own program and login. \`pawl rules import\` and your prompt and agent hooks use it too.`);
  print(`The cap is ${model.dailyCalls} calls a day.`);
  const agreed = await confirm("May Pawl call a model?", options);
  storeConsent(place.state, agreed);
  const [state, provider] = agreed ? ["on", "none"] : ["off", "host"];
  print(`Model calls are ${state}. "model": { "provider": "${provider}" } in ~/.pawl/config.json changes that.\n`);
}

async function install(options: Options): Promise<void> {
  const place = currentPlace();
  const all = await loadInstallers();
  const named = withIds(all, options.host);
  if (options.project) return initProject(place, named, all, options);
  const build = thisBuild();
  const installers = named.length > 0 ? named : found(place, all);
  const changes = installers.map((installer) => planRegistering(place, installer));

  const git = gitToPin(place);
  const lines = [...describe(place, build, changes), ...describeGit(place, git)];
  if (lines.length === 0) print(`Pawl ${build.version} is already installed.\n`);
  else {
    print(`${lines.join("\n")}\n`);
    await requireConsent("Go ahead?", options);
    // The runtime comes first: a registered hook without one blocks every call.
    installRuntime(place, build);
    writeStarter(place, build);
  }
  updateRecord(place, { git });
  for (const change of changes) register(place, change);
  await askAboutModels(place, options);

  printInstallFindings(
    installers.flatMap((installer) => hostFindings(place, installer)),
    place,
  );
  const pawl = pawlCommand(place);
  if (installers.some(({ host }) => host.services?.dialog)) await offerAutoApprove(place, options);
  print(
    `\nDone. Restart any agent that is running. \`${pawl} doctor\` checks again, and \`${pawl} uninstall\` takes it back.`,
  );
  await offerGates(place, options);
  await offerImport(place, options);
}

export const init: Register = (program) => {
  program
    .command("init")
    .description("register Pawl with your coding agents, or upgrade or repair it")
    .option("--host <id...>", `register with these hosts only, even if they are not installed: ${IDS.join(", ")}`)
    .option("--project", "register in this project's committed settings instead, for everybody who works on it")
    .option("-y, --yes", "agree without being asked")
    .action(install);
};
