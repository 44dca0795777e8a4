// Which commits a call has made. Git's reflog says when each was made, and the journal when the call began.
import { resolve } from "node:path";
import type { Assessment } from "../../assess/assessment.ts";
import { sessionRecords } from "../../records/journal/reader.ts";
import { realPath } from "../../system/files.ts";

const MAY_COMMIT = /\b(?:commit|cherry-pick|revert|merge)(?![\w-])/;
const MAX_COMMITS = 20;

/** An entry of the reflog for a new commit: its time, and the commit's id and subject. */
const NEW_COMMIT = /^HEAD@\{(\d+)\}\t(?:commit|cherry-pick|revert|merge(?!.*Fast-forward))[^\t]*\t(.*)$/;

function startOf({ place, session, tool }: Assessment): number {
  for (const { call = "", agent, at } of sessionRecords(place.state, session, "beforeToolCall", 2))
    if (call === tool.id && agent === session.agent) return Math.floor(Date.parse(at) / 1000);
  return Infinity;
}

export function commitsBy(call: Assessment): string[] {
  if (!call.actions().some((action) => action.kind === "shell" && MAY_COMMIT.test(action.command))) return [];
  const runs = call.effects().filter((effect) => effect.kind === "run");
  const folders = runs.filter(({ args }) => args.some((word) => MAY_COMMIT.exec(word)?.[0] === word));
  const repositories = new Set(folders.map(({ folder }) => call.workspace.repositoryAt(realPath(resolve(folder)))));
  const start = startOf(call);
  const query = [
    "log",
    "--walk-reflogs",
    `-${MAX_COMMITS}`,
    "--date=unix",
    "--format=%gd%x09%gs%x09%h %s",
    "HEAD",
    "--",
  ];
  return [...repositories]
    .flatMap((repository) => repository?.lines(...query).toReversed() ?? [])
    .flatMap((line) => {
      const [, seconds, commit] = NEW_COMMIT.exec(line) ?? [];
      return commit && Number(seconds) >= start ? commit : [];
    });
}
