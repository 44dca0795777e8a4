import type { Invocation } from "../invocation.ts";

/** The commands that print where a tool keeps what it can fetch or build again, and that folder's usual place in a home. */
const FOLDERS: ReadonlyMap<string, string> = new Map([
  ["npm config get cache", ".npm"],
  ["npm get cache", ".npm"],
  ["yarn cache dir", ".cache/yarn"],
  ["pnpm store path", ".local/share/pnpm/store"],
  ["bun pm cache", ".bun/install/cache"],
  ["pip cache dir", ".cache/pip"],
  ["pip3 cache dir", ".cache/pip"],
  ["uv cache dir", ".cache/uv"],
  ["poetry config cache-dir", ".cache/pypoetry"],
  ["poetry env info -p", ".cache/pypoetry/virtualenvs/project"],
  ["poetry env info --path", ".cache/pypoetry/virtualenvs/project"],
  ["pipenv --venv", ".local/share/virtualenvs/project"],
  ["go env GOCACHE", ".cache/go-build"],
  ["go env GOMODCACHE", "go/pkg/mod"],
  ["composer config cache-dir", ".cache/composer"],
  ["brew --cache", ".cache/Homebrew"],
]);

/** Answers such a command, so that `rm -rf "$(pip cache dir)"` has a target. The real folder may differ, but is as disposable. */
export function printCacheFolder(call: Invocation): void {
  const folder = FOLDERS.get([call.name, ...call.args].join(" "));
  const home = call.scope.get("HOME");
  if (folder && home) call.print(`${home}/${folder}\n`);
}
