// What a package script or a task stands for.

import { join } from "node:path";
import { type EffectOf, hasTrait } from "../../../effects/effect.ts";
import type { Caller } from "../../../protocol/caller.ts";
import { displayPath } from "../../../system/paths.ts";
import { ancestors } from "../../../system/place.ts";
import { peekText } from "../../../workspace/peek-text.ts";
import { safeLine } from "../concerns.ts";
import type { Words } from "./words.ts";

type Run = EffectOf<"run">;

const MAX_COMMANDS = 4;
const MISE_FOLDERS = ["mise-tasks", ".mise-tasks", ".mise/tasks", ".config/mise/tasks", "mise/tasks"];

/** The commands that are written in a task, as the analysis met them. A script that one of them starts is not opened up. */
function followedCommands(run: Run, started: readonly Run[]): Run[] {
  const depth = run.scripts?.length ?? 0;
  return started.filter(({ scripts = [], startedBy, source }) => {
    const isDirect = startedBy.length === run.startedBy.length + 1;
    return source !== run.source && scripts.length > depth && (isDirect || scripts.length === depth + 1);
  });
}

/** A mise task that is a folder's `_default` file, which the analysis does not follow: the tasks that it needs, and then itself. */
function miseGroup({ program, args, folder }: Run, { place }: Caller): string[] {
  const [verb, name = ""] = args;
  if (program !== "mise" || !/^(?:run|r)$/.test(verb ?? "") || !/^[\w:-]+$/.test(name)) return [];
  for (const above of ancestors(folder))
    for (const tasks of MISE_FOLDERS) {
      const path = join(above, tasks, ...name.split(":"), "_default");
      const text = peekText(path);
      if (text === undefined) continue;
      const needs = /^#\s?\[?MISE\]? depends\s*=\s*\[(.*)\]/im.exec(text)?.[1]?.match(/[^"',\s][^"',]*/g) ?? [];
      const hasCommands = /^\s*[^#\s]/m.test(text);
      return [...needs.map((need) => `mise run ${need}`), ...(hasCommands ? [displayPath(path, place)] : [])];
    }
  return [];
}

/** `started` is all that the run goes on to start. Where there are many commands, those that only read are left out first. */
export function taskWords(run: Run, started: readonly Run[], caller: Caller): Words | undefined {
  const followed = followedCommands(run, started);
  const sourcesOf = (runs: readonly Run[]): string[] => [...new Set(runs.map(({ source }) => source))];
  const all = followed.length > 0 ? sourcesOf(followed) : miseGroup(run, caller);
  if (all.length === 0) return undefined;
  const changing = sourcesOf(followed.filter((each) => !hasTrait(each, "reads")));
  const shown = (all.length > MAX_COMMANDS && changing.length > 0 ? changing : all).slice(0, MAX_COMMANDS);
  const quoted = (command: string): string => `“${safeLine(caller, command, 70)}”`;
  const [name, left] = [quoted([run.program, ...run.args].join(" ")), all.length - shown.length];
  return [
    `${name} runs ${shown.map(quoted).join(", ")}${left > 0 ? ` and ${left} more` : ""}`,
    `${name}会运行${shown.map(quoted).join("、")}${left > 0 ? `，另有 ${left} 条命令` : ""}`,
  ];
}
