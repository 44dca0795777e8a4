import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { RequestStore } from "../../src/records/requests/store.ts";
import { createFixture, emptyHome } from "../support/fixture.ts";
import { journalOf } from "../support/hosts.ts";
import {
  endSession,
  filesHolding,
  memories,
  person,
  prompt,
  proposing,
  startSession,
  texts,
  transcriptOf,
  withModel,
} from "../support/memory.ts";
import { cli, pawl, run, startPawl } from "../support/product.ts";

const prompts = (fixture) =>
  journalOf(fixture).flatMap(({ point, summary }) => (point === "beforePrompt" ? summary : []));
const forgetAll = (fixture) => ["memory", "forget", ...memories(fixture).map(({ id }) => id)];

test("forgetting erases the text from disk, and it is not learned again in any wording", async () => {
  const said = "Our auditor is Marguerite Okonkwo, so keep the ledgers tidy.";
  const { fixture } = await withModel(
    proposing({ text: "The auditor is Marguerite Okonkwo.", quote: "auditor is Marguerite Okonkwo" }),
    proposing({ text: "Marguerite Okonkwo audits the ledgers.", quote: "Marguerite Okonkwo, so keep the ledgers" }),
  );
  pawl(fixture, ["memory", "add", "Tabs are banned"]);
  await prompt(fixture, "one", said);
  await endSession(fixture, "one", [person(said)]);
  const { id } = memories(fixture).find(({ origin }) => origin === "distilled");
  expect(pawl(fixture, ["memory", "forget", id.slice(0, 6)]).stdout).toContain("Forgot 1 memory");
  expect(filesHolding(fixture, "Okonkwo")).toEqual([]);
  expect(pawl(fixture, ["log"]).stdout).toContain("Our *, so keep the ledgers tidy.");
  expect(fs.readFileSync(transcriptOf(fixture, "one"), "utf8")).toContain("Okonkwo");

  await endSession(fixture, "two", [person(said), person("Remember that the auditor is Marguerite Okonkwo!")]);
  expect(filesHolding(fixture, "Okonkwo")).toEqual([]);
  pawl(fixture, ["memory", "add", "The auditor is Marguerite Okonkwo."]);
  expect(texts(fixture)).toEqual(["Tabs are banned", "The auditor is Marguerite Okonkwo."]);
});

test("forgetting reaches the checkpoints and requests that quote a prompt, and does not bar the correction", async () => {
  const fixture = createFixture();
  const said = "Remember that we use Quokka, not Wombat.\nRemember:\n```\nnumbat up\nnumbat go\n```";
  await prompt(fixture, "one", said);
  new RequestStore(fixture.state).file(
    { kind: "parked", host: "claude-code", session: "one", task: said, explanation: { task: said } },
    60_000,
  );
  await endSession(fixture, "one", [person(said)]);
  expect(filesHolding(fixture, "Quokka").sort().join()).toMatch(/requests.*snapshots/);
  pawl(fixture, ["memory", "forget", ...memories(fixture).map(({ id }) => id)]);
  expect(["Quokka", "numbat"].flatMap((word) => filesHolding(fixture, word))).toEqual([]);
  expect(JSON.parse(pawl(fixture, ["undo", "--list", "--json"]).stdout)).toHaveLength(1);

  await endSession(fixture, "two", [person("Remember that we use Wombat, not Quokka.")]);
  expect(texts(fixture)).toEqual(["we use Wombat, not Quokka."]);
});

test("a memory that was added by a command came from no prompt, so forgetting it changes none", async () => {
  const fixture = emptyHome();
  const said = ["It fails because pnpm is missing in the latest image", "Please use pnpm. test"];
  for (const text of said) await prompt(fixture, "one", text);
  for (const text of ["use pnpm", "test", "Never use pnpm in a test"]) pawl(fixture, ["memory", "add", text]);
  const short = memories(fixture).filter(({ text }) => text.length < 10);
  expect(pawl(fixture, ["memory", "forget", ...short.map(({ id }) => id)]).stdout).toContain("Forgot 2 memories");
  expect(prompts(fixture)).toEqual(said);
  expect(memories(fixture)).toMatchObject([{ quote: "Never use pnpm in a test" }]);
});

