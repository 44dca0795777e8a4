// A handler's `if`: one permission rule, such as `Bash(git push *)` or `Edit(src/**)`.

import { basename, resolve } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { Analysis } from "../../effects/analysis.ts";
import type { Effect } from "../../effects/effect.ts";
import { spellingsOf } from "../../effects/programs/git/syntax.ts";
import { forEachChild, parseShell, type SyntaxNode } from "../../effects/shell/syntax.ts";
import type { ToolCall } from "../../engine/points.ts";
import { matchesWildcards } from "../../engine/wildcards.ts";
import { namesOfTool, testInTime } from "../../protocol/matcher.ts";
import { realPath } from "../../system/files.ts";
import { isRecord } from "../../system/values.ts";
import { pathMatcher } from "../../workspace/patterns.ts";

export interface Condition {
  readonly tool: string;
  readonly pattern?: string;
}

/** `undefined` if the text is no rule. */
export function parseCondition(text: string): Condition | undefined {
  const [, tool, pattern] = /^([\w*.:-]+)(?:\((.*)\))?$/s.exec(text.trim()) ?? [];
  return tool ? { tool, pattern: pattern && pattern !== "*" ? pattern : undefined } : undefined;
}

const isTool = (wanted: string, name: string): boolean =>
  namesOfTool(name).some((each) => matchesWildcards(wanted, each)) ||
  (wanted.startsWith("mcp__") && name.startsWith(`${wanted}__`));

/** `git push *` and the older `git push:*` both cover a bare `git push`, and neither covers `git pushy`. */
function coversLine(pattern: string, line: string): boolean {
  const modern = pattern.replace(/:\*$/, " *");
  return matchesWildcards(modern, line) || (modern.endsWith(" *") && matchesWildcards(modern.slice(0, -2), line));
}

/** Effects put `…` for text that cannot be told. It may be whatever the pattern wants from there on. */
function mayCoverLine(pattern: string, line: string): boolean {
  const unknownAt = line.indexOf("…");
  if (unknownAt < 0) return coversLine(pattern, line);
  const known = line.slice(0, unknownAt);
  const [head = "", ...rest] = pattern.replace(/:\*$/, " *").split("*");
  return head.startsWith(known) || (rest.length > 0 && known.startsWith(head));
}

/** Effects name a program without its folder, so the pattern's is left out too. */
function coversRun(pattern: string, program: string, args: readonly string[]): boolean {
  const byName = pattern.replace(/^[^\s*]*\//, "");
  return spellingsOf(program, args).some((words) => mayCoverLine(byName, [program, ...words].join(" ")));
}

/** Effects leave out a branch that would not be taken now. After the call, that may be the very one that was. */
function isWritten(pattern: string, command: string, { workspace }: EventContext): boolean {
  const nodes: SyntaxNode[] = [parseShell(command, new Analysis(workspace))];
  for (const node of nodes) {
    if (node.type === "Command" && node.name) {
      const args = node.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
      if (coversRun(pattern, basename(node.name.value), args)) return true;
    }
    forEachChild(node, (child) => nodes.push(child));
  }
  return false;
}

/** A program that cannot be told, or comes from a variable, may be the one in question, so it counts. */
function coversCommand(pattern: string, command: string, effects: readonly Effect[]): boolean {
  const covers = (effect: Effect): boolean =>
    effect.kind === "run"
      ? effect.program.includes("…") ||
        /^"?\$/.test(effect.source) ||
        coversRun(pattern, effect.program, effect.args) ||
        coversLine(pattern, effect.source)
      : effect.kind === "unreadable";
  return coversLine(pattern, command.trim()) || effects.some(covers);
}

/** In a rule, `//` starts at the root and `/` at the project. Throws on a pattern that runs away. */
function coversPath(pattern: string, path: string, { place }: EventContext): boolean {
  const rooted = pattern.replace(/^\/(\/?)/, (_, root) => root || "./");
  const covers = pathMatcher([rooted], place);
  const absolute = resolve(place.cwd, path);
  const paths = [absolute, realPath(absolute)];
  return testInTime(`pattern ${pattern}`, () => paths.some(covers));
}

export function holds(text: string, tool: ToolCall, ctx: EventContext): boolean {
  const condition = parseCondition(text);
  if (!condition || !isTool(condition.tool, tool.name)) return false;
  const { pattern } = condition;
  if (pattern === undefined) return true;

  const input = isRecord(tool.input) ? tool.input : {};
  const path = input.file_path ?? input.notebook_path ?? input.path;
  if (typeof input.command === "string") {
    return coversCommand(pattern, input.command, ctx.assess(tool).effects()) || isWritten(pattern, input.command, ctx);
  }
  if (typeof path === "string") return coversPath(pattern, path, ctx);
  if (typeof input.url === "string" && URL.canParse(input.url)) {
    return matchesWildcards(pattern.toLowerCase(), `domain:${new URL(input.url).hostname}`);
  }
  const subject = input.subagent_type ?? input.skill ?? input.query;
  return typeof subject === "string" && coversLine(pattern, subject);
}
