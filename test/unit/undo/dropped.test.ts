import { expect, test } from "vitest";
import { revivalOf, stillDropped } from "../../../src/features/undo/dropped.ts";
import { agentIn } from "../../support/agent.ts";
import { emptyHome, writeFiles } from "../../support/fixture.ts";
import { contextOf } from "../../support/guard.ts";
import { historyOf } from "../../support/undo.ts";

const SILENT = { person: "", model: "" };

/** A repository with a merged branch, an unmerged one, and a stash entry that has an untracked file. */
function withWork(more = "") {
  const fixture = emptyHome();
  writeFiles(fixture.project, { "a.txt": "1\n2\n3\n4\n5\n6\n7\n8\n" });
  const agent = agentIn(fixture);
  agent.bash(`git init -qb main; git config user.name A; git config user.email a@example.com
    git add -A; git commit -qm Start; git branch merged
    git switch -qc "wip/想法"; echo idea > idea.txt; git add -A; git commit -qm Idea; git switch -q main
    sed -i 1s/1/one/ a.txt; echo note > "my note.txt"; git stash -qu; ${more}`);
  return { fixture, agent };
}

const SQUASH = "git merge -q --squash wip/想法; git commit -qm Squash";

const namesIn = (agent) => String(agent.bash("git for-each-ref --format='%(refname) %(objectname)'"));

test.each([
  ["git branch -qD wip/想法", "the branch wip/想法", ""],
  ["git branch -qD wip/想法", "the branch wip/想法", "git pack-refs --all"],
  [
    "git branch -qD wip/想法",
    "the branch wip/想法",
    `git switch -q wip/想法; seq 50 >> idea.txt; git commit -qam Long; git switch -q main; ${SQUASH}
    git switch -q wip/想法; echo late >> idea.txt; git commit -qam Late; git switch -q main`,
  ],
  ["rm .git/refs/heads/wip/*", "the branch wip/想法", ""],
  ["git stash clear", "the stash entry", ""],
  ["git stash drop -q", "the stash entry", "echo other >> a.txt"],
])("%s is told, and the command in the notice takes it back (%s, %s)", async (script, name, setUp) => {
  const { fixture, agent } = withWork(setUp);
  const before = namesIn(agent);
  const { person, model } = await agent.runUnknown(script);
  for (const text of [person, model]) expect(text).toContain(`was dropped during “Tool: frobnicate”: ${name}`);
  const waiting = () => stillDropped(historyOf(fixture).snapshots()[0], contextOf(fixture).place);
  expect(waiting()).toHaveLength(1);
  agent.bash(/run `(.+)`/.exec(person)[1]);
  expect([namesIn(agent), waiting()]).toEqual([before, []]);
});

test("a stash entry below the top one is told too, and one that git has pruned has no command", async () => {
  const { agent } = withWork("echo other >> a.txt; git stash -q");
  expect((await agent.runUnknown("git stash drop -q 'stash@{1}'")).person).toMatch(/the stash entry \w{8}\. To bring/);
  const { person } = await agent.runUnknown("git stash clear; git reflog expire --expire=now --all; git prune");
  expect(person).toMatch(/the stash entry \w{8}\. What git has pruned already cannot be brought back\.$/);
});

test.each([
  ["git branch -qd merged", ""],
  ["git branch -m wip/想法 idea", ""],
  ["git tag kept wip/想法; git branch -qD wip/想法", ""],
  [`${SQUASH}; git branch -qD wip/想法`, ""],
  ["git switch -q wip/想法; git commit -q --amend -m Other", ""],
  [
    "git for-each-ref --format='delete %(refname)' refs/heads/old | git update-ref --stdin",
    "seq -f 'create refs/heads/old/%g HEAD' 80 | git update-ref --stdin",
  ],
  [`git branch -qD wip/想法`, `${SQUASH}; echo more >> idea.txt; git commit -qam More; git switch -q merged`],
  ["git switch -q wip/想法; git rebase -q main; git branch -m idea", "git commit -q --allow-empty -m Later"],
  ["git stash drop -q", "git stash apply -q; sed -i 's/$/\\r/' a.txt"],
  ["git stash drop -q", "git stash apply -q; git add -A; git commit -qm Keep; echo 9 >> a.txt; git commit -qam Nine"],
  [
    "git stash drop -q",
    "echo x > a.txt; git stash store -m 'lint-staged automatic backup' $(git stash create); git checkout -q .",
  ],
  ["git stash pop -q", ""],
  ["git stash pop -q", "sed -i 8s/8/eight/ a.txt; git commit -qam Eight"],
  ["git stash pop -q; git add -A; git commit -qm Keep", ""],
  ["git stash drop -q", "git stash apply -q"],
  ["git -C ../other stash pop -q", "git worktree add -q ../other merged"],
])("%s drops no work (%s)", async (script, setUp) => {
  expect(await withWork(setUp).agent.runUnknown(script)).toEqual(SILENT);
});

test("what the guard asked about is not told again", async () => {
  const { agent } = withWork();
  expect(await agent.run("git branch -D wip/想法; git stash drop; sort a.txt > $RANDOM.txt")).toEqual({
    verdict: "ask",
    ...SILENT,
  });
});

test("a branch that the person deletes between two calls is no loss", async () => {
  const { agent } = withWork();
  await agent.runUnknown("true");
  agent.bash("git branch -qD wip/想法");
  expect(await agent.runUnknown("true")).toEqual(SILENT);
});

test("nor is what another agent was asked about meanwhile, unless that call never ran", async () => {
  for (const hasRun of [true, false]) {
    const { fixture, agent } = withWork();
    const running = await agent.begin("npm test");
    const other = await agentIn(fixture, { session: "other" }).begin("git branch -D wip/想法");
    agent.bash("git branch -qD wip/想法");
    if (hasRun) await other.end();
    expect((await running.end()).person.includes("was dropped")).toBe(!hasRun);
  }
});

test("work that was brought back stays so when it is built on, and a name that is taken is not offered", async () => {
  const { fixture, agent } = withWork();
  await agent.runUnknown("git stash clear; git branch -qD wip/想法");
  agent.bash("git branch wip/想法");
  const [[snapshot], { place }] = [historyOf(fixture).snapshots(), contextOf(fixture)];
  expect(snapshot.dropped).toHaveLength(2);
  for (const each of snapshot.dropped) agent.bash(revivalOf(each, place));
  agent.bash("git stash pop -q; echo 9 >> a.txt; git add -A; git commit -qm Keep");
  expect(stillDropped(snapshot, place)).toEqual([]);
});

test("of very many, only those that were checked are said to have held work", async () => {
  const { agent } = withWork(
    `for n in $(seq 23); do git branch old/$n wip/想法; done; ${SQUASH}; git branch -qD wip/想法`,
  );
  const { person } = await agent.runUnknown("rm -r .git/refs/heads/old");
  expect(person).toMatch(
    /^Pawl: “.*” dropped many .*, and 3 more of them may have held work\. `.* undo \w+` lists them\.$/,
  );
});
