// The files that make code run later on its own, or that govern agents. A change to one is never approved unseen.
import { join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { commandsIn, DEFINITIONS, withoutComments, wordsReached } from "../../effects/checks/commands.ts";
import type { Caller } from "../../protocol/caller.ts";
import { PROJECT_FILES } from "../../system/config/trust.ts";
import { isWithin } from "../../system/paths.ts";
import { anyOf } from "../../system/patterns.ts";
import { canonical, lazy, textsIn, valueAt } from "../../system/values.ts";
import { nameIn } from "../../workspace/git/files.ts";
import { gitHooksOf } from "../../workspace/git/hooks.ts";
import { peekText } from "../../workspace/peek-text.ts";

/** Nearly every tool that acts by itself is set up in a file or folder whose name begins with a dot. These are not. */
const INERT_DOT_NAME = /^\.(?:(?:git|docker|prettier|eslint)ignore|gitkeep|editorconfig|changeset|env\.example)$/;

const GOVERNING_NAME = anyOf(
  /^(?:agents?|claude|gemini|qwen|warp|skill)(?:\.\w+)?\.md$|^opencode\.jsonc?$|^mcp\.json$/, // AGENTS.override.md
  /^jenkinsfile|-pipelines?\.ya?ml$|^(?:cloudbuild|buildspec|appveyor|bitrise|codemagic|renovate)\./, // azure-pipelines.yml
  /^(?:git-?hooks|lefthook.*|lint-staged\..*|commitlint\..*|mise(?:\.\w+)?\.toml)$/, // lefthook.yml
  /^(?:site|user)customize\.py$|\.(?:pth|service|timer|plist|cron|code-workspace)$|^(?:crontab|binding\.gyp|action\.ya?ml)$/, // shop.service
);

/** The scripts that a package manager runs unasked, and the keys in which hooks for git are kept. */
const UNASKED_SCRIPT = /^(?:(?:pre|post)?(?:install|uninstall|prepare|pack|publish\w*|version)|dependencies)$/;
const HOOK_KEYS = ["husky", "simple-git-hooks", "lint-staged", "gitHooks", "pre-commit"];

/** `reached` are the words of all that starts by itself, and of the scripts that they name. */
function unaskedIn(text: string | undefined, reached: ReadonlySet<string>): string {
  const scripts = [...commandsIn("package.json", text ?? "")].filter(
    ([name]) => UNASKED_SCRIPT.test(name) || reached.has(name),
  );
  return canonical([scripts, HOOK_KEYS.map((key) => valueAt(parse(text ?? ""), key))]);
}

/** The words of the agents' hooks, git's hooks and the install scripts, and of the tasks that those run. */
function wordsThatRunLater(folder: string, { place, workspace, hostSettings }: Caller): ReadonlySet<string> {
  const repository = workspace.repositoryAt(folder);
  const settings = hostSettings.flatMap(({ folders }) =>
    folders.flatMap(({ path, files = {} }) => Object.keys(files).map((name) => join(path, name))),
  );
  const hooksIn = (file: string): string[] => textsIn(valueAt(parse(peekText(file) ?? ""), "hooks"));
  const definitions = new Map(DEFINITIONS.map((name) => [name, peekText(join(folder, name)) ?? ""]));
  const starters = [
    ...[folder, place.home].flatMap((top) =>
      [...settings, ...PROJECT_FILES].flatMap((name) => hooksIn(join(top, name))),
    ),
    ...(repository ? gitHooksOf(repository) : []).flatMap((file) => peekText(file) ?? []),
    ...[...commandsIn("package.json", definitions.get("package.json") ?? "")].flatMap(([name, run]) =>
      UNASKED_SCRIPT.test(name) ? run : [],
    ),
  ];
  return wordsReached(withoutComments(starters.join("\n")), definitions);
}

/** Gives the test for the paths below `folder`. `text` is a file's new content, where that is known. */
export function governingIn(folder: string, caller: Caller): (path: string, text?: string) => boolean {
  const repository = caller.workspace.repositoryAt(folder);
  const reached = lazy(() => wordsThatRunLater(folder, caller));
  const instructions = lazy(() =>
    ["AGENTS.md", "CLAUDE.md", "GEMINI.md"].map((name) => peekText(join(folder, name))).join("\n"),
  );
  const isNamedSo = (step: string): boolean =>
    (step.startsWith(".") && !INERT_DOT_NAME.test(step)) || GOVERNING_NAME.test(step);
  return (path, text) => {
    const name = nameIn(folder, path);
    // With a file HEAD a folder can pass for a repository, whose settings git then obeys.
    if (name.split("/").some(isNamedSo) || /(?:^|\/)HEAD$/.test(name)) return true;
    if (/(?:^|\/)package\.json$/i.test(name))
      return text === undefined || unaskedIn(text, reached()) !== unaskedIn(peekText(path), reached());
    if (DEFINITIONS.includes(name)) return reached().has("make") || reached().has("just");
    if (name.endsWith(".md")) return instructions().includes(`@${name}`) || instructions().includes(`@./${name}`);
    const hooks = repository?.config().get("core.hookspath");
    if (hooks && repository && isWithin(path, resolve(repository.root, hooks))) return true;
    const mayBeScript = /\.(?:\w*sh|py|[cm]?[jt]s|rb|ps1)$|^(?:bin|scripts?|hooks)\/./.test(name);
    return mayBeScript && [...reached()].some((word) => `/${word}`.endsWith(`/${name}`));
  };
}
