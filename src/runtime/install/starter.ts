import fs from "node:fs";
import { join } from "node:path";
import { userConfigFile } from "../../system/config/load.ts";
import { lstat, readText, writeAtomically } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import type { Build } from "./build.ts";
import { partOf } from "./runtime.ts";

const SCHEMA = "config.schema.json";

const STARTER = `// Pawl's config for all your projects. It needs none: every key is optional, and comments are allowed.
// A project can have its own in .pawl/config.json.
{
  "$schema": "./${SCHEMA}",
  "version": 1,
  "rules": {
    // Paths that an agent may change or delete only after asking:
    // "protect": ["~/Documents", "migrations"],

    // Further files whose content must not reach the model:
    // "secrets": ["config/production.yml"],

    // Rules on a program and its arguments, however it is wrapped:
    // "commands": [{ "program": "make", "args": ["deploy"], "verdict": "ask" }],
  },

  // Calls that need no prompt in Claude Code. "checks" runs a trusted project's tests, and so code that an agent wrote:
  // "autoApprove": ["reads", "edits", "checks"],

  // Checks that must pass before an agent may stop. These usually belong in a project's config:
  // "gates": [{ "name": "tests", "run": "npm test" }],
}
`;

export const hasConfig = (place: Place): boolean => lstat(userConfigFile(place)) !== undefined;

/** Writes the schema for editors, and a config to start from if there is none. */
export function writeStarter(place: Place, build: Build): void {
  writeAtomically(join(place.state, SCHEMA), partOf(build, SCHEMA));
  if (!hasConfig(place)) writeAtomically(userConfigFile(place), STARTER);
}

/** A config that the person has touched is their data, and stays along with its schema. */
export function removeStarter(place: Place): void {
  const file = userConfigFile(place);
  if (lstat(file)?.isFile() && readText(file) === STARTER) fs.rmSync(file);
  if (!hasConfig(place)) fs.rmSync(join(place.state, SCHEMA), { force: true });
}
