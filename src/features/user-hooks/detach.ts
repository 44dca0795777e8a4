import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Place } from "../../system/place.ts";
import type { AgentSession } from "../../system/session.ts";
import { jsonOf } from "../../system/values.ts";
import type { Background, HandlerRun } from "./run.ts";

export interface BackgroundRun {
  readonly run: HandlerRun;
  readonly place: Place;
  readonly session: AgentSession;
}

/**
 * Hands an `async` handler to a process that no host waits for, and that ends with the handler's timeout at the latest.
 * The environment travels as data, so that nothing in it changes how Node itself runs.
 */
export const detach: Background = async (run, { place, session }) => {
  const child = spawn(process.execPath, [join(__dirname, "background.cjs"), place.home], {
    cwd: place.home,
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  });
  await once(child, "spawn");
  child.unref();
  await once(child.stdin.end(jsonOf({ run, place, session } satisfies BackgroundRun)), "finish");
};
