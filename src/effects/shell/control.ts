import { dirname } from "node:path";
import { Disk } from "../disk.ts";
import type { Frame, Status } from "../frame.ts";
import { globMatcher } from "../glob.ts";
import { isKnown, UNKNOWN } from "../marks.ts";
import type { Case, CompoundList, For, If, Select, While } from "./syntax.ts";
import type { Words } from "./words.ts";

export type RunList = (list: CompoundList, frame: Frame) => Status;

type Branch = (frame: Frame) => Status;

/** Loops are followed item by item up to these limits. After that, one more pass stands for all the rest. */
const MAX_ITERATIONS = 300;
const MAX_STEPS = 5000;

const ASSIGNED = /([A-Za-z_]\w*)\s*(?:[-+*/%|&^]?=(?!=)|\+\+|--)|(?:\+\+|--)(\w+)/g;

/**
 * Follows every branch of a choice that cannot be foreseen, so the effects of all of them count.
 * Afterwards the shell is in whatever state the branches that carry on agree about.
 */
export function either(frame: Frame, ...branches: Branch[]): Status {
  const { copies } = frame.analysis;
  const scopes = branches.map((branch) => {
    const scope = frame.scope.fork();
    scope.locals = frame.scope.locals;
    const mark = copies.mark();
    branch({ ...frame, scope });
    copies.expire(mark);
    return scope;
  });
  const continuing = scopes.filter(({ jump }) => !jump);
  if (continuing.length === 0) frame.scope.jump = scopes.find(({ jump }) => jump !== "exit")?.jump ?? "exit";
  frame.scope.merge(continuing);
  return undefined;
}

/** The branch in which a `cd` to a missing folder has failed. */
export function afterFailure({ scope }: Frame): void {
  scope.cwd = scope.fallbackCwd ?? scope.cwd;
  scope.fallbackCwd = undefined;
}

export function runIf(node: If, frame: Frame, run: RunList, runCondition: RunList): Status {
  const chain = (clauses: readonly Pick<If, "clause" | "then">[], here: Frame): Status => {
    const [first, ...rest] = clauses;
    if (!first) return node.else ? run(node.else, here) : true;
    const mark = here.analysis.copies.mark();
    const status = runCondition(first.clause, here);
    const yes: Branch = (inner) => run(first.then, inner);
    const no: Branch = (inner) => {
      afterFailure(inner);
      if (node.else || rest.length > 0) inner.analysis.copies.expire(mark);
      return inner.analysis.nested(() => chain(rest, inner));
    };
    return status === undefined ? either(here, yes, no) : (status ? yes : no)(here);
  };
  return chain([node, ...node.elif], frame);
}

export function runCase(node: Case, frame: Frame, words: Words, run: RunList): Status {
  const subject = words.text(node.word);
  const items = node.items.map((item) => ({ ...item, patterns: item.pattern.map((word) => words.pattern(word)) }));
  const fallsThrough = items.some(({ terminator }) => terminator === ";&" || terminator === ";;&");
  if (!fallsThrough && isKnown(subject) && items.every(({ patterns }) => patterns.every(isKnown))) {
    const chosen = items.find(({ patterns }) => patterns.some((pattern) => globMatcher(pattern)(subject)));
    return chosen ? run(chosen.body, frame) : true;
  }
  const branches = items.map((item) => (inner: Frame) => run(item.body, inner));
  return either(frame, ...branches, ...(items.some(({ patterns }) => patterns.includes("*")) ? [] : [() => true]));
}

/** Runs a loop's body once, and says whether the loop goes on. */
export function iterate(body: CompoundList, frame: Frame, run: RunList): boolean {
  run(body, frame);
  const { jump } = frame.scope;
  if (jump === "break" || jump === "continue") frame.scope.jump = undefined;
  return jump === undefined || jump === "continue";
}

export function runFor(node: For | Select, frame: Frame, words: Words, run: RunList): Status {
  const items = node.wordlist?.flatMap((word) => words.fields(word)) ?? frame.scope.positional.slice(1);
  for (const [index, item] of items.entries()) {
    const isTooLong = index >= MAX_ITERATIONS || (frame.analysis.steps > MAX_STEPS && index < items.length - 1);
    for (const value of isTooLong ? standIns(items.slice(index), frame) : [item]) {
      frame.scope.set(node.name.value, value);
      if (!iterate(node.body, frame, run)) return undefined;
    }
    if (isTooLong) break;
  }
  return undefined;
}

/** Few values that stand for many: one unknown path below the folder that they share, and the secret files. */
export function standIns(items: readonly string[], frame: Frame): string[] {
  const disk = new Disk(frame);
  const { secrets } = frame.analysis.workspace;
  let shared = dirname(items[0] ?? ".");
  while (shared !== dirname(shared) && !items.every((item) => item.startsWith(`${shared}/`))) shared = dirname(shared);
  const secretFiles = items.filter((item) => secrets.isSecretFile(disk.absolute(item))).slice(0, 20);
  return [...secretFiles, `${shared}/${frame.analysis.taint.blur(items.join(""))}`];
}

export function runWhile(node: While, frame: Frame, run: RunList, runCondition: RunList): Status {
  const { scope, stdin, analysis } = frame;
  const progress = (): string => `${stdin?.text.length} ${scope.positional.length}`;
  for (let count = 0; ; count++) {
    const isTooLong = count >= MAX_ITERATIONS || (analysis.steps > MAX_STEPS && count > 0);
    if (isTooLong && stdin?.text) stdin.text = `${standIns(stdin.text.trimEnd().split("\n"), frame).join("\n")}\n`;
    const before = progress();
    if (runCondition(node.clause, frame) === (node.kind === "until") || scope.jump) break;
    // A loop that consumes neither input nor arguments would only repeat the same effects.
    if (!iterate(node.body, frame, run) || progress() === before || count > 2 * MAX_ITERATIONS) break;
  }
  return undefined;
}

/** Arithmetic is not worked out, so whatever it assigns to becomes unknown. */
export function forgetAssigned(arithmetic: string, { scope }: Frame): void {
  for (const [, before, after] of arithmetic.matchAll(ASSIGNED)) scope.set(before ?? after ?? "", UNKNOWN);
}
