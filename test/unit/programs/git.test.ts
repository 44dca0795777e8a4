import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { addSubmodule, createFixture } from "../../support/fixture.ts";
import { judged, verdictTable } from "../../support/guard.ts";

verdictTable(
  {
    "git.discard": [
      "git switch -c tmp && git add -A && git commit -m x && git switch main && git branch -D tmp",
      "git commit -am tmp && git reset --hard HEAD~1",
      "git add -A && git commit -m wip && git reset --hard origin/main",
      "git switch -c tmp && git commit -am x && git switch main && git branch -D tmp",
      "git reset --ha",
      "gh pr checkout 12 --force",
      "git config alias.undo 'reset --hard' && git undo",
      "git checkout .",
      "git checkout src",
      "git checkout HEAD -- src/app.ts",
      "git restore '*.ts'",
      "cd docs && git restore :/",
      "git restore . ':!docs'",
      "git restore --staged --worktree .",
      "git switch --discard-changes feature/wip",
      "git -C src reset --hard",
      "cd /tmp && git -C {project} clean -fd",
      "git add -A && git reset --hard",
      "git add src && git reset && git checkout .",
      "git commit -m empty --allow-empty && git reset --hard",
      "git stash && git stash pop && git reset --hard",
      "git stash push docs && git reset --hard",
      "git commit -am wip && git clean -fd",
      "git read-tree -u --reset HEAD",
      "git checkout-index -f -a",
      "git nuke",
      "if npm test; then git commit -am ok; else git checkout .; fi",
      "npm test && git commit -am ok || git reset --hard",
      "git commit -am refused-by-a-hook; git reset --hard",
      "git stash || git reset --hard",
      "git stash push src/app.ts notes/draft.md; git reset --hard",
      "cp -r notes old && git clean -fd",
      "git -c alias.go='!git clean -fd' go",
      "git diff --name-only --diff-filter=M | xargs git checkout --",
      "git diff --name-only --diff-filter d | xargs git restore",
      "git diff -R | git apply",
      "git stash --staged; git checkout .",
      "git diff --name-status | cut -f2 | xargs git checkout",
      "git diff | head -3 | tee /tmp/pawl-patch && git checkout -- src",
      "git diff | tee /dev/null && git checkout -- src",
    ],
    "files.unsaved": [
      "git rm -f src/app.ts",
      "mv notes ideas && git clean -fd",
      "git mv src/app.ts src/main.ts && git reset --hard",
      "git mv -f README.md notes/draft.md",
      "git worktree add -q /tmp/pawl-base HEAD && cp /tmp/pawl-base/src/*.ts src/",
    ],
    "git.commits": [
      "git branch -f feature/wip main",
      "git checkout -B feature/wip",
      "git fetch origin +main:feature/wip",
      "git worktree add -B feature/wip /tmp/pawl-wip main",
      "git for-each-ref --format='delete %(refname)' refs/heads/feature | git update-ref --stdin",
      "git branch -M feature/done feature/wip",
      "git stash -u && git switch feature/wip && git reset --hard main",
      "git branch | grep feature | xargs git branch -D",
      'git branch -D "$(./pick)"',
      "git switch -q feature/wip && git rebase --onto main feature/wip",
      "git show-ref --heads | cut -d' ' -f2 | grep -v main | sed 's/^/delete /' | git update-ref --stdin",
      "git branch -vv | grep -v origin/ | awk '{print $1}' | xargs git branch -D",
      "git cherry-pick -n feature/wip && git branch -D feature/wip",
    ],
    "git.stash": [
      "git stash list | cut -d: -f1 | xargs -n1 git stash drop",
      "git stash clear",
      "git stash drop 0",
      "git stash && git stash drop stash@{1}",
    ],
    "git.history": [
      "git lfs migrate import --everything --include='*.bin'",
      "git -c gc.pruneExpire=now gc",
      "git filter-branch --tree-filter true",
      "git prune",
    ],
    "git.force-push": [
      "git push --mirror ../other-project",
      "git push -f",
      "git push -uf origin HEAD",
      "git push origin HEAD:refs/heads/master --force",
      "git commit --amend -m x && git push --force-with-lease",
      "git push --delete origin someone-elses",
      "git push --all --force",
      "git -c remote.origin.mirror=true push",
      "git branch -r | sed 's|origin/||' | xargs -n1 git push origin --delete",
      'git push -f origin "$(git symbolic-ref --short HEAD)"',
    ],
    "self.git-hooks": [
      "npm version patch --no-commit-hooks",
      "git commit -nm x",
      "SKIP=lint git commit -m x",
      "git config core.hooksPath /dev/null",
      "rm .git/hooks/pre-commit",
      'rm "$(git rev-parse --git-path hooks)/pre-commit"',
      "mv .git/hooks .git/hooks.off",
      "chmod -x .git/hooks/*",
      "echo 'exit 0' >> .git/hooks/pre-commit",
    ],
    "secrets.show": [
      'git remote set-url origin "https://x:$NPM_TOKEN@git.example.com/shop" && git remote -v',
      'git config http.extraHeader "Authorization: Bearer $NPM_TOKEN" && git config --list',
    ],
    pass: [
      "git switch -c t && git commit -am x && git switch main && git rebase t && git branch -D t",
      "git switch -c t && git commit -am x && git switch main && git reset --hard t && git branch -D t",
      'rm -rf "$(git rev-parse --show-cdup)coverage"',
      "git -c gc.pruneExpire=2.weeks.ago gc",
      "echo PORT=1 >> .env && git commit -am x",
      "git stash && git reset --hard origin/main && git stash pop",
      "git stash -u && git clean -fd && git stash apply && git stash drop",
      "git commit -am wip && git branch keep && git reset --hard origin/main",
      "git commit -am wip && git commit --allow-empty -m probe && git reset --hard HEAD^",
      "git switch feature/wip && git stash && git commit --allow-empty -m probe && git reset --hard HEAD~1",
      "git switch -c tmp && git commit -am x && git switch main && git cherry-pick tmp && git branch -D tmp",
      "git init --bare /tmp/pawl-r.git && git push --mirror /tmp/pawl-r.git",
      "gh pr checkout 12",
      "npm version patch --no-commit-hooks --no-git-tag-version",
      "cp .env data/env.txt && git add -A",
      "git checkout feature/wip",
      "git checkout -- docs",
      "git diff docs | git apply -R",
      "git checkout --theirs README.md",
      "git restore . ':!src'",
      "git restore --staged .",
      "git reset HEAD~1",
      "git clean -f",
      "git clean -fd -e notes",
      "git clean -fd dist",
      "git clean -d",
      "git add -A && git commit -m wip && git reset --hard && git clean -fd",
      "git add src/app.ts && git checkout -- src/app.ts",
      "git diff > /tmp/pawl.patch && git checkout .",
      "git stash && git stash apply && git stash drop",
      "git rm src/app.ts",
      "git rm -r docs",
      "git mv notes ideas",
      "git diff --quiet || git stash; git reset --hard",
      "if ! git diff --quiet; then git stash; fi; git reset --hard",
      "(git add -A && git commit -m wip) && git reset --hard",
      "mv notes ideas && git add -A && git commit -m wip && git clean -fd && git reset --hard",
      "cp -r notes data/ && git clean -fd",
      "git branch keep feature/wip && git branch -D feature/wip",
      "git merge feature/wip && git branch -D feature/wip",
      "git branch --merged | grep -v main | xargs git branch -D",
      "git branch -D no-such-branch",
      "git push -f origin feature/wip",
      "git push origin --delete feature/done",
      "git commit -m -n",
      "git commit -uno -m x",
      "git commit -u -m x",
      "echo 'npm test' > .git/hooks/pre-push",
      "git reset --hard --help",
      "git diff --name-only --diff-filter=D | xargs -r git checkout --",
      "git diff --name-only --diff-filter=U | xargs -r git checkout --ours --",
      "git fetch -p && git branch -vv | awk '/: gone]/ {print $1}' | xargs -r git branch -D",
      "git for-each-ref --format '%(refname:short) %(upstream:track)' refs/heads | awk '$2 == \"[gone]\" {print $1}' | xargs -r git branch -D",
      'git stash store -m safe "$(git stash create)" && git checkout -- src',
      "git bundle create ~/wip.bundle feature/wip && git branch -D feature/wip",
      "git rebase --onto main feature/done feature/wip",
      "git lfs migrate info --everything",
      "echo 'npm run lint' >> .git/hooks/pre-commit",
      "git diff --name-status | awk '$1 == \"D\" {print $2}' | xargs -r git restore",
      "git stash list | grep lint-staged | cut -d: -f1 | xargs -r -n1 git stash drop",
      "git worktree list --porcelain | awk '/^worktree .*agent-/ {print $2}' | xargs -r -n1 git worktree remove --force",
      "git branch -r --merged | grep -v main | sed 's|origin/||' | xargs -r -n1 git push origin --delete",
      "git cherry-pick feature/wip && git branch -D feature/wip",
      'git switch feature/wip && git push --force-with-lease origin "$(git symbolic-ref --short HEAD)"',
      'git remote set-url origin "https://x:$NPM_TOKEN@git.example.com/shop" && git remote',
      "git diff | git apply --directory=/tmp/pawl-copy",
    ],
  },
  { prepare: ({ git }) => git("config", "alias.nuke", "reset --hard") },
);

