import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { tryLock } from "../../src/records/lock.ts";
import { tempDir } from "../support/temp.ts";
import { eventually } from "../support/wait.ts";

const newFile = () => path.join(tempDir(), "work.lock");
const holdAs = (file, pid) => fs.writeFileSync(file, JSON.stringify({ v: 1, pid }));
const deadPid = spawnSync("true").pid;

test("a lock has one holder until it is released", () => {
  const file = newFile();
  const lock = tryLock(file);
  expect(tryLock(file)).toBeUndefined();
  lock.release();
  expect(fs.existsSync(file)).toBe(false);
});

test("a holder that is dead, or has long been silent, is succeeded", () => {
  const [dead, silent] = [newFile(), newFile()];
  holdAs(dead, deadPid);
  holdAs(silent, process.ppid);
  expect(tryLock(silent)).toBeUndefined();
  fs.utimesSync(silent, 0, 0);
  for (const file of [dead, silent]) tryLock(file).release();
  expect([dead, silent].flatMap((file) => fs.readdirSync(path.dirname(file)))).toEqual([]);
});

test("a holder learns that it was succeeded, and leaves its successor's lock alone", async () => {
  const file = newFile();
  const lock = tryLock(file);
  holdAs(file, process.ppid);
  await eventually(() => expect(lock.lost.aborted).toBe(true));
  lock.release();
  expect(tryLock(file)).toBeUndefined();
});

test("of processes that find the same locks stale, one gets each", async () => {
  const [dir, locks, racers] = [tempDir(), 300, 4];
  for (let n = 0; n < locks; n++) holdAs(path.join(dir, `${n}.lock`), deadPid);
  // Each waits for the others before it starts, and before it ends, since its end would free its locks.
  const contents = `import fs from "node:fs";
    import { tryLock } from "./lock.ts";
    const meet = (step) => {
      fs.appendFileSync(step, ".");
      while (fs.statSync(step).size < ${racers});
    };
    meet("ready");
    for (let n = 0; n < ${locks}; n++) if (tryLock(n + ".lock")) fs.appendFileSync("won", n + "\\n");
    meet("done");`;
  const resolveDir = fileURLToPath(new URL("../../src/records", import.meta.url));
  buildSync({ stdin: { contents, resolveDir }, bundle: true, platform: "node", outfile: path.join(dir, "race.cjs") });
  const race = () => promisify(execFile)(process.execPath, ["race.cjs"], { cwd: dir, env: {} });
  await Promise.all(Array.from({ length: racers }, race));
  const won = fs.readFileSync(path.join(dir, "won"), "utf8").trim().split("\n");
  expect(won.map(Number).sort((a, b) => a - b)).toEqual([...Array(locks).keys()]);
});
