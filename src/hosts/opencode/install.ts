import { NOT_APPROVED, PARKED } from "../abilities.ts";
import { configDirInShell } from "../config-dir.ts";
import { fault } from "../install/installer.ts";
import { pluginInstaller } from "../plugin/setup.ts";
import { opencode } from "./index.ts";

const SOURCE = `// OpenCode drops a plugin that throws here, and then runs every tool unguarded.
export const Pawl = async (input) => {
  try {
    return load().opencode(input, installed);
  } catch (error) {
    return {
      "tool.execute.before": async () => {
        throw new Error(blocked(error));
      },
    };
  }
};
`;

export const installer = pluginInstaller({
  host: opencode,
  name: "OpenCode",
  programs: ["opencode"],
  file: "plugins/pawl.js",
  project: {
    file: ".opencode/plugins/pawl-project.js",
    runsPersonsOwn: `registers "${configDirInShell(opencode.settings)}/plugins/pawl.js"`,
  },
  source: SOURCE,
  obstacles: ({ env }) =>
    /^(?:1|true)$/i.test(env.OPENCODE_PURE ?? "")
      ? [fault("switched-off", "The variable OPENCODE_PURE turns OpenCode's plugins off, Pawl's among them.")]
      : [],
  abilities: {
    testedWith: "1.19.5",
    approve: NOT_APPROVED,
    ask: PARKED,
    failClosed: { partly: "Not if the plugin's own file is damaged: OpenCode drops it, and only `pawl doctor` tells" },
    subagents: { no: "Its work is checked when the main agent stops" },
    rewrite: { partly: "Not a patch" },
    replay: { partly: "Only sessions since Pawl was installed, of which the plugin keeps a copy" },
  },
});
