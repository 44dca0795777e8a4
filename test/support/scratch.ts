import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { removeTree } from "../../src/system/files.ts";

/** Makes the folder that all projects of a run share. The unprivileged user that the real agents run as can read it. */
export default function setup(project) {
  const { vitest } = project;
  vitest.scratch ??= fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "pawl-run-")));
  fs.chmodSync(vitest.scratch, 0o755);
  project.provide("scratch", vitest.scratch);
  return () => removeTree(vitest.scratch);
}
