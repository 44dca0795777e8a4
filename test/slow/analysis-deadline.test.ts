import { expect, test, vi } from "vitest";
import { createFixture } from "../support/fixture.ts";
import { callOf, contextOf, judge, judged } from "../support/guard.ts";

const fixture = createFixture();

test("a runaway pattern ends in a question", () => {
  const { findings } = judged(fixture, `echo ${"a".repeat(60)}b | grep -E '^(a+)+$' | xargs rm`);
  expect(findings[0]).toMatchObject({ rule: "call.unreadable", verdict: "ask" });
});

test("time spent waiting is no reason to ask", () => {
  const ctx = contextOf(fixture);
  const waitOnce = () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
  const lookUp = vi.spyOn(ctx.workspace.secrets, "isSecretFile").mockImplementationOnce(waitOnce);
  expect(judge(ctx, callOf(fixture, "cat README.md")).verdict).toBe("pass");
  expect(lookUp.mock.calls.length).toBeGreaterThan(1);
});
