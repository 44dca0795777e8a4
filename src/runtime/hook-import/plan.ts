import { join } from "node:path";
import * as v from "valibot";
import { RULE_IDS } from "../../assess/rules/index.ts";
import { outlastsSession } from "../../features/user-hooks/entries.ts";
import { canBeRegistered } from "../../features/user-hooks/uses.ts";
import { BY_HAND } from "../../hosts/claude-code/inspect.ts";
import { installer } from "../../hosts/claude-code/install.ts";
import { handlersIn } from "../../hosts/install/hook-table.ts";
import { SetupError } from "../../hosts/install/installer.ts";
import { parseObject } from "../../hosts/install/json-text.ts";
import { EVENTS, SESSION_END_SECONDS } from "../../protocol/events.ts";
import { USER } from "../../system/config/hook-types.ts";
import { hooksSchema } from "../../system/config/hooks-schema.ts";
import { describeMistake, userConfigFile } from "../../system/config/load.ts";
import { parseConfig } from "../../system/config/parse.ts";
import { PROJECT_FILES } from "../../system/config/trust.ts";
import { readText } from "../../system/files.ts";
import { homePath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { launcherFor } from "../install/launcher.ts";
import { projectLauncher } from "../install/project-hook.ts";
import { type Change, plan } from "../install/settings.ts";
import { type Placed, placedOf, withAdded, without } from "./text.ts";

/** What moves from one of Claude Code's settings files to the config file of the same reach. */
export interface Move {
  readonly origin: string;
  readonly settings: Change;
  readonly config: { readonly file: string; readonly before: string | undefined; readonly after: string };
  /** As they are written in the settings. */
  readonly moved: readonly Placed[];
  readonly left: readonly { readonly event: string; readonly why: string }[];
}

/** In Claude Code a failing hook lets the call run, and moving it must not change that. */
export const asImported = (placed: Placed): Placed => ({
  ...placed,
  handler: { ...placed.handler, onFailure: placed.handler.onFailure ?? "continue" },
});

function whyItStays({ event, group, handler }: Placed, origin: string): string | undefined {
  if (!EVENTS.has(event)) return "Pawl does not know this event";
  if (!v.is(hooksSchema, { [event]: [{ ...group, hooks: [handler] }] })) return "it is not a valid handler";
  if (!canBeRegistered({ event, origin })) return "through Pawl it would replace work trees in every project";
  if (handler.type === "command" && handler.asyncRewake) return "Pawl cannot wake an idle session";
  if (outlastsSession({ event, handler })) return `through Pawl it would get only ${SESSION_END_SECONDS} s`;
  return undefined;
}

function planMove(place: Place, origin: string, settingsFile: string, file: string): Move {
  const launchers = [launcherFor(place, installer.host), projectLauncher(installer)];
  const moved: Placed[] = [];
  const left: Move["left"][number][] = [];
  const settings = plan(place, installer, settingsFile, (text, receipt) => {
    for (const found of text?.trim() ? handlersIn(parseObject(text)) : []) {
      const { launch } = found;
      if (launch && (launchers.some(({ owns }) => owns(launch)) || BY_HAND.test(launch.command))) continue;
      const why = whyItStays(placedOf(found), origin);
      if (why) left.push({ event: found.event, why });
      else moved.push(placedOf(found));
    }
    if (moved.length > 0 && JSON.parse(text?.trim() ?? "").disableAllHooks === true) {
      throw new SetupError("it sets disableAllHooks");
    }
    return { text: moved.reduce((rest, placed) => rest && without(rest, placed), text), receipt };
  });

  const before = readText(file);
  if (before?.includes("\uFFFD"))
    throw new SetupError(`${homePath(file, place)} is not saved as UTF-8. Nothing was changed.`);
  const parsed = parseConfig(before ?? "", RULE_IDS);
  if ("mistake" in parsed) throw new SetupError(`${describeMistake(file, parsed.mistake, place)} Nothing was changed.`);
  const after = withAdded(before ?? "", moved.map(asImported));
  if ("mistake" in parseConfig(after, RULE_IDS)) {
    throw new SetupError(`The hooks do not fit into ${homePath(file, place)}. Nothing was changed.`);
  }
  return { origin, settings, config: { file, before, after }, moved, left };
}

/** The person's own settings or, with `ofProject`, the project's two files. Writes nothing. */
export function planImport(place: Place, ofProject: boolean): Move[] {
  if (!ofProject) return [planMove(place, USER, installer.settingsFile(place), userConfigFile(place))];
  return PROJECT_FILES.map((name) => {
    const settingsFile = join(place.project, name.replace(".pawl/config", ".claude/settings"));
    return planMove(place, name, settingsFile, join(place.project, name));
  });
}
