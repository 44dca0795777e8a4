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
  await countOf(page.locator(".turn"), 1);

  await page.locator(".row", { hasText: "files.unsaved" }).getByRole("button", { name: "Undo" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("notes/draft.md").waitFor();
  fixture.write({ "notes/draft.md": "Newer work\n" });
  await dialog.getByRole("button", { name: "Restore" }).click();
  await dialog.getByText("leave as it is").waitFor();
  const draft = () => fs.readFileSync(path.join(fixture.project, "notes/draft.md"), "utf8");
  expect(draft()).toBe("Newer work\n");
  expect(await dialog.getByRole("button", { name: "Restore" }).count()).toBe(0);
  fs.rmSync(path.join(fixture.project, "notes/draft.md"));
  await page.keyboard.press("Escape");
  await page.locator(".row", { hasText: "files.unsaved" }).getByRole("button", { name: "Undo" }).click();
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
  await countOf(page.locator(".item"), 1);
  expect(JSON.parse(pawl(fixture, ["memory", "list", "--json"]).stdout)).toMatchObject([{ text: "Answer briefly." }]);
  await page.getByRole("link", { name: "Activity" }).click();
  await page.getByText("Forgot the memory").waitFor();
  expect(await page.locator("main").textContent()).not.toContain("cents");
});

test("with 100,000 records the page holds a few rows, shows earlier ones, finds the oldest and counts them all", async () => {
  const fixture = emptyHome();
  const totals = writeHistory(fixture, 100_000);
  const page = await openAt(fixture, "Activity");
  const rows = page.locator(".row");
  await countOf(rows, 36);
  await page.getByRole("button", { name: "Show 200 earlier" }).first().click();
  await countOf(rows, 236);
  await page.getByRole("searchbox").fill("very first");
  await countOf(rows, 1);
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
  await page.getByText(`${totals.deny} records`).waitFor();
});

test("an older page of turns stays as it is when a new turn begins, and after a reload", async () => {
  const fixture = emptyHome();
  for (let number = 1; number <= 22; number++) say(fixture, `Step ${number}`);
  const page = await openAt(fixture, "Activity");
  await page.getByRole("button", { name: "Older" }).click();
  await page.getByText("Turns 21–22 of 22").waitFor();
  say(fixture, "One more prompt");
  await page.getByText("Turns 22–23 of 23").waitFor();
  await page.reload();
  await page.getByText("Turns 22–23 of 23").waitFor();
  expect(await page.locator(".turn h2").allInnerTexts()).toEqual(["Step 2", "Step 1"]);
});
