import { join } from "node:path";
import type { Assessment, EventContext } from "../../assess/assessment.ts";
import { decide, findingsFrom } from "../../assess/judge.ts";
import { noSnapshotRule, withoutSnapshot } from "../../assess/rules/undo.ts";
import { messageOf } from "../../engine/errors.ts";
import type { Plugin } from "../../engine/types.ts";
import { withOptions } from "../../engine/wrap.ts";
import { facts, factsNamed, type KnownFacts } from "../../records/journal/facts.ts";
import type { Config } from "../../system/config/schema.ts";
import { listNames, lstat, removeTree, writeAtomically } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { oneLine } from "../../system/text.ts";
import { takeCheckpoint } from "../../workspace/snapshots/checkpoint.ts";
import { MEGABYTE, SnapshotStore } from "../../workspace/snapshots/store.ts";

const INTERVAL_MS = 5 * 60 * 1000;
const SESSION_LIFE_MS = 30 * 24 * 60 * 60 * 1000;

const ageOf = (path: string): number => Date.now() - (lstat(path)?.mtimeMs ?? 0);

/** Holds the snapshots to their limits and forgets long-idle sessions. It reads every manifest, so it runs seldom. */
function tidy({ state }: Place, limits: Config["undo"], { now = false } = {}): void {
  const marker = join(state, "snapshots", ".tidied");
  if (!now && ageOf(marker) < INTERVAL_MS) return;
  writeAtomically(marker, "");
  new SnapshotStore(state).prune(limits);

  for (const name of listNames(join(state, "sessions"))) {
    const dir = join(state, "sessions", name);
    const isIdle = [dir, ...listNames(dir).map((file) => join(dir, file))].every(
      (path) => ageOf(path) > SESSION_LIFE_MS,
    );
    if (isIdle) removeTree(dir);
  }
}

/** Copies what a call would destroy. */
function snapshotCall(
  { place, snapshotPlan }: Assessment,
  label: () => string,
): Partial<Pick<KnownFacts, "snapshot" | "noSnapshot">> {
  const { files, signs, failure, failing } = snapshotPlan();
  if (files.length === 0) return { noSnapshot: failure };
  try {
    const store = new SnapshotStore(place.state);
    const entries = files.flatMap(({ path }) => store.capture(path) ?? []);
    return { snapshot: store.save({ kind: "call", project: place.project, label: label(), entries, ...signs }).id };
  } catch (error) {
    return { noSnapshot: failing(messageOf(error)) };
  }
}

/** Keeps a copy of what a call is about to destroy, and of all uncommitted work whenever the person speaks. */
export function undo(ctx: EventContext, { mayAsk }: { mayAsk: boolean }): Plugin {
  const { place, session, config, workspace } = ctx;
  const labelled = (text: string): string => oneLine(workspace.secrets.mask(text.slice(0, 4000)), 200);

  return withOptions({ name: "undo" }, (hooks) => {
    hooks.intercept(
      "beforeToolCall",
      ({ tool }, hook) => {
        const call = ctx.assess(tool);
        const { snapshot, noSnapshot } = snapshotCall(call, () => labelled(`${tool.name}: ${call.summary()}`));
        if (snapshot) hook.record(facts({ snapshot }));
        if (!noSnapshot || !mayAsk) return undefined;
        hook.record(facts({ noSnapshot }));
        return decide(findingsFrom(noSnapshotRule, withoutSnapshot(noSnapshot), config), ctx, hook);
      },
      { failClosed: mayAsk && !config.rules.watchOnly },
    );

    hooks.intercept(
      "beforePrompt",
      ({ text, byPerson }, { record, notify }) => {
        const repository = workspace.repositoryAt(workspace.projectRoots()[0] ?? place.project);
        if (!byPerson || !repository || repository.root === place.home) return;
        try {
          const maxBytes = config.undo.snapshotMegabytes * MEGABYTE;
          record(
            facts({ snapshot: takeCheckpoint({ workspace, repository, session, label: labelled(text), maxBytes }).id }),
          );
        } catch (error) {
          notify(`Pawl took no checkpoint for this prompt: ${oneLine(messageOf(error), 300)}.`);
        }
      },
      { name: "checkpoint" },
    );

    hooks.subscribe("onSessionStart", () => tidy(place, config.undo, { now: true }));
    for (const point of ["beforePrompt", "beforeToolCall"] as const) {
      hooks.subscribe(point, (_event, done) => factsNamed(done, "snapshot").length > 0 && tidy(place, config.undo));
    }
  });
}
