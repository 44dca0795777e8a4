// The files that make code run later on its own, or that govern agents. A change to one is never approved unseen.
import { join } from "node:path";
import { parse } from "jsonc-parser";
import type { Caller } from "../../protocol/caller.ts";
import { PROJECT_FILES } from "../../system/config/trust.ts";
import { isWithin } from "../../system/paths.ts";
import { anyOf } from "../../system/patterns.ts";
import { canonical, isRecord, lazy, valueAt } from "../../system/values.ts";
import { nameIn } from "../../workspace/git/files.ts";
import { gitHooksOf } from "../../workspace/git/hooks.ts";
import { peekText } from "../../workspace/peek-text.ts";

/** Nearly every tool that acts by itself is set up in a file or folder whose name begins with a dot. These are not. */
const INERT_DOT_NAME = /^\.(?:(?:git|docker|prettier|eslint)ignore|gitkeep|editorconfig|changeset|env\.example)$/;

const GOVERNING_NAME = anyOf(
  /^(?:agents?|claude|gemini|skill)(?:\.\w+)?\.md$|^opencode\.jsonc?$|^mcp\.json$/, // AGENTS.override.md
  /^jenkinsfile|-pipelines?\.ya?ml$|^(?:cloudbuild|buildspec|appveyor|renovate)\./, // azure-pipelines.yml
  /^(?:git-?hooks|lefthook.*|lint-staged\..*|commitlint\..*|mise(?:\.\w+)?\.toml)$/, // lefthook.yml
  /^(?:site|user)customize\.py$|\.(?:pth|service|timer|plist|cron|code-workspace)$|^crontab$/, // shop.service
  /^head$/, // with it a folder can pass for a repository, whose settings git then obeys
);

/** The scripts that a package manager runs unasked, and the keys in which hooks for git are kept. */
const UNASKED_SCRIPT = /^(?:(?:pre|post)?(?:install|uninstall|prepare|pack|publish\w*|version)|dependencies)$/;
const HOOK_KEYS = ["husky", "simple-git-hooks", "lint-staged", "gitHooks", "pre-commit"];

function unaskedIn(text: string | undefined): string {
  const manifest: unknown = parse(text ?? "");
  const scripts = valueAt(manifest, "scripts");
  const unasked = Object.entries(isRecord(scripts) ? scripts : {}).filter(([name]) => UNASKED_SCRIPT.test(name));
  return canonical([unasked, HOOK_KEYS.map((key) => valueAt(manifest, key))]);
}

/** Gives the test for the paths below `folder`. `text` is a file's new content, where that is known. */
export function governingIn(
  folder: string,
  { place, workspace, hostSettings }: Caller,
): (path: string, text?: string) => boolean {
  const repository = workspace.repositoryAt(folder);
  const hooksFolder = lazy(() => repository?.config().get("core.hookspath"));
  /** The texts of all that starts hooks, in which a script of the project's may be named. */
  const starters = lazy(() => {
    const settings = hostSettings.flatMap(({ folders }) =>
      folders.flatMap(({ path, files = {} }) => Object.keys(files).map((name) => join(path, name))),
    );
    const files = [folder, place.home].flatMap((top) => [...settings, ...PROJECT_FILES].map((name) => join(top, name)));
    return [...files, ...(repository ? gitHooksOf(repository) : [])].flatMap((file) => peekText(file) ?? []).join("\n");
  });
  return (path, text) => {
    const name = nameIn(folder, path);
    const isNamedSo = (step: string): boolean =>
      (step.startsWith(".") && !INERT_DOT_NAME.test(step)) || GOVERNING_NAME.test(step);
    if (name.split("/").some(isNamedSo)) return true;
    if (/(?:^|\/)package\.json$/i.test(name))
      return text === undefined || unaskedIn(text) !== unaskedIn(peekText(path));
    const hooks = hooksFolder();
    if (hooks && repository && isWithin(path, join(repository.root, hooks))) return true;
    return (
      /\.(?:\w*sh|py|[cm]?[jt]s|rb|ps1)$|^(?:bin|scripts?|hooks)\//.test(name) &&
      new RegExp(`(?<![\\w.-])${name.replace(/\W/g, "\\$&")}(?![\\w./-])`).test(starters())
    );
  };
}
