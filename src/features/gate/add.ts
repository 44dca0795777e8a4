import { join } from "node:path";
import { editConfig, withGate } from "../../system/config/edit.ts";
import type { Gate } from "../../system/config/schema.ts";
import { PROJECT_FILES } from "../../system/config/trust.ts";
import type { Place } from "../../system/place.ts";
import { repinGates } from "./pin.ts";

export interface Added {
  readonly file: string;
  /** False if the file has other content that the person has not trusted. The new gates are in force regardless. */
  readonly isTrusted: boolean;
}

/** Writes gates to the project's config, each in place of one of its name, and puts them in force. */
export function addGates(place: Place, gates: readonly Gate[], ruleIds: readonly string[]): Added {
  const file = join(place.project, PROJECT_FILES[0]);
  const { isTrusted } = editConfig(place, { file, edits: gates.map(withGate), ruleIds, trust: "given" });
  repinGates(place, file, gates);
  return { file, isTrusted };
}
