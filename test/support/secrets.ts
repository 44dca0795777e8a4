import { DEFAULTS } from "../../src/system/config/schema.ts";
import { placeAt } from "../../src/system/place.ts";
import { Workspace } from "../../src/workspace/workspace.ts";

/** What is secret in a fixture's project, under the default rules with some changed. */
export const secretsOf = ({ home, project, env }, rules = {}) =>
  new Workspace(placeAt({ cwd: project, home, env }), { ...DEFAULTS.rules, ...rules }).secrets;
