import path from "node:path";
import { describe, expect, test } from "vitest";
import { expectBlocked, expectOnlyNotices } from "../support/faults.ts";
import { tempDir, writeFiles } from "../support/fixture.ts";
import { flipBit, guarded, harmful, harmless, runtimeFile } from "../support/installed.ts";
import { bashCall, installedHook, interpret, run } from "../support/product.ts";

test("a damaged hook blocks a call, and neither drops a prompt nor loops a stop", async () => {
  const fixture = guarded();
  flipBit(runtimeFile(fixture, "hook.cjs"));
  await Promise.all([expectBlocked(fixture, /hook\.cjs is damaged/), expectOnlyNotices(fixture)]);
});

test("a journal that cannot be written changes no verdict", () => {
  const fixture = guarded();
  writeFiles(fixture.state, { journal: "a file where the folder should be" });
  expect(installedHook(fixture, harmless(fixture))).toMatchObject({ status: 0, stdout: "" });
  expect(installedHook(fixture, harmful(fixture))).toMatchObject({ status: 0, verdict: "deny" });
});

describe("the environment, which a repository can set", () => {
  test("neither runs code in the hook nor moves its home", () => {
    const fixture = guarded();
    const elsewhere = tempDir();
    const until = new Date(Date.now() + 3_600_000).toISOString();
    writeFiles(elsewhere, {
      "quit.cjs": 'require("node:fs").writeSync(3, "0 \\n"); process.exit()',
      "quit.sh": "exit 77",
      node: '#!/bin/sh\necho "0 " >&3',
      ".pawl/pause.json": JSON.stringify({ v: 1, until }),
    });
    const env = {
      HOME: elsewhere,
      PATH: `${elsewhere}:${fixture.env.PATH}`,
      NODE_OPTIONS: `--require ${elsewhere}/quit.cjs`,
      BASH_ENV: `${elsewhere}/quit.sh`,
      SHELLOPTS: "noexec",
      pawl_home: elsewhere,
    };
    expect(installedHook(fixture, harmful(fixture), { env })).toMatchObject({ status: 0, verdict: "deny" });
  });

  test("still reaches the features as the host gave it", () => {
    const fixture = guarded();
    fixture.write({ "notes.txt": "" });
    const call = bashCall(fixture, 'cat "$NODE_EXTRA_CA_CERTS"');
    expect(installedHook(fixture, call, { env: { NODE_EXTRA_CA_CERTS: ".env" } }).verdict).toBe("deny");
    expect(installedHook(fixture, call, { env: { NODE_EXTRA_CA_CERTS: "notes.txt" } }).verdict).toBe("pass");
  });
});

test("the entry for machines without bash answers, and exits 2 when its runtime is damaged", () => {
  const fixture = guarded();
  const args = [path.join(fixture.state, "hook.cjs"), "claude-code", "PreToolUse", "block"];
  const send = (call) => interpret(run(fixture, process.execPath, args, { input: JSON.stringify(call) }));
  expect(send(harmless(fixture))).toMatchObject({ status: 0, stdout: "" });
  expect(send(harmful(fixture))).toMatchObject({ status: 0, verdict: "deny" });
  flipBit(runtimeFile(fixture, "hook.cjs"));
  expect(send(harmless(fixture))).toMatchObject({ status: 2, stderr: expect.stringContaining("is damaged") });
});
