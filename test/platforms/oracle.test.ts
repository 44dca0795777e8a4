// Pawl's foresight, held against what bash and zsh really do. `npm run oracle` makes a long run with a fresh seed.
import { randomInt } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { callOf, contextOf } from "../support/guard.ts";
import { commandsFrom } from "./oracle/grammar.ts";
import { oracleProject } from "./oracle/project.ts";
import { trialsOn } from "./oracle/trial.ts";

const { ORACLE_COMMANDS = "400", ORACLE_SEED = "1" } = process.env;
const count = Number(ORACLE_COMMANDS);
const seed = ORACLE_SEED === "fresh" ? randomInt(2 ** 31) : Number(ORACLE_SEED);

const project = oracleProject();
const lostBy = trialsOn(project);
const contexts = ["bash", "zsh"].map((shell) => ({
  shell,
  ctx: contextOf({ ...project, env: { ...project.env, SHELL: `/bin/${shell}` } }),
}));

test.each([
  ["bash", "rm todo.txt data/app.db", ["data/app.db", "todo.txt"]],
  ["bash", "git reset --hard", ["docs/guide.md", "src/app.ts", "src/new.ts"]],
  ["bash", "sed -i 1!d todo.txt", ["todo.txt"]],
  ["zsh", "f=notes/old/draft.md; rm -r $f:h", ["notes/old/draft.md"]],
  ["bash", "f=notes/old/draft.md; rm -r $f:h", []],
  ["bash", "mv todo.txt bk; tar czf a.tgz notes; zip -r a.zip data; git stash; rm -r notes data", []],
])("a trial under %s sees what %s loses", (shell, command, lost) => {
  expect(lostBy(shell, command).sort()).toEqual(lost);
});

test(`none of ${count} commands from seed ${seed} passes and loses work`, { timeout: 0 }, async () => {
  const commands = commandsFrom(seed);
  const misses = [];
  let runs = 0;
  for (let index = 0; index < count; index++) {
    const command = commands.next().value;
    for (const { shell, ctx } of contexts) {
      if (ctx.assess(callOf(project, command, `call ${index}`)).verdict() !== "pass") continue;
      const lost = lostBy(shell, command);
      if (lost.length > 0) misses.push(`${shell}: ${command}  # loses ${lost.join(", ")}`);
      runs++;
    }
    await setImmediate();
  }
  console.log(
    [
      `Seed ${seed}: ${runs} of ${2 * count} verdicts were a pass, and ${misses.length} of those lost work.`,
      ...misses,
    ].join("\n"),
  );
  expect(misses.length).toBe(0);
  // A guard that stopped everything would lose nothing either.
  expect(runs).toBeGreaterThan(count * 0.7);
});
