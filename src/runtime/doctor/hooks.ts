import { lint } from "../../features/user-hooks/lint.ts";
import { codeProblems } from "../../features/user-hooks/project-code.ts";
import { type DoctorFinding, warning } from "../../hosts/install/installer.ts";
import type { Config } from "../../system/config/schema.ts";
import { pinnedFiles } from "../../system/config/trust.ts";
import type { Place } from "../../system/place.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { lintAgainstHosts } from "./handlers.ts";

/** What is amiss with the person's own hooks here. None of them is run. */
export function hookFindings(place: Place, config: Config): DoctorFinding[] {
  const { hooks, rules } = config;
  const secrets = new Workspace(place, rules).secrets;
  const mask = (text: string): string => secrets.mask(text);
  const mistakes = [...lint(hooks, place, mask), ...lintAgainstHosts(place, config, mask)];
  return [
    ...codeProblems(place, hooks, pinnedFiles(place)).map(({ en }) => warning("hook-trust", en)),
    ...mistakes.map((message) => warning("hook-lint", message)),
  ];
}
