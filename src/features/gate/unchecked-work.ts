import fs from "node:fs";
import { dirname, join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { listNames, lstat, makePrivateDir, removeTree } from "../../system/files.ts";
import { fileNameFor } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { type AgentSession, sessionDir } from "../../system/session.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import type { MomentId } from "../../workspace/recorder/moment.ts";
import { currentWorkTree } from "../../workspace/work-trees.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** A work tree before an agent could have changed it, or why that could not be recorded. */
export type Start = { readonly v: 1; readonly root: string } & (
  | { readonly moment: MomentId }
  | { readonly problem: string }
);

/** What an agent has been told in the refusals so far. */
export interface Progress {
  readonly v: 1;
  readonly refusals: number;
  /** The identities of the failures whose messages it has had. */
  readonly told: readonly string[];
  /** The identities of all that it has been refused for, and the marks of the silencing comments at the first refusal. */
  readonly refusedFor?: readonly string[];
  readonly silencers?: readonly string[];
  /** The tampering for which it has been refused. */
  readonly named: readonly string[];
  /** Each gate that failed at the last refusal, with the tree as that refusal left it. */
  readonly failed: readonly { readonly gate: string; readonly root: string; readonly key: string }[];
}

interface Handoff {
  readonly v: 1;
  readonly reason: string;
}

const NO_PROGRESS_YET: Progress = { v: 1, refusals: 0, told: [], named: [], failed: [] };

const TURN_NAME = /^(?:main$|agent-)/;

interface Owner {
  readonly place: Place;
  readonly session: Pick<AgentSession, "host" | "id">;
}

/** Where the gates keep what they know of one session. */
export const gatesDir = ({ place, session }: Owner): string => join(sessionDir(place.state, session), "gates");

/** Whether a session has made calls that its gates have still to check. */
export const hasUncheckedWork = (owner: Owner): boolean =>
  listNames(gatesDir(owner)).some((name) => TURN_NAME.test(name));

export const hasSubagentAtWork = (ctx: EventContext): boolean =>
  listNames(gatesDir(ctx)).some((name) => name.startsWith("agent-"));

/**
 * One agent's unchecked work. It opens with the first call that could write, and closes only when a stop is let
 * through, so it outlasts an interruption. Each fact has a file of its own, since calls run in parallel.
 */
export class UncheckedWork {
  readonly #dir: string;

  private constructor(dir: string) {
    this.#dir = dir;
  }

  /** With no `agent`, the turn of the session's main agent. */
  static of(ctx: EventContext, agent: string | undefined): UncheckedWork {
    return new UncheckedWork(join(gatesDir(ctx), agent === undefined ? "main" : `agent-${fileNameFor(agent)}`));
  }

  /** The open turns of all sessions. The one that was last opened, refused or handed off comes first. */
  static all(state: string): UncheckedWork[] {
    return listNames(join(state, "sessions"))
      .map((session) => join(state, "sessions", session, "gates"))
      .flatMap((dir) => listNames(dir).flatMap((name) => (TURN_NAME.test(name) ? join(dir, name) : [])))
      .map((dir) => ({ dir, time: lstat(dir)?.mtimeMs ?? 0 }))
      .sort((a, b) => b.time - a.time)
      .map(({ dir }) => new UncheckedWork(dir));
  }

  covers(root: string): boolean {
    return [this.#startFile("own", root), this.#startFile("delegated", root)].some((file) => lstat(file));
  }

  /** Whether a work tree's start is on record. One that was a subagent's becomes this agent's own. */
  claim(root: string): boolean {
    const [own, delegated] = [this.#startFile("own", root), this.#startFile("delegated", root)];
    if (lstat(own)) return true;
    if (!lstat(delegated)) return false;
    makePrivateDir(dirname(own));
    fs.copyFileSync(delegated, own);
    return true;
  }

  /** Records a start, unless there is an earlier one. A `delegated` start is that of a subagent's work. */
  open(start: Start, whose: "own" | "delegated"): void {
    const file = this.#startFile(whose, start.root);
    if (!lstat(file) && !lstat(this.#startFile("own", start.root))) writeDocument(file, start);
  }

  isOpen(): boolean {
    return lstat(this.#dir) !== undefined;
  }

  /** The work trees that this agent answers for. A subagent's work counts only in the tree that this agent is in. */
  starts(current: string): Start[] {
    const files = listNames(join(this.#dir, "own"))
      .filter((name) => name.endsWith(".json"))
      .map((name) => join(this.#dir, "own", name));
    const delegated = this.#startFile("delegated", current);
    if (lstat(delegated) && !files.includes(this.#startFile("own", current))) files.push(delegated);
    const problem = "the record of how this turn began is damaged";
    return files.map((file) => readDocument<Start>(file, 1) ?? { v: 1, root: current, problem });
  }

  progress(): Progress {
    return readDocument<Progress>(join(this.#dir, "progress.json"), 1) ?? NO_PROGRESS_YET;
  }

  saveProgress(progress: Progress): void {
    writeDocument(join(this.#dir, "progress.json"), progress);
  }

  handoff(): string | undefined {
    return readDocument<Handoff>(join(this.#dir, "handoff.json"), 1)?.reason;
  }

  handOff(reason: string): void {
    writeDocument<Handoff>(join(this.#dir, "handoff.json"), { v: 1, reason });
  }

  /** The person has spoken: the agent gets its attempts afresh, and still answers for what is unchecked. */
  renew(): void {
    for (const name of ["progress.json", "handoff.json"]) fs.rmSync(join(this.#dir, name), { force: true });
  }

  close(): void {
    removeTree(this.#dir);
  }

  #startFile(whose: "own" | "delegated", root: string): string {
    return join(this.#dir, whose, `${fileNameFor(root)}.json`);
  }
}

/**
 * Records a handoff from the command itself, and returns whether there was unchecked work to hand off.
 * A hook that saw the call has tied it to its agent already. If none did, as when a script or the person runs the
 * command, it goes to the turn in this work tree that was last active, and to no other.
 */
export function handOff(workspace: Workspace, reason: string): boolean {
  const turns = UncheckedWork.all(workspace.place.state);
  const root = currentWorkTree(workspace);
  const here = turns.filter((turn) => turn.covers(root));
  const turn = turns.find((each) => each.handoff() === reason) ?? here[0];
  turn?.handOff(reason);
  return turn !== undefined;
}
