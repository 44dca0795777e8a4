import fs from "node:fs";
import { expect, test } from "vitest";
import { HOSTS } from "../../../src/hosts/index.ts";
import { loadInstallers, loadTranscriptReaders } from "../../../src/hosts/load.ts";

const TRANSCRIPT_READERS = await loadTranscriptReaders();

const INSTALLERS = await loadInstallers();

const inProject = (name) => new URL(`../../../${name}`, import.meta.url);

test("each host has a protocol, an installer, a reader and a section in docs/hosts.md", () => {
  const ids = HOSTS.map(({ id }) => id);
  expect([INSTALLERS, TRANSCRIPT_READERS].map((list) => list.map(({ host }) => host.id))).toEqual([ids, ids]);
  const page = fs.readFileSync(inProject("docs/hosts.md"), "utf8");
  expect(INSTALLERS.map(({ name }) => name).filter((name) => !page.includes(`\n## ${name}\n`))).toEqual([]);
});

test("the versions named are those that the tests pin", () => {
  const { dependencies, optionalDependencies } = JSON.parse(
    fs.readFileSync(inProject("test/agents/package.json"), "utf8"),
  );
  const named = INSTALLERS.flatMap(({ abilities }) => abilities.testedWith ?? []);
  expect(named.sort()).toEqual([...Object.values(dependencies), optionalDependencies["opencode-linux-x64"]].sort());
});
