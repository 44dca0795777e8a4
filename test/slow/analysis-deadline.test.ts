import { expect, test, vi } from "vitest";
import { judge } from "../../src/features/guard/judge.ts";
import { createFixture } from "../support/fixture.ts";
import { callOf, judged, sceneOf } from "../support/guard.ts";

const fixture = createFixture();

test("a runaway pattern ends in a question", () => {
  const { findings } = judged(fixture, `echo ${"a".repeat(60)}b | grep -E '^(a+)+$' | xargs rm`);
  expect(findings[0]).toMatchObject({ rule: "call.unreadable", verdict: "ask" });
});

test("time spent waiting is no reason to ask", () => {
  const scene = sceneOf(fixture);
  const waitOnce = () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
  const lookUp = vi.spyOn(scene.workspace.secrets, "isSecretFile").mockImplementationOnce(waitOnce);
  expect(judge(scene, callOf(fixture, "cat README.md")).verdict).toBe("pass");
  expect(lookUp.mock.calls.length).toBeGreaterThan(1);
});
