import { resolve } from "node:path";
import { environmentForChecks } from "../../effects/checks/environment.ts";
import { reportsSince } from "../../effects/output/reports.ts";
import { type Findings, Scanner } from "../../effects/output/scanner.ts";
import type { Gate } from "../../system/config/schema.ts";
import type { Env } from "../../system/place.ts";
import { describeEnding, type Ending, runShell } from "../../system/process.ts";
import { oneLine } from "../../system/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { CleanLines } from "./clean-lines.ts";
import { Log } from "./logs.ts";

/** One run of one gate. Its texts are masked and safe to show. */
export interface Run extends Findings {
  readonly v: 1;
  /** An `unfinished` run says nothing about the code. A `flaky` one passed on a tree on which it had failed. */
  readonly status: "passed" | "failed" | "unfinished" | "flaky";
  /** Such as "exited with code 1". */
  readonly ending: string;
  readonly log: string;
  readonly ms: number;
  readonly finishedAt: number;
}

export interface RunOptions {
  readonly signal?: AbortSignal;
  /** The time by which the gate must have ended, whatever its own timeout. */
  readonly deadline?: number;
  /** Somewhere to run other than the work tree. */
  readonly stage?: Stage;
}

/** Translates between a work tree and the place in which a gate runs in its stead. */
export interface Stage {
  readonly env: Env;
  inward(text: string): string;
  outward(output: string): string;
}

const DEFAULT_TIMEOUT_SECONDS = 300;

const NO_FINDINGS: Findings = { failures: [], omitted: 0, tail: "" };

/** A run that never came to say anything about the code. */
export const unfinishedRun = (ending: string, log = ""): Run => ({
  v: 1,
  status: "unfinished",
  ending,
  ...NO_FINDINGS,
  log,
  ms: 0,
  finishedAt: Date.now(),
});

/** What a shell exits with when a program is missing or cannot be executed. */
const NOT_RUNNABLE = process.platform === "win32" ? [9009] : [126, 127];

/** Outside a batch file cmd.exe exits with 1, as a failing check does, so only its words tell. */
const CMD_COMPLAINT = /is not recognized as an internal or external command/;

function whyNotRunnable(code: number, tail: string): string | undefined {
  const lastWith = (words: RegExp): string | undefined => tail.split("\n").findLast((line) => words.test(line));
  const complaint = process.platform === "win32" && code !== 0 ? lastWith(CMD_COMPLAINT) : undefined;
  if (complaint || !NOT_RUNNABLE.includes(code)) return complaint;
  return lastWith(/not found|denied|No such/i) ?? `exit code ${code}`;
}

/** Runs a gate, with no cache. `folder` is the project's folder in the work tree that is to be checked. */
export async function runGate(
  gate: Gate,
  folder: string,
  { place, secrets }: Workspace,
  { signal, deadline = Infinity, stage }: RunOptions = {},
): Promise<Run> {
  const startedAt = Date.now();
  const timeoutMs = Math.max(Math.min((gate.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000, deadline - startedAt), 0);
  const cwd = resolve(folder, gate.cwd ?? ".");
  const log = new Log(place.state, gate.name);
  const { env, inward, outward }: Stage = stage ?? { env: place.env, inward: String, outward: String };
  const clean = (text: string): string => secrets.mask(outward(text));
  const scanner = new Scanner(cwd);
  const output = new CleanLines(clean, (lines) => {
    log.add(lines);
    scanner.add(lines);
  });

  let ending: Ending;
  try {
    ending = await runShell({
      command: inward(gate.run),
      cwd: inward(cwd),
      env: environmentForChecks(env),
      timeoutMs,
      signal,
      onOutput: (text) => output.write(text),
      endLeftovers: true,
    });
    output.end();
  } finally {
    log.close(scanner.finish().tail);
  }

  const reports = statusOf(ending) === "failed" ? reportsSince(startedAt, inward(cwd), inward(gate.run)) : [];
  const findings = scanner.finish(reports.map(clean));
  if (ending.kind === "exited" && findings.failures.length === 0) {
    const cause = whyNotRunnable(ending.code, findings.tail);
    if (cause) ending = { kind: "not-started", cause };
  }
  const status = statusOf(ending);
  // A parser may have decoded a secret that the masker could not see.
  const failures = findings.failures.map((each) => ({
    ...each,
    name: secrets.mask(each.name),
    message: secrets.mask(each.message),
  }));
  return {
    v: 1,
    status,
    ending: oneLine(describeEnding(ending, timeoutMs), 300),
    ...(status === "passed" ? NO_FINDINGS : { ...findings, failures }),
    log: log.path,
    ms: Date.now() - startedAt,
    finishedAt: Date.now(),
  };
}

function statusOf(ending: Ending): Run["status"] {
  if (ending.kind === "exited") return ending.code === 0 ? "passed" : "failed";
  return ending.kind === "signalled" ? "failed" : "unfinished";
}
