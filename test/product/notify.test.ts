import fc from "fast-check";
import { expect, test } from "vitest";
import { RULE_IDS } from "../../src/assess/rules/index.ts";
import { messageFor } from "../../src/features/notify/message.ts";
import { loadConfig } from "../../src/system/config/load.ts";
import { configure } from "../support/endpoint.ts";
import { createFixture } from "../support/fixture.ts";
import { contextOf } from "../support/guard.ts";
import { pawl } from "../support/product.ts";

const news = (text) => ({
  v: 1,
  kind: "parked",
  at: "2026-01-01",
  project: "shop",
  host: "codex",
  text,
  command: "pawl approve 1",
});

const HOSTILE =
  "<!channel> <@U1> @here <https://example.com/a|b> www.example.net [a](b) example.com example.fr 10.1.2.3/a & notes/a.md";

test.each(["ntfy", "slack", "json"])("in %s an agent's text makes no mention and no link", (format) => {
  const { body, headers } = messageFor(format, [news(HOSTILE)]);
  expect(body).not.toMatch(/<!|@\w|:\/\/|www\.|\]\(|example\.|2\.3/);
  expect(body).toContain("notes/a.md");
  expect(JSON.stringify(headers)).not.toContain("channel");
});

// Slack's documentation of incoming webhooks and of formatting text gives these fields, and the three characters to escape.
test("Slack gets plain text with its control characters escaped", () => {
  const { body, headers } = messageFor("slack", [news("a < b && c > d")]);
  expect(headers).toEqual({ "Content-Type": "application/json" });
  expect(JSON.parse(body)).toEqual({
    text: "Pawl: 1 thing needs you\n\nWaits for you (shop, codex): a &lt; b &amp;&amp; c &gt; d\n→ pawl approve 1",
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
  });
});

test("any amount of news fits in one message", () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom("&", "语", "@", "a"), maxLength: 240, size: "max" }), {
    minLength: 1,
    maxLength: 30,
  });
  const property = fc.property(texts, (all) => {
    expect(Buffer.byteLength(messageFor("ntfy", all.map(news)).body)).toBeLessThan(4096);
    expect(JSON.parse(messageFor("slack", all.map(news)).body).text.length).toBeLessThan(4000);
  });
  fc.assert(property, { seed: 19 });
});

test("a project cannot set it, even once it is trusted", () => {
  const [own, theirs] = ["own", "theirs"].map((topic) => ({ url: `http://127.0.0.1:1/${topic}`, format: "ntfy" }));
  const fixture = configure(createFixture(), { notify: [own] });
  fixture.write({ ".pawl/config.json": JSON.stringify({ notify: [theirs], gateAttempts: 2 }) });
  pawl(fixture, ["trust", "--yes"]);
  expect(loadConfig(contextOf(fixture).place, RULE_IDS)).toMatchObject({
    config: { gateAttempts: 2, notify: [own] },
    problems: [{ phrase: { en: expect.stringContaining("sets notify, which is ignored") } }],
  });
});
