import { basename, dirname, resolve } from "node:path";
import type { Invocation } from "../../invocation.ts";
import { isKnown } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import type { Programs } from "../program.ts";
import { once } from "../shell/shells.ts";
import { ASSIGNMENT, environment } from "../shell/variables.ts";
import { takeAssignments } from "../shell/wrappers.ts";
import { TASK_RUNNER } from "../traits.ts";
import { stemOf } from "./make-variables.ts";
import { Makefile, type Rule } from "./makefile.ts";
import { findIn } from "./project-files.ts";

/** Once a call has taken this many steps, the rest of a build counts as an unknown program. */
const MAX_STEPS = 3000;

interface Build {
  readonly call: Invocation;
  readonly args: Args;
  readonly folder: string;
  readonly makefile: Makefile;
  /** Variables from the command line, which sub-makes get too. */
  readonly overrides: readonly string[];
  readonly made: Set<string>;
}

/** A target's own rule, or a pattern for names such as `clean-%`. Patterns for files only compile things. */
function ruleFor({ rules }: Makefile, target: string): { rule: Rule; stem: string } | undefined {
  const own = rules.get(target);
  if (own) return { rule: own, stem: "" };
  for (const [pattern, rule] of target.includes(".") ? [] : rules) {
    const stem = pattern.includes("%") ? stemOf(pattern, target) : undefined;
    if (stem) return { rule, stem };
  }
  return undefined;
}

function makeTarget(build: Build, target: string): void {
  const { call, args, folder, makefile, made } = build;
  if (made.has(target)) return;
  made.add(target);
  const { rule, stem = "" } = ruleFor(makefile, target) ?? {};
  if (!rule || call.analysis.steps > MAX_STEPS) return;
  for (const assignment of rule.assignments) makefile.variables.assign(assignment);
  const needs = rule.prerequisites.map((name) => name.replace("%", stem));
  for (const name of needs) makeTarget(build, name);

  // A target that is a file is either up to date or only generated again.
  const isPhony = makefile.rules.get(".PHONY")?.prerequisites.includes(target);
  if (!isPhony && !args.has("-B --always-make") && call.disk.kind(resolve(folder, target)) === "file") return;
  const all = needs.join(" ");
  const automatic = { "@": target, "@D": dirname(target), "@F": basename(target), "*": stem };
  runRecipe(build, rule, { ...automatic, "<": needs[0] ?? "", "^": all, "+": all, "?": all });
}

function runRecipe(build: Build, rule: Rule, automatic: Record<string, string>): void {
  const { call, args, folder, makefile, overrides } = build;
  const { variables, rules } = makefile;
  const isDryRun = args.has("-n --dry-run --just-print --recon -q --question -t --touch");
  const lines = rule.recipe
    .flatMap((line) => variables.expand(line, automatic).split("\n"))
    .filter((line) => !isDryRun || /^[\s@-]*\+/.test(line))
    .map((line) => line.replace(/^[\s@+-]+/, ""));
  if (lines.length === 0) return;
  const env = { ...variables.environment(), ...takeAssignments(overrides).env, MAKEOVERRIDES: overrides.join("\n") };
  for (const source of rules.has(".ONESHELL") ? [lines.join("\n")] : lines) call.script(source, { cwd: folder, env });
}

function make(call: Invocation): void {
  const args = call.parse({ valued: "-C --directory -f --file --makefile -I --include-dir -o -W -E --eval" });
  if (args.has("-h --help -v --version")) return;
  const folder = args.values("-C --directory").reduce((from, to) => resolve(from, to), call.scope.cwd);
  const named = args.values("-f --file --makefile");
  const usual = findIn(call, folder, "GNUmakefile makefile Makefile");
  const files = named.length > 0 || usual === undefined ? named : [basename(usual)];
  const inherited = call.scope.assigned("MAKEOVERRIDES")?.split("\n") ?? [];
  const overrides = [...inherited, ...args.operands].filter((word) => ASSIGNMENT.test(word));
  // A number is the value of `-j` or `-l`, which may also go without one.
  const goals = args.operands.filter((word) => !ASSIGNMENT.test(word) && !/^\d+$/.test(word));

  if (isKnown(folder) && call.analysis.steps <= MAX_STEPS) {
    once(call, folder, `make ${files} ${goals}`, () => {
      const makefile = new Makefile(call, folder);
      makefile.variables.fix("MAKECMDGOALS", goals.join(" "));
      for (const [name, value] of Object.entries(takeAssignments(overrides).env)) makefile.variables.fix(name, value);
      for (const text of args.values("-E --eval")) makefile.read(text);
      for (const file of files)
        /^(?:-|\/dev\/stdin)$/.test(file) ? makefile.read(call.stdin() ?? "") : makefile.include(file);
      const build = { call, args, folder, makefile, overrides, made: new Set<string>() };
      for (const goal of goals.length > 0 ? goals : [makefile.defaultGoal ?? ""]) makeTarget(build, goal);
    });
  }
  if (args.has("-p --print-data-base")) call.print(environment(call));
  // Make's built-in and pattern rules are never followed.
  call.unknown();
  call.status = undefined;
}

export const makes: Programs = {
  // e.g. make -pn → secrets.show
  // e.g. make data/app.sqlite → pass
  // e.g. make dev → server
  "make gmake gnumake mingw32-make": { run: make, traits: { ...TASK_RUNNER, check: true } },
};
