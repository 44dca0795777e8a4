// The launcher's deadline, for a hook that runs without one. A timer would not fire in an endless loop, so a thread keeps time.
import { Worker } from "node:worker_threads";

const ON_HANG = "pawl.hang";

/** Only the inspector can run code on a thread that is busy. */
const THREAD = `
const { beats, limitMs } = require("node:worker_threads").workerData;
while (Atomics.wait(beats, 0, Atomics.load(beats, 0), limitMs) !== "timed-out");
const session = new (require("node:inspector").Session)();
session.connectToMainThread();
session.post("Runtime.evaluate", { expression: 'globalThis[Symbol.for("${ON_HANG}")]()' });
setInterval(() => {}, limitMs);`;

/**
 * Calls `onHang` once the returned heartbeat has not been called for `limitMs`, and then ends the process with code 0.
 * `onHang` cannot wait for anything.
 */
export function startWatchdog(limitMs: number, onHang: () => void): () => void {
  const beats = new Int32Array(new SharedArrayBuffer(4));
  Reflect.set(globalThis, Symbol.for(ON_HANG), () => {
    onHang();
    Reflect.get(process, "reallyExit")(0); // `exit` would wait for the inspector to leave
  });
  new Worker(THREAD, { eval: true, workerData: { beats, limitMs } }).unref();
  return () => {
    Atomics.add(beats, 0, 1);
    Atomics.notify(beats, 0);
  };
}
