import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createFixture, emptyHome } from "../support/fixture.ts";
import { writeHistory } from "../support/history.mjs";
import { countOf, openPage, startInbox } from "../support/inbox.ts";
import { endSession, person } from "../support/memory.ts";
import { bashCall, event, hook, pawl } from "../support/product.ts";
import { say } from "../support/requests.ts";

async function openAt(fixture, view) {
  const page = await openPage((await startInbox(fixture)).address);
  await page.getByRole("link", { name: view }).click();
  return page;
}

test("an agent's state and timeline follow it live, and a row's undo restores what it showed", async () => {
  const fixture = createFixture();
  const page = await openAt(fixture, "Activity");
  const agent = page.getByRole("button", { name: /Tidy up the old notes/ });
  say(fixture, "Tidy up the old notes");
  say(fixture, "Translate the user guide", { session_id: "other" });
  hook(fixture, bashCall(fixture, "rm -rf notes"));
  fs.rmSync(path.join(fixture.project, "notes"), { recursive: true });
  await agent.getByText("Working").waitFor();
  hook(fixture, event(fixture, "Stop"));
  await agent.getByText("Idle").waitFor();
  await agent.click();
  await countOf(page.locator(".row"), 3);

  await page.locator(".row", { hasText: "files.unsaved" }).getByRole("button", { name: "Undo" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("notes/draft.md").waitFor();
  fixture.write({ "notes/draft.md": "Newer work\n" });
  await dialog.getByRole("button", { name: "Restore" }).click();
  await dialog.getByText("leave as it is").waitFor();
  const draft = () => fs.readFileSync(path.join(fixture.project, "notes/draft.md"), "utf8");
  expect(draft()).toBe("Newer work\n");
  fs.rmSync(path.join(fixture.project, "notes/draft.md"));
  await dialog.getByRole("button", { name: "Restore" }).click();
  await dialog.getByText("bring back").waitFor();
  await dialog.getByRole("button", { name: "Restore" }).click();
  await page.getByText("Restored.").waitFor();
  expect(draft()).toBe("# A morning of notes\n");
});

test("a memory can be read and forgotten, and then leaves the timeline too", async () => {
  const fixture = createFixture();
  say(fixture, "Remember that prices are kept in cents.");
  hook(fixture, bashCall(fixture, "rm -rf notes"));
  await endSession(fixture, "session-1", [person("Remember that prices are kept in cents.")]);
  pawl(fixture, ["memory", "add", "--user", "Answer briefly."]);
  const page = await openAt(fixture, "Memory");
  await page.locator("section", { hasText: "All projects" }).getByText("Answer briefly.").waitFor();
  await page.getByRole("listitem").filter({ hasText: "cents" }).getByRole("button", { name: "Forget" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Forget" }).click();
  await countOf(page.locator(".memory"), 1);
  expect(JSON.parse(pawl(fixture, ["memory", "list", "--json"]).stdout)).toMatchObject([{ text: "Answer briefly." }]);
  await page.getByRole("link", { name: "Activity" }).click();
  await page.getByText("Forgot the memory").waitFor();
  expect(await page.locator("main").textContent()).not.toContain("cents");
});

test("with 100,000 records the page holds a hundred rows, turns, finds the oldest, follows and counts them all", async () => {
  const fixture = emptyHome();
  const totals = writeHistory(fixture, 100_000);
  const page = await openAt(fixture, "Activity");
  const rows = page.locator(".row");
  await page.getByText("1–100 of 100,000").waitFor();
  await page.getByRole("button", { name: "Older" }).click();
  await page.getByText("101–200 of 100,000").waitFor();
  const second = await rows.allInnerTexts();
  expect(second).toHaveLength(100);
  say(fixture, "One more prompt");
  await page.getByText("102–201 of 100,001").waitFor();
  expect(await rows.allInnerTexts()).toEqual(second);
  await page.getByRole("searchbox").fill("very first");
  await page.getByText("1–1 of 1", { exact: true }).waitFor();
  expect(await rows.innerText()).toContain("echo the very first call");

  await page.getByRole("link", { name: "Verdicts" }).click();
  await page.locator(".bar i").first().waitFor();
  const numbers = (texts) => texts.map((text) => Number(/[\d,]+/.exec(text)[0].replaceAll(",", "")));
  expect(numbers(await page.locator(".tiles dd").allInnerTexts())).toEqual([totals.pass, totals.ask, totals.deny]);
  const drawn = await page
    .locator(".bar i")
    .evaluateAll((parts) => parts.map(({ title }) => Number(title.split(": ")[1])));
  expect(drawn.reduce((sum, count) => sum + count)).toBe(totals.ask + totals.deny);
  await page.getByRole("link", { name: "secrets.show" }).click();
  await page.getByText(`1–100 of ${totals.deny}`).waitFor();
});
