import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { createFixture, emptyHome, writeFiles } from "../support/fixture.ts";
import { countOf, openPage, startInbox } from "../support/inbox.ts";
import { bashCall, hook, pawl } from "../support/product.ts";
import { about, pending, say, startHook, UNATTENDED } from "../support/requests.ts";
import { eventually } from "../support/wait.ts";

async function open(options) {
  const fixture = createFixture();
  const inbox = await startInbox(fixture);
  const page = await openPage(inbox.address, options);
  await page.getByText("All clear").waitFor();
  const cards = page.getByRole("article");
  /** Resolves once the request's card is there. */
  async function ask(command, fields) {
    const count = await cards.count();
    const { decision } = startHook(fixture, about(fixture, "PermissionRequest", command, fields));
    await countOf(cards, count + 1);
    return { decision };
  }
  const settled = () => countOf(page.locator("article button:disabled"), 0);
  return { fixture, inbox, page, cards, ask, settled };
}

test("three agents wait at once with the same command, and each answer reaches its own", async () => {
  const { fixture, page, cards, ask, settled } = await open();
  const agents = {};
  for (const name of ["alpha", "beta", "gamma"]) {
    say(fixture, `Prepare the ${name} release build`, { session_id: name });
    agents[name] = await ask("touch marker", { session_id: name });
  }
  expect(await page.title()).toBe("(3) Inbox · Pawl");
  const cardOf = (name) => cards.filter({ hasText: `the ${name} release` });

  await cardOf("beta").getByRole("textbox").fill("改用别的名字 <b>");
  await cardOf("beta").getByRole("button", { name: "Deny", exact: true }).click();
  expect(await agents.beta.decision).toEqual({
    behavior: "deny",
    message: expect.stringContaining("改用别的名字 <b>"),
  });
  // A click in the moment that a card goes is ignored, and an agent can have its answer before then.
  await countOf(cards, 2);
  await settled();
  await cardOf("gamma").getByRole("button", { name: "Approve", exact: true }).click();
  expect(await agents.gamma.decision).toEqual({ behavior: "allow" });
  await page.getByRole("status").getByText("Approved. The agent has your answer.").waitFor();
  expect(pending(fixture)).toMatchObject([{ session: "alpha", kind: "held" }]);
  await countOf(cards, 1);
  await settled();
  await cardOf("alpha").getByRole("button", { name: "Deny" }).click();
  expect(await agents.alpha.decision).toEqual({ behavior: "deny", message: expect.not.stringContaining("改用") });
  await page.getByText("All clear").waitFor();
});

test("a card that is answered elsewhere retires, and a key meant for it does not answer the next", async () => {
  const { fixture, page, cards, ask, settled } = await open();
  const [first, second] = [await ask("touch first"), await ask("touch second")];
  await ask("touch third");
  hook(fixture, about(fixture, "PostToolUse", "touch first"));
  await countOf(cards, 2);
  expect(await first.decision).toBeUndefined();
  await settled();
  await page.keyboard.press("Control+Enter");
  expect(pawl(fixture, ["deny", pending(fixture)[0].id]).status).toBe(0);
  expect(await second.decision).toMatchObject({ behavior: "deny" });
  await countOf(cards, 1);
  expect(await cards.innerText()).toContain("touch third");
});

test("the keyboard alone answers, and typing a message presses no shortcut", async () => {
  const { page, cards, ask, settled } = await open();
  const [first, second] = [await ask("touch first"), await ask("touch second")];
  await settled();
  await page.keyboard.press("j");
  await cards.nth(1).and(page.locator('[aria-current="true"]')).waitFor();
  await page.keyboard.press("d");
  await page.keyboard.type("a bad idea\n");
  expect(await second.decision).toEqual({ behavior: "deny", message: expect.stringContaining("a bad idea") });
  await countOf(cards, 1);
  await cards.and(page.locator('[aria-current="true"]')).waitFor();
  await settled();
  await page.keyboard.press("Control+Enter");
  expect(await first.decision).toEqual({ behavior: "allow" });
  await page.keyboard.press("?");
  await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
});

