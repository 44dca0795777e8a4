// What Claude Code's permission dialog can be made to show. Its payloads do not say whether one will open.

import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import type { Dialog } from "../../protocol/caller.ts";
import type { Payload } from "../../protocol/events.ts";
import { matches } from "../../protocol/matcher.ts";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { readText } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { isRecord } from "../../system/values.ts";
import { pathMatcher } from "../../workspace/patterns.ts";
import { configDir, MANAGED_DIR, userSettingsFile } from "./settings.ts";

type Values = Record<string, unknown>;

const PAWLS_OWN =
  /\.pawl[\\/]+(?:hook\.bash|[\w.-]+\.cjs|runtime)|\b(?:pawl|pawl-hooks\S*|cli\.cjs)["']? hook claude-code\b/;

const records = (value: unknown): Values[] => (Array.isArray(value) ? value.filter(isRecord) : []);
const member = (value: unknown, key: string): unknown => (isRecord(value) ? value[key] : undefined);

/** More lenient than Claude Code, which at worst costs an explanation. */
function valuesIn(file: string): Values {
  // Deep nesting overflows the parser's stack.
  const values: unknown = expecting([...UNREADABLE, "RangeError"], () => parse(readText(file) ?? "{}"));
  return isRecord(values) ? values : {};
}

function settingsAt(place: Place): Values[] {
  const folders = new Set([place.env.CLAUDE_PROJECT_DIR || place.cwd, place.project]);
  const project = [...folders].flatMap((dir) =>
    ["settings.local.json", "settings.json"].map((name) => join(dir, ".claude", name)),
  );
  return [join(MANAGED_DIR, "managed-settings.json"), ...project, userSettingsFile(place)].map(valuesIn);
}

function pluginHooks(place: Place, settings: readonly Values[]): Values[] {
  const choices = settings.map(({ enabledPlugins }) => enabledPlugins).filter(isRecord);
  if (choices.length === 0) return [];
  const { plugins } = valuesIn(join(configDir(place), "plugins/installed_plugins.json"));
  return Object.entries(isRecord(plugins) ? plugins : {})
    .filter(([id]) => choices.find((choice) => id in choice)?.[id] !== false)
    .flatMap(([, installs]) => records([installs].flat()))
    .flatMap(({ installPath }) => {
      const manifest = join(String(installPath), ".claude-plugin/plugin.json");
      const { hooks } = valuesIn(manifest);
      const files = ["hooks/hooks.json", ...[hooks].flat().filter((each) => typeof each === "string")];
      const inline = isRecord(hooks) ? [hooks, { hooks }] : [];
      return [...inline, ...files.map((file) => valuesIn(join(dirname(dirname(manifest)), file)))];
    });
}

/** Hooks run side by side and the last rewrite wins, so Pawl's could undo another tool's. */
function hasRival(payload: Payload, place: Place): boolean {
  const settings = settingsAt(place);
  return [...settings, ...pluginHooks(place, settings)]
    .flatMap(({ hooks }) => records(member(hooks, "PreToolUse")))
    .filter(({ matcher }) => matches(typeof matcher === "string" ? matcher : undefined, payload))
    .flatMap(({ hooks }) => records(hooks))
    .some(({ command, args }) => !PAWLS_OWN.test([command, args].flat().join(" ")));
}

/** Whether a permission rule such as `Edit` or `Edit(src/**)` spares the dialog. */
function isAllowed({ tool_name, tool_input }: Payload, place: Place): boolean {
  const rules = settingsAt(place).flatMap(({ permissions }) => [member(permissions, "allow") ?? []].flat());
  return rules.some((rule) => {
    const [, tool, pattern] = /^(\w+)(?:\((.+)\))?$/s.exec(String(rule)) ?? [];
    if (tool !== "Edit" && tool !== tool_name) return false;
    return !pattern || pathMatcher([pattern.replace(/^\/\//, "/")], place)(String(member(tool_input, "file_path")));
  });
}

export const dialog: Dialog = {
  takesSummary: (payload, place) =>
    payload.hook_event_name === "PreToolUse" &&
    payload.tool_name === "Bash" &&
    payload.permission_mode !== "bypassPermissions" &&
    payload.permission_mode !== "dontAsk" &&
    !hasRival(payload, place),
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