test("a quote goes from the sentence that it was said in, and from no other sentence or session", async () => {
  const { fixture } = await withModel(proposing({ text: "Use pnpm here.", quote: "use pnpm here" }));
  const others = ["It fails because pnpm here is old.", "Why did you use pnpm here?", "Make *.sh use pnpm here."];
  const source = "Did they use pnpm here? Most of us use pnpm here, because pnpm here is fast.";
  for (const text of [...others, source]) await prompt(fixture, "one", text);
  await prompt(fixture, "two", source);
  await endSession(fixture, "one", [person("Most of us use pnpm here, because pnpm here is fast.")]);
  pawl(fixture, forgetAll(fixture));
  expect(prompts(fixture)).toEqual([
    ...others,
    "Did they use pnpm here? Most of us *, because pnpm here is fast.",
    source,
  ]);
});

test("a quote goes from copies that clip it", async () => {
  const fixture = createFixture();
  const said = `${"Tidy the shop. ".repeat(11)}\nRemember that the Quokka ledger is closed on every second Friday. 记住：发票由袋鼠服务编号。`;
  await prompt(fixture, "one", said);
  await endSession(fixture, "one", [person(said)]);
  expect(filesHolding(fixture, "Quokka").join()).toContain("snapshots");
  pawl(fixture, forgetAll(fixture));
  expect(["Quokka", "袋鼠"].flatMap((word) => filesHolding(fixture, word))).toEqual([]);
  expect(prompts(fixture)).toEqual([`${"Tidy the shop. ".repeat(11)}\n* *`]);
});

test("forgets that run at once each erase their words from one prompt, and are noted once", async () => {
  const fixture = createFixture();
  const words = ["Quokka", "Wombat", "Numbat"];
  const said = words.map((word) => `Remember that ${word} runs the ${word} ledger.`).join(" ");
  await prompt(fixture, "one", said);
  await endSession(fixture, "one", [person(said)]);
  await Promise.all(memories(fixture).map(({ id }) => startPawl(fixture, ["memory", "forget", id]).done));
  expect([words.flatMap((word) => filesHolding(fixture, word)), prompts(fixture)]).toEqual([[], ["* * *"]]);
  expect(journalOf(fixture).filter(({ summary }) => summary.startsWith("Forgot"))).toHaveLength(3);
});

/** Lets half of the n-th write to an open file through, and then kills the process. */
const killAtWrite = (n) => `const fs = require("node:fs"), write = fs.writeSync; let seen = 0;
fs.writeSync = (fd, bytes, from, length, at) => {
  if (typeof at !== "number" || ++seen < ${n}) return write(fd, bytes, from, length, at);
  write(fd, bytes, from, length >> 1, at);
  process.kill(process.pid, "SIGKILL");
};`;

test.each([
  [1, "the same command", (fixture, args) => expect(pawl(fixture, args).stdout).toContain("Forgot 2 memories")],
  [2, "a session's start", async (fixture) => expect((await startSession(fixture, "two")).context).toBe("")],
  [3, "another command", (fixture) => pawl(fixture, ["rules"])],
  [4, "a prompt", (fixture) => prompt(fixture, "two", "Go on.")],
])("a forget that is killed in the middle of write %i is finished by %s", async (n, _name, next) => {
  const fixture = createFixture();
  const said = `Remember that we use Quokka. Remember that "Wombat" is banned. ${"Then tidy up. ".repeat(30)}`.trim();
  await prompt(fixture, "one", said);
  await endSession(fixture, "one", [person(said)]);
  const args = forgetAll(fixture);
  fixture.write({ "kill.cjs": killAtWrite(n) });
  expect(run(fixture, process.execPath, ["-r", "./kill.cjs", cli, ...args]).status).toBe(null);

  await next(fixture, args);
  expect(["Quokka", "Wombat"].flatMap((word) => filesHolding(fixture, word))).toEqual([]);
  expect(fs.readdirSync(path.join(fixture.state, "memory")).join()).not.toContain("forgetting");
  expect([memories(fixture), prompts(fixture)[0]]).toEqual([[], `* * ${"Then tidy up. ".repeat(30)}`.trim()]);
  expect(JSON.parse(pawl(fixture, ["undo", "--list", "--json"]).stdout).at(-1).label).toMatch(/^\* \* Then tidy up/);
});
