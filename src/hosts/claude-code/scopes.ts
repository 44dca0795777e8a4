import { join } from "node:path";
import type { Node } from "jsonc-parser";
import { listNames, realPath } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { SetupError } from "../install/installer.ts";
import { parseObject } from "../install/json-text.ts";
import { readSettings } from "../install/settings-file.ts";
import { PROJECT_FILE, projectSettingsFiles, userSettingsFile } from "./settings.ts";
import { fatalMistake } from "./settings-check.ts";

/** One of the settings files that Claude Code would read here. */
export interface Scope {
  readonly kind: "managed" | "project" | "user";
  readonly file: string;
  /** Absent unless the file holds JSON. */
  readonly root?: Node;
  readonly values: Readonly<Record<string, unknown>>;
  /** Why Claude Code skips the file, if it does. */
  readonly mistake?: string;
}

function readScope(kind: Scope["kind"], file: string): Scope {
  try {
    const text = readSettings(file)?.text ?? "";
    if (text.trim() === "") return { kind, file, values: {} };
    const root = parseObject(text);
    const values = JSON.parse(text.trim());
    return { kind, file, root, values, mistake: fatalMistake(text, root, values)?.message };
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return { kind, file, values: {}, mistake: error.message };
  }
}

/** The user's own settings, those that the project commits, and all of them with the strongest first. */
export function readScopes(place: Place, managedDir: string): { user: Scope; project: Scope; all: Scope[] } {
  const user = readScope("user", userSettingsFile(place));
  const dropIns = join(managedDir, "managed-settings.d");
  const dropInNames = listNames(dropIns).filter((name) => name.endsWith(".json"));
  const dropInFiles = dropInNames.map((name) => join(dropIns, name)).sort();
  const managed = [...dropInFiles.reverse(), join(managedDir, "managed-settings.json")];
  const project = projectSettingsFiles(place.cwd, place.project).filter(
    (file) => realPath(file) !== realPath(user.file),
  );
  const others = [
    ...managed.map((file) => readScope("managed", file)),
    ...project.map((file) => readScope("project", file)),
  ];
  return { user, project: readScope("project", join(place.project, PROJECT_FILE)), all: [...others, user] };
}
