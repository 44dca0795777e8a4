import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { shellQuote } from "../../src/system/text.ts";
import { createFixture } from "../support/fixture.ts";
import { effectsOf, judged, verdictTable } from "../support/guard.ts";

describe("the agent's shell may be zsh", () =>
  verdictTable(
    {
      "files.unsaved": [
        "rm -rf notes/*(N)",
        "rm notes/*.md(.om[1])",
        "rm notes/*.(md|txt)",
        "rm -r notes/draft.md(:h)",
        "for f in notes/*.md(N); do rm $f; done",
        "f=notes/draft.md; rm -rf $f:h",
        'f=notes/draft.md; rm -rf "${f:A:h}"',
        "a=(dist notes); rm -rf $a",
        "a=(notes dist); rm -rf ${a[1]}",
        "a=(dist notes); rm -rf $a[-1]",
        "echo notes | read d; rm -rf $d",
        "echo done >! notes/draft.md",
        "cp notes/*.txt notes/*.md docs/; rm -rf notes",
        'all="notes/draft.md README.md"; cp $all docs/; rm -r notes',
        "cp notes/*(m+7) docs/ && rm -r notes",
        "setopt extendedglob; rm -r ^dist",
        'dirs=(notes dist); i=1; rm -rf "${dirs[$i]}"',
        "zsh -c 'noglob rm -rf notes *.tmp'",
        "zsh -c 'setopt extendedglob; rm notes/*~*.txt'",
        "zsh -c 'unsetopt case_glob; rm -r NOTE*'",
        "zsh -c 'emulate sh; d=\"dist notes\"; rm -rf $d'",
        "rm notes/***/*.md",
        // These lose work in bash alone.
        "rm -rf notes *.tmp\nls *.md(N)",
        "cd src lib; rm -rf notes",
        'all="dist notes"; rm -rf $all',
        "a=(dist notes); rm -rf ${a[1]}",
        "p='notes/*'; rm $p",
      ],
      "secrets.show": [
        "cat .env > /dev/null | cat",
        "cat .env >&2 > /dev/null",
        "cat < .env < README.md",
        "cat *env(D)",
      ],
      "call.unreadable": ["for f (notes/*) cp README.md $f", "rm -r (notes|dist)", "ls *.md(e:'rm -r notes':)"],
      pass: [
        "rm -rf dist/**/*.map(N)",
        "rm -f *.log(.N)",
        "rm -f notes/*(/N)",
        "f=dist/index.js; rm -rf $f:h",
        "f=dist/index.js; rm -rf ${f:h}",
        "a=(dist build); rm -rf $a",
        "cp notes/*.md docs/ && rm -rf notes",
        "cp notes/*.txt notes/*.md docs/ && rm -rf notes",
        "cp notes/*.md(N) docs/ && rm -rf notes",
        'all="src/app.ts notes/draft.md"; git add $all && git commit -m Save && git reset --hard',
        'how="-a -v"; rsync $how notes ~/bk && rm -rf notes',
        "cat .env 2> /dev/null | wc -l",
        "{ cat .env > /dev/null; } | cat",
        "for f (src/*) wc -l $f",
        "bash -c 'f=notes/draft.md; rm -rf $f:h'",
      ],
    },
    { prepare: ({ env }) => Object.assign(env, { SHELL: "/bin/zsh" }) },
  ));

const fixture = createFixture();
const zshOnly = "f=notes/draft.md; rm -rf $f:h";

test.each([
  [{ SHELL: "/bin/bash" }, zshOnly, "pass"],
  [{ SHELL: "/bin/bash" }, `zsh -c '${zshOnly}'`, "ask"],
  [{ SHELL: "/bin/bash", CLAUDE_CODE_SHELL: "/opt/homebrew/bin/zsh" }, zshOnly, "ask"],
  [{ SHELL: "/usr/bin/fish" }, zshOnly, "ask"],
])("with %j, %s is a %s", (env, command, verdict) => {
  expect(judged({ ...fixture, env: { ...fixture.env, ...env } }, command).verdict).toBe(verdict);
});

test("a second reading that changes nothing adds no effect", () => {
  const command = 'all="dist build"; ls $all *.png | while read -r f; do echo "$f"; done; touch new.txt';
  expect(effectsOf({ ...fixture, env: { ...fixture.env, SHELL: "zsh" } }, command)).toEqual(
    effectsOf(fixture, command),
  );
});

test.each([
  "$f:h $f:t $f:r $f:e $f:t:r $f:u $f:s/app/x/ ${f:gs/s/z/} ${f:h:h}/y",
  "\"$f:h/other\" $f:a '$f:h'",
  '$a "$a" $a[1] $a[-1] $a[2,3] ${a[2]} "${a[@]}" $a:t $f[1,3] $a[9] x',
  '$words "$words" $=words ${=words} $(echo $words) $none',
  "$pattern $~pattern ${~pattern}",
  "src/*(.) *(/) *(@) notes(/) *.png(N) .e*(.) src/*.ts(:t) src/*(.:t:r) *ignore(D)",
  "src/*.(ts|md) **/*.md d*/*(N.)",
])("%s expands as in the real zsh", (words) => {
  const script = `f=src/app.ts; a=(one 'two words' dir/three); words='x y'; pattern='src/*'; printf '%s\\n' ${words}`;
  const real = execFileSync("zsh", ["-f", "-c", script], { cwd: fixture.project, env: fixture.env, encoding: "utf8" });
  const run = effectsOf(fixture, `zsh -c ${shellQuote(script)}`).find(({ program }) => program === "printf");
  expect(run.args.slice(1).toSorted()).toEqual(real.trimEnd().split("\n").sort());
});
