// The process that answers ordinary calls, so that they need no Node of their own. It keeps nothing that a call depends on,
// and may end at any moment: whoever was waiting takes the cold path. This thread only listens; `thread.ts` does the work.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../engine/errors.ts";
import { recordFailure } from "../../system/failures.ts";
import { lstat } from "../../system/files.ts";
import { type Place, placeAt } from "../../system/place.ts";
import { projectRuntimesDir } from "../../system/self.ts";
import { buildAt, intactBytes } from "../install/build.ts";
import { readRecord } from "../install/record.ts";
import { type Address, addressFile, readAddress, startingFile, writeAddress } from "./address.ts";
import { receive } from "./connection.ts";
import { Queue } from "./queue.ts";

const WATCH_MS = 250;

/** Far above what it needs. Past this, a fresh start is the cure for whatever has piled up. */
const MAX_RESIDENT_BYTES = 300 * 1024 * 1024;

const token = (): string => randomBytes(16).toString("hex");

function checkBuild(runtime: string): void {
  const { files = { "build.json": "" } } = buildAt(runtime) ?? {};
  const damaged = Object.keys(files).find((name) => !intactBytes(join(runtime, name), files[name]));
  if (damaged) throw new Error(`${damaged} is missing or damaged`);
}

/** A project's runtime serves until it is deleted, and the person's own until another takes its place. */
const isInForce = (place: Place, runtime: string): boolean =>
  dirname(runtime) === projectRuntimesDir(place)
    ? fs.existsSync(runtime)
    : join(place.state, "runtime", readRecord(place).runtime?.folder ?? "") === runtime;

export async function reside(home: string, runtime: string): Promise<void> {
  const place = placeAt({ cwd: home, env: {}, home });
  const holdsAddress = (): boolean => readAddress(runtime)?.pid === process.pid;
  const leave = (): never => {
    if (holdsAddress()) fs.rmSync(addressFile(runtime), { force: true });
    // A plain exit would wait for a thread that is stuck in a system call.
    process.kill(process.pid, "SIGKILL");
    return process.exit();
  };
  const fail = (error: unknown): never => {
    if (isInForce(place, runtime)) recordFailure(place.state, "resident", messageOf(error));
    return leave();
  };
  process.on("uncaughtException", fail).on("SIGTERM", leave);

  const stamp = (): number | undefined => lstat(join(runtime, "hook.cjs"))?.ctimeMs;
  const stampAtStart = stamp();
  if (!isInForce(place, runtime)) leave();
  checkBuild(runtime);

  const thread = new Worker(join(runtime, "start.cjs"), {
    argv: ["thread", home],
    resourceLimits: { maxYoungGenerationSizeMb: 6, maxOldGenerationSizeMb: 256, stackSizeMb: 1 },
  });
  thread.on("error", fail).on("exit", leave);
  await once(thread, "message");
  const queue = new Queue(thread, () => fail("it hung, and was replaced"));

  const server = createServer({ noDelay: true });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const address: Address = { pid: process.pid, port, callerToken: token(), residentToken: token() };
  // A runtime that has changed on disk is for the cold path to judge.
  server.on("connection", (socket) =>
    stamp() === stampAtStart ? receive(socket, address, (call) => queue.serve(call)) : leave(),
  );
  writeAddress(runtime, address);
  fs.rmSync(startingFile(runtime), { force: true });

  setInterval(() => {
    if (!holdsAddress() || !isInForce(place, runtime) || process.memoryUsage.rss() > MAX_RESIDENT_BYTES) leave();
    fs.utimes(addressFile(runtime), new Date(), new Date(), () => {}); // shows that it is not hung
  }, WATCH_MS);
}
