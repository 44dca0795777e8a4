import fs from "node:fs";
import { join, relative } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import type { Effect } from "../../effects/effect.ts";
import type { ToolCall } from "../../engine/points.ts";
import type { Plugin } from "../../engine/types.ts";
import { withOptions } from "../../engine/wrap.ts";
import { facts } from "../../records/journal/facts.ts";
import { ledgerOf, type PersonSpoke, type Version, type Written } from "../../records/ledger.ts";
import { lstat } from "../../system/files.ts";
import { fileNameFor, isWithin } from "../../system/paths.ts";
import { sessionDir } from "../../system/session.ts";
import { appendRecords, readDocument, writeDocument } from "../../system/store.ts";
import { digestOf } from "../../workspace/digest.ts";
import { filesBelow } from "../../workspace/walk.ts";

/** What a call is about to write, noted while the old content can still be seen. */
interface Intent {
  readonly v: 1;
  /** Files, and folders that do not exist yet. */
  readonly targets: readonly string[];
  /** The content that would be under, or moved into, the file at `to`. */
  readonly bases: readonly (Version & { readonly to: string })[];
}

/** A call that writes more than this is not followed, and its files count as the person's. */
const MAX_FILES = 1000;

/** Keeps the ledger from which `Ownership` answers. A failure here only makes the guard more careful. */
export function ownershipTracking(ctx: EventContext): Plugin {
  const { place, session, workspace } = ctx;
  const intentFile = ({ id, name }: ToolCall): string =>
    join(sessionDir(place.state, session), "calls", `${fileNameFor(id || name)}.json`);

  return withOptions({ name: "ownership", failClosed: false }, (hooks) => {
    hooks.intercept("beforePrompt", ({ byPerson }) => {
      if (byPerson) appendRecords<PersonSpoke>(ledgerOf(ctx), { v: 1, type: "turn" });
    });

    hooks.intercept("beforeToolCall", ({ tool }) => {
      const intent = intentOf(ctx.assess(tool).effects(), ctx);
      if (intent) writeDocument(intentFile(tool), intent);
    });

    hooks.intercept("afterToolCall", ({ tool }, { record }) => {
      const intent = readDocument<Intent>(intentFile(tool), 1);
      if (!intent) return;
      fs.rmSync(intentFile(tool), { force: true });
      const paths = new Set(
        intent.targets.flatMap((target) => filesBelow(target, workspace, MAX_FILES).entries.map(({ path }) => path)),
      );
      const records = [...paths].slice(0, MAX_FILES).flatMap((path): Written[] => {
        const digest = digestOf(path);
        const bases = intent.bases
          .filter(({ to }) => to === path)
          .map((base) => ({ path: base.path, digest: base.digest }));
        return digest ? [{ v: 1, type: "written", agent: session.agent, path, digest, bases }] : [];
      });
      if (records.length === 0) return;
      appendRecords(ledgerOf(ctx), ...records);
      record(facts({ written: records.map(({ path }) => path) }));
    });
  });
}

function intentOf(effects: readonly Effect[], { workspace }: EventContext): Intent | undefined {
  const written = effects.flatMap((effect) =>
    effect.kind === "write" || effect.kind === "make-folder" ? effect.path : [],
  );
  const targets = [...new Set(written)].filter((path) => !lstat(path)?.isDirectory() && !workspace.isDisposable(path));
  if (targets.length === 0 || targets.length > MAX_FILES) return undefined;

  // Work that is moved stays its author's. A copy is the agent's, as long as the original is left.
  const destroyed = effects.flatMap((effect) =>
    effect.kind === "delete" || (effect.kind === "write" && effect.how === "replace") ? effect.path : [],
  );
  const moves = effects.flatMap((effect) =>
    effect.kind === "keep" &&
    !effect.states &&
    destroyed.some((path) => isWithin(effect.path, path) || isWithin(path, effect.path))
      ? effect
      : [],
  );
  const origins = targets.map((path) => ({ path, to: path }));
  for (const { path: from, holder } of moves) {
    const { entries, complete } = filesBelow(from, workspace, MAX_FILES);
    if (!complete) return undefined;
    // An archive holds many files under its one name.
    origins.push(
      ...entries.flatMap(({ path }) =>
        [...new Set([join(holder, relative(from, path)), holder])].map((to) => ({ path, to })),
      ),
    );
  }
  const bases = origins.flatMap((origin) => {
    const digest = digestOf(origin.path);
    return digest ? { ...origin, digest } : [];
  });
  return { v: 1, targets, bases };
}
