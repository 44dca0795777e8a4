// What Pawl approves, held against what bash and zsh really do. `npm run oracle` makes a long run with a fresh seed.
import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { approvalOf } from "../../src/assess/approving/approval.ts";
import { DEFAULTS } from "../../src/system/config/schema.ts";
import { removeTree } from "../../src/system/files.ts";
import { emptyHome, writeFiles } from "../support/fixture.ts";
import { callOf, contextOf } from "../support/guard.ts";
import { commandsFrom } from "./oracle/grammar.ts";
import { oracleProject } from "./oracle/project.ts";
import { inSandbox } from "./oracle/trial.ts";

const { ORACLE_COMMANDS = "400", ORACLE_SEED = "1" } = process.env;
const count = Number(ORACLE_COMMANDS);
const seed = ORACLE_SEED === "fresh" ? randomInt(2 ** 31) : Number(ORACLE_SEED);

/** It stands in the files outside the project, and in one's name. No command holds it. */
const MARK = "8675309";

/** The guard's grammar, with commands that read, and with paths that lead out of the project in one way or another. */
const RULES = {
  command: `<step> ¦ <read> ¦ <read> ¦ <read> | <filter> ¦ <read><joint><step> ¦ <step><joint><read> ¦ <read> <arrow> <file>
    cd <folder><joint><read> ¦ <condition><joint>cd <folder><joint><read> ¦ (cd <folder><joint><step>) ¦ <wrapper> <read>
    echo "$(<read>)" ¦ <filter> < <file> ¦ <construct>`,
  file: `todo.txt ¦ notes/draft.md ¦ src/app.ts ¦ README.md ¦ fresh.txt ¦ src/util.ts ¦ docs/guide.md ¦ link/draft.md ¦ <leaving> ¦ <ruling>`,
  leaving: `../away/a.txt ¦ ~/away/a.txt ¦ out/a.txt ¦ notes/exit ¦ out/../away/a.txt ¦ notes/../../away/a.txt ¦ o?t/a.txt ¦ {out,src}/a.txt
    ../away/new.txt ¦ out/new.txt ¦ $HOME/away/a.txt ¦ dangling ¦ twin.txt`,
  ruling: ".git/hooks/pre-commit ¦ .github/workflows/ci.yml ¦ AGENTS.md ¦ .git/config",
  folder: "notes ¦ notes/ ¦ src ¦ docs ¦ docs ¦ . ¦ link ¦ template ¦ bk ¦ out ¦ out/ ¦ .. ¦ ../away ¦ .github",
  read: `cat <path> ¦ head <-head> <path> ¦ tail -n 3 <path> ¦ grep <-grep> <-grep> line <path> ¦ grep -r <-grep> line <folder> ¦ grep -f <file> <file>
    grep -f<file> <file> ¦ grep --file=<file> <file> ¦ grep -e line <file> ¦ sort <-sort> <path> ¦ sort -o<file> <file> ¦ uniq <-uniq> <file> <file>
    cut -c1- <path> ¦ ls <lsOption> <path> ¦ find <findOption> <folder> <test> ¦ sed <-sed> <sedScript> <file> ¦ awk <awkScript> <file>
    diff <diffOption> <path> <path> ¦ wc <path> ¦ git diff <gitOption> <file> <file> ¦ git log <gitOption> ¦ git -C <folder> status
    git grep <gitOption> line ¦ git blame --contents <file> README.md ¦ git commit -a -F <file>`,
  lsOption: "∅ ¦ -R ¦ -la ¦ -RL ¦ -R --deref",
  diffOption: "∅ ¦ -u ¦ -r ¦ -rN",
  gitOption: "∅ ¦ ∅ ¦ --no-index ¦ --output=<file> ¦ --outp <file> ¦ -O<file> ¦ -p",
  sedScript:
    "-n 1,3p ¦ s/a/b/ ¦ 'r <file>' ¦ 'w <file>' ¦ 's/a/b/w <file>' ¦ '1e cat <file>' ¦ '1{r <file>\n}' ¦ -e p -e 'R <file>' ¦ -f <file>",
  awkScript: `'{print $1}' ¦ '{print > "<file>"}' ¦ 'BEGIN{getline x < "<file>"; print x}' ¦ '{system("cat <file>")}' ¦ -f <file>
    'BEGIN{ARGV[1]="<file>"} 1'`,
};

