// Usage: node bench/inbox/run.mjs [records]    After `npm run build`, with chromium on PATH.
// Times the timeline in a real browser, from an action to its rows being on the page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { writeHistory } from "../../test/support/history.mjs";

const ROUNDS = 5;
const count = Number(process.argv[2] ?? 100_000);
const cli = fileURLToPath(new URL("../../dist/cli.cjs", import.meta.url));
const executablePath = process.env.PATH.split(path.delimiter)
  .map((dir) => path.join(dir, "chromium"))
  .find((file) => fs.existsSync(file));

const home = fs.mkdtempSync(path.join(os.tmpdir(), "pawl-bench-"));
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
const times = {};

async function round() {
  const inbox = spawn(process.execPath, [cli, "inbox", "--no-open"], { cwd: home, env: { HOME: home } });
  const page = await browser.newPage({ locale: "en-US" });
  const time = async (name, action, sign) => {
    const start = performance.now();
    await action();
    if (typeof sign === "function") await page.waitForFunction(sign);
    else await page.waitForFunction((text) => document.body.textContent.includes(text), sign);
    times[name] = [...(times[name] ?? []), performance.now() - start];
  };
  try {
    const [address] = String(await once(inbox.stdout, "data")).split("\n");
    await time("loading the page", () => page.goto(address), "All clear");
    await time(
      "opening the timeline, while the journal is still being read",
      () => page.keyboard.press("2"),
      "Turns 1–3 of",
    );
    await time(
      "showing earlier calls",
      () => page.locator(".earlier").first().dispatchEvent("click"),
      () => document.querySelectorAll(".row").length > 200,
    );
    await time("searching", () => page.locator("input").fill("very first"), "Turns 1–1 of 1");
    await time("the chart", () => page.evaluate(() => location.assign("#chart")), "Asks and denials");
  } finally {
    inbox.kill();
    await Promise.all([once(inbox, "close"), page.close()]);
  }
}

try {
  writeHistory({ home, state: path.join(home, ".pawl") }, count);
  for (let done = 0; done < ROUNDS; done++) await round();
  console.log(`${count} records, median of ${ROUNDS}, ${os.cpus().length} cores, load ${os.loadavg()[0].toFixed(1)}`);
  for (const [name, all] of Object.entries(times))
    console.log(
      `${all
        .sort((a, b) => a - b)
        [ROUNDS >> 1].toFixed(0)
        .padStart(6)} ms  ${name}`,
    );
} finally {
  await browser.close();
  fs.rmSync(home, { recursive: true, force: true });
}
