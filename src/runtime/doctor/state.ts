// What `pawl doctor` finds in Pawl's own folder.
import fs from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../engine/errors.ts";
import { type DoctorFinding, fault, fine, warning } from "../../hosts/install/installer.ts";
import { journalDir } from "../../records/journal/files.ts";
import type { LoadedConfig } from "../../system/config/load.ts";
import { hasPolicy, POLICY_FILE } from "../../system/config/policy.ts";
import { readFailures } from "../../system/failures.ts";
import { listNames, lstat } from "../../system/files.ts";
import { homePath } from "../../system/paths.ts";
import { pausedUntil } from "../../system/pause.ts";
import type { Place } from "../../system/place.ts";
import { isAlive } from "../../system/process-tree.ts";
import { isExecutable } from "../../system/self.ts";
import { count, oneLine } from "../../system/text.ts";
import { type Build, buildAt } from "../install/build.ts";
import { readRecord } from "../install/record.ts";
import { damagedFiles, runtimeDir } from "../install/runtime.ts";
import { readAddress } from "../resident/address.ts";

export function runtimeFindings(place: Place, build: Build): DoctorFinding[] {
  const { runtime } = readRecord(place);
  if (!runtime) return [fault("runtime", "Pawl is not installed for this user. Run `pawl init`.")];
  const damaged = damagedFiles(place, runtime).map((file) => homePath(file, place));
  if (damaged.length > 0) {
    const others = damaged.length > 1 ? `, like ${count(damaged.length - 1, "other file")}` : "";
    return [fault("runtime", `${damaged[0]} is missing or damaged${others}. Run \`pawl init\`.`)];
  }
  const installed = buildAt(runtimeDir(place, runtime))?.id;
  const stale = `The runtime is stale: hooks run ${installed}, and this command is ${build.id}. \`pawl init\` switches to it.`;
  const findings = [
    installed === build.id ? fine("runtime", `The runtime, ${installed}, is intact.`) : warning("stale", stale),
  ];
  if (!isExecutable(runtime.node)) {
    findings.push(warning("node", `Node.js is no longer at ${runtime.node}. Run \`pawl init\` to pin another.`));
  }
  const pid = readAddress(runtimeDir(place, runtime))?.pid;
  if (pid && isAlive(pid)) findings.push(fine("resident", `The resident is running, as process ${pid}.`));
  return findings;
}

export function configFindings({ state }: Place, { config, problems, overruled }: LoadedConfig): DoctorFinding[] {
  const findings = problems.map(({ kind, phrase }) => (kind === "untrusted" ? warning : fault)("config", phrase.en));
  if (findings.length === 0) findings.push(fine("config", "The config is valid."));
  if (hasPolicy()) findings.push(fine("policy", `This machine has a policy, in ${POLICY_FILE}.`));
  if (overruled.length > 0) findings.push(warning("policy", `The policy overrules your ${overruled.join(", ")}.`));
  if (config.rules.watchOnly) {
    findings.push(
      warning("watch-only", "Watch-only mode is on (rules.watchOnly): calls are recorded, and none is stopped."),
    );
  }
  const until = pausedUntil(state);
  if (until)
    findings.push(fault("paused", `Pawl is paused until ${until.toLocaleString()}. \`pawl resume\` ends that.`));
  return findings;
}

/** Really writes, because permissions say nothing of a full disk or a read-only mount. */
function tryWriting(dir: string): void {
  const file = join(dir, `.doctor-${process.pid}`);
  try {
    fs.writeFileSync(file, "?");
  } finally {
    if (lstat(file)) fs.rmSync(file);
  }
}

export function storageFindings(place: Place): DoctorFinding[] {
  const journal = journalDir(place.state);
  const checks = [
    { dir: place.state, loss: "Nothing can be recorded or saved", files: [] },
    { dir: journal, loss: "Calls are judged, but not recorded", files: listNames(journal) },
  ];
  const findings = checks.flatMap(({ dir, loss, files }) => {
    try {
      if (lstat(dir)) tryWriting(dir);
      for (const name of files) fs.accessSync(join(dir, name), fs.constants.W_OK);
      return [];
    } catch (error) {
      return fault("storage", `${homePath(dir, place)} cannot be written (${messageOf(error)}). ${loss}.`);
    }
  });
  if (process.platform !== "win32" && (lstat(place.state)?.mode ?? 0) & 0o077) {
    findings.push(
      warning("storage", `Other users can look into ${homePath(place.state, place)}. Run \`chmod 700\` on it.`),
    );
  }
  return findings;
}

/** One line for each part that has been failing. The next session's start shows them too, and clears them. */
export function failureFindings({ state }: Place): DoctorFinding[] {
  const failures = readFailures(state);
  return [...new Map(failures.map((failure) => [failure.part, failure])).values()].map(({ part, at, message }) => {
    const times = count(failures.filter((other) => other.part === part).length, "time");
    return warning("failure", `"${oneLine(part)}" failed ${times}, last at ${at}: ${oneLine(message, 300)}`);
  });
}
