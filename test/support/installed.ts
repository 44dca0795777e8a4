// Reaches into an installed runtime, to break it or to stand in for a part of it.
import fs from "node:fs";
import { emptyHome } from "./fixture.ts";
import { bashCall, cacheFile, install, runtimeFile } from "./product.ts";

export { cacheFile, runtimeFile };

/** An installed Pawl, and a project with a secret in it. */
export function guarded(name) {
  const fixture = emptyHome(name);
  fixture.write({ ".env": "API_KEY=not-real-51c09e7ab3d4\n" });
  return install(fixture);
}

export const harmless = (fixture) => bashCall(fixture, "ls");
export const harmful = (fixture) => bashCall(fixture, "cat .env");

/** Runs `code` ahead of the hook's own, as a bug in a build would: the check of the bundle's bytes still passes. */
export function injectIntoHook(fixture, code) {
  const source = fs.readFileSync(runtimeFile(fixture, "hook.cjs"), "utf8").replace("{", () => `{${code};\n`);
  for (const name of ["hook.cjs", "hook.cjs.copy"]) fs.writeFileSync(runtimeFile(fixture, name), source);
  fs.rmSync(cacheFile(fixture), { force: true });
}

export function flipBit(file) {
  const bytes = fs.readFileSync(file);
  bytes[Math.floor(bytes.length / 3)] ^= 1;
  fs.writeFileSync(file, bytes);
}

/** A process that has ended but was never reaped does not count. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