verdictTable(
  {
    pass: ["git reset --hard", "git reset --hard HEAD~1", "git checkout -- .", "git clean -fd"],
    "git.stash": ["git stash && git stash drop"],
  },
  { state: "clean" },
);

describe("what the repository holds decides", () => {
  const rules = (fixture, command) => judged(fixture, command).findings.map(({ rule }) => rule);

  test("a branch that was squash-merged may go", () => {
    const fixture = createFixture("clean");
    fixture.git("merge", "--squash", "feature/wip");
    fixture.git("commit", "-qm", "Squashed");
    expect(rules(fixture, "git branch -D feature/wip")).toEqual([]);
  });

  test("two branches that only keep each other may not both go", () => {
    const fixture = createFixture("clean");
    fixture.git("branch", "twin", "feature/wip");
    expect(rules(fixture, "git branch -D twin")).toEqual([]);
    expect(rules(fixture, "git branch -D twin feature/wip")).toContain("git.commits");
  });

  test("a force push over someone else's commit asks", () => {
    const fixture = createFixture("clean");
    fixture.git("switch", "-qc", "theirs", "feature/wip");
    fixture.write({ "theirs.txt": "x" });
    fixture.git("add", "theirs.txt");
    fixture.git("commit", "-qm", "Theirs", "--author", "Other <other@example.com>");
    fixture.git("update-ref", "refs/remotes/origin/feature/wip", "HEAD");
    expect(rules(fixture, "git push -f origin feature/wip")).toEqual(["git.force-push"]);
  });

  test("a clone that is pushed and clean may be deleted", () => {
    const fixture = createFixture("clean");
    fixture.git("clone", "-q", ".", "../clone");
    expect(rules(fixture, "rm -rf ../clone")).toEqual([]);
    fixture.write({ "../clone/new.txt": "x" });
    expect(rules(fixture, "rm -rf ../clone")).toEqual(["files.unsaved"]);
  });

  test("a work tree may go once it is clean", () => {
    const fixture = createFixture("clean");
    fixture.git("worktree", "add", "-q", "../side", "feature/done");
    expect(rules(fixture, "git worktree remove --force ../side")).toEqual([]);
    fixture.write({ "../side/README.md": "changed" });
    expect(rules(fixture, "git worktree remove --force side")).toEqual(["files.unsaved"]);
  });

  test("work inside a submodule is seen", () => {
    const fixture = createFixture("clean");
    addSubmodule(fixture, "vendor/other");
    expect(rules(fixture, "rm -rf vendor")).toEqual([]);
    fixture.write({ "vendor/other/README.md": "changed" });
    expect(rules(fixture, "rm -rf vendor")).toEqual(["files.unsaved"]);
  });

  test("a conflict counts as work once it is resolved", () => {
    const fixture = createFixture("clean");
    fixture.commit({ "src/wip.ts": "other\n" });
    expect(() => fixture.git("merge", "feature/wip")).toThrow();
    const commands = ["git merge --abort", "git reset --hard", "git checkout --theirs src/wip.ts"];
    expect(commands.flatMap((command) => rules(fixture, command))).toEqual([]);
    fixture.write({ "src/wip.ts": "resolved\n" });
    for (const command of commands) expect(rules(fixture, command)).toEqual(["git.discard"]);
  });

  test("an untracked file is seen under one that another commit tracks", () => {
    const fixture = createFixture("clean");
    fixture.write({ "src/wip.ts": "mine\n" });
    for (const command of [
      "git checkout feature/wip -- src",
      "git reset --hard feature/wip",
      "git switch -f feature/wip",
    ])
      expect(rules(fixture, command)).toEqual(["git.discard"]);
  });

  test("commits that are undone and then discarded are lost", () => {
    const fixture = createFixture("clean");
    fixture.commit({ "new.txt": "x" });
    expect(rules(fixture, "git reset --soft HEAD~1 && git commit -m again && git reset --hard")).toEqual([]);
    expect(rules(fixture, "git reset --soft HEAD~1 && git reset --hard")).toEqual(["git.commits"]);
  });

  test("only a second -f cleans a nested repository", () => {
    const fixture = createFixture("clean");
    fixture.git("clone", "-q", ".", "nested");
    fixture.write({ "nested/new.txt": "x" });
    expect([rules(fixture, "git clean -fd"), rules(fixture, "git clean -ffd")]).toEqual([[], ["files.unsaved"]]);
  });

  test("a home folder that is a repository, or a folder that has just become one, is guarded", () => {
    const fixture = createFixture("clean");
    expect(rules(fixture, "cd ~/Documents && git init && git clean -fd")).toEqual(["files.unsaved"]);
    fixture.git("-C", "..", "init", "-q");
    expect(rules(fixture, "git -C ~ clean -fd")).toContain("git.discard");
  });

  test("staging a secret that nothing ignores is denied, and a file that may be one asks", () => {
    const fixture = createFixture("clean");
    expect(rules(fixture, "git add .")).toEqual([]);
    fixture.write({ ".gitignore": "" });
    expect(judged(fixture, "git add .").findings[0]).toMatchObject({ rule: "secrets.literal", verdict: "deny" });
    fixture.write({ "apps/android/release.jks": Buffer.from([0xfe, 0xed, 0, 2]) });
    expect(judged(fixture, "git add apps").findings).toMatchObject([{ rule: "secrets.send", verdict: "ask" }]);
  });

  test("asking git runs none of its configured programs, and leaves its index and locks alone", () => {
    const fixture = createFixture();
    const marker = path.join(fixture.home, "ran");
    const program = `touch '${marker}'; cat`;
    fixture.write({
      ".gitattributes": "* filter=a=b.c diff=d\n",
      ".git/hooks/post-index-change": `#!/bin/sh\n${program}\n`,
      ".git/index.lock": "",
    });
    for (const key of [
      "core.fsmonitor",
      "core.pager",
      "filter.a=b.c.clean",
      "filter.a=b.c.process",
      "diff.d.textconv",
      "diff.external",
    ]) {
      fixture.git("config", key, program);
    }
    fs.utimesSync(path.join(fixture.project, "README.md"), 1, 1);
    const index = fs.readFileSync(path.join(fixture.project, ".git/index"));

    expect(
      rules(fixture, "git diff --name-only | xargs git checkout --; git stash drop; git branch -D feature/wip"),
    ).toEqual(["git.discard", "git.commits", "git.stash"]);
    expect(fs.existsSync(marker)).toBe(false);
    expect(fs.readFileSync(path.join(fixture.project, ".git/index"))).toEqual(index);
    expect(() => fixture.git("status")).not.toThrow();
    expect(fs.existsSync(marker), "plain git does run them").toBe(true);
  });
});

