import { describe, expect, test } from "vitest";
import { createFixture } from "../support/fixture.ts";
import { countOf, openPage, startInbox } from "../support/inbox.ts";
import { inspect, PHONES } from "../support/looks.ts";
import { bashCall, hook, pawl } from "../support/product.ts";
import { about, pending, say, startHook, UNATTENDED } from "../support/requests.ts";

const verdictOf = (fixture, command) => hook(fixture, bashCall(fixture, command)).verdict;

describe.each(PHONES)("in $code", ({ code, t, phone }) => {
  async function open(fixture, view = "inbox") {
    const page = await openPage(`${(await startInbox(fixture)).address}&view=${view}`, phone);
    const dialog = page.getByRole("dialog");
    return { page, dialog, confirm: dialog.getByRole("button", { name: t.allow.confirm }) };
  }

  test("always allow shows its reach, lets the waiting call go, covers no more, and can be removed", async () => {
    const fixture = createFixture();
    const { page, dialog, confirm } = await open(fixture);
    expect(verdictOf(fixture, "rm -rf notes")).toBe("ask");
    const { decision } = startHook(fixture, about(fixture, "PermissionRequest", "rm -rf notes"));
    await page.getByRole("button", { name: t.allow.button }).click();
    await dialog.getByText(t.allow.lead("~/project")).waitFor();
    expect(await dialog.locator("code").allInnerTexts()).toEqual(["notes"]);
    expect(await dialog.innerText()).toContain({ en: "deleting or overwriting", zh: "删除或覆盖" }[code]);
    await inspect(page, `allow-${code}`);
    await confirm.click();
    expect(await decision).toEqual({ behavior: "allow" });
    expect([verdictOf(fixture, "rm -rf notes"), verdictOf(fixture, "rm -rf data")]).toEqual(["pass", "ask"]);

    await page.getByRole("link", { name: t.views.rules }).click();
    await page.locator(".item", { hasText: "notes" }).getByRole("button", { name: t.rules.remove }).click();
    await dialog.getByRole("button", { name: t.rules.remove }).click();
    await page.getByText(t.empty.rules.title).waitFor();
    expect(verdictOf(fixture, "rm -rf notes")).toBe("ask");
  });

  test("typing allows nothing, and a parked call that is allowed leaves the inbox", async () => {
    const fixture = createFixture();
    hook(fixture, bashCall(fixture, "git stash drop"), UNATTENDED);
    const { page, dialog, confirm } = await open(fixture);
    const sent = [];
    page.on("request", (request) => request.method() === "POST" && sent.push(request.url()));
    await page.getByRole("button", { name: t.allow.button }).click();
    await dialog.getByRole("blockquote").getByText("git stash drop").waitFor();
    for (const key of ["Enter", "Space"]) await confirm.press(key);
    await confirm.press("Control+Enter");
    await page.getByText(t.empty.inbox.title).waitFor();
    expect([sent.length, pending(fixture), verdictOf(fixture, "git stash drop")]).toEqual([1, [], "pass"]);
  });

  test("what the person told the agent to ask about cannot be allowed, and the page says why", async () => {
    const fixture = createFixture();
    say(fixture, "Ask me before you push.");
    hook(fixture, bashCall(fixture, "git push"), UNATTENDED);
    const { page, dialog, confirm } = await open(fixture);
    await page.getByRole("button", { name: t.allow.button }).click();
    await dialog.getByText(t.allow.obstacles.spoken).waitFor();
    expect(await confirm.count()).toBe(0);
  });

  test("rules are listed where they hold, and removing one leaves the others", async () => {
    const fixture = createFixture();
    pawl(fixture, ["rules", "add", "--command", "npm run lint", "<b>It is slow</b>"]);
    pawl(fixture, ["rules", "add", "--user", "--ask", "--path", "docs/**"]);
    verdictOf(fixture, "rm -rf notes");
    pawl(fixture, ["allow", "--yes"]);
    const { page, dialog } = await open(fixture, "rules");
    await countOf(page.locator(".item"), 3);
    await page
      .locator("section", { hasText: t.memory.everywhere })
      .getByText({ en: "change docs/**", zh: /^\p{Script=Han}.*docs\/\*\*/u }[code])
      .waitFor();
    await inspect(page, `rules-${code}`);
    expect(verdictOf(fixture, "npm run lint")).toBe("deny");
    await page.locator(".item", { hasText: "<b>It is slow</b>" }).getByRole("button").click();
    await dialog.getByRole("button", { name: t.rules.remove }).click();
    await countOf(page.locator(".item"), 2);
    expect([verdictOf(fixture, "npm run lint"), verdictOf(fixture, "touch docs/a.md")]).toEqual(["pass", "ask"]);
  });
});
