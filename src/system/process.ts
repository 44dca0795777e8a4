import childProcess, { type ChildProcess } from "node:child_process";
import type { Writable } from "node:stream";
import { messageOf } from "../engine/errors.ts";
import type { CommandHandler } from "./config/hook-types.ts";
import { HUNG_UP, isOneOf } from "./expected.ts";
import { lstat, realPath } from "./files.ts";
import { type Env, nativeEnv } from "./place.ts";
import { killTree, membersOf, type ProcessTree, signalAll } from "./process-tree.ts";
import { shellQuote } from "./text.ts";
import { startOnWindows } from "./windows-process.ts";

export interface ShellRequest {
  /** A line for the shell, or a program and its arguments, into which no shell reads anything. */
  readonly command: string | readonly string[];
  readonly cwd: string;
  readonly env: Env;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
  /** Standard input, empty unless given. A function gets the open stream at once, and must end it. */
  readonly input?: string | ((stdin: Writable) => void);
  /** Hears the output as it comes. If it throws, the command is ended and `runShell` rejects. */
  readonly onOutput: (text: string) => void;
  /** Without this, standard error is part of the output, in the order in which both were written. */
  readonly onStderr?: (text: string) => void;
  /** Ends what the command leaves in its process group when it exits. A daemon is spared, and Windows has no groups. */
  readonly endLeftovers?: boolean;
}

export type Ending =
  | { readonly kind: "exited"; readonly code: number }
  | { readonly kind: "signalled"; readonly signal: string }
  | { readonly kind: "timed-out" }
  | { readonly kind: "cancelled" }
  | { readonly kind: "not-started"; readonly cause: string };

/** How long a command gets to clean up after SIGTERM. */
const GRACE_MS = 1000;

/** How long output is awaited after an exit: something left in the background may hold the pipe open for ever. */
const DRAIN_MS = 500;

const POLL_MS = 50;
const FATAL_SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP"] as const;

/** Waits on descriptor 3. If that closes without a line, Pawl was killed outright, and the group goes with it. */
const WATCHDOG = "( (read _ <&3 || kill -s KILL 0) </dev/null >/dev/null 2>&1 & )";

interface Tie {
  /** Absent until the command has started. */
  tree?: ProcessTree;
}

const running = new Set<Tie>();

function killRunning(): void {
  for (const { tree } of running) if (tree) killTree(tree);
}

function onFatalSignal(signal: NodeJS.Signals): void {
  killRunning();
  if (process.listenerCount(signal) > 1) return; // whoever else listens decides whether the process ends
  process.off(signal, onFatalSignal);
  process.kill(process.pid, signal);
}

/**
 * Has a tree end when this process does. Returns the function that lets it go.
 * Call it before the start: a signal that came just after that would find nobody listening.
 */
function tieToProcess(tie: Tie): () => void {
  const listen = (how: "on" | "off"): void => {
    process[how]("exit", killRunning);
    for (const signal of FATAL_SIGNALS) process[how](signal, onFatalSignal);
  };
  if (running.add(tie).size === 1) listen("on");
  return () => {
    if (running.delete(tie) && running.size === 0) listen("off");
  };
}

