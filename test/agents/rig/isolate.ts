// Runs a real agent with no network but loopback, none of the caller's environment, and never as root. Linux only.
// The file system is NOT isolated: a scripted command really runs, so it may touch only the fixture, by a relative path.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expecting, MISSING } from "../../../src/system/expected.ts";
import { listNames, lstat } from "../../../src/system/files.ts";
import { ancestors } from "../../../src/system/place.ts";
import { lazy } from "../../../src/system/values.ts";
import { tempDir } from "../../support/fixture.ts";
import { pathWithoutAgents } from "../../support/path.ts";
import { start } from "../../support/product.ts";

/** Private to each run's namespace, so parallel runs cannot collide. */
const PORT = 18080;
export const MODEL_URL = `http://127.0.0.1:${PORT}`;

export const NOBODY = 65534;
const SYSTEM_DIRS = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];
export const PATH = pathWithoutAgents([path.dirname(process.execPath), ...SYSTEM_DIRS], tempDir);
const isRoot = process.getuid() === 0;

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const isReachable = (file) => !isRoot || ancestors(file).every((step) => fs.statSync(step).mode & 0o001);

/** Some agents are more than one file. Hard links cost nothing, where the two folders are on one disk. */
const reachableModules = lazy(() => {
  const modules = here("../node_modules");
  if (isReachable(modules)) return modules;
  const dir = tempDir();
  fs.chmodSync(dir, 0o755);
  execFileSync("sh", ["-c", 'cp -al "$0" "$1" 2>/dev/null || cp -a "$0" "$1"', modules, dir]);
  return path.join(dir, "node_modules");
});

/** A program from this folder's own node_modules, at a path that the run's user can reach. */
export function agentProgram(name) {
  const file = here(`../node_modules/${name}`);
  if (!fs.existsSync(file)) throw new Error(`${file} is missing. Run: npm ci --ignore-scripts --prefix test/agents`);
  return path.join(reachableModules(), name);
}

/** Unlike `chown -R`, this does not mind files that vanish meanwhile, as those of a resident or an inbox do. */
export function giveTo(id, file) {
  if (!isRoot) return;
  expecting(MISSING, () => fs.lchownSync(file, id, id));
  if (lstat(file)?.isDirectory()) for (const name of listNames(file)) giveTo(id, path.join(file, name));
}

/** How many agents run in each fixture. It belongs to their user until the last has ended. */
const running = new Map();

export async function runIsolated(fixture, { program, args, env, script }) {
  const root = path.dirname(fixture.home);
  if (path.dirname(root) !== fs.realpathSync(os.tmpdir())) throw new Error(`${fixture.home} is no throwaway home.`);
  if (!isReachable(process.execPath)) throw new Error(`Agents run unprivileged, and cannot reach ${process.execPath}.`);

  const tmp = path.join(fixture.home, "tmp");
  fs.mkdirSync(tmp, { recursive: true, mode: 0o700 });
  const basics = { PATH, HOME: fixture.home, SHELL: "/bin/bash", LANG: "C.UTF-8", TERM: "xterm-256color" };
  const job = {
    program,
    args,
    script,
    cwd: fixture.project,
    env: { ...basics, TMPDIR: tmp, XDG_RUNTIME_DIR: tmp, ...env },
    port: PORT,
    user: isRoot ? NOBODY : undefined,
  };
  const namespace = isRoot ? ["-n"] : ["-n", "--map-current-user", "--keep-caps"];
  const command = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, here("inside.mjs")];

  running.set(root, (running.get(root) ?? 0) + 1);
  giveTo(NOBODY, root);
  try {
    const options = { input: JSON.stringify(job), env: { PATH } };
    const { status, stdout, stderr } = await start(fixture, "unshare", [...namespace, ...command], options).done;
    if (status !== 0) throw new Error(`The rig failed:\n${stderr}`);
    return JSON.parse(stdout);
  } finally {
    running.set(root, running.get(root) - 1);
    if (running.get(root) === 0) giveTo(0, root);
  }
}
