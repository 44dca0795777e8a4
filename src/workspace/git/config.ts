// A repository's git config. A git process is a third of a look's time, so a process that answers many calls asks again
// only when a file has changed that the answer came from, or could have.
import { dirname, join, resolve } from "node:path";
import type { Place } from "../../system/place.ts";
import { remembered, settledStampOf } from "../../system/remembered.ts";
import { peekText } from "../peek-text.ts";
import { gitFor, globalGitFolder } from "./program.ts";
import { askGit } from "./run.ts";

/** The last value of each setting, by its key as `git config --list` spells it. */
export type GitConfig = ReadonlyMap<string, string>;

interface Setting {
  readonly file: string;
  readonly key: string;
  readonly value: string;
}

function settingsOf(root: string, place: Place): Setting[] {
  const output = askGit(root, ["config", "-z", "--list", "--show-origin"], place)?.toString() ?? "";
  return [...output.matchAll(/([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)].map(([, origin = "", key = "", value = ""]) => ({
    file: origin.startsWith("file:") ? resolve(root, origin.slice("file:".length)) : "",
    key,
    value,
  }));
}

/** An include may hang on the branch, or name its file in a way that only git can follow. */
const isBeyondWatching = ({ file, key, value }: Setting): boolean =>
  key.startsWith("includeif.onbranch:") ||
  (isInclude(key) && /^(?:~[^/]|%)|\uFFFD/.test(value)) ||
  file.includes("\uFFFD");

const isInclude = (key: string): boolean => /^include(?:if\..*)?\.path$/s.test(key);

/** Where the work trees of a repository keep what they share. */
export const commonDirOf = (gitDir: string): string =>
  resolve(gitDir, peekText(join(gitDir, "commondir"))?.trim() ?? ".");

/** Every file that bears on the config, present or not; `undefined` if they cannot be told. */
function filesBehind(settings: readonly Setting[], root: string, gitDir: string, place: Place): string[] | undefined {
  const own = join(commonDirOf(gitDir), "config");
  // Without that file, git has refused this repository or found another.
  if (!settings.some(({ file }) => file === own) || settings.some(isBeyondWatching)) return undefined;
  const included = settings
    .filter(({ key }) => isInclude(key))
    .map(({ file, value }) =>
      value.startsWith("~/") ? join(place.home, value.slice(2)) : resolve(dirname(file), value),
    );
  const files = [
    ...settings.flatMap(({ file }) => file || []),
    ...included,
    ...["HEAD", "commondir", "config.worktree"].map((name) => join(gitDir, name)),
    join(place.home, ".gitconfig"),
    join(globalGitFolder(place), "config"),
    "/etc/gitconfig",
    resolve(gitFor(place)?.program ?? root, "../../etc/gitconfig"),
  ];
  return [...new Set(files)];
}

const slotOf = remembered<{ files?: string[]; stamp?: string; config?: GitConfig }>(64, () => ({}));

export function configOf(root: string, gitDir: string, place: Place): GitConfig {
  const slot = slotOf(JSON.stringify([root, gitDir, place.home, gitFor(place)]));
  // Taken before git reads them, so that a change meanwhile shows the next time.
  const stamp = slot.files && settledStampOf(slot.files);
  if (slot.config && stamp !== undefined && stamp === slot.stamp) return slot.config;
  const settings = settingsOf(root, place);
  const files = filesBehind(settings, root, gitDir, place);
  slot.stamp = String(files) === String(slot.files) ? stamp : undefined;
  slot.files = files;
  slot.config = new Map(settings.map(({ key, value }) => [key, value]));
  return slot.config;
}
