import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../engine/errors.ts";
import type { Restart } from "../hosts/host.ts";
import { hostById } from "../hosts/index.ts";
import { SAVED_OUTPUT } from "../protocol/events.ts";
import { expecting, UNREADABLE } from "../system/expected.ts";
import { recordingFailure } from "../system/failures.ts";
import { type Env, nativeEnv, placeAt } from "../system/place.ts";
import { isExecutable } from "../system/self.ts";
import { lazy } from "../system/values.ts";
import { answer, bringsOutput, failed, type HookReply, type HookRequest, withFailureMode } from "./answer.ts";
import type { HookStart } from "./bundle.ts";
import { DEADLINE_SECONDS, toHost, toLauncher } from "./channel.ts";
import { isProbe, MAX_PAYLOAD_BYTES } from "./payload.ts";
import { spawnResident } from "./resident/spawn.ts";
import { readUpTo } from "./stdio.ts";
import { warmUp } from "./warm-up.ts";
import { startWatchdog } from "./watchdog.ts";

/** The longest that a host is kept for subscribers. The journal needs a few milliseconds; slower ones go on alone. */
const GRACE_MS = 200;

/** The launcher renames the variables that would change how Node itself runs. */
const HELD = "PAWL_HELD_";

/** Answers the one event on stdin, then exits. However the process ends, short of a signal, it replies exactly once. */
export function serve(start: HookStart): void {
  const { home = homedir(), failClosed, viaLauncher, keepCache } = start;
  const channel = viaLauncher ? toLauncher() : toHost;
  let request: HookRequest = {
    host: withFailureMode(hostById(start.host), failClosed),
    payload: "",
    cwd: workingFolder() ?? home,
    env: hostEnv(),
    home,
    heartbeat: viaLauncher ? channel.heartbeat : () => watchdog()?.(),
    restart: restartFor(start.host, home, viaLauncher),
  };

  // People's hooks run in this process. One that exits has failed, and the rest must still have their say.
  const exit = process.exit.bind(process);
  process.exit = () => {
    throw new Error("it called process.exit");
  };

  let sent: HookReply | undefined;
  const finish = async (reply: HookReply): Promise<void> => {
    if (sent) return;
    channel.send(reply);
    sent = reply;
    // Nothing happened in a probe, so subscribers must not hear of it.
    if (!isProbe(request.payload)) {
      setTimeout(channel.release, GRACE_MS).unref();
      await reply.settled();
      channel.release();
      if (viaLauncher) spawnResident(placeAt(request), __dirname);
    }
    if (keepCache && request.host.mustFailClosed(request.payload)) {
      const rehearse = (): void => warmUp(placeAt(request));
      recordingFailure(join(home, ".pawl"), "cache", () => keepCache(rehearse));
    }
    exit(reply.code);
  };
  const fail = (cause: string): void => {
    const reply = failed(request, cause);
    void (sent ? reply.settled() : finish(reply));
  };

  // A host shows the output of a call if its hook hangs. The first heartbeat comes before anybody's code runs.
  const watchdog = lazy(() => {
    const giveUp = (): void =>
      sent ? undefined : channel.send(failed(request, `it gave no answer in ${DEADLINE_SECONDS} seconds`));
    return bringsOutput(request) ? startWatchdog(DEADLINE_SECONDS * 1000, giveUp) : undefined;
  });

  process.on("uncaughtException", (error, origin) => {
    // A promise that somebody's hook forgot holds nothing up. Giving up over it would skip redaction and the gates.
    const goesOn = origin === "unhandledRejection" && !request.host.mustFailClosed(request.payload);
    if (goesOn) void failed(request, messageOf(error)).settled();
    else fail(messageOf(error));
  });
  process.on("exit", () => {
    if (!sent) fail("it ended before it had an answer");
    process.exitCode = sent?.code ?? 2;
  });
  try {
    request = { ...request, payload: readUpTo(0, MAX_PAYLOAD_BYTES).toString() };
    void answer(request).then(finish);
  } catch (error) {
    fail(`its input could not be read (${messageOf(error)})`);
  }
}

/** Through the launcher if that is how this run came, since it may find the resident. */
function restartFor(host: string, home: string, viaLauncher = false): Restart {
  const args = [host, SAVED_OUTPUT, "block"];
  if (viaLauncher) {
    // A project's runtime holds its own launcher.
    const script = join(existsSync(join(__dirname, "hook.bash")) ? __dirname : join(home, ".pawl"), "hook.bash");
    return { script, argv: [isExecutable("/bin/bash") ? "/bin/bash" : "bash", "-p", script, ...args], success: 77 };
  }
  const [, script = "", route] = process.argv;
  return { script, argv: [process.execPath, script, ...(route === "hook" ? ["hook", host] : args)], success: 0 };
}

/** `undefined` once the folder has been deleted. */
function workingFolder(): string | undefined {
  return expecting(UNREADABLE, () => process.cwd());
}

/** The environment as the host gave it, which is the one that children should get. */
function hostEnv(): Env {
  const env = { ...process.env };
  for (const name of Object.keys(env).filter((key) => key.startsWith(HELD))) {
    env[name.slice(HELD.length)] = env[name];
    delete env[name];
  }
  return nativeEnv(env);
}
