import fc from "fast-check";
import { expect, test } from "vitest";
import { mapScripts, scriptsOf } from "../../../src/effects/script-names.ts";
import { holds } from "../../../src/features/user-hooks/condition.ts";
import { actionsOf } from "../../../src/hosts/claude-code/tools.ts";
import { matches } from "../../../src/protocol/matcher.ts";
import { openContext } from "../../../src/runtime/context.ts";
import { placeAt } from "../../../src/system/place.ts";
import { shellQuote } from "../../../src/system/text.ts";
import { emptyHome } from "../../support/fixture.ts";
import { sh } from "../../support/user-hooks.ts";

const SEEDED = { seed: 5, numRuns: 500 };
const onTool = (matcher, name) => matches(matcher, { hook_event_name: "PreToolUse", tool_name: name });

test("matchers are everything, exact lists or unanchored regular expressions", () => {
  for (const matcher of [undefined, "", "*", "Bash", "Read, Bash", "Read|Bash", "as.", "X*"]) {
    expect(onTool(matcher, "Bash"), matcher).toBe(true);
  }
  for (const matcher of ["bash", "Bas", "Read Bash", "Bash(touch *)", "(", "^ash"]) {
    expect(onTool(matcher, "Bash"), matcher).toBe(false);
  }
  expect([onTool("mcp__demo", "mcp__demo__echo"), onTool("mcp__demo__.*", "mcp__demo__echo")]).toEqual([false, true]);
  expect([onTool("Task", "Agent"), onTool("^Task$", "Agent")]).toEqual([true, true]);
});

test.each([
  ["SessionStart", { source: "resume" }, "startup, resume", true],
  ["SessionStart", { source: "clear" }, "startup|resume", false],
  ["Stop", {}, "Anything", true],
  ["StopFailure", { error: "rate_limit" }, "other, rate_limit", false],
  ["FileChanged", { file_path: "/shop/.envrc" }, ".env.local|.envrc", true],
  ["SubagentStop", { agent_type: "" }, "Explore", false],
])("%s with %j and the matcher %j: %s", (name, fields, matcher, expected) => {
  expect(matches(matcher, { hook_event_name: name, ...fields })).toBe(expected);
});

test("a list matches its members and nothing else", () => {
  const name = fc.stringMatching(/^[a-c_-]{1,3}$/);
  fc.assert(
    fc.property(fc.array(name, { minLength: 1 }), fc.constantFrom("|", ",", " , "), name, (names, separator, tool) => {
      expect(onTool(names.join(separator), tool)).toBe(names.includes(tool));
    }),
    SEEDED,
  );
});

const { home, project, env } = emptyHome();
const ctx = openContext({ place: placeAt({ cwd: project, home, env }), session: { host: "test", id: "1" }, actionsOf });
const covers = (rule, name, input) => holds(rule, { id: "1", name, input }, ctx);

test.each([
  "touch",
  "A=1 touch x",
  "true && touch x",
  "echo $(touch x)",
  "env timeout 5 touch x",
  "echo x | xargs touch",
  "\\touch x",
  "env $(mystery) x",
  "$T x",
  "[ -d . ] || touch x",
  "if false; then /usr/bin/touch x; fi",
  'sh -c "touch x"',
  "/usr/bin/touch x",
  "find . -exec touch {} +",
])("Bash(touch *) covers %s", (command) => {
  expect([covers("Bash(touch *)", "Bash", { command }), covers("Bash(touch:*)", "Bash", { command })]).toEqual([
    true,
    true,
  ]);
});

test.each([
  ["Bash(touch *)", "Bash", { command: "echo touch x" }, false],
  ["Bash(touch *)", "Bash", { command: "touchy x" }, false],
  ["Bash(echo *)", "Bash", { command: "true; echo x" }, true],
  ["Bash(cd *)", "Bash", { command: "true; cd .." }, true],
  ["Bash(./deploy.sh *)", "Bash", { command: "env ./deploy.sh now" }, true],
  ["Bash(git push *)", "Bash", { command: "git -C app --no-pager -c a.b=c push origin" }, true],
  ["Bash(git push *)", "Bash", { command: "git -C push status" }, false],
  ["Bash(git push *)", "Bash", { command: "git $(mystery) origin" }, true],
  ["Bash(git push * main)", "Bash", { command: 'git push origin "$(mystery)"' }, true],
  ["Bash(git push *)", "Bash", { command: 'git commit -m "$(mystery)"' }, false],
  ["Bash(git push *)", "Bash", { command: 'git -C "$(mystery)" log' }, false],
  ["Bash(git push *)", "Bash", { command: "cat <<END\ngit push\nEND" }, false],
  ["Read(src/**)", "Read", { file_path: "src/lib/a.ts" }, true],
  ["Read(src/**)", "Read", { file_path: "lib/src/a.ts" }, false],
  ["Read(**/src/**)", "Read", { file_path: "lib/src/a.ts" }, true],
  ["Read(./**)", "Read", { file_path: "a.ts" }, true],
  ["Read(~/**)", "Read", { file_path: `${home}/a.ts` }, true],
  ["Bash", "Read", { file_path: "a" }, false],
  ["Read(*.ts)", "Read", { file_path: `${project}/src/a.ts` }, true],
  ["Read(/src/**)", "Read", { file_path: "lib/src/a.ts" }, false],
  ["Read(/src/**)", "Read", { file_path: "src/a.ts" }, true],
  ["Read(//etc/*)", "Read", { file_path: "/etc/hosts" }, true],
  ["WebFetch(domain:example.com)", "WebFetch", { url: "https://example.com/a" }, true],
  ["WebFetch(domain:example.com)", "WebFetch", { url: "https://example.com.test/" }, false],
  ["Task(Explore)", "Agent", { subagent_type: "Explore" }, true],
  ["mcp__demo", "mcp__demo__echo", {}, true],
  ["Bash(", "Bash", { command: "ls" }, false],
])("%s on %s %j: %s", (rule, name, input, expected) => {
  expect(covers(rule, name, input)).toBe(expected);
});

