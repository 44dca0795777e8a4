import childProcess from "node:child_process";
import { dirname, resolve } from "node:path";
import type { Place } from "../../system/place.ts";
import { type GitProgram, gitFor } from "./program.ts";

const TIMEOUT_MS = 5000;

export type Settings = readonly (readonly [key: string, value: string])[];

/** Every way that a read-only command could start a program of the repository's choosing, apart from filters. */
const INERT: Settings = [
  ["core.fsmonitor", "false"],
  ["core.hooksPath", "/dev/null"],
  ["protocol.allow", "never"],
  ["log.showSignature", "false"],
];

export interface GitOptions {
  readonly settings?: Settings;
  readonly input?: string;
  readonly timeoutMs?: number;
  /** Paths are taken literally, except by the commands that refuse that. */
  readonly literal?: boolean;
}

/** Asks git a question, taking no lock and running nothing that it is configured to. `undefined` if git fails. */
export function askGit(
  root: string,
  args: readonly string[],
  place: Place,
  options: GitOptions = {},
): Buffer | undefined {
  const git = gitFor(place);
  return git && run(git, ["-C", resolve(place.cwd, root), ...args], place, options);
}

/** Whether a git answers, and takes the settings that make it inert. One older than 2.31 ignores them. */
export const isUsable = (git: GitProgram, place: Place): boolean =>
  run(git, ["config", "--get", "pawl.trial"], place, { settings: [["pawl.trial", "heard"]] })?.includes("heard") ??
  false;

function run(git: GitProgram, args: readonly string[], place: Place, options: GitOptions): Buffer | undefined {
  const settings = [...INERT, ...(options.settings ?? [])];
  const env: NodeJS.ProcessEnv = {
    PATH: git.path,
    HOME: place.home,
    XDG_CONFIG_HOME: git.configHome,
    SystemRoot: place.env.SystemRoot,
    LC_ALL: "C",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "",
    GIT_LITERAL_PATHSPECS: options.literal === false ? "0" : "1",
    GIT_CONFIG_COUNT: String(settings.length),
  };
  for (const [index, [key, value]] of settings.entries()) {
    env[`GIT_CONFIG_KEY_${index}`] = key;
    env[`GIT_CONFIG_VALUE_${index}`] = value;
  }
  const { status, stdout } = childProcess.spawnSync(git.program, ["--no-pager", ...args], {
    cwd: dirname(git.program), // a version manager's shim goes by the files in its working folder
    env,
    input: options.input,
    stdio: [options.input ? "pipe" : "ignore", "pipe", "ignore"],
    timeout: options.timeoutMs ?? TIMEOUT_MS,
    killSignal: "SIGKILL",
    maxBuffer: 512 * 1024 * 1024,
    windowsHide: true,
  });
  return status === 0 ? stdout : undefined;
}
