import { basename } from "node:path";
import { matchesWildcards } from "../../engine/wildcards.ts";
import { pathMatcher } from "../../workspace/patterns.ts";
import { findUnsaved } from "../../workspace/unsaved.ts";
import { filesBelow } from "../../workspace/walk.ts";
import type { Rule } from "../rule.ts";
import { LEAVE_IT } from "./wording.ts";

/** `--force` is also in `--force=yes`, `prod` in `--env=prod`, and `-f` in `-rf`. */
function hasArgument(pattern: string, args: readonly string[]): boolean {
  const isLetter = /^-[A-Za-z]$/.test(pattern);
  return args.some((arg) => {
    const spellings = /^-[^=]+=/.test(arg) ? [arg, ...arg.split(/=(.*)/s, 2)] : [arg];
    return (
      spellings.some((each) => matchesWildcards(pattern, each)) ||
      (isLetter && /^-[A-Za-z]+$/.test(arg) && arg.includes(pattern.slice(1)))
    );
  });
}

const because = (reason: string | undefined): string =>
  `is stopped by a rule in Pawl's config${reason ? `: ${reason.replace(/\.$/, "")}` : ""}`;

const commands: Rule = {
  id: "custom.command",
  verdict: "ask",
  summary: "A program and arguments listed in `rules.commands`, however it is wrapped",
  translations: { zh: "你在配置中为这条命令设了规则" },
  *check({ effectsOfKind, config }) {
    for (const { program: words, args: listed = [], verdict, reason } of config.rules.commands) {
      const [program = "", ...args] = [...words.trim().split(/\s+/), ...listed];
      for (const run of effectsOfKind("run")) {
        const isIt =
          matchesWildcards(basename(program), run.program) && args.every((pattern) => hasArgument(pattern, run.args));
        if (isIt) yield { source: run.source, verdict, consequence: because(reason), instead: LEAVE_IT };
      }
    }
  },
};

const tools: Rule = {
  id: "custom.tool",
  verdict: "ask",
  summary: "A tool listed in `rules.tools`",
  translations: { zh: "你在配置中为这个工具设了规则" },
  *check({ tool, config }) {
    for (const { name, verdict, reason } of config.rules.tools) {
      if (matchesWildcards(name, tool.name))
        yield { source: tool.name, verdict, consequence: because(reason), instead: LEAVE_IT };
    }
  },
};

const paths: Rule = {
  id: "custom.path",
  verdict: "ask",
  summary: "Changing or deleting a path listed in `rules.protect`",
  translations: { zh: "这会改动你在配置中保护的路径" },
  *check({ effectsOfKind, config, place, workspace, show }) {
    if (config.rules.protect.length === 0) return;
    const isProtected = pathMatcher(config.rules.protect, place);
    for (const effect of effectsOfKind("write", "delete", "delete-unknown", "chmod")) {
      if (effect.path === undefined) continue;
      const reached =
        effect.kind === "delete" && effect.states
          ? findUnsaved(workspace, effect.path, effect.states).files.map(({ path }) => path)
          : [
              effect.path,
              ...(effect.kind === "delete" ? filesBelow(effect.path, workspace).entries.map(({ path }) => path) : []),
            ];
      const hit = reached.find(isProtected);
      const verb = effect.kind.startsWith("delete") ? "deletes" : "changes";
      if (hit)
        yield {
          source: effect.source,
          consequence: `${verb} ${show(hit)}, which Pawl's config protects`,
          instead: LEAVE_IT,
        };
    }
  },
};

export const CUSTOM_RULES = [paths, commands, tools];
