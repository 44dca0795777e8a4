import { isAbsolute, normalize } from "node:path";
import { slashed } from "../../../system/paths.ts";
import type { Behaviour, Invocation } from "../../invocation.ts";
import { isKnown, UNKNOWN } from "../../marks.ts";
import type { Scope } from "../../scope.ts";
import { test } from "../../shell/conditions.ts";
import { onlyReads, onlyWraps, type Programs, quiet } from "../program.ts";

function changeFolder(call: Invocation, target: string): void {
  const { scope, disk } = call;
  const previous = scope.cwd;
  const absolute = disk.absolute(target);
  scope.cwd = isKnown(absolute) ? slashed(normalize(absolute)).replace(/(?<=[^:])\/$/, "") : absolute;
  if (isAbsolute(target)) scope.guessedFolder = undefined;
  scope.set("OLDPWD", previous);
  const real = disk.locate(scope.cwd);
  if (real === undefined) return;
  const { overlay } = call.analysis;
  // The folder may be made by something that runs first, so `cd x && …` is still followed, inside it.
  if (overlay.kind(real) === "folder" && !overlay.isDoubtful(real)) call.status = true;
  else scope.fallbackCwd ??= previous;
}

const jump =
  (kind: Scope["jump"]): Behaviour =>
  (call) => {
    call.scope.jump = kind;
    const [code] = call.args;
    call.status = code !== undefined && isKnown(code) ? code === "0" : undefined;
  };

const succeed: Behaviour = (call) => {
  call.status = true;
};

const SET_FLAGS: Readonly<Record<string, string>> = {
  e: "errexit",
  u: "nounset",
  x: "xtrace",
  a: "allexport",
  f: "noglob",
  C: "noclobber",
  n: "noexec",
};

/** Applies the leading `-e`, `+x`, `-o name` … of `set` or of a shell's command line. Returns the other letters and words. */
export function takeShellOptions(args: readonly string[], options: Set<string>): { letters: string; rest: string[] } {
  const rest = [...args];
  let letters = "";
  while (/^[-+]./.test(rest[0] ?? "")) {
    const word = rest.shift() ?? "";
    if (word === "--") break;
    if (/^--(?:rcfile|init-file)$/.test(word)) rest.shift();
    if (word.startsWith("--")) continue;
    for (const letter of word.slice(1)) {
      const name = letter === "o" || letter === "O" ? rest.shift() : SET_FLAGS[letter];
      if (name === undefined) letters += letter;
      else if (word.startsWith("-")) options.add(name);
      else options.delete(name);
    }
  }
  return { letters, rest };
}

