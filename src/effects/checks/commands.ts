// What stands between a gate's command and its checks: package scripts, make rules and shell scripts.
import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { isRecord, valueAt } from "../../system/values.ts";

export const DEFINITIONS = ["package.json", "Makefile", "makefile", "GNUmakefile", "justfile"];

export const withoutComments = (text: string): string =>
  text
    .replace(/^[ \t]*\/\*[\s\S]*?\*\//gm, (comment) => comment.replace(/.+/g, ""))
    .replace(/^[ \t]*(?:#(?![[!])|\/\/(?!go:)).*$/gm, "");

/** The named commands in a package.json or a makefile. A rule's first line is what it depends on. */
export function commandsIn(name: string, text: string): ReadonlyMap<string, string> {
  const base = posix.basename(name);
  if (base === "package.json") {
    const scripts = valueAt(parse(text), "scripts");
    return new Map(Object.entries(isRecord(scripts) ? scripts : {}).map(([script, run]) => [script, String(run)]));
  }
  const commands = new Map<string, string>();
  if (!/^(?:GNUmakefile|[Mm]akefile|\.?[Jj]ustfile)$/.test(base)) return commands;
  const rules = withoutComments(text.replaceAll("\r", "")).matchAll(/^([\w./-]+) *(?::|[?+]?=)(.*(?:\n+[ \t].*)*)/gm);
  for (const [, target = "", recipe = ""] of rules)
    commands.set(target, `${commands.get(target) ?? ""}\n${recipe}`.replace(/\s*\n\s*/g, "\n").trim());
  return commands;
}

const wordsOf = (command: string): string[] => command.match(/[\w./*-][\w./:*-]*/g) ?? [];

/** Every word of a command, and of the scripts and rules in some `files` that it names, however indirectly. */
export function wordsReached(command: string, files: ReadonlyMap<string, string>): ReadonlySet<string> {
  const named = [...files].flatMap(([name, text]) => [...commandsIn(name, text)]);
  const words = new Set(wordsOf(command).map((word) => (word === "t" ? "test" : word)));
  for (const word of words) {
    for (const [name, run] of named) {
      const isNamed = word.endsWith(":*")
        ? name.startsWith(word.slice(0, -1))
        : name.replace(/^(?:pre|post)/, "") === word || name === word;
      if (isNamed) for (const next of [name, ...wordsOf(run)]) words.add(next);
    }
  }
  return words;
}

const TESTER = /test|spec\b|jest|mocha|\b(?:ava|tap|tox|nox|bats|prove|phpunit|pest)\b/i;
const LINTER = /lint|typecheck|\b(?:tsc|biome|prettier|ruff|mypy|pyright|flake8|vet|clippy|rubocop)\b/;

/** A command that says neither, such as `./verify`, may well run tests. */
export function mayRunTests(reached: ReadonlySet<string>): boolean {
  const text = [...reached].join(" ");
  return TESTER.test(text) || !LINTER.test(text);
}

/** The commands of a script, without make's `@`. */
export const stepsOf = (script: string): string[] =>
  withoutComments(script.replace(/^#!.*/, ""))
    .split(/&&|[;\n]/)
    .map((step) => step.trim().replace(/^@/, ""))
    .filter(Boolean);

const SUCCEEDS = /(?:true|:|exit(?: 0)?|echo\b[^|]*|set [+-].*|node -e (?:""|''|0))/.source;
const NO_OP = new RegExp(`^${SUCCEEDS}$`);
const FORGIVEN = new RegExp(`\\|\\|\\s*${SUCCEEDS}$|^-\\w`);
/** A pipeline exits as its last command does. */
const PIPED = /[^|]\| *(?:cat|tee|head|tail)\b[^|]*$/;

const isCheck = (step: string): boolean =>
  (TESTER.test(step) || LINTER.test(step)) && !/^-?(?:rm|mkdir|kill|pkill|docker)\b/.test(step);

/** Whether a script exits with 0, whatever its checks find. */
export function cannotFail(script: string): boolean {
  const steps = stepsOf(script);
  const end = steps.findIndex((step) => /^exit(?: 0)?$/.test(step));
  const working = steps.slice(0, end < 0 ? undefined : end).filter((step) => !NO_OP.test(step));
  const endsWell = !script.includes("\n") && /(?:;|\|\|)\s*(?:true|:|exit 0)\s*$/.test(script);
  const isMuted = (step: string): boolean => FORGIVEN.test(step) || (PIPED.test(step) && !script.includes("pipefail"));
  return working.length === 0 || endsWell || working.some((step) => isCheck(step) && isMuted(step));
}
