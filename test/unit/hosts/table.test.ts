// docs/hosts/README.md holds a table made from the hosts' declarations. `npx vitest run -u test/unit/hosts/table` rewrites it.
import fs from "node:fs";
import { expect, test } from "vitest";
import { FEATURES } from "../../../src/hosts/abilities.ts";
import { HOSTS } from "../../../src/hosts/index.ts";
import { loadInstallers, loadTranscriptReaders } from "../../../src/hosts/load.ts";

const TRANSCRIPT_READERS = await loadTranscriptReaders();

const INSTALLERS = await loadInstallers();

const inProject = (name) => new URL(`../../../${name}`, import.meta.url);
const PAGE = "docs/hosts/README.md";

function table() {
  const notes = [];
  const cell = (ability) => {
    if (ability === undefined) return "Yes";
    const note = ability.partly ?? ability.no;
    if (!notes.includes(note)) notes.push(note);
    return `${ability.partly ? "Partly" : "No"} (${notes.indexOf(note) + 1})`;
  };
  const row = (label, cellFor) => `| ${[label, ...INSTALLERS.map(cellFor)].join(" | ")} |`;
  const rows = [
    row("", ({ name, host }) => `[${name}](${host.id}.md)`),
    row("---", () => "---"),
    row("Host id", ({ host }) => `\`${host.id}\``),
    row("Tested against", ({ abilities }) => abilities.testedWith ?? "**Not the real program**"),
    ...Object.entries(FEATURES).map(([feature, label]) => row(label, ({ abilities }) => cell(abilities[feature]))),
  ];
  return [...rows, "", ...notes.map((note, index) => `${index + 1}. ${note}.`)].join("\n");
}

test("the table of hosts is up to date", async () => {
  const page = fs.readFileSync(inProject(PAGE), "utf8");
  const made = page.replace(/(?<=<!-- generated -->\n).*(?=<!-- end -->)/s, () => `${table()}\n`);
  expect(made).toContain("| Host id |");
  await expect(made).toMatchFileSnapshot(inProject(PAGE).pathname);
});

test("each host has a protocol, an installer, a reader and a page", () => {
  const ids = HOSTS.map(({ id }) => id);
  expect([INSTALLERS, TRANSCRIPT_READERS].map((list) => list.map(({ host }) => host.id))).toEqual([ids, ids]);
  expect(ids.filter((id) => !fs.existsSync(inProject(`docs/hosts/${id}.md`)))).toEqual([]);
});

test("the versions named are those that the tests pin", () => {
  const { dependencies, optionalDependencies } = JSON.parse(
    fs.readFileSync(inProject("test/agents/package.json"), "utf8"),
  );
  const named = INSTALLERS.flatMap(({ abilities }) => abilities.testedWith ?? []);
  expect(named.sort()).toEqual([...Object.values(dependencies), optionalDependencies["opencode-linux-x64"]].sort());
});
