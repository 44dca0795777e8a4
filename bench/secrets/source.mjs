// Pawl's search for secrets, built from the source, with a throwaway home and no environment.
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const home = fs.mkdtempSync(path.join(os.tmpdir(), "pawl-bench-"));
process.on("exit", () => fs.rmSync(home, { recursive: true }));

const outfile = path.join(home, "source.cjs");
const contents = ["system/config/schema", "system/place", "workspace/workspace"]
  .map((name) => `export * from "./${name}.ts";`)
  .join("\n");
const resolveDir = fileURLToPath(new URL("../../src", import.meta.url));
buildSync({ stdin: { contents, resolveDir }, outfile, bundle: true, platform: "node", mainFields: ["module", "main"] });
const { DEFAULTS, placeAt, Workspace } = createRequire(import.meta.url)(outfile);

export const secretsAt = (cwd = home) => new Workspace(placeAt({ cwd, home, env: {} }), DEFAULTS.rules).secrets;
