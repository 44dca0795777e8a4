// The code that a project's hooks run, which `pawl trust` pins along with the config.

import { resolve } from "node:path";
import { scriptsOf } from "../../effects/script-names.ts";
import { type HooksLayer, isOfProject } from "../../system/config/hook-types.ts";
import { type Pinned, PROJECT_FILES, pinnedName, readPinnable } from "../../system/config/trust.ts";
import { changedSinceTrusted, untrustedCode } from "../../system/config/words.ts";
import type { Phrase } from "../../system/language.ts";
import type { Place } from "../../system/place.ts";
import { oneLine } from "../../system/text.ts";
import { allEntries } from "./entries.ts";
import { sourcesOnDisk } from "./typescript/sources.ts";

/** The project's own files that its command handlers run, whether or not they exist. */
function scriptNames(place: Place, layers: readonly HooksLayer[]): string[] {
  return allEntries(layers)
    .flatMap(({ handler, origin }) =>
      handler.type === "command" && isOfProject(origin) ? scriptsOf(handler, place) : [],
    )
    .flatMap(({ path }) => pinnedName(place, resolve(place.project, path)) ?? []);
}

/** The scripts that these blocks name, as they are now. */
export function currentScripts(place: Place, layers: readonly HooksLayer[]): Pinned {
  const texts = scriptNames(place, layers).map((name) => [name, readPinnable(resolve(place.project, name))]);
  return Object.fromEntries(texts.filter(([, text]) => text !== undefined));
}

/** What the person should hear about code that is not as they trusted it, as whole sentences. */
export function codeProblems(place: Place, layers: readonly HooksLayer[], pinned: Pinned): Phrase[] {
  if (place.project === place.home) return [];
  const names = new Set([
    ...Object.keys(pinned),
    ...sourcesOnDisk(place.project, false).names,
    ...scriptNames(place, layers),
  ]);
  for (const name of PROJECT_FILES) names.delete(name);
  return [...names]
    .filter((name) => readPinnable(resolve(place.project, name)) !== pinned[name])
    .map((name) => (name in pinned ? changedSinceTrusted : untrustedCode)(oneLine(name)));
}
