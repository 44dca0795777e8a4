// Which notices about a project's untrusted files the person has had. `pawl doctor` and `pawl report` go on showing them.
import { join } from "node:path";
import { PROJECT_FILES, pinnedFiles, readPinnable } from "../system/config/trust.ts";
import { recordingFailure } from "../system/failures.ts";
import type { Phrase } from "../system/language.ts";
import { fileNameFor } from "../system/paths.ts";
import { mainWorkTree, type Place } from "../system/place.ts";
import { readDocument, writeDocument } from "../system/store.ts";
import { sha256 } from "../workspace/digest.ts";

interface Told {
  readonly v: 1;
  /** Of what they were about, the latest last. Each branch may have its own. */
  readonly digests: readonly string[];
}

const KEPT = 20;

/**
 * Whether the person has yet to hear of the project's config as it is now, and of the untrusted `code` in it.
 * They then count as told.
 */
export function isNews(code: readonly Phrase[], place: Place): boolean {
  const { state, project } = place;
  const file = join(state, "told", `${fileNameFor(mainWorkTree(project))}.json`);
  const pinned = pinnedFiles(place);
  const texts = PROJECT_FILES.map((name) => [readPinnable(join(project, name)), pinned[name]]);
  const digest = sha256(JSON.stringify([code.map(({ en }) => en), texts]));
  const digests = readDocument<Told>(file, 1)?.digests ?? [];
  if (digests.includes(digest)) return false;
  recordingFailure(state, "notices", () =>
    writeDocument<Told>(file, { v: 1, digests: [...digests, digest].slice(-KEPT) }),
  );
  return true;
}
