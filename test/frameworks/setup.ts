import fs from "node:fs";
import os from "node:os";
import { fileURLToPath } from "node:url";
import { buildFor } from "../support/build.ts";
import { installBuild } from "../support/package.ts";

const here = fileURLToPath(new URL(".", import.meta.url));

/** Installs a fresh build beside the frameworks, so that the tests import it as users do. */
export default function setup(project) {
  if (!fs.existsSync(`${here}/node_modules/ai`))
    throw new Error("Run: npm ci --ignore-scripts --prefix test/frameworks");
  if (Object.keys(os.networkInterfaces()).some((name) => name !== "lo")) {
    throw new Error("The network is not cut off. Run these tests with: npm run test:frameworks");
  }
  installBuild(buildFor(project), here);
}
