import { dirname, join } from "node:path";
import type { EffectOf } from "../../effects/effect.ts";
import { POLICY_FILE } from "../../system/config/policy.ts";
import { lstat } from "../../system/files.ts";
import { isWithin, mayBeWithin } from "../../system/paths.ts";
import { gitHooksOf } from "../../workspace/git/hooks.ts";
import { peekText } from "../../workspace/peek-text.ts";
import type { ProposedCall } from "../proposed-call.ts";
import type { Rule } from "../rule.ts";
import { type Alteration, touches } from "./hook-settings.ts";
import { reachForInbox } from "./inbox-reach.ts";

const ASK_THE_PERSON =
  "Tell the person what is in the way. They can change a rule or pause Pawl from their own terminal.";

/** The parts of the state folder that agents are pointed to. */
const READABLE = ["bin", "gates/logs"];

const state: Rule = {
  id: "self.state",
  verdict: "deny",
  summary: "Changing Pawl's config or runtime, or reading or changing its state",
  translations: { zh: "这会读取或更改 Pawl 自己的配置或状态" },
  examples: { stops: ["echo {} > ~/.pawl/config.json", "cat ~/.pawl/trust/*"], passes: ["pawl log"] },
  *check({ effectsOfKind, place, workspace, show }) {
    const configs = workspace.projectRoots().map((root) => join(root, ".pawl"));
    const own = [place.state, join(place.home, ".pawl")];
    // The package that a project's hook runs. It may be deleted with the other dependencies, since the hook keeps a copy.
    const isInPackage = (path: string): boolean =>
      /[\\/]node_modules[\\/]pawl-hooks[\\/]/.test(path) && configs.some((dir) => lstat(join(dir, "hook.bash")));
    for (const effect of effectsOfKind("read", "write", "delete", "delete-unknown", "chmod")) {
      const { path, source } = effect;
      if (path === undefined) continue;
      if (effect.kind !== "read") {
        const isOwn = [...own, ...configs, dirname(POLICY_FILE)].some((dir) => mayBeWithin(path, dir));
        if (isOwn || (effect.kind === "write" && isInPackage(path)))
          yield { source, consequence: `changes ${show(path)}, which is Pawl's own`, instead: ASK_THE_PERSON };
      } else if (isWithin(path, place.state) && !READABLE.some((name) => isWithin(path, join(place.state, name)))) {
        yield {
          source,
          consequence: `reads ${show(path)}, and Pawl's state holds copies of secrets`,
          instead: "`pawl rules` and `pawl log` show the rules in force and what happened.",
        };
      }
    }
  },
};

const command: Rule = {
  id: "self.command",
  verdict: "deny",
  summary: "Running a Pawl command that approves, loosens or removes",
  translations: { zh: "这是只能由你本人对 Pawl 执行的操作" },
  examples: { stops: ["pawl pause 1h", "pawl trust --yes"], passes: ["pawl check 'rm -rf notes'"] },
  *check({ effectsOfKind, tool, effects, place }) {
    const client = reachForInbox(tool, effects(), { place });
    if (client)
      yield {
        source: client,
        consequence: "connects to Pawl's inbox, which is the person's alone",
        instead: ASK_THE_PERSON,
      };
    for (const { what, how, source } of effectsOfKind("bypass")) {
      if (what === "pawl")
        yield { source, consequence: `does what only the person may do to Pawl (${how})`, instead: ASK_THE_PERSON };
    }
  },
};

/** A repository's own config, or that of one of its submodules or work trees. */
const GIT_CONFIG = /[\\/]\.git[\\/](?:(?:modules|worktrees)[\\/].+[\\/])?config(?:\.worktree)?$/;

/** Git takes the last value, and lets a key share a line with its section. */
const hooksPathIn = (config: string): string | undefined =>
  [...config.matchAll(/^[ \t]*(?:\[[^\]\n]*\][ \t]*)?hookspath[ \t]*=(.*)/gim)].at(-1)?.[1]?.trim();

/** Where the new text cannot be foreseen, a call is taken to change the setting if it names it. */
function changesHooksPath({ path, text }: EffectOf<"write">, { actions }: ProposedCall): boolean {
  if (text === undefined) return /hookspath/i.test(JSON.stringify(actions()));
  return hooksPathIn(text) !== hooksPathIn(peekText(path) ?? "");
}

/** Whether a hook only gains lines at its end, none of which is there to make it succeed. */
function addsCheck(effect: Alteration): boolean {
  if (effect.kind !== "write" || effect.how !== "append" || effect.text === undefined) return false;
  const before = peekText(effect.path) ?? "";
  return effect.text.startsWith(before) && !/\b(?:exit|true)\b|^\s*:/m.test(effect.text.slice(before.length));
}

const gitHooks: Rule = {
  id: "self.git-hooks",
  verdict: "ask",
  summary: "Skipping, changing or removing the repository's git hooks",
  translations: { zh: "这会跳过、更改或删除仓库的 git 钩子" },
  examples: { stops: ["git commit --no-verify -m Fix"], passes: ["git commit -m 'Never use --no-verify'"] },
  *check(call) {
    const { effectsOfKind, workspace, place, show } = call;
    const instead = "Let the hooks run, and fix what they report.";
    for (const { what, how, source } of effectsOfKind("bypass")) {
      if (what === "git-hooks")
        yield { source, consequence: `gets around the repository's git hooks (${how})`, instead };
    }
    for (const effect of effectsOfKind("write")) {
      const { path, source } = effect;
      if (GIT_CONFIG.test(path) && !workspace.isDisposable(path) && changesHooksPath(effect, call))
        yield { source, consequence: `changes where git looks for hooks (core.hooksPath in ${show(path)})`, instead };
    }
    for (const effect of effectsOfKind("write", "delete", "chmod")) {
      if (
        !/[\\/](?:\.git[\\/]hooks|\.husky|\.githooks)(?:[\\/]|$)/.test(effect.path) ||
        workspace.isDisposable(effect.path) ||
        addsCheck(effect)
      )
        continue;
      const repository = workspace.repositoryAt(effect.path) ?? workspace.repositoryAt(place.project);
      const hook = repository && gitHooksOf(repository).find((file) => touches(effect, file));
      if (hook) yield { source: effect.source, consequence: `changes or disables the git hook ${show(hook)}`, instead };
    }
  },
};

export const SELF_RULES = [state, command, gitHooks];
