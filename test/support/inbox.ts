// A running `pawl inbox`, and real Chromium to look at it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { findOnPath } from "../../src/system/self.ts";
import { cli } from "./product.ts";

/** Runs until the test ends. `options` go to `spawn`. */
export async function startInbox(fixture, { args = ["--no-open"], ...options } = {}) {
  const child = spawn(process.execPath, [cli, "inbox", ...args], {
    cwd: fixture.project,
    env: fixture.env,
    ...options,
  });
  const closed = once(child, "close");
  const stop = (signal = "SIGTERM") => child.kill(signal) && closed;
  onTestFinished(() => stop());
  const [output] = await Promise.race([once(child.stdout, "data"), once(child.stderr, "data")]);
  const [address, origin, token] = /^(http:\/\/127\.0\.0\.1:\d+)\/#token=(\w+)/.exec(output) ?? [];
  if (!address) throw new Error(`pawl inbox printed no address: ${output}`);
  const api = (route, init = {}) =>
    fetch(`${origin}/api/${route}`, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } });
  const passFor = async (secret) =>
    (await (await api("pass", { headers: { authorization: `Bearer ${secret}` } })).json()).pass;
  return { address, origin, token, api, passFor, stop, child };
}

const browsers = [];
afterAll(async () => (await browsers[0])?.close());

function launch() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const executablePath = names.map((name) => findOnPath(name, process.env)).find(Boolean);
  if (!executablePath) throw new Error(`These tests need one of ${names.join(", ")} on PATH.`);
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath, args });
}

/** A fresh profile's page. The test fails if it throws, breaks the CSP, opens an alert or loads from another origin. */
export async function openPage(address, { before = async (_page) => {}, ...options } = {}) {
  browsers[0] ??= launch();
  const context = await (await browsers[0]).newContext({
    viewport: { width: 1280, height: 860 },
    locale: "en-US",
    ...options,
  });
  const faults = [];
  context.setDefaultTimeout(60_000);
  context.on("weberror", (failure) => faults.push(failure.error().message));
  context.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  context.on("console", (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
  context.on("request", (request) => !request.url().startsWith("http://127.0.0.1:") && faults.push(request.url()));
  const page = await context.newPage();
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await before(page);
  await page.goto(address);
  return page;
}

/** Another tab of the same browser. */
export async function openTab(page, address) {
  const tab = await page.context().newPage();
  await tab.goto(address);
  return tab;
}

/** Waits until the page has exactly this many of something. */
export const countOf = (locator, count) => expect.poll(() => locator.count(), { timeout: 60_000 }).toBe(count);
