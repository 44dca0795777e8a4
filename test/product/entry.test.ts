import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { createFixture, emptyHome, writeFiles } from "../support/fixture.ts";
import { guarded } from "../support/installed.ts";
import {
  bashCall,
  cli,
  dist,
  event,
  installedHook,
  interpret,
  run,
  spawnHook,
  spawnPawl,
  start,
  startPawl,
} from "../support/product.ts";
import { warm, withoutColdPath } from "../support/resident.ts";

const NOTE_WHAT_LOADED = `process.on("exit", () => require("node:fs").writeFileSync("loaded.json",
  JSON.stringify({ builtins: process.moduleLoadList, files: Object.keys(require.cache) })));`;

test("an ordinary call loads one bundle, and none of the slow modules", () => {
  const fixture = createFixture();
  fixture.write({ "note.cjs": NOTE_WHAT_LOADED });
  const input = JSON.stringify(bashCall(fixture, "ls -l src | head"));
  const result = run(fixture, process.execPath, ["-r", "./note.cjs", cli, "hook", "claude-code"], { input });
  expect(result).toEqual({ status: 0, stdout: "", stderr: "" });

  const { builtins, files } = JSON.parse(fs.readFileSync(path.join(fixture.project, "loaded.json"), "utf8"));
  expect(files.map((file) => path.basename(file))).toEqual(["note.cjs", "cli.cjs"]);
  expect(builtins).toContain("NativeModule fs");
  expect(builtins.filter((name) => /^NativeModule (?:child_process|crypto|zlib|net|tty|stream)$/.test(name))).toEqual(
    [],
  );
});

test("the hook's bundle holds neither the other commands nor the installer", () => {
  const holds = (name, text) => fs.readFileSync(path.join(dist, name), "utf8").includes(text);
  for (const text of ["commander.", "managed-settings.d"]) {
    expect([holds("program.cjs", text), holds("hook.cjs", text)]).toEqual([true, false]);
  }
});

test("the hook needs no init", () => {
  const fixture = createFixture();
  expect(spawnHook(fixture, bashCall(fixture, "cat .env"))).toMatchObject({ status: 0, verdict: "deny" });
  expect(spawnHook(fixture, "")).toMatchObject({ status: 2, stderr: expect.stringContaining("its input is empty") });
  expect(spawnHook(fixture, event(fixture, "NotYetInvented"))).toMatchObject({ status: 0, stdout: "" });
});

test("in a new home the hook makes its code cache once, and doctor says if it cannot", () => {
  const [fresh, blocked] = [emptyHome(), emptyHome()];
  const cache = path.join(fresh.state, "cache");
  const inodesAfterCall = () => {
    spawnHook(fresh, bashCall(fresh, "ls"));
    return fs.readdirSync(cache).map((name) => fs.statSync(path.join(cache, name)).ino);
  };
  const inodes = inodesAfterCall();
  expect([inodes.length, inodesAfterCall()]).toEqual([1, inodes]);

  writeFiles(blocked.state, { cache: "a file where the folder should be" });
  expect(spawnHook(blocked, bashCall(blocked, "ls"))).toMatchObject({ status: 0, stdout: "" });
  expect(spawnPawl(blocked, ["doctor"]).stdout).toMatch(/"cache" failed 1 time.*EEXIST/);
});

test("a shortage of descriptors is not taken for an empty folder", () => {
  const fixture = emptyHome();
  fixture.write({
    "notes/draft.md": "The only copy.\n",
    "starve.cjs": `const fs = require("node:fs"), list = fs.readdirSync;
      fs.readdirSync = (dir, ...rest) => {
        if (String(dir).endsWith("notes")) throw Object.assign(new Error("too many open files"), { code: "EMFILE" });
        return list(dir, ...rest);
      };`,
  });
  const input = JSON.stringify(bashCall(fixture, "rm -r notes"));
  const result = run(fixture, process.execPath, ["-r", "./starve.cjs", cli, "hook", "claude-code"], { input });
  expect(interpret(result)).toMatchObject({ verdict: "deny", reason: expect.stringContaining("too many open files") });
});

test("an unknown host blocks, and the known ones are named", () => {
  expect(spawnPawl(emptyHome(), ["hook", "claude"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("claude-code"),
  });
});

test("a large payload arrives whole over a non-blocking pipe that is slow to fill", async () => {
  const fixture = createFixture();
  fixture.write({
    "unblock.cjs": `process.stdin;
      const fs = require("node:fs"), read = fs.readSync;
      let got = 0;
      fs.readSync = (fd, ...rest) => {
        try { const count = read(fd, ...rest); if (fd === 0) got += count; return count; }
        catch (error) { if (got === 1001) fs.writeSync(2, "starved"); throw error; }
      };
      fs.writeSync(2, "ready");`,
  });
  const payload = Buffer.from(
    JSON.stringify(bashCall(fixture, `cat > big.txt <<'END'\n${"é\n".repeat(400_000)}END\ncat .env`)),
  );
  const { child, output, done } = start(
    fixture,
    process.execPath,
    ["-r", "./unblock.cjs", cli, "hook", "claude-code"],
    {
      input: null,
    },
  );
  await once(child.stderr, "data");
  child.stdin.write(payload.subarray(0, 1001));
  await vi.waitUntil(() => output.stderr.includes("starved"), { timeout: 60_000 });
  child.stdin.end(payload.subarray(1001));
  expect(await done).toMatchObject({ status: 0, stdout: expect.stringContaining('"permissionDecision":"deny"') });
});

test("the hook answers from a folder that has been deleted", () => {
  const fixture = createFixture();
  const input = JSON.stringify(bashCall(fixture, "cat .env"));
  const script = 'mkdir gone && cd gone && rmdir ../gone && exec "$@"';
  const { stdout } = run(fixture, "/bin/sh", ["-c", script, "sh", process.execPath, cli, "hook", "claude-code"], {
    input,
  });
  expect(stdout).toContain('"permissionDecision":"deny"');
});

test("a reader that has gone is no error", async () => {
  const { child, done } = startPawl(emptyHome(), ["resume"]);
  child.stdout.destroy();
  expect(await done).toMatchObject({ status: 0, stderr: "" });
});

test("a long reply comes whole, cold and warm", async () => {
  const fixture = guarded();
  const expectRedacted = (size) => {
    const stdout = `${"字 \\ ".repeat(size)}not-real-51c09e7ab3d4`;
    const result = bashCall(fixture, "./show", { hook_event_name: "PostToolUse", tool_response: { stdout } });
    const { updatedToolOutput } = installedHook(fixture, result).reply.hookSpecificOutput;
    expect(updatedToolOutput.stdout).toBe(stdout.replace("not-real-51c09e7ab3d4", "[pawl:redacted:API_KEY]"));
  };
  expectRedacted(400_000);
  await warm(fixture);
  withoutColdPath(fixture, () => [100, 20_000].map(expectRedacted));
});
