import { errorCode } from "../system/files.ts";
import { TIMED_OUT, withinTimeLimit } from "../system/time-limit.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Action } from "./action.ts";
import { Analysis, Unreadable } from "./analysis.ts";
import type { Effect } from "./effect.ts";
import { changeFile } from "./file-actions.ts";
import type { Frame, Runner, Sink } from "./frame.ts";
import { Invocation } from "./invocation.ts";
import { unmarked } from "./marks.ts";
import { describeOpaque } from "./opaque.ts";
import type { Programs } from "./programs/program.ts";
import { combined, destroys, forEachReading, type Reading } from "./readings.ts";
import { runnerWith } from "./runner.ts";
import { Scope } from "./scope.ts";
import { filesAt, shareFiles } from "./sharing.ts";
import { byName } from "./tables.ts";

const TIME_LIMIT_MS = 2200;

/** For a second try, when the first spent most of its time waiting for a processor. A busy machine is no reason to ask. */
const STARVED_LIMIT_MS = 6000;

/** What a tool call would do, in order. It runs nothing, throws nothing over its input, and always ends in time. */
export function analyse(
  actions: readonly Action[],
  workspace: Workspace,
  hostPrograms: readonly Programs[],
): readonly Effect[] {
  if (actions.length === 0) return [];
  const runner = runnerWith(byName(...hostPrograms));
  const before = process.cpuUsage();
  const { effects, timedOut } = attempt(actions, workspace, runner, TIME_LIMIT_MS);
  if (!timedOut) return effects;
  const { user, system } = process.cpuUsage(before);
  const wasStarved = (user + system) / 1000 < TIME_LIMIT_MS / 2;
  return wasStarved ? attempt(actions, workspace, runner, STARVED_LIMIT_MS).effects : effects;
}

function attempt(
  actions: readonly Action[],
  workspace: Workspace,
  runner: Runner,
  limitMs: number,
): { effects: readonly Effect[]; timedOut: boolean } {
  const analyses: Analysis[] = [];
  const follow = (reading: Reading): void => {
    const analysis = new Analysis(workspace, reading);
    const toModel: Sink = { write: (text) => analysis.disclose(text), wanted: false };
    analyses.push(analysis);
    for (const action of actions) {
      const scope = new Scope(analysis, workspace.place.cwd);
      perform(action, { analysis, runner, scope, stdin: undefined, stdout: toModel, stderr: toModel });
    }
  };
  let timedOut = false;
  try {
    withinTimeLimit(limitMs, () => forEachReading(follow));
  } catch (error) {
    timedOut = errorCode(error) === TIMED_OUT;
    if (analyses.length === 0) analyses.push(new Analysis(workspace));
    // Running out of time for the other readings of a call that destroys nothing is no reason to ask.
    const isHarmless = timedOut && analyses.length > 1 && !analyses[0]?.effects.some(mayDestroy);
    if (!isHarmless) analyses.at(-1)?.emit({ kind: "unreadable", why: timedOut ? "size" : limitBehind(error) });
  }
  return { effects: combined(analyses.map(({ copies }) => copies.weave())), timedOut };
}

const mayDestroy = (effect: Effect): boolean => destroys(effect) || /^(?:delete-unknown|destroy)$/.test(effect.kind);

function perform(action: Action, frame: Frame): void {
  const { analysis, runner } = frame;
  const call = new Invocation(action.kind, [], frame);
  const { home, cwd } = analysis.workspace.place;
  const path = "path" in action ? unmarked(action.path).replace(/^~(?=[\\/]|$)/, () => home) : cwd;
  analysis.source = action.kind;

  switch (action.kind) {
    case "shell":
      frame.scope.shell = "agent's";
      if (action.folderUnknown) frame.scope.guessedFolder = cwd;
      runner.script(unmarked(action.command), action.dialect, frame);
      if (action.inBackground) analysis.emit({ kind: "background" });
      break;
    case "read":
      call.print(call.disk.read(path));
      break;
    case "write":
      changeFile(call, { ...action, path, content: unmarked(action.content) });
      break;
    case "move":
      changeFile(call, { ...action, path, to: unmarked(action.to) });
      break;
    case "edit":
    case "delete":
      changeFile(call, { ...action, path });
      break;
    case "search": {
      const glob = action.glob ? ["--glob", action.glob] : [];
      call.exec(["rg", "--hidden", ...glob, "-e", unmarked(action.pattern), "--", path]);
      break;
    }
    case "publish":
      call.send(call.disk.readAll(path), "a published page");
      shareFiles(call, filesAt(call, path), "a published page");
      break;
    case "discard-worktree":
      call.disk.remove(analysis.workspace.repositoryAt(cwd)?.root ?? cwd, { recursive: true, sweeping: true });
      break;
    case "opaque":
      describeOpaque(call, action.name, action.input);
      break;
  }
}

/** Which limit an error stands for. Any other error is a fault in Pawl, and is thrown on so that the call is blocked. */
function limitBehind(error: unknown): Unreadable["why"] {
  if (error instanceof Unreadable) return error.why;
  if (error instanceof RangeError) return /call stack/.test(error.message) ? "nesting" : "size";
  throw error;
}
