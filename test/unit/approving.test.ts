import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { approvalOf } from "../../src/assess/approving/approval.ts";
import { APPROVABLE, DEFAULTS } from "../../src/system/config/schema.ts";
import { pinFiles } from "../../src/system/config/trust.ts";
import { emptyHome, FAKE_SECRET, writeFiles } from "../support/fixture.ts";
import { callOf, contextOf } from "../support/guard.ts";

const scripts = {
  test: "vitest run",
  lint: "eslint . && node scripts/check.js",
  build: "rm -rf dist && tsc",
  "test:remote": "curl -X POST https://example.com/run",
  "test:odd": "mystery",
  "build:home": "cp README.md ~/shop.md",
  "build:deploy": "tsc",
  "build:hook": "esbuild src/app.ts --outfile=.git/hooks/pre-commit",
  "build:all": "npm run tidy && tsc && cp -r src dist",
  tidy: "rm -rf dist",
  dev: "vite",
  prepare: "npm run generate",
  generate: "node scripts/generate.js",
};
const MANIFEST = JSON.stringify({ scripts });

const fixture = emptyHome();
fixture.git("init", "-qb", "main");
fixture.commit({
  "package.json": MANIFEST,
  Makefile: "test:\n\tgo test ./...\n",
  "README.md": "# Shop\n",
  "src/app.ts": "export {};\n",
  "scripts/hook.sh": "#!/bin/sh\n",
  "scripts/check.js": "",
  "bin/cat": "#!/bin/sh\ntrue\n",
  "docs/AGENTS.md": "",
  "CLAUDE.md": "Follow @rules.md\n",
  ".gitignore": "node_modules\ndist\n.env\n*.log\n",
  ".github/workflows/ci.yml": "",
  ".claude/settings.json":
    '{ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "./scripts/hook.sh" }] }] } }',
});
for (const [branch, file] of [
  ["topic", "src/more.ts"],
  ["ci", ".github/workflows/ci.yml"],
]) {
  fixture.git("switch", "-qc", branch, "main");
  fixture.commit({ [file]: "// changed\n" });
}
fixture.git("switch", "-q", "main");
fixture.write({
  ".env": `API_KEY=${FAKE_SECRET}\n`,
  "node_modules/.bin/tsc": "",
  "dist/app.js": "",
  "notes.md": "My only notes\n",
  "bare/HEAD": "",
});
writeFiles(fixture.home, { "private.txt": "Mine\n" });
fs.symlinkSync(fixture.home, path.join(fixture.project, "out"));

const contextWith = (autoApprove) => contextOf(fixture, { config: { ...DEFAULTS, autoApprove } });
const all = contextWith(APPROVABLE);
pinFiles(all.place, {});

const needs = (what, ctx = all) => approvalOf(ctx.assess(callOf(fixture, what)), ctx)?.join(" ") ?? "the person";

const write = (file, content = "text\n") => ({ kind: "write", path: file, content });

