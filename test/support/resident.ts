import fs from "node:fs";
import { expect, vi } from "vitest";
import { harmful, harmless, isRunning, runtimeFile } from "./installed.ts";
import { installedHook } from "./product.ts";
import { eventually } from "./wait.ts";

/** The `pid`, `port`, `callerToken` and `residentToken` that the launcher would use; `undefined` if there are none. */
export function addressOf(fixture) {
  const file = runtimeFile(fixture, "resident");
  if (!fs.existsSync(file)) return undefined;
  const [pid, port, callerToken, residentToken] = fs.readFileSync(file, "utf8").trim().split(" ");
  return { pid: Number(pid), port: Number(port), callerToken, residentToken };
}

/** Makes calls until a resident is running, and returns its address. */
export const warm = (fixture) =>
  vi.waitUntil(
    () => {
      const address = addressOf(fixture);
      if (address && isRunning(address.pid)) return address;
      installedHook(fixture, harmless(fixture));
      return undefined;
    },
    { timeout: 60_000, interval: 300 },
  );

/** Runs `work` while no cold process can start, so whatever answers is the resident. */
export function withoutColdPath(fixture, work) {
  const file = runtimeFile(fixture, "start.cjs");
  fs.renameSync(file, `${file}.away`);
  try {
    return work();
  } finally {
    fs.renameSync(`${file}.away`, file);
  }
}

export const gone = ({ pid }) => eventually(() => expect(isRunning(pid)).toBe(false));

export function expectRightAnswers(fixture) {
  expect(installedHook(fixture, harmless(fixture))).toMatchObject({ status: 0, stdout: "" });
  expect(installedHook(fixture, harmful(fixture))).toMatchObject({ status: 0, verdict: "deny" });
}
