// What a project's hook asks of the package. People have no use for it, so the help leaves it out.
import { loadInstallers } from "../hosts/load.ts";
import { gapsInPersonsOwn } from "../runtime/doctor/project.ts";
import { thisBuild } from "../runtime/install/build.ts";
import { installProjectRuntime } from "../runtime/install/project-runtime.ts";
import { recordingFailure } from "../system/failures.ts";
import { currentPlace, print, type Register } from "./command.ts";

function copy(): void {
  const place = currentPlace();
  recordingFailure(place.state, "project-hook", () => installProjectRuntime(place, thisBuild()));
}

async function beside(hostId: string): Promise<void> {
  const installer = (await loadInstallers()).find(({ host }) => host.id === hostId);
  const gaps = installer ? gapsInPersonsOwn(currentPlace(), installer, thisBuild()) : [];
  if (gaps.length > 0) print(JSON.stringify(installer?.host.encodeNotice(gaps.join("\n"))));
}

export const projectHook: Register = (program) => {
  const command = program.command("project-hook", { hidden: true }).description("serve a project's hook");
  command.command("copy").description("copy this package to where the hook runs it from").action(copy);
  command.command("beside <host>").description("tell a person what their own Pawl lacks").action(beside);
};