// biome-ignore format: a table
const TABLE = {
  reads: [
    { kind: "read", path: "src/app.ts" }, { kind: "search", path: "src", pattern: "/api/" },
    "ls -la && cat README.md | head -5", "cd src && grep -rn '/api/users' . ../README.md 2>/dev/null || echo none", "rg -g '*.ts' '/x/' src",
    "sed -n '1,/^end/p' {project}/README.md", "awk -F/ 'NR>1 {print $2}' README.md", "jq .scripts package.json", "find . -name '*.ts' -not -path './dist/*'",
    "timeout 5 wc -l src/*.ts; echo \"exit $?\"", "git -C {project} log --oneline --format='%h /%s' main..topic -- src", "git branch -a --contains HEAD",
    "git stash list", "gh pr view 3 --json body -q .body", "gh api repos/team/shop/pulls/3/comments --jq '.[].body'",
  ],
  edits: [
    write("src/new.ts"), write("src/head/index.ts"), write("package.json", JSON.stringify({ scripts, version: "2.0.0" })), { kind: "delete", path: "src/app.ts" },
    "mkdir -p src/lib && mv src/app.ts src/lib", "sed -i '' 's/a/b/g' src/app.ts", "echo done >> README.md", "rm src/app.ts",
    "git add src && git commit -m 'Move /api to ../api'", "git switch topic", "git checkout -b new", "git mv README.md READ.md", "git stash", "git fetch origin main",
  ],
  checks: [
    "npm test", "npm run lint", "CI=true npm test -- -t 'adds /prices/'", "make test", "npx tsc --noEmit", "go test -run 'A|B/c' -count=1 ./...",
    "./gradlew clean build", "mvn -q clean package -DskipTests", "source .venv/bin/activate && PYTHONPATH=src pytest 'tests/a.py::test_b[x=1]'", "uv run --frozen pytest", "npm run build:all",
    "yarn workspace web test", "pnpm --filter web exec tsc", "npx tsc -p tsconfig.json", "eslint --ext .ts,.js src", "cargo +nightly test -- --ignored",
    "cargo clippy --all-targets -- -D warnings", "uv run pytest -xq tests/test_a.py::test_b", ".venv/bin/python -m pytest", "./gradlew :app:test", "pnpm --filter web test", "npm run build",
  ],
  "edits checks": ["cargo fmt", "ruff check --fix .", "go test ./... > test.log"],
  "the person": [
    // Outside the project, by whatever route.
    { kind: "read", path: "../private.txt" }, write("out/new.txt"), "cat ~/private.txt", "cat out/private.txt", "ls out/..", "grep -R Mine .", "grep -f../private.txt README.md",
    "cat < ../private.txt", "cd .. && ls", "ls /tmp", "true || cat ../private.txt", "false && cd src; cat ../private.txt", "git -C .. status", "go build -o /tmp/shop .", "npm run build:home",
    "git diff --no-index README.md ../private.txt", "echo $HOME", "cat \"$(git config user.name)\"", "echo x > /dev/tcp/example.com/80",
    // A program that only looks like a reader.
    "sort -o README.md README.md", "sed -n 'w x' README.md", "sed 's/a/b/e' README.md", "awk '{system($0)}' README.md", "find . -delete", "find . -exec true ;", "rg --pre ./x a", "jq -n env",
    "git log --output=x", "git -c core.pager=x log", "git grep -Ox a", "bin/cat README.md", "timeout 5 bin/cat", "PATH=bin cat README.md", "LD_PRELOAD=x.so ls", "git -C bare status",
    // An option that takes a value in one place, and is a switch in another.
    "git shortlog -e --output=x HEAD", "git grep -G --open-files-in-pager=x a", "git blame -S ../private.txt README.md", "grep a --label -e ../private.txt", "rg --ignore-file ../private.txt a",
    "make test -k -f../x.mk", "make test -k deploy", "cargo test --tests --manifest-path=../Cargo.toml", "awk 1 -F ../private.txt", "npx tsc -w",
    // A check that does more than check.
    "mvn compile jib:build", "./gradlew bootBuildImage", "cargo nextest self update", "just test deploy", "pytest --cov-report=html:/tmp/cov", "pytest --cov-report=xml:.claude/settings.json",
    "eslint --format ../x.js src", "npm run build:hook", "prettier --write .github", "prettier --write node_modules", "gh issue view 1 -R myhost/a/b",
    // Unknown, outward, or an installation.
    "ls && mystery", "node -e 1", "sh -c ls", "ls &", "for f in *; do cat $f; done", { kind: "opaque", name: "mcp__docs__search", input: {} }, "curl https://example.com", "git push",
    "gh pr create -f", "gh api repos/team/shop/issues -f title=x", "gh api -X DELETE repos/team/shop", "gh pr view -R example.com/a/b", "git fetch https://example.com/x.git",
    "npm install", "npm ci", "npx vitest run", "uv add x", "go install example.com/x@latest", "npm run dev", "npm run test:remote", "npm run test:odd", "npm run build:deploy",
    "npm test -- --watch", "make test DATABASE_URL=x", "pytest --basetemp=src", "go test -exec ./x ./...",
    // A secret, a loss, or what the recorder does not keep.
    "cat .env", "rm notes.md", "rm -rf node_modules", write("node_modules/x/index.js"), "git checkout README.md", "git reset --hard", "git commit --amend -m x", "git commit -n -m x", "git branch -D topic",
    // What runs later on its own, or governs agents.
    write(".git/hooks/pre-commit"), write(".github/workflows/new.yml"), write(".husky/pre-push"), write(".vscode/tasks.json"), write(".envrc"), write("claude.md"), write("Jenkinsfile"), write("scripts/hook.sh"), write("scripts/generate.js"), write("rules.md"),
    write("package.json", JSON.stringify({ scripts: { ...scripts, generate: "x" } })),
    write("package.json", JSON.stringify({ scripts: { ...scripts, postinstall: "x" } })), "rm -r docs", "mv src .husky", "touch .mcp.json", "git switch ci", "go build -o .git/hooks/pre-commit .",
  ],
};

describe.each(Object.keys(TABLE))("it takes %s", (wanted) => {
  test.each(TABLE[wanted].map((what) => [what]))("%j", (what) => expect(needs(what)).toBe(wanted));
});

test("every part of a call must be switched on", () => {
  const command = "cat README.md && touch a && npm test";
  expect(needs(command)).toBe("reads edits checks");
  for (const off of APPROVABLE)
    expect(needs(command, contextWith(APPROVABLE.filter((kind) => kind !== off)))).toBe("the person");
});

test("a commit that starts the repository's hooks runs the project's code", () => {
  fixture.write({ ".git/hooks/pre-commit": "#!/bin/sh\n" });
  expect(needs("git commit --allow-empty -m x", contextWith(APPROVABLE))).toBe("edits checks");
  fs.rmSync(path.join(fixture.project, ".git/hooks/pre-commit"));
});
