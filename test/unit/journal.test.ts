import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { append, journalDir, journalFiles, prune } from "../../src/records/journal/files.ts";
import { JournalReader, sessionRecords } from "../../src/records/journal/reader.ts";
import { assemble } from "../../src/runtime/assemble.ts";
import { emptyHome, tempDir } from "../support/fixture.ts";
import { contextOf } from "../support/guard.ts";

const LIMITS = { days: 30, megabytes: 200 };
const record = (summary) => ({ v: 1, at: new Date().toISOString(), point: "note", project: "/p", cwd: "/p", summary });
const summariesOf = (records) => records.map(({ summary }) => summary);
const everything = (state) => summariesOf(new JournalReader(state).latest(Infinity, () => true));

/** Appends until it is killed, and prints the name of each record once it is written. */
const WRITER = `
  import fs from "node:fs";
  import { append } from "./files.ts";
  const [state, name] = process.argv.slice(2);
  for (let n = 0; ; n++) {
    const record = { v: 1, at: new Date().toISOString(), project: "/p", summary: name + "-" + n, reason: "x".repeat(n % 9 * 1000) };
    append(state, record, { days: 30, megabytes: 5 });
    fs.writeSync(1, record.summary + "\\n");
  }`;

test("parallel writers that are killed lose no record that they had written", async () => {
  const state = tempDir();
  const script = path.join(state, "writer.cjs");
  const resolveDir = fileURLToPath(new URL("../../src/records/journal", import.meta.url));
  buildSync({ stdin: { contents: WRITER, resolveDir }, bundle: true, platform: "node", outfile: script });

  const written = await Promise.all(
    Array.from({ length: 12 }, async (_, index) => {
      const child = spawn(process.execPath, [script, state, `writer${index}`], { env: {} });
      let output = "";
      child.stdout.on("data", (text) => {
        output += text;
        if (output.length > 2000 + index * 100) child.kill("SIGKILL");
      });
      expect((await once(child, "close"))[1]).toBe("SIGKILL");
      return output.split("\n").slice(0, -1);
    }),
  );
  const found = everything(state);
  const distinct = new Set(found);
  expect(written.flat().filter((name) => !distinct.has(name))).toEqual([]);
  expect(distinct.size).toBe(found.length);
  expect(journalFiles(state).length).toBeGreaterThan(1);
});

test("a record that was cut off costs only itself, and one that is under way is read when it is whole", () => {
  const state = tempDir();
  append(state, record("before"), LIMITS);
  const file = path.join(journalDir(state), journalFiles(state)[0]);
  fs.appendFileSync(file, '\n{"v":2,"summary":"newer"}\n{"v":1}\n{"v":1,"summ');
  append(state, record("after"), LIMITS);
  const line = `\n${JSON.stringify(record("slow é"))}\n`;
  fs.appendFileSync(file, line.slice(0, 30));

  const reader = new JournalReader(state);
  expect(summariesOf(reader.latest(10, () => true))).toEqual(["before", "after"]);
  fs.appendFileSync(file, line.slice(30));
  expect([reader.fresh(), reader.fresh()].map(summariesOf)).toEqual([["slow é"], []]);
});

const SESSION = { host: "codex", id: "s" };
const prompt = (summary, more) => ({ ...record(summary), point: "beforePrompt", host: "codex", session: "s", ...more });

test("records of any length come back whole and in order, wherever a batch ends", () => {
  const lengths = fc.array(fc.oneof(fc.nat(300), fc.nat(40_000), fc.nat(200_000)), { maxLength: 25 });
  const property = fc.property(lengths, (all) => {
    const state = tempDir();
    const written = all.map((length, n) =>
      prompt(`é${n}`, { reason: "字".repeat(length), session: n % 3 ? "s" : "t" }),
    );
    for (const each of written) append(state, each, LIMITS);
    expect(everything(state)).toEqual(summariesOf(written));
    const own = written.filter(({ session }) => session === "s").reverse();
    expect(summariesOf([...sessionRecords(state, SESSION, "beforePrompt")])).toEqual(summariesOf(own));
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test("the latest records of a long journal are found without reading all of it", () => {
  const state = tempDir();
  for (let n = 0; n < 2000; n++) append(state, prompt(String(n), { reason: "x".repeat(2000) }), LIMITS);
  const reads = vi.spyOn(fs, "readSync");
  onTestFinished(() => reads.mockRestore());
  const [latest] = sessionRecords(state, SESSION, "beforePrompt");
  expect(summariesOf([latest, ...new JournalReader(state).latest(2, () => true)])).toEqual(["1999", "1998", "1999"]);
  expect(reads.mock.results.reduce((sum, { value }) => sum + value, 0)).toBeLessThan(400_000);
});

test("one busy day stays within the size limit, and keeps its newest records in order", () => {
  const state = tempDir();
  const limits = { days: 30, megabytes: 1 };
  for (let n = 0; n < 3000; n++) {
    if (append(state, { ...record(String(n)), reason: "x".repeat(1000) }, limits)) prune(state, limits);
  }
  const sizes = journalFiles(state).map((name) => fs.statSync(path.join(journalDir(state), name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(1024 * 1024);
  const kept = everything(state).map(Number);
  expect(kept.length).toBeGreaterThan(700);
  expect(kept).toEqual(kept.map((_, index) => 3000 - kept.length + index));
});

test("an event is in the journal before any other subscriber hears of it", async () => {
  const fixture = emptyHome();
  let seen = [];
  const hooks = assemble(contextOf(fixture), (own) =>
    own.subscribe("beforePrompt", () => {
      seen = everything(fixture.state);
    }),
  );
  await hooks.dispatch("beforePrompt", { text: "Go on", byPerson: true });
  await hooks.settled();
  expect(seen).toEqual(["Go on"]);
});
