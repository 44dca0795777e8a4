// Git commands that take every changed file, in a work tree where some of those are another agent's.
import { resolve } from "node:path";
import type { EffectOf } from "../../effects/effect.ts";
import { does } from "../../effects/programs/acts.ts";
import { commandLineOf } from "../../effects/programs/command-line.ts";
import { realPath } from "../../system/files.ts";
import { findUnsaved } from "../../workspace/unsaved.ts";
import type { ProposedCall } from "../proposed-call.ts";
import type { Objection } from "../rule.ts";
import { listed } from "../rules/wording.ts";
import { othersAmong } from "./others.ts";

type Run = EffectOf<"run">;

interface Sweep {
  readonly verb: string;
  readonly instead: string;
  paths(): readonly string[];
}

function sweepOf(run: Run, { effectsOfKind, workspace }: ProposedCall): Sweep | undefined {
  const isOfRun = ({ source }: { source: string }): boolean => source === run.source;
  if (does(run, "stage") || does(run, "commit")) {
    const shared = effectsOfKind("share").filter(isOfRun);
    const stagedIn = (root: string): string[] =>
      [...(workspace.repositoryAt(root)?.status()?.values() ?? [])].flatMap(({ path, states }) =>
        states.includes("staged") ? path : [],
      );
    const paths = (): string[] =>
      shared.flatMap(({ content }) => {
        if (content.type === "files") return content.files.map(({ path }) => path);
        return content.type === "staged" ? stagedIn(content.repository) : [];
      });
    return {
      verb: "takes",
      instead: "Name your own files, as in `git add <file>… && git commit -m … <file>…`.",
      paths,
    };
  }
  if (does(run, "stash")) {
    const kept = effectsOfKind("keep").filter(isOfRun);
    const paths = (): string[] =>
      kept.flatMap(({ path, states }) => findUnsaved(workspace, path, states).files.map((file) => file.path));
    return { verb: "stashes", instead: "Name your own files, as in `git stash push -- <file>…`.", paths };
  }
  const repository = workspace.repositoryAt(realPath(resolve(run.folder)));
  const isSwitch = does(run, "switch-branch") && !run.args.includes("--") && run.branches[0] !== repository?.branch();
  const instead = "Take a work tree of your own for that branch, as in `git worktree add ../<name> <branch>`.";
  const paths = (): string[] =>
    [...(repository?.status()?.values() ?? [])].flatMap(({ path, states }) => (states.includes("ignored") ? [] : path));
  return isSwitch ? { verb: "changes the branch under", instead, paths } : undefined;
}

export function sweepsIn(call: ProposedCall): Objection[] {
  return call.effectsOfKind("run").flatMap((run) => {
    const sweep = /^(?:git|gh)$/.test(run.program) ? sweepOf(run, call) : undefined;
    if (!sweep) return [];
    // A file that is named is taken on purpose, unlike one that a glob has found.
    const named = call
      .effectsOfKind("run")
      .flatMap((each) =>
        each.program === "git" ? commandLineOf(each).args.operands.filter((word) => each.source.includes(word)) : [],
      )
      .map((word) => realPath(resolve(run.folder, word)));
    const others = othersAmong(() => sweep.paths().filter((path) => !named.includes(path)), call);
    const [who] = others.values();
    const consequence = `${sweep.verb} ${listed([...others.keys()].map(call.show))}, which another agent (${who}) wrote and is still working on`;
    return who ? { source: run.source, consequence, instead: sweep.instead } : [];
  });
}
