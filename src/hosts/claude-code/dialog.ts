// What Claude Code's permission dialog can be made to show. Its payloads do not say whether one will open.

import { join } from "node:path";
import { parse } from "jsonc-parser";
import type { Dialog } from "../../protocol/caller.ts";
import type { Payload } from "../../protocol/events.ts";
import { matches } from "../../protocol/matcher.ts";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { readText } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { isRecord } from "../../system/values.ts";
import { pathMatcher } from "../../workspace/patterns.ts";
import { type Fields, fieldsOf, recordsIn } from "../fields.ts";
import { enabledPlugins, MANAGED_DIR, projectSettingsFiles, userSettingsFile } from "./settings.ts";

const PAWLS_OWN =
  /\.pawl[\\/]+(?:hook\.bash|[\w.-]+\.cjs|runtime)|\b(?:pawl|pawl-hooks\S*|cli\.cjs)["']? hook claude-code\b/;

/** More lenient than Claude Code, which at worst costs an explanation. */
function valuesIn(file: string): Fields {
  // Deep nesting overflows the parser's stack.
  return fieldsOf(expecting([...UNREADABLE, "RangeError"], () => parse(readText(file) ?? "{}")));
}

function settingsAt(place: Place): Fields[] {
  const project = projectSettingsFiles(place.env.CLAUDE_PROJECT_DIR || place.cwd, place.project);
  return [join(MANAGED_DIR, "managed-settings.json"), ...project, userSettingsFile(place)].map(valuesIn);
}

function pluginHooks(place: Place, settings: readonly Fields[]): Fields[] {
  if (!settings.some((values) => isRecord(values.enabledPlugins))) return [];
  const folders = enabledPlugins(place, settings, valuesIn).flatMap((plugin) => plugin.folders);
  return folders.flatMap((folder) => {
    const { hooks } = valuesIn(join(folder, ".claude-plugin/plugin.json"));
    const files = ["hooks/hooks.json", ...[hooks].flat().filter((each) => typeof each === "string")];
    const inline = isRecord(hooks) ? [hooks, { hooks }] : [];
    return [...inline, ...files.map((file) => valuesIn(join(folder, file)))];
  });
}

/** Hooks run side by side and the last rewrite wins, so Pawl's could undo another tool's. */
function hasRival(payload: Payload, place: Place): boolean {
  const settings = settingsAt(place);
  return [...settings, ...pluginHooks(place, settings)]
    .flatMap(({ hooks }) => recordsIn(fieldsOf(hooks).PreToolUse))
    .filter(({ matcher }) => matches(typeof matcher === "string" ? matcher : undefined, payload))
    .flatMap(({ hooks }) => recordsIn(hooks))
    .some(({ command, args }) => !PAWLS_OWN.test([command, args].flat().join(" ")));
}

/** Whether a permission rule such as `Edit` or `Edit(src/**)` spares the dialog. */
function isAllowed({ tool_name, tool_input }: Payload, place: Place): boolean {
  const rules = settingsAt(place).flatMap(({ permissions }) => [fieldsOf(permissions).allow ?? []].flat());
  return rules.some((rule) => {
    const [, tool, pattern] = /^(\w+)(?:\((.+)\))?$/s.exec(String(rule)) ?? [];
    if (tool !== "Edit" && tool !== tool_name) return false;
    return !pattern || pathMatcher([pattern.replace(/^\/\//, "/")], place)(String(fieldsOf(tool_input).file_path));
  });
}

export const dialog: Dialog = {
  takesSummary: (payload, place) =>
    payload.hook_event_name === "PreToolUse" &&
    payload.tool_name === "Bash" &&
    payload.permission_mode !== "bypassPermissions" &&
    payload.permission_mode !== "dontAsk" &&
    !hasRival(payload, place),
  // Its deny and ask rules hold against an `allow`. In its other modes a call is not put to the person anyway.
  takesApproval: ({ hook_event_name, permission_mode, tool_input }) =>
    hook_event_name === "PreToolUse" &&
    (permission_mode === "default" || permission_mode === "acceptEdits") &&
    !fieldsOf(tool_input).dangerouslyDisableSandbox,
  // No payload says this. Claude Code notes it beside the subagent's transcript, in a format of its own.
  showsWhileHeld({ transcript = "", agent }) {
    const note = join(transcript.replace(/\.jsonl$/, ""), "subagents", `agent-${agent}.meta.json`);
    const { requestShape, spawnDepth } = valuesIn(note);
    return requestShape === "foreground" && spawnDepth === 1;
  },
  asksAboutEdit: (payload, place) =>
    payload.permission_mode === "default" &&
    /^(?:Edit|MultiEdit|Write)$/.test(String(payload.tool_name)) &&
    !isAllowed(payload, place),
};
