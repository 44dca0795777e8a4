import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { tempDir } from "../support/fixture.ts";
import { flipBit, guarded, harmful, runtimeFile } from "../support/installed.ts";
import { dist, init, installedHook, pawl, run, settingsFile } from "../support/product.ts";

const INIT = ["init", "--host", "claude-code", "--yes"];
const read = (file) => fs.readFileSync(file, "utf8");
const ownCommand = ({ state }) => path.join(state, "bin/pawl");

/** A copy of the build that differs from it, as the next release would. */
function nextRelease() {
  const dir = tempDir();
  fs.cpSync(dist, dir, { recursive: true });
  fs.appendFileSync(path.join(dir, "hook.cjs"), "\n");
  const manifest = JSON.parse(read(path.join(dir, "build.json")));
  manifest.files["hook.cjs"] = createHash("sha256")
    .update(read(path.join(dir, "hook.cjs")))
    .digest("hex");
  fs.writeFileSync(path.join(dir, "build.json"), JSON.stringify({ ...manifest, version: "9.0.0", id: "9.0.0-next" }));
  return path.join(dir, "cli.cjs");
}

describe("the next release's init", () => {
  test("upgrades without touching the settings, and the hook outlives the package", () => {
    const fixture = guarded();
    const [settings, oldRuntime, next] = [read(settingsFile(fixture)), runtimeFile(fixture), nextRelease()];
    expect(run(fixture, process.execPath, [next, "doctor"]).stdout).toContain("The runtime is stale");
    expect(run(fixture, process.execPath, [next, ...INIT]).status).toBe(0);
    fs.rmSync(path.dirname(next), { recursive: true });

    expect(read(settingsFile(fixture))).toBe(settings);
    expect(run(fixture, ownCommand(fixture), ["--version"]).stdout).toBe("9.0.0\n");
    expect(installedHook(fixture, harmful(fixture))).toMatchObject({ status: 0, verdict: "deny" });

    // A hook that is still running needs the replaced runtime, so that goes only at a later upgrade.
    fs.utimesSync(oldRuntime, 0, 0);
    const replaced = runtimeFile(fixture);
    init(fixture);
    expect([oldRuntime, replaced].map((dir) => fs.existsSync(dir))).toEqual([false, true]);
  });

  test("does not switch to a package that is damaged", () => {
    const [fixture, next] = [guarded(), nextRelease()];
    flipBit(path.join(path.dirname(next), "hook.cjs"));
    expect(run(fixture, process.execPath, [next, ...INIT]).stderr).toContain("hook.cjs is missing or damaged");
    expect(pawl(fixture, ["doctor"]).status).toBe(0);
  });
});
