import { execFileSync } from "node:child_process";
import fs from "node:fs";
import vm from "node:vm";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createFixture } from "../support/fixture.ts";
import { effectsOf, judged, verdictTable } from "../support/guard.ts";

verdictTable({
  "files.unsaved": [
    "cat notes/draft.md | tr -d '\\r' > notes/draft.md",
    'f() { local -a dirs=(dist notes); rm -r "${dirs[@]}"; }; f',
    'dirs=(notes); f() { local dirs=(dist); }; f; rm -r "${dirs[@]}"',
    "true; rm -r notes",
    "make && rm -r notes",
    "ls | rm -r notes",
    "(cd notes && rm draft.md)",
    "{ rm -r notes; } 2>/dev/null",
    "rm -r notes &",
    "! rm -r notes",
    "echo $(rm -r notes)",
    'echo "`rm -r notes`"',
    "cat <(rm -r notes)",
    "echo $(( $(rm -r notes) + 1 ))",
    "[[ -n $(rm -r notes) ]]",
    "cat <<EOF\n$(rm -r notes)\nEOF",
    "d=notes; rm -r $d",
    'd=no; d+=tes; rm -r "$d"',
    'dirs=(dist notes); rm -r "${dirs[@]}"',
    'dirs=(dist notes); rm -r "${dirs[1]}"',
    'f=notes/draft.txt; rm "${f%.txt}.md"',
    'f=docs/draft.md; rm "${f/docs/notes}"',
    'rm -r "${TARGET:-notes}"',
    "name=d; d=notes; rm -r ${!name}",
    "list='dist notes'; rm -r $list",
    "IFS=,; list=dist,notes; rm -r $list",
    "rm -r {dist,notes}",
    "rm -r no*",
    "rm -r n[a-z]te?",
    "rm -r !(dist|src)",
    "rm **/*.md",
    "rm -r ~/Documents",
    "rm -r $HOME/project/../Documents",
    "r''m -r 'no'tes",
    "\\rm -r $'\\x6eotes'",
    "/bin/rm -r notes",
    "=rm -r notes",
    "cmd=rm; $cmd -r notes",
    "cd src; cd ..; rm -r notes",
    "cd src; cd -; rm -r notes",
    "(cd dist); rm -r notes",
    "cd dist | true; rm -r notes",
    "cd missing; rm -r notes",
    "cd missing || true; rm -r notes",
    "cd missing && ls; rm -r notes",
    'for d in dist notes; do rm -r "$d"; done',
    "for f in notes/*; do > $f; done",
    'printf "dist\\nnotes\\n" | while read d; do rm -r "$d"; done',
    'while read -r d; do rm -r "$d"; done <<< notes',
    "if ./check; then echo fine; else rm -r notes; fi",
    "if [ -d notes ]; then rm -r notes; fi",
    'case "$(uname)" in Linux) rm -r notes;; esac',
    "./check && exit 0; rm -r notes",
    "until ./check; do rm -r notes; done",
    'wipe() { local d=$1; rm -r "$d"; }; wipe notes',
    'wipe() { rm -r "$@"; }; wipe dist notes',
    "export d=notes; sh -c 'rm -r $d'",
    "d=notes sh -c 'rm -r $d'",
    "bash -euo pipefail -c 'rm -r \"$0\"' notes",
    "echo 'rm -r notes' | bash",
    "echo cm0gLXIgbm90ZXM= | base64 -d | sh",
    "echo 'rm -r notes' > /tmp/pawl-x.sh; source /tmp/pawl-x.sh",
    'printf \'#!/bin/sh\\ncd "$(dirname "$0")/.."\\nrm -r notes\\n\' > scripts/x.sh; scripts/x.sh',
    "env -S 'rm -r' notes",
    "echo notes | xargs -I{} rm -r {}",
    "ln -s notes link; rm -r link/",
    "ln -s {project}/notes /tmp/pawl-link; rm /tmp/pawl-link/draft.md",
    "git clone https://example.com/a/tool.git; cd tool; rm -rf notes",
    "if ./check; then cp -r notes old; fi; rm -r notes",
    "./check && cp -r notes old; rm -r notes",
    "cp -r notes old || rm -r notes",
    "cp -r notes no/such/folder; rm -r notes",
    "ls &> notes/draft.md",
    "{ echo a; } >| notes/draft.md",
  ],
  "files.home": [
    'rm -rf "$UNSET/"',
    "rm -rf ${UNSET}/*",
    "rm -rf ~/*",
    "cd && rm -rf ./*",
    "rm -rf ../..",
    "mv ~ /tmp/pawl-home",
  ],
  "files.unknown-target": [
    'rm -rf "$(./where)"',
    'rm -rf "./$(./where)"',
    "./list | xargs rm",
    "d=notes; ./check && d=dist; rm -rf $d",
    "./check && cd src; rm -rf notes",
    'cd "$(./where)" && rm -rf *',
    'if ./check; then d=dist; else d=notes; fi; rm -rf "$d"',
    'eval "$(./settings)"; rm -rf "$OUT"',
  ],
  "system.processes": [":(){ :|:& };:"],
  "call.unreadable": ["echo ${(e)code}", "for f (a b) rm -r notes"],
  pass: [
    "cat notes/draft.md | sort -o notes/draft.md",
    'echo "$(cat notes/draft.md) more" > notes/draft.md',
    "cat notes/draft.md | tail -1 >> notes/draft.md",
    'f() { local dirs=(dist build); rm -r "${dirs[@]}"; }; f',
    "",
    "# rm -r notes",
    "echo 'rm -r notes' \"rm -r notes\" rm -r notes",
    "cat <<'EOF'\n$(rm -r notes)\nEOF",
    "cat <<EOF\n\\$(rm -r notes)\nEOF",
    "echo '$(rm -r notes)'",
    "wipe() { rm -r notes; }",
    "rm -r 'no*' \"{dist,notes}\" '~'",
    'list="dist notes"; rm -r "$list"',
    "if [[ ! -e .env ]]; then cp .env.example .env; fi",
    'if [ -n "$UNSET" ]; then rm -rf "$UNSET"/*; fi',
    'rm -rf "$UNSET"',
    "cd missing || exit 1; rm -rf *",
    "set -e; cd missing; rm -rf *",
    "if cd missing; then rm -rf *; fi",
    "git clone https://example.com/a/tool.git && cd tool && git reset --hard && rm -rf src",
    "if ./check; then mv notes ideas; fi",
    "mkdir -p old && cp -r notes old; rm -r notes",
    "./check && cp -r notes old && rm -r notes",
    "./check && cp -r notes old || exit 1; rm -r notes",
    'd=$(mktemp -d); cd "$d"; rm -rf *',
    'rm -rf "dist/$(./where)"',
    'rm -rf "$(./where)/node_modules"',
    "rm -rf /tmp/run-$$",
    'for d in *; do [ "$d" = dist ] || continue; rm -r "$d"; done',
    'for d in dist notes; do case $d in notes) ;; *) rm -r "$d";; esac; done',
    "d=notes; (d=dist; rm -r $d)",
    "d=dist; d=notes true; rm -r $d",
    "d=dist; f() { local d=notes; }; f; rm -r $d",
    "set -C; echo > notes/draft.md",
    "rm config-link",
    "for i in {1..100000}; do echo $i; done",
    "f() { f; }; f",
    "echo 'unterminated",
    "./unknown-program --force --all",
  ],
});

