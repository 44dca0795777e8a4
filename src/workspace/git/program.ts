// Which git Pawl runs. A repository can set PATH and XDG_CONFIG_HOME for hooks, so a call's own never count.
import { delimiter, dirname, join } from "node:path";
import type { Place } from "../../system/place.ts";
import { untilChanged } from "../../system/remembered.ts";
import { barePath, isExecutable, recordFile } from "../../system/self.ts";
import { readDocument } from "../../system/store.ts";

export interface GitProgram {
  readonly program: string;
  /** The PATH that it gets, where a wrapper finds its interpreter and the real git. */
  readonly path: string;
  /** XDG_CONFIG_HOME, which leads to the person's global config, ignore file and attributes. */
  readonly configHome?: string;
}

/** What `init` saw. It has no `program` if there was no usable git on PATH. */
export type PinnedGit = Omit<GitProgram, "program"> & Partial<GitProgram>;

const pinnedIn = untilChanged(4, (file) => readDocument<{ v: 1; git?: PinnedGit }>(file, 1)?.git);

export const pinnedGit = (place: Place): PinnedGit | undefined => pinnedIn(recordFile(place));

const usualGits = ({ home }: Place): string[] =>
  process.platform === "win32"
    ? ["C:\\Program Files", join(home, "AppData/Local/Programs")].map((dir) => join(dir, "Git/cmd/git.exe"))
    : ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/run/current-system/sw/bin"].map((dir) => join(dir, "git"));

/** The pinned git; failing that, one from where installers put it; `undefined` if there is none. */
export function gitFor(place: Place, pinned = pinnedGit(place)): GitProgram | undefined {
  if (pinned?.program && isExecutable(pinned.program)) return { ...pinned, program: pinned.program };
  const program = usualGits(place).find(isExecutable);
  if (!program) return undefined;
  return { program, path: [dirname(program), barePath({})].join(delimiter), configHome: pinned?.configHome };
}

/** The folder of the person's global `config`, `ignore` and `attributes`. */
export const globalGitFolder = (place: Place): string =>
  join(pinnedGit(place)?.configHome ?? join(place.home, ".config"), "git");
