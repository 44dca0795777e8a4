// Checking a config of hundreds of rules takes a new process longer than all the rest of a call, so it is done once.
import { join } from "node:path";
import { recordingFailure } from "../failures.ts";
import { readText, writeAtomically } from "../files.ts";
import { parseJson } from "../json.ts";
import { fileNameFor } from "../paths.ts";
import { remembered } from "../remembered.ts";
import { isRecord } from "../values.ts";
import { type Parsed, parseConfig } from "./parse.ts";

/** Where the result is kept for other processes. */
export interface CacheSlot {
  readonly state: string;
  readonly name: string;
}

/** Shorter text is parsed faster than a second file is read. */
const WORTH_CACHING = 4096;

/** The cached file begins with all that the result depends on, so it can never be out of date. */
function throughCache(text: string, ruleIds: readonly string[], { state, name }: CacheSlot): Parsed {
  const file = join(state, "cache", "configs", fileNameFor(name));
  const key = `${ruleIds}\n${text}\0`;
  const cached = recordingFailure(state, "config", () => readText(file));
  const value = cached?.slice(0, key.length) === key && parseJson(cached.slice(key.length));
  if (isRecord(value)) return { value };
  const parsed = parseConfig(text, ruleIds);
  if ("value" in parsed)
    recordingFailure(state, "config", () => writeAtomically(file, key + JSON.stringify(parsed.value)));
  return parsed;
}

const slotOf = remembered<{ ruleIds?: readonly string[]; parsed?: Parsed }>(16, () => ({}));

export function parseOnce(text: string, ruleIds: readonly string[], cache?: CacheSlot): Parsed {
  const slot = slotOf(text);
  if (!slot.parsed || slot.ruleIds !== ruleIds)
    slot.parsed =
      cache && text.length > WORTH_CACHING ? throughCache(text, ruleIds, cache) : parseConfig(text, ruleIds);
  slot.ruleIds = ruleIds;
  return slot.parsed;
}
