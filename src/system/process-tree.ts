import childProcess from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expecting, UNREADABLE } from "./expected.ts";
import { errorCode, listNames } from "./files.ts";
import { type Env, nativeEnv } from "./place.ts";
import { system32 } from "./self.ts";

/** What was started: the leader of a new process group, and a variable that its descendants inherit. */
export interface ProcessTree {
  readonly leader: number;
  readonly mark: string;
  /** What it was started with. */
  readonly env: Env;
}

interface Listed {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  readonly isMarked: boolean;
}

function readProc(pid: string, name: string): string {
  // It may have ended, or be another user's.
  return expecting(UNREADABLE, () => fs.readFileSync(`/proc/${pid}/${name}`, "latin1")) ?? "";
}

/** A process that has ended does not count, even in a container where nothing ever reaps it. */
export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !/\) Z [^)]*$/.test(readProc(String(pid), "stat"));
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

function listFromProc(mark: string): Listed[] {
  return listNames("/proc").flatMap((pid) => {
    const stat = /^\d+$/.test(pid) ? readProc(pid, "stat") : "";
    // The program's name comes first, in brackets, and may hold any character.
    const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!state || state === "Z") return [];
    const isMarked = readProc(pid, "environ").includes(`${mark}=`);
    return { pid: Number(pid), parent: Number(parent), group: Number(group), isMarked };
  });
}

function listFromPs(mark: string): Listed[] {
  const args = ["-axww", process.platform === "darwin" ? "-E" : "-e", "-o", "pid=,ppid=,pgid=,state=,command="];
  const { stdout } = childProcess.spawnSync("/bin/ps", args, { encoding: "latin1", timeout: 1000, maxBuffer: 2 ** 27 });
  return (stdout ?? "").split("\n").flatMap((line) => {
    const [, pid, parent, group] = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+[^Z\s]/.exec(line) ?? [];
    if (!pid) return [];
    return { pid: Number(pid), parent: Number(parent), group: Number(group), isMarked: line.includes(`${mark}=`) };
  });
}

/**
 * The living processes of a tree: its group, whatever carries its mark, those of `known` that are left, and the
 * descendants of all these. Only one that has left the group, lost its parent and cleared its environment escapes.
 */
export function membersOf({ leader, mark }: ProcessTree, known: readonly number[] = []): number[] {
  if (process.platform === "win32") return [];
  const all = process.platform === "linux" ? listFromProc(mark) : listFromPs(mark);
  const roots = all.filter(({ pid, group, isMarked }) => group === leader || isMarked || known.includes(pid));
  const members = new Set(roots.map(({ pid }) => pid));
  for (const member of members) for (const { pid, parent } of all) if (parent === member) members.add(pid);
  return [...members];
}

/** Signals each process; a negative number stands for a group. One that has gone, or is another user's, is no error. */
export function signalAll(pids: readonly number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    expecting(["ESRCH", "EPERM"], () => process.kill(pid, signal));
  }
}

/** Ends a tree at once. It looks again after each round, since a process may start another while it is being found. */
export function killTree(tree: ProcessTree, known: readonly number[] = []): void {
  if (process.platform === "win32") {
    const taskkill = join(system32(nativeEnv(tree.env)), "taskkill.exe");
    childProcess.spawnSync(taskkill, ["/pid", String(tree.leader), "/t", "/f"], { windowsHide: true });
    return;
  }
  let members = membersOf(tree, known);
  signalAll([-tree.leader], "SIGKILL");
  for (let round = 0; round < 20 && members.length > 0; round++) {
    signalAll(members, "SIGKILL");
    members = membersOf(tree, members);
  }
}

export const sleepSync = (ms: number): void => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
