// The changes that register Pawl in a project's committed files, and take it out again. Git has their history, so none is recorded.

import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { projectEventsInUse } from "../../features/user-hooks/uses.ts";
import { fieldsOf } from "../../hosts/fields.ts";
import { type Installer, type Receipt, SetupError } from "../../hosts/install/installer.ts";
import { lstat, realPath } from "../../system/files.ts";
import { parseJson } from "../../system/json.ts";
import { isWithin } from "../../system/paths.ts";
import { ancestors, type Place } from "../../system/place.ts";
import { PROJECT_HOOK } from "../../system/self.ts";
import { withLf } from "../../system/text.ts";
import { isRecord } from "../../system/values.ts";
import { peekText } from "../../workspace/peek-text.ts";
import { type Build, buildAt } from "./build.ts";
import { type Dependencies, dependenciesIn, packageIn, registeredDependencies } from "./dependencies.ts";
import { HEADER, projectHookText, projectLauncher } from "./project-hook.ts";
import { removeIfEmpty } from "./runtime.ts";
import { type FileChange, planFile, write } from "./settings.ts";

/** Bash cannot read the hook with the line endings that git gives a checkout on Windows. */
const ATTRIBUTES = { file: ".pawl/.gitattributes", line: "hook.bash text eol=lf\n" };

/** As if Pawl had made each file, so that one which holds nothing else is deleted. */
const MADE_BY_PAWL: Receipt = { file: null, version: "" };

function listsPawl(dir: string): boolean {
  const file = join(dir, "package.json");
  const manifest = parseJson(peekText(file) ?? "{}");
  if (!isRecord(manifest)) throw new SetupError(`${file} is not valid JSON, so npm cannot read it either.`);
  const { dependencies, devDependencies } = manifest;
  return [dependencies, devDependencies].some((list) => "pawl-hooks" in fieldsOf(list));
}

export const buildIn = ({ project }: Place, dependencies: Dependencies): Build | undefined =>
  buildAt(join(project, packageIn(dependencies), "dist"));

interface ProjectPackage {
  readonly dependencies: Dependencies;
  readonly build: Build;
}

/** The installed package that teammates will get too, from the working folder or one above it. Throws if there is none. */
export function findPackage(place: Place): ProjectPackage {
  const { project, home, cwd } = place;
  if (isWithin(home, project)) throw new SetupError("This is no project. Run `pawl init --project` in one.");
  const registered = join(project, registeredDependencies(place).folder);
  const folders = [...ancestors(cwd).filter((dir) => isWithin(dir, project)), registered];
  const listing = folders.find(listsPawl);
  if (!listing) {
    throw new SetupError(
      "pawl-hooks is not among this project's dependencies, so teammates would not have it. Add it with `npm install --save-dev <its tarball or git URL>`.",
    );
  }
  // A workspace's packages may be installed in a folder above it.
  const holder = ancestors(listing).find(
    (dir) => isWithin(dir, project) && lstat(join(dir, "node_modules/pawl-hooks")),
  );
  const dependencies = dependenciesIn(holder ?? listing, place);
  const build = buildIn(place, dependencies);
  if (!build) throw new SetupError(`${packageIn(dependencies)} is missing. Run \`${dependencies.install}\` first.`);
  if (!build.files["project-hook.bash"])
    throw new SetupError(`This project has Pawl ${build.version}, which cannot guard a project. Upgrade it first.`);
  return { dependencies, build };
}

function planIn(place: Place, name: string, edit: (text: string | undefined) => string | undefined): FileChange {
  const file = join(place.project, name);
  return planFile(place, file, (text) => {
    const edited = edit(text);
    // A checkout may have changed the line endings.
    if (edited === text || edited === (text && withLf(text))) return text;
    if (!isWithin(realPath(file), place.project)) throw new SetupError("it is a link to a file outside the project");
    return edited;
  });
}

export const isInProject = (place: Place, installer: Installer): boolean =>
  place.project !== place.home &&
  projectLauncher(installer).owns({ command: peekText(installer.settingsFile(place, "project")) ?? "" });

/** The hook comes first: a registered command without it blocks every call. `all` is every installer that there is. */
export function planProject(
  place: Place,
  { build, dependencies }: ProjectPackage,
  chosen: readonly Installer[],
  all: readonly Installer[],
): FileChange[] {
  const uses = projectEventsInUse(place);
  return [
    planIn(place, PROJECT_HOOK, (text) => {
      if (text && !text.startsWith(HEADER)) throw new SetupError("Pawl did not write it, and needs that name");
      return projectHookText(build, all, dependencies);
    }),
    planIn(place, ATTRIBUTES.file, (text = "") =>
      text.includes(ATTRIBUTES.line.trim()) ? text : ATTRIBUTES.line + text,
    ),
    ...chosen.map((installer) =>
      planIn(
        place,
        installer.project.file,
        (text) => installer.register(text, projectLauncher(installer), {}, uses).text,
      ),
    ),
  ];
}

export const planLeavingProject = (place: Place, installers: readonly Installer[]): FileChange[] => [
  ...installers
    .filter((installer) => isInProject(place, installer))
    .map((installer) =>
      planIn(place, installer.project.file, (text = "") =>
        installer.unregister(text, projectLauncher(installer), MADE_BY_PAWL),
      ),
    ),
  planIn(
    place,
    ATTRIBUTES.file,
    (text) => text?.replace(new RegExp(`${ATTRIBUTES.line.trim()}\\r?\\n`), "") || undefined,
  ),
  planIn(place, PROJECT_HOOK, (text) => (text?.startsWith(HEADER) ? undefined : text)),
];

/** Unlike Pawl's own files, these are for everybody to read. */
export function writeInProject(place: Place, change: FileChange): void {
  const folders = ancestors(dirname(change.file)).filter((dir) => !isWithin(place.project, dir));
  fs.mkdirSync(dirname(change.file), { recursive: true });
  write(place, change, { name: `project-${basename(dirname(change.file)).replace(/^\./, "")}`, newMode: 0o644 });
  if (change.after === undefined) for (const dir of folders) removeIfEmpty(dir);
}
