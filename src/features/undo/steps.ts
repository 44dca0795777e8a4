import { dirname, join } from "node:path";
import { listNames, lstat } from "../../system/files.ts";
import { ancestors } from "../../system/place.ts";
import { ABSENT, type Version } from "../../workspace/recorder/version.ts";

/** One path that a restore changes. */
export interface Step {
  readonly path: string;
  readonly action: "restore" | "overwrite" | "merge" | "remove";
  readonly from: Version;
  readonly to: Version;
  /** For a file with other hard links: whether they get the same content, or are cut off from it. */
  readonly links?: "shared" | "cut";
}

/** Whether a path is a folder, and the way there leads through no link. */
export const isRealFolder = (path: string): boolean => ancestors(path).every((dir) => lstat(dir)?.isDirectory());

/** Adds the folders that are missing, and takes out the steps that are `blocked`. A folder goes only if it would be empty. */
export function fitFolders(wanted: readonly Step[]): { steps: Step[]; blocked: Step[] } {
  const steps = new Map(wanted.map((step) => [step.path, step]));
  const blocked: Step[] = [];
  const drop = (step: Step): void => {
    steps.delete(step.path);
    if (step.action !== "remove") blocked.push(step);
  };
  const puts = (): Step[] => [...steps.values()].filter(({ action }) => action !== "remove");
  const parents = (): Set<string> => new Set(puts().flatMap(({ path }) => ancestors(dirname(path))));

  const needed = parents();
  for (const step of wanted.toSorted((a, b) => b.path.length - a.path.length)) {
    const isEmptied = (): boolean =>
      listNames(step.path).every((name) => steps.get(join(step.path, name))?.action === "remove");
    if (step.from.type === "folder" && step.to.type !== "folder" && (needed.has(step.path) || !isEmptied())) drop(step);
  }

  const isMissing = (dir: string): boolean =>
    steps.has(dir) ? steps.get(dir)?.action === "remove" : !isRealFolder(dirname(dir)) || !lstat(dir);
  const isFolder = (dir: string): boolean =>
    steps.has(dir) ? steps.get(dir)?.to.type === "folder" : isRealFolder(dir);
  const inTheWay = new Set([...parents()].filter((dir) => !isFolder(dir) && !isMissing(dir)));
  for (const step of puts()) if (ancestors(dirname(step.path)).some((dir) => inTheWay.has(dir))) drop(step);
  for (const path of [...parents()].filter(isMissing)) {
    const from = steps.get(path)?.from ?? ABSENT;
    steps.set(path, {
      path,
      action: from === ABSENT ? "restore" : "overwrite",
      from,
      to: { type: "folder", mode: 0o777 & ~process.umask() },
    });
  }
  return { steps: [...steps.values()], blocked };
}
