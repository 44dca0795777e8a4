// Starts the hook's bundle from V8's code cache, which saves a third of a cold call.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { expecting, MISSING, UNREADABLE } from "../system/expected.ts";
import { listNames, lstat, replaceFile, writeAtomically } from "../system/files.ts";
import { remembered } from "../system/remembered.ts";

export interface HookStart {
  readonly host: string;
  /** The home folder that `init` pinned. Without it, the environment's. */
  readonly home?: string;
  /** Whether a failure blocks, as the registered command says. Without it, the payload decides. */
  readonly failClosed?: boolean;
  readonly viaLauncher?: boolean;
  /** Called after a tool call, once the host has been released. */
  readonly keepCache?: Bundle["keepCache"];
}

export interface Bundle {
  serve(start: HookStart): void;
  /** Makes the cache if none fit, or throws. It holds the functions that have run, those in `rehearse` too. */
  readonly keepCache: (rehearse: () => void) => void;
}

const PART_BYTES = 96 * 1024;

/** Two builds or two versions of Node may be in use side by side. */
const KEEP_OTHERS_MS = 24 * 60 * 60 * 1000;

/**
 * A file's bytes if `twin` has the same; with itself as its twin, its half. One flipped bit can turn a deny into a pass, and
 * comparing with a copy finds it in a fraction of a hash's time. A small buffer spares the page faults of a large one.
 */
export function readTwice(file: string, twin: string): Buffer | undefined {
  const [first, second] = [fs.openSync(file, "r"), fs.openSync(twin, "r")];
  try {
    const { size } = fs.fstatSync(second);
    const length = file === twin ? size >> 1 : fs.fstatSync(first).size;
    if (length === 0 || size !== (file === twin ? 2 * length : length)) return undefined;
    const [bytes, part] = [Buffer.allocUnsafeSlow(length), Buffer.allocUnsafeSlow(PART_BYTES)];
    if (fs.readSync(first, bytes, 0, length, 0) !== length) return undefined;
    for (let at = 0; at < length; at += PART_BYTES) {
      const count = fs.readSync(second, part, 0, PART_BYTES, size - length + at);
      if (part.compare(bytes, at, Math.min(at + PART_BYTES, length), 0, count) !== 0) return undefined;
    }
    return bytes;
  } finally {
    for (const descriptor of [first, second]) fs.closeSync(descriptor);
  }
}

/** V8 does not check a cache's bytes, so the file holds them twice. */
const readCache = (file: string): Buffer | undefined => expecting(UNREADABLE, () => readTwice(file, file));

function removeOldCaches(dir: string): void {
  for (const name of listNames(dir).filter((each) => each.endsWith(".cache"))) {
    const ageMs = Date.now() - (lstat(join(dir, name))?.mtimeMs ?? 0);
    if (ageMs > KEEP_OTHERS_MS) fs.rmSync(join(dir, name), { force: true });
  }
}

/** `cacheStem` must be this build's alone: V8 would take another build's cache for a source of the same length. */
export function startBundle(file: string, source: Buffer, cacheStem: string): Bundle {
  const cacheFile = `${cacheStem}.${process.version}-${process.arch}.cache`;
  const cachedData = readCache(cacheFile);
  // The build makes the bundle one function, in ASCII, so that decoding it is only a copy.
  const script = new Script(source.toString("latin1"), { filename: file, cachedData });
  const bundle = { exports: {} as Pick<Bundle, "serve"> };
  script.runInThisContext()(bundle, remembered(Infinity, require), dirname(file)); // it asks for `node:path` 170 times

  const keepCache = (rehearse: () => void): void => {
    if ((cachedData && !script.cachedDataRejected) || !fs.existsSync(file)) return;
    rehearse();
    const data = script.createCachedData();
    const twice = Buffer.concat([data, data]);
    // Bringing back the bundle's own folder would undo an uninstall.
    if (dirname(cacheFile) === dirname(file)) expecting(MISSING, () => replaceFile(cacheFile, twice));
    else writeAtomically(cacheFile, twice);
    removeOldCaches(dirname(cacheFile));
  };
  return { serve: bundle.exports.serve, keepCache };
}