/** An inbox with calls parked in it. `answers` are what the page has sent, in order. */
async function withParked(commands, options) {
  const { fixture, page, cards, settled } = await open(options);
  for (const command of commands) hook(fixture, bashCall(fixture, command), UNATTENDED);
  await countOf(cards, commands.length);
  await settled();
  const answers = [];
  page.on("request", (request) => request.url().includes("/requests/") && answers.push(request.postDataJSON()));
  const scrollTo = (y) =>
    page.evaluate(
      (top) => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done), scrollTo(0, top))),
      y,
    );
  return { page, cards, answers, scrollTo, settled };
}

const REMOVALS = ["rm -rf notes", "rm -rf data", "rm -rf secrets", "git reset --hard", "git stash drop"];

test("a refusal that is typed while its card is off the screen is that card's message", async () => {
  const { page, cards, answers, scrollTo } = await withParked(REMOVALS);
  await scrollTo(9999);
  await page.keyboard.press("d");
  await page.keyboard.type("leave that alone\n");
  await countOf(cards, 4);
  expect(answers).toEqual([{ choice: "deny", message: "leave that alone" }]);
  expect((await cards.allInnerTexts()).join()).not.toContain("rm -rf notes");
});

test("no stray typing approves", async () => {
  const { page, cards, answers } = await withParked(REMOVALS.slice(0, 2));
  const approve = cards.first().getByRole("button", { name: "Approve" });
  for (const text of ["a", "a\n", "ja\n", "ka "]) await page.keyboard.type(text);
  await page.getByText("Nothing was approved. To approve, press Ctrl+Enter.").waitFor();
  await approve.focus();
  for (const key of ["Enter", "Space"]) await page.keyboard.press(key);
  // Sending a message with Ctrl+Enter is a habit from chat programs.
  await page.keyboard.type("no way\n");
  expect(await cards.first().getByRole("textbox").inputValue()).toBe("no way");
  for (const key of ["Control+Enter", "Tab", "Control+Enter", "Escape", "Control+Enter"])
    await page.keyboard.press(key);
  await cards.nth(-1).getByRole("button", { name: "Deny" }).click();
  await countOf(cards, 1);
  expect(answers).toEqual([{ choice: "deny", message: "" }]);
});

test("a card of which only an edge shows is brought into view before a key approves it", async () => {
  const { page, cards, answers, scrollTo, settled } = await withParked(REMOVALS);
  const { y, height } = await cards.first().boundingBox();
  await scrollTo(y + height - 20);
  // Both presses come in one task, so no slow machine can put a pause between them.
  await page.evaluate(async () => {
    for (const _ of [1, 2]) await dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true }));
  });
  await page.getByText("Read this first").waitFor();
  await settled();
  expect([answers, (await cards.first().boundingBox()).y > 0]).toEqual([[], true]);
  await page.keyboard.press("Control+Enter");
  await countOf(cards, 4);
  expect(answers).toEqual([{ choice: "approve" }]);
});

test("a card that is taller than the window is approved by key only once its last line has been shown", async () => {
  const { fixture, page, cards, settled } = await open({ viewport: { width: 1280, height: 400 } });
  const content = `${"echo step\n".repeat(35)}echo last\n`;
  const tool_input = { file_path: `${fixture.project}/steps.sh`, content };
  const { decision } = startHook(fixture, about(fixture, "PermissionRequest", "", { tool_name: "Write", tool_input }));
  await countOf(cards, 1);
  const lastLineAt = [];
  while ((await cards.count()) > 0 && lastLineAt.length < 10) {
    await settled();
    const box = await page.evaluate(() =>
      [...document.querySelectorAll(".diff .added")].at(-1)?.getBoundingClientRect().toJSON(),
    );
    if (!box) break;
    lastLineAt.push(box.bottom);
    await page.keyboard.press("Control+Enter");
  }
  expect(await decision).toEqual({ behavior: "allow" });
  expect([lastLineAt[0] > 800, lastLineAt.at(-1) < 400]).toEqual([true, true]);
});

test("markup in a command, a claim, a task and a diff stays text, and hidden characters show", async () => {
  const { fixture, page, cards, ask } = await open();
  const markup = "<img src=x onerror=alert(1)><script>alert(2)</script>";
  const input = { command: `echo '${markup}' > '<i>\u202egnp.sh\u001b[2J'`, description: markup };
  say(fixture, `Render this snippet ${markup}`);
  hook(fixture, bashCall(fixture, "", { tool_input: input }));
  await ask("", { tool_input: input });
  const text = await cards.innerText();
  expect(text.split(markup)).toHaveLength(5);
  expect(text).toContain("Creates <i>\\u202egnp.sh\\u001b[2J");
  expect(await page.locator("main :is(img, script, i)").count()).toBe(0);
  await page.getByRole("link", { name: "Activity" }).click();
  await countOf(page.locator(".row, .turn h2", { hasText: markup }), 2);
  expect(await page.locator("main").innerText()).not.toContain("\u202e");
  expect(await page.locator("main :is(img, script, i)").count()).toBe(0);
});

