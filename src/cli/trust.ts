import { join } from "node:path";
import { diffArrays } from "diff";
import { RULE_IDS } from "../assess/rules/index.ts";
import { messageOf } from "../engine/errors.ts";
import { currentScripts } from "../features/user-hooks/project-code.ts";
import { currentTypeScript } from "../features/user-hooks/typescript/modules.ts";
import { layersIn } from "../features/user-hooks/uses.ts";
import { recordNote } from "../records/journal/write.ts";
import { registerEventsInUse } from "../runtime/install/settings.ts";
import { describeMistake, loadUserConfig, readConfigFile } from "../system/config/load.ts";
import { isTrusted, type Pinned, PROJECT_FILES, pinFiles, pinnedFiles } from "../system/config/trust.ts";
import { displayPath } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { visible } from "../system/text.ts";
import { confirm, currentPlace, print, type Register, UserError } from "./command.ts";
import { paint } from "./style.ts";

/** Past this many changed lines, a file is shown as rewritten: finding the shortest difference would take too long. */
const MAX_EDITS = 2000;

/** The project's config files and its hooks' code, as they are now. Throws on a file that is not valid. */
async function currentFiles(place: Place): Promise<Pinned> {
  const texts = PROJECT_FILES.flatMap((name) => {
    const file = join(place.project, name);
    const current = readConfigFile(file, RULE_IDS);
    if (current && "mistake" in current)
      throw new UserError(`${describeMistake(file, current.mistake, place)} Nothing was trusted.`);
    return current ? [[name, current.text ?? ""]] : [];
  });
  const configs: Pinned = Object.fromEntries(texts);
  const typeScript = await currentTypeScript(place).catch((error: unknown) => {
    throw new UserError(`${messageOf(error)}. Nothing was trusted.`);
  });
  return { ...configs, ...currentScripts(place, layersIn(configs)), ...typeScript };
}

/** The whole new text, with the lines that came and went marked. */
export function showChange(name: string, before: string | undefined, after: string | undefined): void {
  const linesOf = (text = ""): string[] => (text === "" ? [] : text.trimEnd().split(/\r?\n/));
  const [old, now] = [linesOf(before), linesOf(after)];
  const state = after === undefined ? "removed" : before === undefined ? "new" : "changed";
  print(paint("bold", `${visible(name)} (${state})`));
  const rewritten = [
    { value: old, added: false, removed: true },
    { value: now, added: true, removed: false },
  ];
  for (const { value, added, removed } of diffArrays(old, now, { maxEditLength: MAX_EDITS }) ?? rewritten) {
    for (const line of value.map(visible)) {
      print(added ? paint("green", `+ ${line}`) : removed ? paint("red", `- ${line}`) : `  ${line}`);
    }
  }
  print();
}

async function trustProject(place: Place, options: { yes?: boolean }): Promise<void> {
  if (place.project === place.home) return print("Your own config is always trusted. Run this in a project.");
  const project = visible(displayPath(place.project, place));
  const [before, after] = [pinnedFiles(place), await currentFiles(place)];
  const changed = Object.keys({ ...after, ...before }).filter((name) => before[name] !== after[name]);
  const approvesChecks = loadUserConfig(place, RULE_IDS).autoApprove.includes("checks");
  if (changed.length === 0 && isTrusted(place)) return print(`${project} is already trusted as it is.`);
  if (changed.length === 0 && !approvesChecks)
    return print(`${project} has no .pawl/config.json and no hooks, so there is nothing to trust.`);
  for (const name of changed) showChange(name, before[name], after[name]);
  if (approvesChecks)
    print(
      "With autoApprove, agents may then run this project's tests and builds unasked. Those run code that an agent wrote.",
    );
  if (!(await confirm("Trust this? It can loosen rules and run commands as you.", options))) {
    throw new UserError("Nothing was trusted.");
  }
  pinFiles(place, after);
  recordNote(place, `Trusted ${changed.join(" and ") || "the project"}`);
  print(`Trusted ${project}.${changed.length > 0 ? " A change to these files needs trusting again." : ""}`);
}

export const trust: Register = (program) => {
  program
    .command("trust")
    .description(
      "show this project's Pawl config and hooks, and let that version of them loosen rules and run commands",
    )
    .option("-y, --yes", "trust without asking")
    .action(async (options: { yes?: boolean }) => {
      const place = currentPlace();
      await trustProject(place, options);
      for (const file of await registerEventsInUse(place)) {
        print(
          `Updated ${visible(displayPath(file, place))} to the events that hooks use. Restart any agent that is running.`,
        );
      }
    });
};