function start({ command, cwd, env, onStderr }: ShellRequest, mark: string): ChildProcess {
  const options = { cwd, env: nativeEnv({ ...env, PWD: cwd, [mark]: "1" }) };
  if (process.platform === "win32") return startOnWindows(command, options);
  const line = typeof command === "string" ? command : `exec ${command.map(shellQuote).join(" ")}`;
  const script = `${WATCHDOG}; exec /bin/sh -c "$1" 3<&- ${onStderr ? "" : "2>&1"}`;
  return childProcess.spawn("/bin/sh", ["-c", script, "sh", line], {
    ...options,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
}

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

async function endGently(tree: ProcessTree): Promise<void> {
  let members = membersOf(tree);
  signalAll(members, "SIGTERM");
  for (let waited = 0; waited < GRACE_MS && members.length > 0; waited += POLL_MS) {
    await sleep(POLL_MS);
    members = membersOf(tree, members);
  }
  killTree(tree, members);
}

/**
 * Runs a command in `/bin/sh`, or in `cmd.exe` on Windows. A timeout, an abort and the end of this process each end
 * everything that the command started.
 */
export async function runShell(request: ShellRequest): Promise<Ending> {
  const { cwd, signal, onOutput, onStderr = onOutput } = request;
  if (signal?.aborted) return { kind: "cancelled" };
  if (!lstat(realPath(cwd))?.isDirectory()) return { kind: "not-started", cause: `there is no folder ${cwd}` };

  const mark = `PAWL_RUN_${process.pid}_${Math.random().toString(36).slice(2)}`;
  const tie: Tie = {};
  const untie = tieToProcess(tie);
  let child: ChildProcess;
  try {
    child = start(request, mark);
    if (child.pid === undefined) throw await new Promise((resolve) => child.once("error", resolve));
  } catch (error) {
    untie();
    return { kind: "not-started", cause: messageOf(error) };
  }
  const tree = { leader: child.pid, mark, env: request.env };
  tie.tree = tree;
  const closed = new Promise((resolve) => child.once("close", resolve));
  let fault: { readonly error: unknown } | undefined;
  const onStreamError = (error: Error): void => {
    if (!isOneOf(error, HUNG_UP)) fault ??= { error }; // a command may exit without reading
  };
  for (const stream of child.stdio) stream?.on("error", onStreamError);
  if (typeof request.input === "function") request.input(child.stdin as Writable);
  else child.stdin?.end(request.input ?? "");

  const timers: NodeJS.Timeout[] = [];
  const after = (ms: number): Promise<void> => new Promise((resolve) => timers.push(setTimeout(resolve, ms)));
  const listening = new AbortController();
  const ending = await new Promise<Ending>((resolve) => {
    const forward = (hear: (text: string) => void) => (text: string) => {
      try {
        if (!fault) hear(text);
      } catch (error) {
        fault = { error };
        resolve({ kind: "cancelled" });
      }
    };
    child.stdout?.setEncoding("utf8").on("data", forward(onOutput));
    child.stderr?.setEncoding("utf8").on("data", forward(onStderr));
    child.once("exit", (code, name) =>
      resolve(code === null ? { kind: "signalled", signal: String(name) } : { kind: "exited", code }),
    );
    signal?.addEventListener("abort", () => resolve({ kind: "cancelled" }), { signal: listening.signal });
    void after(Math.min(request.timeoutMs, 2 ** 31 - 1)).then(() => resolve({ kind: "timed-out" }));
  });

  if (ending.kind !== "exited") await endGently(tree);
  else if (request.endLeftovers && process.platform !== "win32") signalAll([-tree.leader], "SIGKILL");
  (child.stdio[3] as Writable | undefined)?.end("\n");
  // A turn of the event loop after the timer lets in output that was already waiting.
  await Promise.race([closed, after(DRAIN_MS).then(() => sleep(POLL_MS))]);
  for (const stream of child.stdio) stream?.destroy();
  for (const timer of timers) clearTimeout(timer);
  listening.abort();
  untie();
  if (fault) throw fault.error;
  return ending;
}

/** Completes a sentence about a command, such as "exited with code 1". */
export function describeEnding(ending: Ending, timeoutMs: number): string {
  switch (ending.kind) {
    case "exited":
      return `exited with code ${ending.code}`;
    case "signalled":
      return `was ended by ${ending.signal}`;
    case "timed-out":
      return `timed out after ${Math.round(timeoutMs / 100) / 10} s`;
    case "cancelled":
      return "was cancelled";
    case "not-started":
      return `could not start: ${ending.cause}`;
  }
}

/** A handler's command for `runShell`. */
export function handlerCommand({ command, args, shell }: CommandHandler): ShellRequest["command"] {
  if (args) return [command, ...args];
  const powershell = process.platform === "win32" ? "powershell" : "pwsh";
  return shell === "powershell" ? [powershell, "-NoProfile", "-NonInteractive", "-Command", command] : command;
}
