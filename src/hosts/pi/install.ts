import { join, resolve } from "node:path";
import { matchesWildcards } from "../../engine/wildcards.ts";
import { homePath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { NOT_APPROVED } from "../abilities.ts";
import { configDirInShell } from "../config-dir.ts";
import { type DoctorFinding, fault } from "../install/installer.ts";
import { settingsIn } from "../install/setup.ts";
import { pluginInstaller } from "../plugin/setup.ts";
import { pi } from "./index.ts";

const FILE = "extensions/pawl.js";

export const configDir = ({ env, home, cwd }: Place): string =>
  resolve(cwd, env.PI_CODING_AGENT_DIR?.replace(/^~(?=\/|$)/, () => home) || join(home, ".pi/agent"));

const SOURCE = `export default function (pi) {
  try {
    load().pi(pi, installed);
  } catch (error) {
    pi.on("tool_call", () => ({ block: true, reason: blocked(error) }));
  }
}
`;

/** `pi config` switches an extension off by listing it with a minus; a pattern is listed with an exclamation mark. */
function switches(place: Place): DoctorFinding[] {
  const names = [FILE, "pawl.js", join(configDir(place), FILE)];
  const excludes = (entry: unknown): boolean =>
    typeof entry === "string" &&
    /^[-!]/.test(entry) &&
    names.some((name) => matchesWildcards(entry.replace(/^.(?:\.\/)?/, ""), name));
  return [join(configDir(place), "settings.json"), join(place.project, ".pi/settings.json")]
    .filter((file) => [settingsIn(file).extensions].flat().some(excludes))
    .map((file) => fault("switched-off", `"extensions" in ${homePath(file, place)} turns Pawl's extension off.`));
}

export const installer = pluginInstaller({
  host: pi,
  name: "pi",
  programs: [], // too short a name to mean only this program, which makes its folder on the first run
  configDir,
  file: FILE,
  project: {
    file: ".pi/extensions/pawl-project.js",
    onlyFromTop: true,
    runsPersonsOwn: `registers "${configDirInShell(pi.settings)}/${FILE}"`,
  },
  source: SOURCE,
  obstacles: switches,
  abilities: {
    testedWith: "1.10.0",
    approve: NOT_APPROVED,
    subagents: { no: "It has none of its own" },
    rewrite: { partly: "Not an edit of several places" },
  },
});
