// Runs under Windows' Node, and starts each job of a file in turn. Node fails there on a Unix pipe, so both ways are files.
import { spawnSync } from "node:child_process";
import fs from "node:fs";

const [jobsFile, resultsFile] = process.argv.slice(2);

/** Windows ignores the case of names, so a job's `PATH` takes the place of `Path`. */
function envWith(changes) {
  const changed = Object.keys(changes).map((name) => name.toUpperCase());
  const kept = Object.entries(process.env).filter(([name]) => !changed.includes(name.toUpperCase()));
  return { ...Object.fromEntries(kept), ...changes };
}

function run({ program, args, cwd, env, input, isVerbatim }) {
  const options = { cwd, env: envWith(env), input, windowsVerbatimArguments: isVerbatim };
  const { status, stdout, stderr, error } = spawnSync(program, args, { ...options, encoding: "utf8", timeout: 90_000 });
  return { status, stdout: stdout ?? "", stderr: `${stderr ?? ""}${error?.message ?? ""}` };
}

fs.writeFileSync(resultsFile, JSON.stringify(JSON.parse(fs.readFileSync(jobsFile, "utf8")).map(run)));
