// What a project's hook asks of the package. People have no use for it, so the help leaves it out.
import { Option } from "commander";
import { HOSTS } from "../hosts/index.ts";
import { loadInstallers } from "../hosts/load.ts";
import { gapsInPersonsOwn } from "../runtime/doctor/project.ts";
import { thisBuild } from "../runtime/install/build.ts";
import { installProjectRuntime, writeSpareHook } from "../runtime/install/project-runtime.ts";
import { recordingFailure } from "../system/failures.ts";
import { currentPlace, print, type Register } from "./command.ts";

async function prepare({ beside }: { beside?: string }): Promise<void> {
  const [place, build, installers] = [currentPlace(), thisBuild(), await loadInstallers()];
  const installer = installers.find(({ host }) => host.id === beside);
  recordingFailure(place.state, "project-hook", () => {
    writeSpareHook(place, build, installers);
    if (!installer) installProjectRuntime(place, build);
  });
  const gaps = installer ? gapsInPersonsOwn(place, installer, build) : [];
  if (gaps.length > 0) print(JSON.stringify(installer?.host.encodeNotice(gaps.join("\n"))));
}

export const projectHook: Register = (program) => {
  program
    .command("project-hook", { hidden: true })
    .description("copy this package to where a project's hook runs it from")
    .addOption(
      new Option("--beside <host>", "only say what the person's own Pawl lacks").choices(HOSTS.map(({ id }) => id)),
    )
    .action(prepare);
};
