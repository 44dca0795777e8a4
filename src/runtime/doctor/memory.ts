import { join } from "node:path";
import { jobsAt } from "../../features/memory/queue.ts";
import { readRuns } from "../../features/memory/runs.ts";
import { projectsDir } from "../../features/memory/scope.ts";
import { type DoctorFinding, fine, warning } from "../../hosts/install/installer.ts";
import type { Config } from "../../system/config/schema.ts";
import { listNames } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { count, oneLine } from "../../system/text.ts";

/** When memory last saved anything, and whether it has been failing since it last worked. */
export function memoryFindings({ state }: Place, { memory }: Config): DoctorFinding[] {
  if (!memory.enabled) return [fine("memory", "Memory is off (memory.enabled).")];
  const runs = readRuns(state);
  const lastSave = runs.findLast(({ saved }) => saved > 0);
  const queueFolders = listNames(projectsDir(state)).map((name) => join(projectsDir(state), name));
  const waiting = queueFolders.flatMap((queueFolder) => [
    ...jobsAt(queueFolder, "queued"),
    ...jobsAt(queueFolder, "tried"),
  ]).length;
  const status = [
    lastSave ? `Memory last saved at ${lastSave.at}.` : "Memory has saved nothing yet.",
    runs.length > 0 && `It has run ${count(runs.length, "time")}, last at ${runs.at(-1)?.at}: ${runs.at(-1)?.outcome}.`,
    waiting > 0 && `${count(waiting, "session is", "sessions are")} still to be learned from.`,
  ];
  const failures = runs.slice(runs.findLastIndex(({ outcome }) => outcome !== "failed") + 1);
  const cause = failures.at(-1)?.cause;
  return [
    fine("memory", status.filter(Boolean).join(" ")),
    ...(cause
      ? [warning("memory", `Memory has failed ${count(failures.length, "time")} in a row: ${oneLine(cause, 400)}.`)]
      : []),
  ];
}
