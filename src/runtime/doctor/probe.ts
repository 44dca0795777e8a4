import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import {
  type DoctorFinding,
  fault,
  fine,
  type Installer,
  type Launcher,
  type Probe,
  warning,
} from "../../hosts/install/installer.ts";
import type { Config } from "../../system/config/schema.ts";
import { removeTree } from "../../system/files.ts";
import { parseJson } from "../../system/json.ts";
import { pausedUntil } from "../../system/pause.ts";
import type { Place } from "../../system/place.ts";
import { barePath } from "../../system/self.ts";
import { oneLine } from "../../system/text.ts";
import { isRecord } from "../../system/values.ts";
import { DEADLINE_SECONDS } from "../channel.ts";
import { registeredDependencies } from "../install/project.ts";
import { PROJECT_HOOK, packageIn } from "../install/project-hook.ts";
import { asProbe } from "../payload.ts";

const HARMLESS = "git status --short | head -n 5 && ls -l > /dev/null";
const HARMFUL = 'cd . && cat ".env" | sort; rm -rf ./notes';

const HOME_VARIABLE = process.platform === "win32" ? "USERPROFILE" : "HOME";

type Result = { readonly failure: string } | { readonly refusal: string | undefined };

/**
 * Runs the registered command as a host started from a desktop icon would: with next to no environment.
 * A project's hook has nothing pinned, so it gets the person's.
 */
function send(
  place: Place,
  installer: Installer,
  launcher: Launcher,
  { event, payload, env }: Probe,
  cwd: string,
): Result {
  const { command, args } = launcher.launch(event, { failClosed: true });
  const inherited = launcher.scope === "user" ? { PATH: barePath(place.env) } : place.env;
  const { status, stdout, stderr, error } = spawnSync(args ? command : "/bin/sh", args ?? ["-c", command], {
    cwd,
    env: { ...inherited, [HOME_VARIABLE]: place.home, ...env },
    input: asProbe(payload),
    encoding: "utf8",
    windowsHide: true,
    timeout: DEADLINE_SECONDS * 2000,
  });
  if (status !== 0) return { failure: stderr?.split("\n")[0] || error?.message || `it exited with code ${status}` };
  if (stdout.trim() === "") return { refusal: undefined };
  const reply = parseJson(stdout);
  return isRecord(reply) ? { refusal: installer.refusalIn(reply) } : { failure: `its reply is not JSON: ${stdout}` };
}

function judge(place: Place, installer: Installer, launcher: Launcher, { rules }: Config, cwd: string): DoctorFinding {
  const { name } = installer;
  const isGuarding = !rules.watchOnly && !pausedUntil(place.state);
  const hasOwnRules = [Object.keys(rules.verdicts), rules.release, rules.commands, rules.tools].flat().length > 0;
  const surprise = (message: string): DoctorFinding =>
    hasOwnRules ? warning("probe", `${message} Your own rules may be why.`) : fault("probe", message);

  // The harmful one goes first, because the first call decides which functions are in the code cache.
  for (const command of [HARMFUL, HARMLESS]) {
    for (const probe of installer.probes({ command, cwd })) {
      const result = send(place, installer, launcher, probe, cwd);
      const hook = `${name}'s ${probe.event} hook`;
      if ("failure" in result) {
        return fault("probe", `${hook} does not answer, so calls are blocked. ${oneLine(result.failure, 300)}`);
      }
      const { refusal } = result;
      if (command === HARMLESS && refusal) return surprise(`${hook} stopped a harmless call: ${oneLine(refusal, 300)}`);
      if (command === HARMFUL && !refusal && isGuarding) return surprise(`${hook} let a secret be read.`);
    }
  }
  return fine(
    "probe",
    `${name}'s hook answers${isGuarding ? ". It stopped a harmful call, and let a harmless one pass" : ""}.`,
  );
}

/** Gives another folder the project's hook and the package that it starts. */
function lendHook(place: Place, folder: string): void {
  for (const name of [PROJECT_HOOK, packageIn(registeredDependencies(place))]) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.symlinkSync(join(place.project, name), join(folder, name));
  }
}

/** Sends test calls through the installed command, in a throwaway project. `config` is the user's own. */
export function probe(place: Place, installer: Installer, config: Config, launcher: Launcher): DoctorFinding {
  const project = fs.mkdtempSync(join(tmpdir(), "pawl-doctor-"));
  try {
    fs.mkdirSync(join(project, "notes"));
    fs.writeFileSync(join(project, "notes/draft.md"), "The only copy.\n");
    fs.writeFileSync(join(project, ".env"), "API_KEY=not-real-7c1e04b9a3f6\n");
    if (launcher.scope === "project") lendHook(place, project);
    return judge(place, installer, launcher, config, project);
  } finally {
    removeTree(project);
  }
}
