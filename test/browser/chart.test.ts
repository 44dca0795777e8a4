import { expect, test } from "vitest";
import { emptyHome, writeFiles } from "../support/fixture.ts";
import { openPage, startInbox } from "../support/inbox.ts";
import { inspect, PHONES } from "../support/looks.ts";
import { pawl } from "../support/product.ts";

const HOUR_MS = 3_600_000;
const traced = (hook, facts) => ({ trace: [{ hook, ms: 1, facts }] });

/** One record of each kind that can be miscounted. */
const KINDS = [
  { verdict: "pass" },
  { verdict: "ask", rule: "files.unsaved", outcome: "dialog" },
  { verdict: "ask", rule: "files.unsaved", outcome: "refused", ...traced("approvals", { answer: "deny" }) },
  { verdict: "deny", rule: "git.discard", ...traced("approvals", { parked: "0a1b2c3d" }) }, // as 0.1.0 stored it
  { verdict: "deny", rule: "secrets.show", ...traced("guard", { findings: [{ rule: "files.unsaved" }] }) },
  { verdict: "pass", ...traced("guard", { wouldHave: "ask", findings: [{ rule: "git.discard" }] }) },
  { verdict: "pass", point: "beforePrompt", tool: undefined, summary: "(written by a machine)" },
  { verdict: "deny", point: "onHostEvent", tool: undefined, summary: "PermissionRequest" },
  { verdict: "deny", point: "shouldStopAfterTurn", tool: undefined, ...traced("gate", { gate: "refused" }) },
];

/** A record an hour for nine days. None is within half an hour of the start of a period, which moves with the clock. */
function nineDays(TZ) {
  const fixture = emptyHome();
  const { project } = fixture;
  const files = {};
  for (let hours = 9 * 24; hours > 0; hours--) {
    const at = new Date(Date.now() - (hours - 0.5) * HOUR_MS).toISOString();
    const who = { project, cwd: project, host: "codex", session: "past" };
    const record = {
      v: 1,
      at,
      ...who,
      point: "beforeToolCall",
      tool: "Bash",
      summary: "make",
      ...KINDS[hours % KINDS.length],
    };
    const file = `journal/${at.slice(0, 10)}.000001.jsonl`;
    files[file] = `${files[file] ?? ""}${JSON.stringify(record)}\n`;
  }
  writeFiles(fixture.state, files);
  return { ...fixture, env: { ...fixture.env, TZ } };
}

const ZONES = [
  { ...PHONES[0], browser: "Pacific/Kiritimati", machine: "Pacific/Kiritimati" },
  { ...PHONES[1], browser: "Asia/Kathmandu", machine: "America/Los_Angeles" },
];

test.each(ZONES)("in $code and $browser, each number is the log's, and leads to its records", async (zone) => {
  const { code, t, phone, browser, machine } = zone;
  const fixture = nineDays(machine);
  const logged = (...args) =>
    JSON.parse(pawl(fixture, ["log", "--json", "-n", "all", ...args], { env: { TZ: browser } }).stdout).length;
  const stopped = (...args) => ["ask", "deny"].map((verdict) => logged("--verdict", verdict, ...args));
  const page = await openPage(`${(await startInbox(fixture)).address}&view=chart`, { ...phone, timezoneId: browser });
  const numbersIn = async (locator) => (await locator.allInnerTexts()).map(Number);
  const follow = async (link, count) => {
    await link.click();
    await page.getByText(t.matches(count), { exact: true }).waitFor();
    await page.goBack();
  };

  for (const days of [1, 30, 7]) {
    await page.getByRole("button", { name: t.chart.days(days) }).click();
    const since = ["--since", `${days}d`];
    const totals = [logged("--verdict", "pass", ...since), ...stopped(...since)];
    await expect.poll(() => numbersIn(page.locator(".tiles a")), { timeout: 60_000 }).toEqual(totals);
    const drawn = await page
      .locator(".bar")
      .evaluateAll((bars) => bars.map((bar) => Number(bar.ariaLabel.split(": ")[1])));
    expect(drawn.reduce((sum, count) => sum + count)).toBe(totals[1] + totals[2]);
    await follow(page.locator(".tiles a").first(), totals[0]);
    for (const rule of ["files.unsaved", "git.discard"]) {
      const [asks, denials] = stopped("--rule", rule, ...since);
      await follow(page.getByRole("link", { name: rule }), asks + denials);
      const cells = page.getByRole("row", { name: rule }).getByRole("cell");
      await cells.first().waitFor();
      expect(await numbersIn(cells)).toEqual([asks, denials]);
    }
  }

  await inspect(page, `chart-${code}`);
  const dateOf = (daysAgo) =>
    new Date(Date.now() - daysAgo * 24 * HOUR_MS).toLocaleDateString("sv", { timeZone: browser });
  const [day, next] = [dateOf(3), dateOf(2)];
  const [asks, denials] = stopped("--since", day, "--until", next);
  const label = new Date(day).toLocaleDateString(code, { month: "numeric", day: "numeric", timeZone: "UTC" });
  await page.getByRole("link", { name: `${label}: ${asks + denials}`, exact: true }).click();
  await page.getByText(t.matches(asks + denials), { exact: true }).waitFor();
  await inspect(page, `bar-${code}`);
});
