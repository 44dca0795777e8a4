import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { createFixture } from "../support/fixture.ts";
import { agentIn } from "../support/gated.ts";
import { countOf, openPage, startInbox } from "../support/inbox.ts";
import { inspect, PHONES } from "../support/looks.ts";
import { bashCall, hook } from "../support/product.ts";
import { about, say, startHook, UNATTENDED } from "../support/requests.ts";

const numbered = (count, nameOf) => Array.from({ length: count }, (_, index) => nameOf(1000 + index));
const DRAFTS = numbered(260, (number) => `drafts/chapter-${number}.md`);

function withDrafts() {
  const fixture = createFixture("clean");
  fixture.commit({ "drafts/index.md": "# Index\n" });
  fixture.write(Object.fromEntries(DRAFTS.map((name) => [name, `${name}\n`])));
  return fixture;
}

describe.each(PHONES)("in $code", ({ code, t, phone }) => {
  const listed = (page) => page.locator("dialog .steps li > span:last-child");

  test("a card leads to each file of a folder that it would delete, the uncommitted ones first", async () => {
    const fixture = withDrafts();
    hook(fixture, bashCall(fixture, "rm -rf drafts"), UNATTENDED);
    const page = await openPage((await startInbox(fixture)).address, phone);
    await page.getByRole("button", { name: t.files.showAll }).click();
    await countOf(listed(page), 261);
    expect(await listed(page).allTextContents()).toEqual([...DRAFTS, "drafts/index.md"]);
    await page.getByText(t.files.tally(t.files.fates.lose, 260)).waitFor();
    await inspect(page, `listing-${code}`);
    await page.getByRole("searchbox").fill("1259");
    await countOf(listed(page), 1);
  });

  test("a card that cuts what a call touches leads to all of it", async () => {
    const fixture = createFixture();
    const page = await openPage((await startInbox(fixture)).address, phone);
    const names = numbered(60, (number) => `page-${number}.html`);
    startHook(fixture, about(fixture, "PermissionRequest", `touch ${names.join(" ")}; cat docs/guide.md`));
    await page.getByRole("button", { name: t.files.showAll }).click();
    await page.getByRole("dialog").getByText("docs/guide.md").waitFor();
    expect(await listed(page).allTextContents()).toEqual(names);
  });

  test("a turn and its undo preview list every file, and search finds the last", async () => {
    const fixture = withDrafts();
    say(fixture, "Clean up");
    const remove = () => fs.rmSync(path.join(fixture.project, "drafts"), { recursive: true });
    agentIn(fixture).call("Bash", { command: "./tidy" }, remove);
    const page = await openPage(`${(await startInbox(fixture)).address}&view=activity`, phone);
    await page.getByRole("button", { name: t.files.showAll }).click();
    await countOf(page.locator(".work .diff"), 261);
    await page.getByRole("searchbox").fill("chapter-1259");
    await page.locator(".row", { hasText: "./tidy" }).getByText("drafts/chapter-1259.md").waitFor();
    await page.locator(".row").getByRole("button", { name: t.undo.buttons.undo }).click();
    await listed(page).first().waitFor();
    expect(await listed(page).allTextContents()).toEqual(expect.arrayContaining(DRAFTS));
    await page.getByRole("button", { name: t.undo.confirm }).click();
    await page.getByText(t.undo.done).waitFor();
    expect(fs.readdirSync(path.join(fixture.project, "drafts"))).toHaveLength(261);
  });
});
