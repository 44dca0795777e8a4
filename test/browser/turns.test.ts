import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { FAKE_SECRET } from "../support/fixture.ts";
import { agentIn, BUGGY, CART, gatedProject } from "../support/gated.ts";
import { countOf, openPage, startInbox } from "../support/inbox.ts";
import { inspect, PHONES } from "../support/looks.ts";
import { bashCall, hook, pawl } from "../support/product.ts";
import { about, say, startHook, UNATTENDED } from "../support/requests.ts";
import { textIn } from "../support/undo.ts";

/** Two turns of one agent. The first passes its gate, and the second loses the person's notes and is sent back. */
function twoTurns() {
  const fixture = gatedProject({ files: { ".gitignore": ".env\n" } });
  fixture.write({
    "notes/plan.md": "# A morning of notes\n",
    "ideas.md": "An idea\n",
    ".env": `API_KEY=${FAKE_SECRET}\n`,
  });
  const agent = agentIn(fixture);
  const propose = (command, options) => hook(fixture, bashCall(fixture, command, { tool_use_id: command }), options);
  agent.send("SessionStart", { source: "startup" });
  say(fixture, "Add a discount to the cart");
  agent.call("Bash", { command: "./generate" }, () => fixture.write({ "discount.js": "exports.rate = 0.1;\n" }));
  agent.send("Stop");

  say(fixture, "Now tidy up");
  propose("npm run lint");
  propose("cat .env");
  propose("rm ideas.md", UNATTENDED);
  hook(fixture, about(fixture, "PostToolUseFailure", "npm run lint", { tool_use_id: "npm run lint", error: "Exit 1" }));
  agent.call("Bash", { command: "./tidy" }, () => {
    fixture.write({ "cart.js": BUGGY });
    fs.rmSync(path.join(fixture.project, "notes"), { recursive: true });
  });
  propose("npm run watch");
  agent.send("Stop");
  return fixture;
}

const outcomesIn = (turn) => turn.locator(".row .outcome").allInnerTexts();

describe.each(PHONES)("in $code", ({ code, t, phone }) => {
  async function open(fixture) {
    const page = await openPage(`${(await startInbox(fixture)).address}&view=activity`, phone);
    const turnOf = (name) => page.locator(".turn", { has: page.getByRole("heading", { name }) });
    return { page, first: turnOf("Add a discount"), second: turnOf("Now tidy up") };
  }

  test("a turn shows what became of each call, the files and lines that changed, its loss and its gate", async () => {
    const fixture = twoTurns();
    const { page, first, second } = await open(fixture);
    await first.locator("> header").getByText(t.gates.passed).waitFor();
    await second.locator("> header").getByText(t.gates.refused).waitFor();
    expect(await page.locator(".turn").count()).toBe(2);
    const outcomes = ["failed", "refused", "parked", "ran", "unreported"];
    expect(await outcomesIn(second)).toEqual(outcomes.map((outcome) => t.outcomes[outcome]));
    const icons = await second
      .locator(".row.is-call > .icon path")
      .evaluateAll((all) => all.map((each) => each.outerHTML));
    expect(new Set(icons).size).toBe(outcomes.length);

    const changes = JSON.parse(pawl(fixture, ["changes", "--json"]).stdout);
    expect(changes.map(({ path: file }) => file)).toEqual(["cart.js", "notes/plan.md"]);
    expect((await second.locator(".diff summary").allInnerTexts()).map((text) => text.trim())).toEqual(
      changes.map(({ path: file, change }) => `${t.turn.changes[change]} ${file}`),
    );
    await second.locator(".diff summary", { hasText: "cart.js" }).click();
    await second.locator(".diff .added", { hasText: BUGGY.trim() }).waitFor();
    await second.getByText(t.turn.lost("notes/plan.md")).waitFor();
    await inspect(page, `turns-${code}`);

    await second.locator(".lost").getByRole("button").click();
    await page.getByRole("button", { name: t.undo.confirm }).click();
    await second.getByText(t.turn.undone("notes/plan.md")).waitFor();
    expect([textIn(fixture, "notes/plan.md"), textIn(fixture, "cart.js")]).toEqual(["# A morning of notes\n", BUGGY]);
  });

  test("search finds a call by a file that it changed, and rewind takes back a turn and those after it", async () => {
    const fixture = twoTurns();
    const { page, first } = await open(fixture);
    await page.getByRole("searchbox").fill(path.join(fixture.project, "discount.js"));
    await countOf(page.locator(".row"), 1);
    expect(await page.locator(".row .summary").innerText()).toBe("./generate");
    await first.getByRole("button", { name: t.undo.buttons.rewind }).click();
    await page.getByRole("dialog").getByText("cart.js").waitFor();
    await inspect(page, `rewind-${code}`);
    await page.getByRole("button", { name: t.undo.confirm }).click();
    await page.getByText(t.undo.done).waitFor();
    expect([textIn(fixture, "discount.js"), textIn(fixture, "cart.js")]).toEqual([undefined, CART]);
    await page.getByText(t.turn.takenBack, { exact: true }).first().waitFor();
  });

  test("a call that Pawl approved by itself says so", async () => {
    const fixture = gatedProject({ config: { autoApprove: ["reads"] } });
    say(fixture, "Now tidy up");
    agentIn(fixture, { permission_mode: "default" }).call("Bash", { command: "cat cart.js" });
    const { second } = await open(fixture);
    await second.locator(".tags").getByText(t.turn.approved).waitFor();
    expect(await outcomesIn(second)).toEqual([t.outcomes.ran]);
  });

  test("a call is shown as asked until the person denies it, and a secret file's diff has no line", async () => {
    const fixture = gatedProject();
    fixture.write({ "ideas.md": "An idea\n" });
    const { page, second } = await open(fixture);
    say(fixture, "Now tidy up");
    agentIn(fixture).call("Bash", { command: "./setup" }, () => fixture.write({ ".env": `API_KEY=${FAKE_SECRET}\n` }));
    hook(fixture, bashCall(fixture, "rm ideas.md"));
    await expect.poll(() => outcomesIn(second), { timeout: 60_000 }).toEqual([t.outcomes.ran, t.outcomes.asking]);
    startHook(fixture, about(fixture, "PermissionRequest", "rm ideas.md"));
    await page.locator('nav a[href="#inbox"]').click();
    await page.getByRole("button", { name: t.deny, exact: true }).click();
    await page.goBack();
    await expect.poll(() => outcomesIn(second), { timeout: 60_000 }).toEqual([t.outcomes.ran, t.outcomes.declined]);
    await second.locator(".diff summary").click();
    await second.getByText(t.turn.gaps.secret).waitFor();
    expect(await page.content()).not.toContain(FAKE_SECRET);
  });
});
