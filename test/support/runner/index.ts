// The tests' side of serve.cjs. Each message is all that one opening of a named pipe carries.
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { lazy } from "../../../src/system/values.ts";
import { lastingDir } from "../temp.ts";

const SERVE = fileURLToPath(new URL("serve.cjs", import.meta.url));

/** A runner that dies must still answer, or the test would wait for ever. */
const SUPERVISE = `while :; do "$@"; echo '{"failure":"The runner died."}' > "$5"; done`;

function resultIn(reply) {
  const { failure, ...result } = JSON.parse(reply);
  if (failure) throw new Error(failure);
  return result;
}

/** Runs one `{ args, cwd, env, input }` at a time. It starts on first use, and ends with this process. */
export function runnerFor(dist) {
  const pipes = lazy(() => {
    const dir = lastingDir();
    const [request, reply] = ["request", "reply"].map((name) => path.join(dir, name));
    execFileSync("mkfifo", [request, reply]);
    const args = ["-c", SUPERVISE, "sh", process.execPath, SERVE, dist, request, reply];
    const options = { env: { HOME: dir }, detached: true, stdio: ["pipe", "ignore", "ignore"] };
    const child = spawn("/bin/sh", args, options);
    child.unref();
    child.stdin.unref();
    return { request, reply };
  });
  const runner = {
    isBusy: false,
    runSync(job) {
      fs.writeFileSync(pipes().request, JSON.stringify(job));
      return resultIn(fs.readFileSync(pipes().reply, "utf8"));
    },
    async run(job) {
      runner.isBusy = true;
      fs.writeFileSync(pipes().request, JSON.stringify(job));
      const reply = await fs.promises.readFile(pipes().reply, "utf8");
      runner.isBusy = false;
      return resultIn(reply);
    },
  };
  return runner;
}
