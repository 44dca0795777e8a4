import { basename, join } from "node:path";
import { forget } from "../features/memory/forget.ts";
import { projectScope, projectsDir, type Scope, userScope } from "../features/memory/scope.ts";
import { memoriesIn } from "../features/memory/store.ts";
import { listNames } from "../system/files.ts";
import type { Place } from "../system/place.ts";
import type { Remembered } from "./api.ts";

function allScopes(place: Place): Scope[] {
  const dir = projectsDir(place.state);
  return [userScope(place), ...listNames(dir).map((name): Scope => ({ kind: "project", dir: join(dir, name) }))];
}

/** Every project's memories, the latest first. A scope's folder has only a hash of its project, so `projects` name them. */
export function allMemories(place: Place, projects: Iterable<string>): Remembered[] {
  const known = [place.project, ...projects].reverse();
  const names = new Map(known.map((project) => [projectScope({ ...place, project }, project).dir, basename(project)]));
  return allScopes(place)
    .flatMap((scope) => memoriesIn([scope]))
    .sort((a, b) => b.at.localeCompare(a.at))
    .map(({ id, scope, kind, text, quote, speaker, origin, at }) => ({
      id,
      scope: basename(scope.dir),
      project: scope.kind === "user" ? undefined : (names.get(scope.dir) ?? basename(scope.dir).replace(/-\w+$/, "")),
      kind,
      text,
      quote: origin === "added" || quote === text ? undefined : quote,
      speaker,
      at,
    }));
}

/** Returns whether there was such a memory. */
export function forgetMemory(place: Place, scopeName: string, id: string): boolean {
  const scopes = allScopes(place).filter(({ dir }) => basename(dir) === scopeName);
  const memory = memoriesIn(scopes).find((each) => each.id === id);
  if (!memory) return false;
  forget(place, [memory], scopes);
  return true;
}
