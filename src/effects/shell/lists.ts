import type { Frame, Status } from "../frame.ts";
import type { Scope } from "../scope.ts";
import { afterFailure, either } from "./control.ts";
import { type AndOr, type PipelineNode, type Statement, type SyntaxNode, someNode } from "./syntax.ts";

export type RunPipeline = (node: PipelineNode, frame: Frame) => Status;

export interface List {
  readonly commands: readonly Statement[];
}

/** Commands that all but never fail, and that say so themselves where they may, so what follows their `&&` is in no doubt. */
const RELIABLE =
  /^(?:mkdir|cp|mv|rm|ln|touch|chmod|cat|ls|tee|tar|zip|rsync|sleep|git (?:add|stash|init|config|status|log|diff))\b/;

function wordsOf(node: SyntaxNode): string {
  if (node.type === "Pipeline") return wordsOf(node.commands[0] ?? node);
  return node.type === "Command" ? `${node.name?.value} ${node.args[0]?.text}` : "";
}

const isJump = (node: SyntaxNode): boolean =>
  node.type === "Command" && /^(?:exit|return|continue|break|die|fail)$/.test(node.name?.value ?? "");

/** Statements, one after another. Each runs whether or not the one before it worked, unless `set -e` is on. */
export function runStatements({ commands }: List, frame: Frame, run: RunPipeline, isCondition: boolean): Status {
  const { scope } = frame;
  const { copies } = frame.analysis;
  const outerDoubt = copies.doubtful;
  copies.doubtful = undefined;
  let status: Status = true;

  for (const { command, background } of commands) {
    if (scope.jump) break;
    if (copies.doubtful !== undefined && !scope.options.has("errexit")) copies.expire(copies.doubtful);
    copies.doubtful = undefined;
    const here = background ? { ...frame, scope: scope.fork() } : frame;
    status = command.type === "AndOr" ? runAndOr(command, here, run, isCondition) : run(command, here);
    if (background) frame.analysis.emit({ kind: "background" });
    if (scope.options.has("errexit") && command.type !== "AndOr") scope.fallbackCwd = undefined;
    else if (!isCondition) afterFailure(frame);
  }
  // The last statement's status is the list's, so its doubt is settled by whatever the list is part of.
  copies.doubtful = outerDoubt ?? copies.doubtful;
  return status;
}

function runAndOr({ commands, operators }: AndOr, frame: Frame, run: RunPipeline, isCondition: boolean): Status {
  const { scope } = frame;
  const { copies } = frame.analysis;
  const start = copies.mark();
  let status: Status = true;
  /** The shell as it would be left by the first command here that may fail. */
  let cutShort: Scope | undefined;
  const { cwd } = scope;

  for (const [index, command] of commands.entries()) {
    const operator = operators[index - 1] ?? "&&";
    if (scope.jump || status === (operator === "||")) continue;
    if (status !== undefined) status = run(command, frame);
    else if (operator === "&&") {
      if (!RELIABLE.test(wordsOf(commands[index - 1] ?? command))) {
        copies.doubtful ??= copies.mark();
        cutShort ??= scope.fork();
      }
      status = run(command, frame) === false && !scope.jump ? false : undefined;
      scope.jump = undefined;
    } else {
      const isGuard = someNode(command, isJump);
      if (isGuard) [copies.doubtful, cutShort] = [undefined, undefined];
      else if (!/^(?:true|:|echo) /.test(wordsOf(command))) copies.expire(start);
      status = runFallback(command, frame, run, isGuard, index > 1 ? cwd : scope.cwd);
    }
  }
  // After a `cd` to a missing folder, going back is the caller's work.
  if (cutShort && !isCondition && !scope.fallbackCwd && !scope.options.has("errexit")) {
    afterFailure({ ...frame, scope: cutShort });
    scope.merge([scope.fork(), cutShort]);
  }
  return status;
}

/** The right side of an `||` whose left side may or may not fail, perhaps while it was still in the folder `start`. */
function runFallback(command: PipelineNode, frame: Frame, run: RunPipeline, isGuard: boolean, start: string): Status {
  const succeeded = (inner: Frame): Status => {
    inner.scope.fallbackCwd = undefined;
    return true;
  };
  const failed = (inner: Frame): Status => {
    afterFailure(inner);
    if (!isGuard && inner.scope.cwd !== start && inner.analysis.reading.assumes("it fails before cd"))
      inner.scope.cwd = start;
    return run(command, inner);
  };
  // After `cd missing || true`, only the failure is what the disk foretells.
  if (frame.scope.fallbackCwd === undefined || isGuard) return either(frame, succeeded, failed);
  failed(frame);
  return undefined;
}
