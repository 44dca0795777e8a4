// Every view in each language, theme and width. With PAWL_SCREENSHOTS set to a folder, it leaves a picture of each there.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { configure } from "../support/endpoint.ts";
import { createFixture, emptyHome } from "../support/fixture.ts";
import { writeHistory } from "../support/history.mjs";
import { countOf, openPage, startInbox } from "../support/inbox.ts";
import { event, hook, pawl } from "../support/product.ts";
import { pending, say, startHook, UNATTENDED } from "../support/requests.ts";
import { eventually } from "../support/wait.ts";

const VIEWS = { inbox: "article", activity: ".row", memory: ".memory", chart: ".bar i" };
const WIDTHS = { wide: { width: 1280, height: 860 }, narrow: { width: 375, height: 760 } };

/** Three agents that wait, each in a project of its own, and a fourth that has left notices. */
async function busyDay() {
  const fixture = configure(createFixture(), { gates: [{ name: "tests", run: "./run-tests" }] });
  writeHistory(fixture, 3000);
  const inbox = await startInbox(fixture);
  const agent = (name, task, session_id = name) => {
    const own = { ...fixture, project: path.join(fixture.home, name) };
    if (!fs.existsSync(own.project)) fs.cpSync(fixture.project, own.project, { recursive: true });
    say(own, task, { session_id });
    const payload = (kind, tool_name, tool_input, more) =>
      event(own, kind, { session_id, tool_name, tool_input, ...more });
    return { own, payload };
  };
  const waits = async ({ own, payload }, tool, input) => {
    const { reply } = hook(own, payload("PreToolUse", tool, input, { tool_use_id: "toolu_1" }));
    startHook(own, payload("PermissionRequest", tool, reply.hookSpecificOutput?.updatedInput ?? input));
    await eventually(() => expect(pending(own).at(-1)?.project).toBe(own.project));
  };

  const shop = agent("shop", "Tidy up the repository before the 2.0 release");
  await waits(shop, "Bash", { command: "rm -rf notes dist", description: "Remove leftover scratch files" });
  const billing = agent("billing", "Payments time out under load. Make the client retry.");
  const edit = { old_string: "const retries = 1;", new_string: "const retries = 5;" };
  await waits(billing, "Edit", { file_path: path.join(billing.own.project, "src/app.ts"), ...edit });
  const reports = agent("reports", "Rebuild the nightly revenue report");
  const drop = {
    command: 'psql -h db.example.com -c "TRUNCATE orders" && ./backfill',
    description: "Start from an empty table",
  };
  hook(reports.own, reports.payload("PreToolUse", "Bash", drop), UNATTENDED);

  const docs = agent("docs-site", "Document the new search API");
  const write = { file_path: "docs/search.md", content: "# Search\n" };
  hook(docs.own, docs.payload("PreToolUse", "Write", write));
  fs.writeFileSync(path.join(docs.own.project, write.file_path), write.content);
  hook(docs.own, docs.payload("PostToolUse", "Write", write));
  hook(
    docs.own,
    docs.payload(
      "PermissionDenied",
      "Bash",
      { command: "git push origin main" },
      { reason: "Pushing to main was not asked for." },
    ),
  );
  hook(docs.own, event(docs.own, "Stop", { session_id: "docs-site" }));

  pawl(shop.own, ["memory", "add", "Prices are kept in cents, never as floats."]);
  pawl(shop.own, ["memory", "add", "Run the migrations before the integration tests."]);
  pawl(shop.own, ["memory", "add", "--user", "提交信息用英文写，代码注释用中文。"]);
  return inbox;
}

/** Runs in the page: what a reader could not see or use. */
function flaws() {
  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (node) => (node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : []);
  const all = [...document.querySelectorAll("body *")].filter((node) => node.checkVisibility());
  const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
  const faint = all.filter(hasText).filter((node) => {
    const [ink, paper] = [luminance([getComputedStyle(node).color]), luminance(behind(node))];
    return Math.max(ink / paper, paper / ink) < 4.5;
  });
  const nameless = all.filter(
    (node) => node.matches("a, button, input, select") && !(node.ariaLabel || node.textContent.trim()),
  );
  return [
    ...faint.map((node) => `too faint: ${node.outerHTML.slice(0, 80)}`),
    ...nameless.map((node) => `no name: ${node.outerHTML.slice(0, 80)}`),
    ...(document.documentElement.scrollWidth > innerWidth ? ["wider than the screen"] : []),
  ];
}

async function tour(address, name, markers) {
  for (const [locale, title] of [
    ["en", "Inbox"],
    ["zh", "收件箱"],
  ]) {
    const page = await openPage(address, { locale });
    await page.getByRole("heading", { name: title }).waitFor();
    for (const [view, marker] of Object.entries(markers)) {
      await page.locator(`nav a[href="#${view}"]`).click();
      await page.locator(`nav a[href="#${view}"][aria-current]`).waitFor();
      await page.locator(marker).first().waitFor();
      await countOf(page.locator("article button:disabled"), 0);
      for (const colorScheme of ["light", "dark"]) {
        for (const [width, size] of Object.entries(WIDTHS)) {
          await page.emulateMedia({ colorScheme });
          await page.setViewportSize(size);
          const label = [name, view, locale, colorScheme, width].join("-");
          const folder = process.env.PAWL_SCREENSHOTS;
          if (folder) await page.screenshot({ path: path.join(folder, `${label}.png`), fullPage: view === "inbox" });
          expect.soft(await page.evaluate(flaws), label).toEqual([]);
        }
      }
    }
  }
}

test("on a busy day, each view fits the screen, can be read, and names its controls", async () => {
  await tour((await busyDay()).address, "busy", VIEWS);
});

test("with nothing to show, each view says so", async () => {
  const markers = Object.fromEntries(Object.keys(VIEWS).map((view) => [view, ".empty"]));
  await tour((await startInbox(emptyHome())).address, "empty", markers);
});