test("a path pattern that runs away is cut off", () => {
  expect(() => covers(`Read(${"*a".repeat(12)}*b)`, "Read", { file_path: `b${"a".repeat(200)}` })).toThrow("ran away");
});

const FOLDERS = { project: "/my shop", home: "/me" };
const pathsIn = (handler) => scriptsOf(handler, FOLDERS).map(({ path }) => path);

test.each([
  ["./check.sh src/a.ts > logs/out", ["./check.sh"]],
  [
    '"$CLAUDE_PROJECT_DIR"/a.sh && node --no-warnings ${CLAUDE_PROJECT_DIR:-.}/b.js',
    ["/my shop/a.sh", "/my shop/b.js"],
  ],
  ["A=$B timeout 5 uv run hook.py 2>&1 | ~/bin/log", ["hook.py", "/me/bin/log"]],
  ["if [ -f x ]; then /bin/bash 'a b.sh'; fi # ./old.sh", ["a b.sh"]],
  ['cd "$CLAUDE_PROJECT_DIR" && ./a.sh; cd src && ./b.sh', ["/my shop/a.sh", "/my shop/src/b.sh"]],
  ["(cd hooks && cat | npx tsx a.ts); ./b.sh; cd $ELSEWHERE; ./c.sh", ["hooks/a.ts", "./b.sh"]],
  ["bash -e a.sh; bash -euo pipefail b.sh; sh check; bash -lc c/d", ["a.sh", "b.sh", "check"]],
  ["uv run --with rich --python 3.12 a.py; python3 -X utf8 b.py; node --import tsx c.ts", ["a.py", "b.py", "c.ts"]],
  ["pnpm exec tsx a.ts; poetry run python b.py; pnpm --dir web/app lint; npm run c", ["a.ts", "b.py"]],
  ["powershell.exe -NoProfile -ExecutionPolicy Bypass -File a.ps1", ["a.ps1"]],
  ['$(git rev-parse --show-toplevel)/a.sh; "${CLAUDE_PROJECT_DIR:-$(pwd)}/b.sh"', ["/my shop/a.sh", "/my shop/b.sh"]],
  ["$(dirname x)/a.sh; prettier \\\n src/a.ts; node \\\n b.js", ["b.js"]],
  ["cat <<'END'\ndocs/rules.md has the rules.\nEND\n./a.sh <<< b/c", ["./a.sh"]],
  ["cat docs/a.md; sh -c 'x/y'; python3 -m a.b; $TOOLS/c.sh; npx prettier src/a.ts; npx @team/check", []],
])("the scripts in %s", (command, scripts) => {
  expect(pathsIn(sh(command))).toEqual(scripts);
});

test("a folder with a space in it does not split a script's name", () => {
  const asRun = (command) => mapScripts(sh(command), FOLDERS, ({ path }) => path).command;
  expect(asRun("node $CLAUDE_PROJECT_DIR/a.js $1")).toBe("node '/my shop/a.js' $1");
  expect(asRun('"$CLAUDE_PROJECT_DIR"/a.sh; $HOME/b.sh')).toBe('"$CLAUDE_PROJECT_DIR"/a.sh; $HOME/b.sh');
});

test("a command stays as written unless a script is replaced, and a replacement reads back", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."ab/. '\"\\$;&|<>()#\n~") }), (text) => {
      expect(mapScripts(sh(text), { project: "/shop", home: "/me" }, ({ path }) => path).command).toBe(text);
      const replaced = mapScripts(sh("node a.js --flag"), FOLDERS, () => `/${text}.js`);
      expect(replaced.command).toBe(`node ${shellQuote(`/${text}.js`)} --flag`);
      expect(pathsIn(replaced)).toEqual([`/${text}.js`]);
    }),
    SEEDED,
  );
});
