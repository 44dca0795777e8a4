import fs from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of a real program that `.ci/run` installs for the tests. */
export function program(name) {
  const file = fileURLToPath(new URL(`../.programs/bin/${name}`, import.meta.url));
  if (fs.existsSync(file)) return file;
  throw new Error(`${name} is missing. Run: micromamba create -y -p test/.programs -c conda-forge ntfy go pytest`);
}
