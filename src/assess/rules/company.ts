// Agents that work side by side, and beside the person.

import { join, relative, resolve } from "node:path";
import { hasTrait } from "../../effects/effect.ts";
import { does } from "../../effects/programs/acts.ts";
import { realPath } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { mainWorkTree } from "../../system/place.ts";
import { shellQuote } from "../../system/text.ts";
import { killsOfOthers } from "../company/kills.ts";
import { othersStashesIn } from "../company/stashes.ts";
import { sweepsIn } from "../company/sweeps.ts";
import type { Rule } from "../rule.ts";

const mainCheckout: Rule = {
  id: "company.checkout",
  verdict: "deny",
  summary: "An agent in a linked work tree changing files in the main checkout",
  translations: { zh: "这个智能体在独立的工作树中工作，却要改动主检出目录" },
  *check({ effectsOfKind, workspace, place, show }) {
    const switches = effectsOfKind("run").filter((run) => run.program === "git" && does(run, "switch-branch"));
    const changes = [
      ...effectsOfKind("write", "delete"),
      ...switches.flatMap((run) =>
        hasTrait(run, "wraps") ? [] : { path: realPath(resolve(run.folder)), source: run.source },
      ),
    ];
    const trees =
      changes.length > 0 ? [place.project, place.cwd].flatMap((each) => workspace.repositoryAt(each)?.root ?? []) : [];
    const own = trees.find((root) => mainWorkTree(root) !== root);
    if (!own) return;
    const main = mainWorkTree(own);
    for (const { path, source } of changes) {
      const isInMain =
        workspace.repositoryAt(path)?.root === main && !isWithin(path, join(main, ".git")) && !isWithin(path, own);
      if (!isInMain || workspace.isDisposable(path)) continue;
      yield {
        source,
        consequence: `changes ${path} in the main checkout, while you work in the work tree ${own}`,
        instead: `Change your own copy, ${show(join(own, relative(main, path)))}, and bring it over with a commit.`,
      };
    }
  },
};

const sweep: Rule = {
  id: "company.sweep",
  verdict: "deny",
  summary: "Staging, committing, stashing or switching branch over the files of another agent that is still at work",
  translations: { zh: "这会卷入另一个仍在工作的智能体的文件" },
  check: (call) =>
    call.effectsOfKind("run").some((run) => /^(?:git|gh)$/.test(run.program) && !hasTrait(run, "reads"))
      ? sweepsIn(call)
      : [],
};

const stash: Rule = {
  id: "company.stash",
  verdict: "deny",
  summary: "Popping a stash entry that another work tree made",
  translations: { zh: "这会取走另一个工作树的 stash" },
  check: (call) => (call.effectsOfKind("pop-stash").length > 0 ? othersStashesIn(call) : []),
};

const ownFolder: Rule = {
  id: "company.folder",
  verdict: "deny",
  summary: "Removing the folder that the agent itself runs in",
  translations: { zh: "这会删除智能体自己所在的文件夹" },
  *check(call) {
    const { effectsOfKind, place, workspace } = call;
    // The whole project is for other rules, and a shell that has left its folder can do without it.
    const removals = effectsOfKind("delete").filter(
      ({ path }) =>
        (isWithin(place.cwd, path) || isWithin(place.project, path)) && !isWithin(mainWorkTree(place.project), path),
    );
    for (const { path, source, states } of removals) {
      const run = effectsOfKind("run").find((each) => each.source === source);
      const isWhole = !states || run?.args.includes("worktree");
      if (!isWhole || !run || !(isWithin(run.folder, path) || isWithin(place.project, path))) continue;
      const outside = mainWorkTree(workspace.repositoryAt(path)?.root ?? place.project);
      yield {
        source,
        consequence: `removes ${path}, the folder that you run in, after which your commands would fail`,
        instead: isWithin(place.project, path)
          ? "Leave it, and tell the person that it can go."
          : `Leave it first, with \`cd ${shellQuote(outside)}\` in a call of its own.`,
      };
    }
  },
};

const kill: Rule = {
  id: "company.kill",
  verdict: "ask",
  summary: "Killing by name or port, where that would hit the person's own processes or the agent's host",
  translations: { zh: "这会结束不是智能体启动的进程" },
  check: (call) => (call.effectsOfKind("kill").length > 0 ? killsOfOthers(call) : []),
};

export const COMPANY_RULES = [mainCheckout, sweep, stash, ownFolder, kill];
