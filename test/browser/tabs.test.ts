import { once } from "node:events";
import http from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { createFixture, emptyHome } from "../support/fixture.ts";
import { countOf, openPage, openTab, startInbox } from "../support/inbox.ts";
import { PHONES } from "../support/looks.ts";
import { bashCall, hook } from "../support/product.ts";
import { pending, say, UNATTENDED } from "../support/requests.ts";
import { eventually } from "../support/wait.ts";

describe.each(PHONES)("in $code", ({ t, phone }) => {
  test("reloads, a second tab and two restarts leave each tab working, where it was", async () => {
    const fixture = createFixture();
    say(fixture, "Tidy up the old notes");
    hook(fixture, bashCall(fixture, "rm -rf notes"), UNATTENDED);
    const first = await startInbox(fixture);
    const page = await openPage(first.address, phone);
    await countOf(page.getByRole("article"), 1);
    const tab = await openTab(page, `${first.origin}/#activity`);
    await tab.getByRole("searchbox").fill("notes");
    await tab.reload();
    await countOf(tab.locator(".row"), 1);

    let inbox = first;
    for (const signal of ["SIGINT", "SIGKILL"]) {
      await inbox.stop(signal);
      for (const each of [page, tab]) await each.getByText(t.empty.lost.title).waitFor();
      inbox = await startInbox(fixture);
      await page.getByRole("article").waitFor();
      await tab.locator(".row").waitFor();
    }
    expect(tab.url()).toBe(`${inbox.origin}/#activity?search=notes`);
    await (await openTab(page, first.origin)).getByRole("article").waitFor();
    await page.reload();
    await page.getByRole("button", { name: t.approve, exact: true }).click();
    await page.getByText(t.empty.inbox.title).waitFor();
    expect(pending(fixture)).toEqual([]);
  });

  test("a tab without a key comes alive when another signs in, and an old address signs nobody out", async () => {
    const fixture = emptyHome();
    const earlier = await startInbox(fixture);
    await earlier.stop();
    const { address, origin } = await startInbox(fixture);
    const page = await openPage(origin, phone);
    await page.getByText(t.empty.refused.title).waitFor();
    await openTab(page, address);
    await page.getByText(t.empty.inbox.title).waitFor();
    const tab = await openTab(page, earlier.address);
    await tab.getByText(t.empty.inbox.title).waitFor();
    expect(tab.url()).toBe(`${origin}/#inbox`);
  });
});

test("eight hidden tabs all hear of a card, and leave a connection for answering it", async () => {
  const fixture = createFixture();
  const { address, origin } = await startInbox(fixture);
  const page = await openPage(address);
  await page.getByText("All clear").waitFor();
  // A headless page is always visible.
  await page.context().addInitScript(() => Object.defineProperty(document, "hidden", { value: true }));
  const tabs = [];
  while (tabs.length < 8) {
    tabs.push(await openTab(page, origin));
    await tabs.at(-1).getByRole("navigation").waitFor();
  }
  await tabs.shift().close();
  hook(fixture, bashCall(fixture, "rm -rf notes"), UNATTENDED);
  for (const tab of tabs) await tab.waitForFunction(() => document.title.startsWith("(1)"), undefined, { polling: 50 });
  await page.getByRole("button", { name: "Approve" }).click();
  await page.getByText("All clear").waitFor();
  expect(pending(fixture)).toEqual([]);
});

test("another server on the port of a stopped inbox is sent no pass, and finds none in storage", async () => {
  const inbox = await startInbox(emptyHome());
  const page = await openPage(inbox.address);
  await page.getByText("All clear").waitFor();
  const pass = await inbox.passFor(await page.evaluate(() => localStorage.getItem("token")));
  expect(pass).toMatch(/^pawl_inbox_/);
  await inbox.stop();
  const heard = [];
  const other = http.createServer((request, response) => {
    heard.push(`${request.url} ${request.headers.authorization}`);
    response.writeHead(request.url.includes("/live") ? 410 : 200).end("0".repeat(64));
  });
  await once(other.listen(new URL(inbox.origin).port, "127.0.0.1"), "listening");
  onTestFinished(() => other.close().closeAllConnections());
  await eventually(() => expect(heard.filter((line) => line.includes("/proof/")).length).toBeGreaterThan(1));
  const stored = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, document.cookie]));
  expect([heard, stored].join()).not.toContain(pass);
});

test("a second browser can use the printed address, and gets no way into the next run", async () => {
  const inbox = await startInbox(emptyHome());
  const passes = [];
  for (const _browser of [1, 2]) {
    const page = await openPage(inbox.address);
    await page.getByText("All clear").waitFor();
    passes.push(await inbox.passFor(await page.evaluate(() => localStorage.getItem("token"))));
  }
  expect(passes).toEqual([expect.any(String), undefined]);
});

test("a link from another site does not open the inbox with the key of the other tabs", async () => {
  const { address, origin } = await startInbox(emptyHome());
  const page = await openPage(address);
  await page.getByText("All clear").waitFor();
  // A blank page has an origin of its own, so the browser takes its links for another site's.
  const tab = await openTab(page, "about:blank");
  await tab.setContent(`<a href="${origin}/">Inbox</a>`);
  await tab.getByRole("link", { name: "Inbox" }).click();
  await tab.getByText("This page has no key").waitFor();
  expect(await tab.getByText("All clear").count()).toBe(0);

  const keyed = await openTab(page, "about:blank");
  await keyed.setContent(`<a href="${address}">Inbox</a>`);
  await keyed.getByRole("link").click();
  await keyed.getByText("All clear").waitFor();
  await keyed.reload();
  await keyed.getByText("All clear").waitFor();
});

test("neither does a link from another port of this machine", async () => {
  const { address, origin } = await startInbox(emptyHome());
  const page = await openPage(address);
  await page.getByText("All clear").waitFor();
  const server = http.createServer((_request, response) =>
    response.setHeader("Content-Type", "text/html").end(`<a href="${origin}/">Inbox</a>`),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const tab = await openTab(page, `http://127.0.0.1:${server.address().port}/`);
  await tab.getByRole("link", { name: "Inbox" }).click();
  await tab.getByText("This page has no key").waitFor();
  expect(await tab.getByText("All clear").count()).toBe(0);
});
