// Plays Claude Code's side of a permission request, and the person's in a terminal.
import fs from "node:fs";
import { expect, onTestFinished } from "vitest";
import { announce, withdraw } from "../../src/records/requests/presence.ts";
import { lazy } from "../../src/system/values.ts";
import { createFixture } from "./fixture.ts";
import { event, hook, interpret, pawl, startPawl } from "./product.ts";
import { lastingDir } from "./temp.ts";
import { eventually } from "./wait.ts";

export const UNATTENDED = { env: { CLAUDE_CODE_SESSION_ATTENDED: "0" } };

export const pending = (fixture, ...args) => JSON.parse(pawl(fixture, ["pending", "--json", ...args]).stdout);

export const say = (fixture, prompt, fields) =>
  hook(fixture, event(fixture, "UserPromptSubmit", { prompt, ...fields }));

export const about = (fixture, name, command, fields) =>
  event(fixture, name, { tool_name: "Bash", tool_input: { command }, ...fields });

const codeCache = lazy(lastingDir);

/** Making the cache would take half of the hook's time in each new home. */
function shareCodeCache({ state }) {
  fs.mkdirSync(state, { recursive: true, mode: 0o700 });
  if (!fs.existsSync(`${state}/cache`)) fs.symlinkSync(codeCache(), `${state}/cache`);
}

/** Starts a hook without waiting. `decision` resolves to its answer to a permission request, if it gives one. */
export function startHook(fixture, payload, env = {}) {
  shareCodeCache(fixture);
  const options = { input: JSON.stringify(payload), env: { CLAUDE_PROJECT_DIR: fixture.project, ...env } };
  const started = startPawl(fixture, ["hook", "claude-code"], options);
  onTestFinished(() => started.child.kill());
  const decision = started.done.then((result) => interpret(result).reply.hookSpecificOutput?.decision);
  return { ...started, decision };
}

/** Stands in for a running inbox until the test ends. */
export function pretendInbox({ state }, visible = false) {
  const inbox = { pid: process.pid, port: 1, visible };
  const timer = setInterval(() => announce(state, inbox), 500);
  const stop = () => {
    clearInterval(timer);
    withdraw(state, inbox.pid);
  };
  announce(state, inbox);
  onTestFinished(stop);
  const show = (isVisible) => announce(state, Object.assign(inbox, { visible: isVisible }));
  return { stop, show };
}

export const request = (fixture, command = "touch a", fields = {}) =>
  startHook(fixture, about(fixture, "PermissionRequest", command, fields));

export const shown = (fixture, count = 1) =>
  eventually(() => {
    const items = pending(fixture);
    expect(items).toHaveLength(count);
    return items;
  });

export function withInbox(visible = false) {
  const fixture = createFixture();
  return { ...fixture, inbox: pretendInbox(fixture, visible) };
}
