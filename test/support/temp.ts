// Throwaway folders. One process runs many test files, so some go with the file and some with the whole run.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { inject } from "vitest";
import { removeTree } from "../../src/system/files.ts";
import { workersDone } from "./workers.mjs";

const roots = [];

/** An empty folder that is removed when the test file ends. */
export function tempDir() {
  roots.push(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "pawl-test-"))));
  return roots.at(-1);
}

/** An empty folder that is removed when the whole run ends. */
export const lastingDir = () => fs.mkdtempSync(path.join(inject("scratch"), "shared-"));

export async function removeTempDirs() {
  const dirs = roots.splice(0);
  await setTimeout(); // the library's subscribers are already queued, and would make their folders again
  await workersDone(...dirs.filter((dir) => fs.existsSync(path.join(dir, "home/.pawl/memory"))));
  for (const dir of dirs) removeTree(dir);
}
