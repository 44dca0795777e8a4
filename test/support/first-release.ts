// Release 0.1.0 as its users got it: built from its own commit, with the dependencies that it had locked.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { inject } from "vitest";
import { npm } from "./npm.ts";
import { root } from "./package.ts";
import { lastingDir, tempDir } from "./temp.ts";

const COMMIT = "0c2020fa3a82cf4b4a7203022abd34a1b73f72cb";

function pack() {
  if (spawnSync("git", ["cat-file", "-e", COMMIT], { cwd: root }).status !== 0) {
    throw new Error(`This test builds release 0.1.0 from commit ${COMMIT}, which is not here. Fetch the full history.`);
  }
  const source = lastingDir();
  execFileSync("git", ["archive", "--output", path.join(source, "source.tar"), COMMIT], { cwd: root });
  execFileSync("tar", ["-xf", "source.tar"], { cwd: source });
  npm(source, "ci", "--ignore-scripts");
  npm(source, "pack");
  return path.join(source, "pawl-hooks-0.1.0.tgz");
}

/** The path of its tarball. The first test of a run to ask for it waits for the build. */
export function firstReleaseTarball() {
  const tarball = path.join(inject("scratch"), "pawl-hooks-0.1.0.tgz");
  if (!fs.existsSync(tarball)) fs.renameSync(pack(), tarball);
  return tarball;
}

/** Unpacks it into a throwaway folder, and returns the path of its `cli.cjs`. It has no dependencies to install. */
export function firstRelease() {
  const folder = tempDir();
  execFileSync("tar", ["-xzf", firstReleaseTarball()], { cwd: folder });
  return path.join(folder, "package/dist/cli.cjs");
}
