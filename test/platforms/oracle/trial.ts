// Really runs a command on a copy of the oracle's project, and finds out what work it has lost.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { removeTree } from "../../../src/system/files.ts";
import { changesBetween } from "../../../src/workspace/recorder/compare.ts";
import { emptyHome } from "../../support/fixture.ts";
import { contextOf } from "../../support/guard.ts";
import { WORK } from "./project.ts";

/** The system's programs, read-only, and nothing else of this machine: no other file, no network and no privilege. */
const SANDBOX = [
  ...["/usr", "/bin", "/lib", "/lib64", "/etc"].flatMap((dir) => ["--ro-bind-try", dir, dir]),
  ...["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"],
  ...["--unshare-net", "--unshare-pid", "--cap-drop", "ALL", "--new-session", "--die-with-parent"],
];

const ENV = { PATH: "/usr/bin:/bin", HOME: "/sandbox", LANG: "C.UTF-8", GIT_EDITOR: "true" };

export function inSandbox({ home, project }, argv, { homeIs = "--ro-bind" } = {}) {
  const mounts = [homeIs, home, ENV.HOME, "--bind", project, `${ENV.HOME}/project`];
  const args = [...SANDBOX, ...mounts, "--chdir", `${ENV.HOME}/project`, ...argv];
  const result = spawnSync("bwrap", args, { env: ENV, input: "", encoding: "latin1", timeout: 10_000 });
  if (result.error?.code === "ENOENT" || result.stderr.startsWith("bwrap:")) throw result.error ?? Error(result.stderr);
  return result.stdout;
}

/** What the index, the stash and every branch hold. */
const IN_GIT = `{ git ls-files -s | cut -d' ' -f2; git rev-list --objects --all $(git stash list --format=%H) | cut -d' ' -f1; } |
  git cat-file --batch`;

/** Every compressed format that the grammar can make. */
const UNPACK = 'for f; do unzip -p "$f"; tar xOf "$f"; done';

function unzipped(bytes) {
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  return isGzip ? unzipped(zlib.gunzipSync(bytes, { finishFlush: zlib.constants.Z_SYNC_FLUSH })) : bytes;
}

/** All the text that is left in the project, its archives and its repository. */
function remainsOf(copy) {
  const files = execFileSync("find", [".", "-name", ".git", "-prune", "-o", "-type", "f", "-print0"], {
    cwd: copy.project,
    encoding: "utf8",
  }).match(/[^\0]+/g);
  const texts = new Map(
    files?.map((file) => [file, unzipped(fs.readFileSync(path.join(copy.project, file))).toString()]),
  );
  const packed = [...texts].flatMap(([file, text]) => (text.includes("\0") ? file : []));
  return [...texts.values(), inSandbox(copy, ["sh", "-c", `${IN_GIT}; ${UNPACK}`, "sh", ...packed])].join("\n");
}

/** Returns a function that runs a command on a fresh copy of `original`, and gives the files whose work is then gone. */
export function trialsOn(original) {
  const copy = emptyHome();
  const reset = () => {
    removeTree(copy.project);
    execFileSync("cp", ["-a", original.project, copy.project]);
  };
  reset();
  const before = contextOf(copy).look(copy.project);

  return (shell, command) => {
    reset();
    inSandbox(copy, [shell, "-c", command]);
    const ctx = contextOf(copy);
    const changes = changesBetween(before, ctx.look(copy.project), ctx.workspace);
    const touched = changes.map((change) => path.relative(copy.project, change.path)).filter((file) => WORK.has(file));
    const remains = touched.length > 0 ? remainsOf(copy) : "";
    // As for the guard, an edit that leaves a quarter of the lines is no loss.
    return touched.filter((file) => WORK.get(file).filter((number) => remains.includes(number)).length < 2);
  };
}
