// What everyday commands change beyond this machine, which effects leave unsaid since nothing is destroyed.
import type { Operation, Touch } from "../../protocol/explanation.ts";

/** Each pattern reads a whole command line, and its group is the target. */
const PATTERNS: readonly (readonly [Operation, RegExp])[] = [
  ["publish", /^(?:(?:npm|pnpm|yarn|bun|cargo|poetry|uv) publish|twine upload|gem push)(?: |$)/],
  ["publish", /^(?:docker|podman) push ([^\s-]\S*)$/],
  ["upload", /^(?:scp|rsync(?!.* -[a-zA-Z]*n)) .* ([\w@.-]{2,}:\S*)$/],
  ["remote-command", /^ssh (?:-[46AqTtv]+ |-[FiJlop] \S+ )*([^\s-]\S*) \S/],
  [
    "change-cluster",
    /^(?:kubectl (?:apply|create|patch|replace|scale|set|rollout (?:restart|undo))|helm (?:install|upgrade|rollback)) /,
  ],
  ["change-infrastructure", /^(?:(?:terraform|tofu) apply|pulumi up|cdk deploy)(?: |$)/],
  ["open-pull-request", /^gh pr create(?: |$)/],
  ["merge-pull-request", /^gh pr merge(?!.* --disable-auto)(?: (\d+))?(?: |$)/],
];

const MAX_LINE = 4000;
const REHEARSAL = /^(?:--dry-run(?!=(?:none|false))|--help$|-h$|-help$)/;

export function operationsOf(program: string, args: readonly string[]): Touch[] {
  const line = [program, ...args].join(" ");
  if (line.length > MAX_LINE || args.some((arg) => REHEARSAL.test(arg))) return [];
  return PATTERNS.flatMap(([operation, pattern]): Touch[] => {
    const found = pattern.exec(line);
    return found ? [{ kind: "operation", operation, target: found[1] ?? "" }] : [];
  });
}
