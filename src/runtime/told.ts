// Which notices about a project's untrusted files the person has had. `pawl doctor` and `pawl report` go on showing them.
import { join } from "node:path";
import { PROJECT_FILES, readPinnable } from "../system/config/trust.ts";
import { recordingFailure } from "../system/failures.ts";
import type { Phrase } from "../system/language.ts";
import { fileNameFor } from "../system/paths.ts";
import { mainWorkTree, type Place } from "../system/place.ts";
import { readDocument, writeDocument } from "../system/store.ts";
import { sha256 } from "../workspace/digest.ts";

interface Told {
  readonly v: 1;
  /** Of the notices and the config that they were about, the latest last. Each branch may have its own. */
  readonly digests: readonly string[];
}

const KEPT = 20;

/** The notices, unless the person has had the same ones about the same config. They then count as had. */
export function onlyOnce(notices: readonly Phrase[], { state, project }: Place): readonly Phrase[] {
  if (notices.length === 0) return notices;
  const file = join(state, "told", `${fileNameFor(mainWorkTree(project))}.json`);
  const texts = PROJECT_FILES.map((name) => readPinnable(join(project, name)));
  // A notice names its file from the working folder, which may be any.
  const digest = sha256(JSON.stringify([notices.map(({ en }) => en.replace(/^.*\.pawl[\\/]/, "")), texts]));
  const digests = readDocument<Told>(file, 1)?.digests ?? [];
  if (digests.includes(digest)) return [];
  recordingFailure(state, "notices", () =>
    writeDocument<Told>(file, { v: 1, digests: [...digests, digest].slice(-KEPT) }),
  );
  return notices;
}
