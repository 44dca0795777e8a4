// People keep exported keys out of the dotfiles that they publish, in a file of any name that their shell loads.
import { join } from "node:path";
import { untilChanged } from "../../system/remembered.ts";
import { existingIn, textOf, walk } from "./disk.ts";
import { MIXED_HOME_FILES } from "./names.ts";

/** Every file in these is loaded. */
const FOLDERS = [".oh-my-zsh/custom", ".bashrc.d", ".zshrc.d", ".config/fish/conf.d"];

/** The path after the home folder, in quotes or bare. */
const LOADS =
  /(?:^|[\s;&])(?:source|\.)[ \t]+(?:"\$\{?HOME\}?\/([^"\n]+)"|"?(?:~|\$\{?HOME\}?)"?\/((?:\\ |[^\s;&|])+))/gm;

/** What a tool has installed, such as `~/.nvm/nvm.sh`, is a long program that holds nothing of the person's. */
const INSTALLED = /(?:^|\/)(?:nvm\.sh|oh-my-zsh\.sh|\.p10k\.zsh|[^/]*completion[^/]*)$/;

const loadedBy = untilChanged(50, (file) =>
  [...textOf(file).matchAll(LOADS)].map(([, quoted, bare = ""]) => quoted ?? bare.replaceAll("\\ ", " ")),
);

/** The files below the home folder that the start-up files load. */
export function filesThatShellsLoad(home: string): string[] {
  const startUp = existingIn(home, MIXED_HOME_FILES).filter((file) => !/\.(?:jsonc?|toml)$/.test(file));
  const named = startUp.flatMap((file) => loadedBy(file) ?? []).filter((path) => !INSTALLED.test(path));
  const inFolders = existingIn(home, FOLDERS).flatMap((dir) => walk(dir, { depth: 0, names: 200 }));
  return [...named.map((path) => join(home, path)), ...inFolders];
}
