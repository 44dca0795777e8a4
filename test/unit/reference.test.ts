// The pages in docs/reference/ are made from the code. `npm run docs` runs this file and writes them anew.
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { expect, test } from "vitest";
import { jsonSchemaOf } from "../../scripts/config-schema.mjs";
import { commandsPage } from "../../scripts/reference/commands.mjs";
import { configPage } from "../../scripts/reference/config.mjs";
import { hookEventsPage } from "../../scripts/reference/hook-events.mjs";
import { hostsPage } from "../../scripts/reference/hosts.mjs";
import { rulesPage } from "../../scripts/reference/rules.mjs";
import { RULES } from "../../src/assess/rules/index.ts";
import { createProgram } from "../../src/cli/program.ts";
import { FEATURES } from "../../src/hosts/abilities.ts";
import { loadInstallers } from "../../src/hosts/load.ts";
import { EVENT_GROUPS } from "../../src/protocol/events.ts";
import * as config from "../../src/system/config/schema.ts";

const folder = fileURLToPath(new URL("../../docs/reference/", import.meta.url));

const PAGES = {
  "commands.md": () => commandsPage(createProgram("any version")),
  "config.md": () => configPage(jsonSchemaOf(config)),
  "hook-events.md": () => hookEventsPage(EVENT_GROUPS),
  "hosts.md": async () => hostsPage(await loadInstallers(), FEATURES),
  "rules.md": () => rulesPage(RULES),
};

test.each(Object.keys(PAGES))("%s is up to date, or else needs `npm run docs`", async (name) => {
  await expect(await PAGES[name]()).toMatchFileSnapshot(`${folder}${name}`);
});

test("the reference has no page that is written by hand", () => {
  expect(fs.readdirSync(folder).filter((name) => !(name in PAGES))).toEqual([]);
});

test.each([
  ["pawl try", (command) => command.description("")],
  ["pawl try <file>", (command) => command.argument("<file>")],
  ["pawl try --fast", (command) => command.option("--fast")],
  ["pawl try again", (command) => command.command("again")],
])("%s cannot go without a description", (name, spoil) => {
  const program = new Command("pawl");
  spoil(program.command("try").description("try it"));
  expect(() => commandsPage(program)).toThrow(`${name} has no description.`);
});

test("nor can a config key, however deep it is", () => {
  const schema = jsonSchemaOf(config);
  delete schema.properties.hooks.additionalProperties.items.properties.hooks.items.oneOf[1].properties.url.description;
  expect(() => configPage(schema)).toThrow("hooks.<name>[].hooks[].url has no description.");
});
