import { MAX_WALKED } from "./survey.ts";
import type { UnkeptVersion } from "./version.ts";

const REASONS: Readonly<Record<UnkeptVersion["why"], string>> = {
  size: "too large for undo.snapshotMegabytes",
  time: "there was no time to copy it",
  count: `more than ${MAX_WALKED} files`,
  home: "the home folder is no project",
  unreadable: "it cannot be read",
  history: "it was left to git, which no longer has it",
  damaged: "the stored copy is missing or damaged",
};

export const whyUnkept = ({ why }: UnkeptVersion): string => REASONS[why];