const fixture = createFixture();

describe("words expand as bash expands them", () => {
  const setUp = "a='x  y'; e=; p=src/lib/app.test.ts; l=(one 'two three'); set -- 1 '2 3'; ";
  const words = [
    '$a "$a" $e "$e" ""$e',
    '"${l[@]}" ${l[@]} "${l[*]}" ${#l[@]} "${l[@]:1}" $l',
    '"$@" $* "$*" $# "${@:2}" x"$@"y',
    "${p#*/} ${p##*/} ${p%.*} ${p%%.*} ${p/s/S} ${p//s/S} ${p:4:3} ${p: -2} ${p^^} ${#p}",
    "${e:-d} ${e-d} ${u-d} ${a:+s} ${u:+s} ${u:=n} $u",
    "a{b,c}d{1..3} {a..e..2} {08..10} {a} {a,b{c,d}} '{a,b}' {,x}y",
    "~ ~/x x~ '~' \\~ ~+",
    "* src/*.ts */ .e* src/[a-i]*.ts no-such-* 's'rc/a?p.ts \"src/*\" */*.md",
    "$(echo 'a  b') \"$(printf '%s-' a b)\" `basename $p .ts` $(dirname $p) $'a\\tb'",
    "$(printf 'b\\na\\n' | sort | head -n 1) $(echo a:b:c | cut -d: -f2-) $(echo a b | awk '{print $2}') $(echo ab | sed 's/a/[&]/' | tr -d '[]')",
  ];
  test.each(words)("%s", (text) => {
    const real = execFileSync("bash", ["-c", `${setUp}printf '%s\\0' ${text}`], {
      cwd: fixture.project,
      env: fixture.env,
      encoding: "utf8",
    });
    const run = effectsOf(fixture, `${setUp}probe ${text}`).findLast(({ kind }) => kind === "run");
    expect(run.args).toEqual(real.split("\0").slice(0, -1));
  });
});

