import path from "node:path";
import { expect } from "vitest";
import { harmless, injectIntoHook } from "./installed.ts";
import { event, startInstalledHook } from "./product.ts";

export const launcherFile = ({ state }) => path.join(state, "hook.bash");
export const inject = (code) => (fixture) => injectIntoHook(fixture, code);

/** Runs `code` in the middle of the work, when the payload is parsed. */
export const midway = (code) =>
  inject(
    `{ const parse = JSON.parse; JSON.parse = (text) => { if (!text.includes("hook_event_name")) return parse(text); ${code} } }`,
  );

/** The person's prompt goes through and their agent can stop, and they are told. */
export async function expectOnlyNotices(fixture) {
  const payloads = ["UserPromptSubmit", "Stop", "SubagentStop"].map((name) => event(fixture, name, { prompt: "Go" }));
  for (const result of await Promise.all(payloads.map((payload) => startInstalledHook(fixture, payload).done))) {
    expect(result.status).toBe(0);
    expect(result.reply).toEqual({ systemMessage: expect.stringContaining("nothing was checked") });
  }
}

export async function expectBlocked(fixture, cause) {
  const calls = [harmless(fixture), { ...harmless(fixture), hook_event_name: "PreSkillShellCommand" }];
  for (const result of await Promise.all(calls.map((call) => startInstalledHook(fixture, call).done))) {
    expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(cause) });
    expect(result.stderr).toContain("pawl doctor");
  }
}

export const NEVER_SETTLE = "Promise.prototype.then = () => new Promise(() => {})";