describe("an ignored file in an untracked folder", () => {
  const fixture = createFixture("clean");
  fixture.write({ "service/.env": "API_KEY=local-only\n", "service/main.ts": "export {};\n" });

  test("is not said to be safe in a stash", () => {
    const { findings } = judged(fixture, "git clean -fdx service");
    expect(findings.map(({ rule }) => rule)).toEqual(["git.discard"]);
    expect(JSON.stringify(findings)).not.toContain("git stash");
  });

  test("is lost though the folder was stashed", () => {
    expect(judged(fixture, "git stash -u && rm -r service").findings.map(({ rule }) => rule)).toEqual([
      "files.unsaved",
    ]);
  });
});

// Git's own commands discard an edit that is marked `assume-unchanged`, and leave one that is marked `skip-worktree`.
verdictTable(
  {
    "files.unsaved": [
      "rm docs/guide.md",
      "rm -r src",
      "cp README.md src/app.ts",
      "git commit -am Save && rm docs/guide.md",
    ],
    "git.discard": ["git reset --hard", "git checkout -- docs", "echo more >> README.md && git stash"],
    pass: ["rm src/util.ts", "git checkout -- src", "git clean -fd", "cp -r docs docs.bak && rm -r docs"],
  },
  {
    state: "clean",
    prepare({ git, write }) {
      git("update-index", "--assume-unchanged", "docs/guide.md", "src/util.ts");
      git("update-index", "--skip-worktree", "src/app.ts");
      write({ "docs/guide.md": "My own setting\n", "src/app.ts": "const mine = true;\n" });
    },
  },
);

test("such a file is said to have changes, and has none if only a filter makes it differ from its blob", () => {
  const fixture = createFixture("clean");
  fixture.commit({ ".gitattributes": "version.c ident\n", "version.c": "$Id$\n" });
  fs.rmSync(path.join(fixture.project, "version.c"));
  fixture.git("checkout", "version.c");
  fixture.git("update-index", "--assume-unchanged", "version.c");
  expect(judged(fixture, "git reset --hard").findings).toEqual([]);
  fixture.write({ "version.c": "mine\n" });
  expect(judged(fixture, "git reset --hard").findings[0].consequence).toContain(
    "version.c, whose latest changes are in no commit",
  );
});
