// Every view in each language, theme and width.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { configure } from "../support/endpoint.ts";
import { createFixture, emptyHome } from "../support/fixture.ts";
import { writeHistory } from "../support/history.mjs";
import { countOf, openPage, startInbox } from "../support/inbox.ts";
import { inspect } from "../support/looks.ts";
import { event, hook, pawl } from "../support/product.ts";
import { pending, say, startHook, UNATTENDED } from "../support/requests.ts";
import { eventually } from "../support/wait.ts";

const VIEWS = { inbox: "article", activity: ".row", memory: ".item", chart: ".bar i", rules: ".item" };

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
  pawl(shop.own, ["rules", "add", "never push to main"]);
  return inbox;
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
      await inspect(page, [name, view, locale].join("-"));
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
