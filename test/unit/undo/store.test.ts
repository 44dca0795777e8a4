import crypto from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { evict } from "../../../src/features/undo/tidy.ts";
import { tidiedMarker } from "../../../src/features/undo/tidy-times.ts";
import { assemble } from "../../../src/runtime/assemble.ts";
import { DEFAULTS } from "../../../src/system/config/schema.ts";
import { decodeNames, onDisk } from "../../../src/system/raw-names.ts";
import { Objects } from "../../../src/workspace/recorder/objects.ts";
import { agentIn } from "../../support/agent.ts";
import { emptyHome, tempDir, writeFiles } from "../../support/fixture.ts";
import { contextOf } from "../../support/guard.ts";
import { historyOf, textIn, undo } from "../../support/undo.ts";

const noise = (size, seed = 0) =>
  crypto.createCipheriv("aes-128-ctr", Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(size));

function storedBytes(state) {
  const folder = path.join(state, "objects");
  return fs.readdirSync(folder).reduce((sum, name) => sum + fs.statSync(path.join(folder, name)).size, 0);
}

test("content of any size comes back whole, under its own hash", () => {
  const objects = new Objects(tempDir());
  const edge = fc.tuple(fc.constantFrom(0, 2 ** 13, 2 ** 16, 2 ** 17, 2 ** 22), fc.integer({ min: 0, max: 2 }));
  const property = fc.property(edge, fc.boolean(), ([size, off], isBlank) => {
    const bytes = isBlank ? Buffer.alloc(Math.max(size + off - 1, 0)) : noise(Math.max(size + off - 1, 0));
    const content = objects.putBytes(bytes);
    expect(content).toEqual({ hash: crypto.hash("sha256", bytes), size: bytes.length });
    expect(objects.bytesOf(content).equals(bytes)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("any name survives being a string", () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => Buffer.from(onDisk(decodeNames(Buffer.from(bytes)))).equals(bytes)),
    { seed: 1 },
  );
});

test("a large file that changes a little costs a little, even when its bytes shift", () => {
  const state = tempDir();
  const objects = new Objects(state);
  const bytes = noise(5 * 2 ** 20);
  objects.putBytes(bytes);
  objects.putBytes(
    Buffer.concat([Buffer.from("a new first line\n"), bytes.fill(0, 3e6, 3e6 + 4096), Buffer.from("and a last")]),
  );
  expect(storedBytes(state)).toBeLessThan(bytes.length * 1.06);
});

const hoursOn = (hours) => Date.now() + hours * 3_600_000;

test("routine states go before an older loss does, and all go with age", async () => {
  const fixture = emptyHome();
  const agent = agentIn(fixture);
  fixture.write({ "thesis.md": "The only copy.\n".repeat(1000) });
  await agent.runUnknown("rm thesis.md");
  for (const seed of [1, 2, 3, 4]) {
    await agent.hear(`Turn ${seed}`);
    await agent.runUnknown(() => fs.writeFileSync(path.join(fixture.project, `${seed}.bin`), noise(20_000, seed)));
  }
  evict(fixture.state, { ...DEFAULTS.undo, megabytes: 0.03 }, hoursOn(2));
  expect(storedBytes(fixture.state)).toBeLessThan(0.03 * 2 ** 20);
  expect(undo(fixture).shown).toEqual(["restore thesis.md"]);
  expect(textIn(fixture, "thesis.md")).toHaveLength(15_000);

  evict(fixture.state, DEFAULTS.undo, hoursOn(15 * 24));
  expect([historyOf(fixture).snapshots(), storedBytes(fixture.state)]).toEqual([[], 0]);
});

test("of losses that do not all fit, the oldest goes", async () => {
  const fixture = emptyHome();
  for (const name of ["a", "b", "c"]) {
    fixture.write({ [name]: name.repeat(1000) });
    await agentIn(fixture).run(`rm ${name}`);
  }
  evict(fixture.state, { ...DEFAULTS.undo, megabytes: 0.002 }, hoursOn(2));
  expect(
    historyOf(fixture)
      .snapshots()
      .map(({ label }) => label),
  ).toEqual(["Tool: rm c", "Tool: rm b"]);
});

test("the start of a turn that the gates have yet to check outlasts a full store", async () => {
  const fixture = emptyHome();
  writeFiles(fixture.state, { "config.json": JSON.stringify({ gates: [{ name: "check", run: "test ! -e bad" }] }) });
  const agent = agentIn(fixture);
  await agent.hear();
  await agent.run("echo x > bad");
  evict(fixture.state, { ...DEFAULTS.undo, megabytes: 0.000001 }, hoursOn(2));
  expect((await agent.stop()).outcome.decision.kind).toBe("deny");
});

test("what a running call may yet destroy outlasts any eviction", async () => {
  const fixture = emptyHome();
  fixture.write({ "thesis.md": "The only copy.\n" });
  await agentIn(fixture).runUnknown(() => {
    evict(fixture.state, { ...DEFAULTS.undo, megabytes: 0.000001 }, hoursOn(2));
    fs.rmSync(path.join(fixture.project, "thesis.md"));
  });
  expect(undo(fixture).shown).toEqual(["restore thesis.md"]);
});

test("tidying that falls due while an event is being handled waits for the next one", async () => {
  const fixture = emptyHome();
  const marker = tidiedMarker(fixture.state);
  const hear = async (ctx) => {
    const hooks = assemble(ctx);
    await hooks.dispatch("beforePrompt", { text: "Go on.", byPerson: true });
    await hooks.settled();
    return fs.statSync(marker).mtimeMs;
  };
  await hear(contextOf(fixture));
  const last = new Date(Date.now() - 6 * 60_000);
  fs.utimesSync(marker, last, last);
  expect(await hear({ ...contextOf(fixture), at: Date.now() - 2 * 60_000 })).toBeCloseTo(last.getTime(), -1);
  expect(await hear(contextOf(fixture))).toBeGreaterThan(last.getTime() + 60_000);
});