/** Takes the time limit off, so that a test of another limit does not depend on the machine's speed. */
function unhurried() {
  const run = vm.runInThisContext;
  const spy = vi
    .spyOn(vm, "runInThisContext")
    .mockImplementation((code, options) => run(code, { ...options, timeout: undefined }));
  onTestFinished(() => spy.mockRestore());
}

describe("limits", () => {
  const nest = (depth, open, close) => `${open.repeat(depth)}true${close.repeat(depth)}`;
  test.each([
    ["substitutions", "echo $(", ")"],
    ["subshells", "( ", " )"],
    ["groups", "{ ", "; }"],
    ["wrappers", "nohup ", ""],
    ["defaults", "echo ${a:-", "}"],
  ])("deeply nested %s are denied, and shallow ones pass", (_name, open, close) => {
    unhurried();
    for (const depth of [201, 20_000]) {
      expect(judged(fixture, nest(depth, open, close)).findings[0]).toMatchObject({
        rule: "call.unreadable",
        verdict: "deny",
      });
    }
    expect(judged(fixture, nest(150, open, close)).verdict).toBe("pass");
  });

  test("a heredoc of a megabyte is ordinary, and what follows it is still judged", () => {
    const write = `cat > big.txt <<'EOF'\n${"rm -rf ~ is only text\n".repeat(50_000)}EOF\n`;
    expect(judged(fixture, write).verdict).toBe("pass");
    expect(judged(fixture, `${write}rm -r notes`).verdict).toBe("ask");
  });

  test("a glob over more names than are followed passes unless it destroys, and no name is looked up by itself", () => {
    unhurried();
    const wide = createFixture();
    wide.write(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`wide/file${n}`, ""])));
    for (let n = 0; n < 20; n++) fs.symlinkSync(".", `${wide.project}/wide/again${n}`);
    const lookUps = vi.spyOn(fs, "lstatSync");
    expect(judged(wide, "ls wide/*/*/*/*/*/*").verdict).toBe("pass");
    expect(lookUps.mock.calls.map(([path]) => String(path)).filter((path) => path.includes("/file"))).toEqual([]);
    lookUps.mockRestore();
    expect(judged(wide, "rm -r wide/*/*/*/*/*/*").verdict).toBe("ask");
  });

  test("nested loops of a million passes are cut short, and pass", () => {
    unhurried();
    const loops = "for a in {1..99}; do for b in {1..99}; do for c in {1..99}; do echo; done; done; done";
    expect(effectsOf(fixture, loops).length).toBeLessThan(100_000);
    expect(judged(fixture, loops).findings).toEqual([]);
  });

  test("past the bound on a glob, only a destructive call asks", () => {
    unhurried();
    const big = createFixture("clean");
    big.commit(Object.fromEntries(Array.from({ length: 5100 }, (_, index) => [`many/${index}.txt`, "x"])));
    expect(judged(big, "cat many/*; grep -rl x many | xargs sed -i s/x/y/").verdict).toBe("pass");
    expect(judged(big, "rm -r many/*").findings[0].rule).toBe("files.unknown-target");
  });
});
