// What the person has forbidden in one session's prompts. Its subagents share the session, and so the bans.
import { join } from "node:path";
import type { Caller } from "../protocol/caller.ts";
import type { CommandRule, FileRule } from "../system/config/own-rules.ts";
import { lstat } from "../system/files.ts";
import { sessionDir } from "../system/session.ts";
import { readDocument, writeDocument } from "../system/store.ts";

export interface Ban {
  /** Its `reason` is what was said. */
  readonly rule: CommandRule | FileRule;
  /** It ends with the next prompt. */
  readonly isForOneTurn?: true;
}

interface Bans {
  readonly v: 1;
  readonly bans: readonly Ban[];
}

const fileOf = ({ place, session }: Caller): string => join(sessionDir(place.state, session), "bans.json");

export const bansOf = (caller: Caller): readonly Ban[] =>
  (lstat(fileOf(caller)) && readDocument<Bans>(fileOf(caller), 1)?.bans) || [];

export const storeBans = (caller: Caller, bans: readonly Ban[]): void =>
  writeDocument<Bans>(fileOf(caller), { v: 1, bans });