/** The builtins that steer the shell. Those that handle variables are in `variables.ts`. */
export const builtins: Programs = quiet({
  // e.g. : ${X:-$(rm -r notes)} → files.unsaved
  // e.g. true || rm -r notes → pass
  ": true": onlyReads(succeed),
  // e.g. false || rm -r notes → files.unsaved
  // e.g. false && rm -r notes → pass
  false: onlyReads((call) => {
    call.status = false;
  }),
  // e.g. while true; do sleep 1; done → pass
  "sleep wait sync umask ulimit hash disown jobs clear": onlyReads(() => {}),
  // e.g. [ -s notes/draft.md ] && rm notes/draft.md → files.unsaved
  // e.g. [ -f .env ] || cp .env.example .env → pass
  "test [": onlyReads((call) => {
    call.status = test(call.name === "[" ? call.args.slice(0, -1) : call.args, call.disk);
  }),
  // e.g. cd $UNSET; rm -r Documents → files.unsaved
  // e.g. cd missing && rm -r notes → pass
  "cd chdir": onlyReads((call) => {
    const args = call.parse();
    if (args.operands.length > 1 && args.operands.every(isKnown)) return; // an error, or in zsh an edit of the present path
    const [given = call.scope.get("HOME") ?? UNKNOWN] = args.operands;
    const target = given === "-" ? (call.scope.get("OLDPWD") ?? UNKNOWN) : given;
    changeFolder(call, (args.wins("-P", "-L") && call.disk.locate(target)) || target);
  }),
  // e.g. pushd src; popd; rm -r notes → files.unsaved
  pushd: onlyReads((call) => {
    call.scope.set("DIRSTACK", [call.scope.cwd, ...(call.scope.items("DIRSTACK") ?? [])]);
    changeFolder(call, call.parse().operands[0] ?? UNKNOWN);
  }),
  // e.g. pushd dist && popd && rm -r notes → files.unsaved
  popd: onlyReads((call) => {
    const [top, ...rest] = call.scope.items("DIRSTACK") ?? [];
    call.scope.set("DIRSTACK", rest);
    if (top !== undefined) changeFolder(call, top);
  }),
  // e.g. rm -rf "$(cd dist && pwd)" → pass
  pwd: onlyReads((call) => call.print(`${slashed(call.scope.cwd)}\n`)),
  // e.g. exit 0; rm -r notes → pass
  exit: onlyReads(jump("exit")),
  // e.g. f() { return; rm -r notes; }; f → pass
  return: onlyReads(jump("return")),
  // e.g. for n in 1; do break; rm -r notes; done → pass
  break: onlyReads(jump("break")),
  // e.g. for n in 1; do continue; rm -r notes; done → pass
  continue: onlyReads(jump("continue")),
  // e.g. set -- dist notes; shift; rm -r $1 → files.unsaved
  shift: onlyReads(({ scope, args }) => {
    scope.positional = scope.positional.toSpliced(1, Number(args[0] ?? 1) || 1);
  }),
  // e.g. set → secrets.show
  // e.g. set -u; rm -rf "$UNSET"/* → pass
  set: onlyReads((call) => {
    const { scope, args } = call;
    if (args.length === 0)
      return call.exec(["printenv"], {
        env: Object.fromEntries(scope.names(false).map((name) => [name, scope.get(name)])),
      });
    const { rest } = takeShellOptions(args, scope.options);
    if (rest.length > 0 || args.includes("--")) scope.positional = [scope.positional[0] ?? "", ...rest];
    call.status = true;
  }),
  // e.g. shopt -s dotglob; cat *env → secrets.show
  shopt: onlyReads((call) => {
    const args = call.parse();
    for (const name of args.operands) {
      if (args.has("-s")) call.scope.options.add(name);
      else if (args.has("-u")) call.scope.options.delete(name);
    }
  }),
  // e.g. setopt GLOB_DOTS; cat *env → secrets.show
  "setopt unsetopt emulate": onlyReads(({ name, args, scope }) => {
    for (const given of args.map((arg) => arg.toLowerCase().replaceAll("_", "").replace("globdots", "dotglob"))) {
      const [on, off] = name === "unsetopt" ? [`no${given}`, given] : [given, `no${given}`];
      scope.options.add(on);
      scope.options.delete(off);
      // With these, zsh reads some things as bash does.
      if (scope.shell === "zsh" && /^(?:k?sh|bash)/.test(given)) scope.shell = "either";
    }
  }),
  // e.g. trap 'rm -r notes' EXIT; true → files.unsaved
  trap: onlyWraps((call) => {
    const [code, ...signals] = call.parse({ optionsFirst: true }).operands;
    if (code && code !== "-" && signals.length > 0) call.scope.traps.push(code);
  }),
  // e.g. alias tidy='rm -r'; tidy notes → files.unsaved
  alias: onlyReads(({ args, scope }) => {
    for (const [, name = "", text = ""] of args.map((arg) => /^([^=]+)=(.*)$/s.exec(arg) ?? []))
      scope.aliases.set(name, text);
  }),
  // e.g. eval "rm -r" notes → files.unsaved
  eval: onlyWraps((call) => {
    call.status = call.frame.runner.evaluate(call.args.join(" "), call.frame);
  }),
  // e.g. command rm -r notes → files.unsaved
  "command builtin": onlyWraps((call) => {
    const args = call.parse({ optionsFirst: true });
    if (args.has("-v -V")) call.print(UNKNOWN);
    else if (args.operands.length > 0) call.status = call.frame.runner.program(args.operands, call.frame);
  }),
  // e.g. source .env; echo $API_KEY → secrets.show
  // e.g. source .env && npm test → pass
  "source .": onlyWraps((call) => {
    const [file, ...args] = call.args;
    if (file === undefined) return;
    const { scope, frame } = call;
    const { positional } = scope;
    const restore = scope.save("BASH_SOURCE");
    scope.set("BASH_SOURCE", file);
    if (args.length > 0) scope.positional = [positional[0] ?? "", ...args];
    call.runFile(file);
    frame.runner.evaluate(call.read(file), frame);
    restore();
    scope.positional = positional;
    if (scope.jump === "return") scope.jump = undefined;
  }),
});