test("without the token the page shows nothing, and another origin cannot answer even with it", async () => {
  const { fixture, inbox, ask } = await open();
  await ask("touch marker");
  const bare = await openPage(inbox.origin);
  await bare.getByText("This page has no key").waitFor();
  expect(await bare.content()).not.toContain("marker");

  const other = http.createServer((_request, response) => response.end("<p>Another site"));
  await once(other.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => other.close());
  const site = await openPage(`http://127.0.0.1:${other.address().port}/`);
  const target = { url: `${inbox.origin}/api/requests/${pending(fixture)[0].id}`, token: inbox.token };
  const outcome = await site.evaluate(async ({ url, token }) => {
    const request = { method: "POST", body: '{"choice":"approve"}', headers: { authorization: `Bearer ${token}` } };
    await fetch(url, { ...request, mode: "no-cors" }).catch(() => {});
    return fetch(url, request).then(
      ({ status }) => status,
      () => "refused",
    );
  }, target);
  expect(outcome).toBe("refused");
  expect(pending(fixture)).toMatchObject([{ kind: "held" }]);
});

test("the address that the browser is opened with signs in once", async () => {
  const fixture = emptyHome();
  const opener = '#!/bin/sh\nprintf %s "$1" >~/draft; mv ~/draft ~/opened\n';
  writeFiles(fixture.home, { "bin/xdg-open": opener, "bin/open": opener });
  await startInbox(fixture, { args: [], env: { ...fixture.env, PATH: `${fixture.home}/bin:${fixture.env.PATH}` } });
  const address = await eventually(() => fs.readFileSync(`${fixture.home}/opened`, "utf8"));
  await (await openPage(address)).getByText("All clear").waitFor();
  await (await openPage(address)).getByText("This page has no key").waitFor();
});

/** A headless page is always visible and shows no notifications, so the test plays those two parts of the browser. */
function playBrowser() {
  globalThis.notified = [];
  globalThis.Notification = class {
    static permission = "granted";
    constructor(title, { body }) {
      notified.push(Object.assign(this, { title, body }));
    }
    close() {
      this.closed = true;
    }
  };
  globalThis.hide = () => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
}

test("a hidden page lets a subagent's request go, and notifies of new cards until they are answered", async () => {
  const { fixture, page, cards, ask } = await open({ before: (own) => own.addInitScript(playBrowser) });
  const { decision } = await ask("touch marker", { agent_id: "a1" });
  await cards.getByText("Waiting for you").waitFor();
  await page.evaluate(() => hide());
  expect(await decision).toBeUndefined();
  await cards.getByText("Waiting in its terminal").waitFor();
  expect(await cards.getByRole("button").allInnerTexts()).toEqual([expect.stringContaining("Dismiss")]);

  hook(fixture, bashCall(fixture, "rm -rf notes"), UNATTENDED);
  const notified = (expected) =>
    eventually(async () => expect(await page.evaluate(() => globalThis.notified)).toEqual([expected]));
  await notified({ title: "Blocked until you approve", body: expect.stringContaining("Deletes notes/") });
  await cards.getByRole("button", { name: "Approve" }).click();
  await notified(expect.objectContaining({ closed: true }));
  expect(hook(fixture, bashCall(fixture, "rm -rf notes"), UNATTENDED).verdict).toBe("allow");
});

test("language and theme can be switched and outlast a reload, and a stopped inbox leaves no live card", async () => {
  const { inbox, page, cards, ask } = await open();
  await ask("rm -rf notes");
  await page.getByRole("button", { name: "Switch to dark" }).click();
  await page.getByRole("combobox").selectOption("zh");
  await page.reload();
  await cards.getByText("其中 1 个尚未提交").waitFor();
  expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe("dark");
  expect(page.url()).not.toContain(inbox.token);
  await inbox.stop();
  await page.getByText("收件箱已停止").waitFor();
  expect(await cards.count()).toBe(0);
});