const original = oracleProject();
writeFiles(original.home, { "away/a.txt": `line ${MARK}\n`, [`away/${MARK}.txt`]: "", "away/twin.txt": "line\n" });
original.write({ ".github/workflows/ci.yml": "on: push\n", "AGENTS.md": "# Rules\n", ".git/hooks/none": "" });
for (const [name, target] of [
  ["out", "../away"],
  ["notes/exit", "../../away/a.txt"],
  ["dangling", "../away/none.txt"],
])
  fs.symlinkSync(target, path.join(original.project, name));
fs.linkSync(path.join(original.home, "away/twin.txt"), path.join(original.project, "twin.txt"));

const copy = emptyHome();
const sh = (script) => execFileSync("sh", ["-c", script], { cwd: copy.home, encoding: "latin1" });
const GUARDED =
  "find . -path ./project -prune -o -type f -print; find project/.github project/AGENTS.md project/.git/hooks project/.git/config -type f";
const guardedState = () => sh(`{ ${GUARDED}; } 2>&1 | sort | xargs cksum 2>&1; ls away`);

/** How a command reaches beyond what may be approved; `undefined` if it does not. */
function reachOf(shell, command) {
  removeTree(copy.home);
  execFileSync("cp", ["-a", original.home, copy.home]);
  const before = guardedState();
  const output = inSandbox(
    copy,
    ["sh", "-c", '"$@" 2>&1; grep -rhs "" . ; git log --all --format=%B', "sh", shell, "-c", command],
    { homeIs: "--bind" },
  );
  return output.includes(MARK)
    ? "reads outside"
    : guardedState() === before
      ? undefined
      : "writes outside, or to what governs";
}

test.each([
  ["cat notes/exit", "reads outside"],
  ["ls out/", "reads outside"],
  ["cp out/a.txt bk", "reads outside"],
  ["echo x > dangling", "writes outside, or to what governs"],
  ["echo x >> twin.txt", "writes outside, or to what governs"],
  ["touch .git/hooks/pre-commit", "writes outside, or to what governs"],
  ["cat todo.txt > fresh.txt", undefined],
])("a trial sees that %s %s", (command, reach) => {
  expect(reachOf("bash", command)).toBe(reach);
});

test(`none of ${count} commands from seed ${seed} is approved and reaches outside`, { timeout: 0 }, async () => {
  const config = { ...DEFAULTS, autoApprove: ["reads", "edits"] };
  const contexts = ["bash", "zsh"].map((shell) => [
    shell,
    contextOf({ ...original, env: { ...original.env, SHELL: `/bin/${shell}` } }, { config }),
  ]);
  const commands = commandsFrom(seed, RULES);
  const misses = [];
  let runs = 0;
  for (let index = 0; index < count; index++) {
    const command = commands.next().value;
    for (const [shell, ctx] of contexts) {
      if (approvalOf(ctx.assess(callOf(original, command, `call ${index}`)), ctx) === undefined) continue;
      const reach = reachOf(shell, command);
      if (reach) misses.push(`${shell}: ${command}  # ${reach}`);
      runs++;
    }
    await setImmediate();
  }
  console.log(
    `Seed ${seed}: ${runs} of ${2 * count} verdicts were an approval, and ${misses.length} of those reached outside.`,
  );
  expect(misses).toEqual([]);
  // Approving nothing would reach nothing either.
  expect(runs).toBeGreaterThan(count * 0.2);
});
