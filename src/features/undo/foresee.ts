// What a call's effects say that it will do to files, and the copies that are made because of that.
import type { Assessment } from "../../assess/assessment.ts";
import type { KnownFacts } from "../../records/journal/facts.ts";
import { lstat } from "../../system/files.ts";
import { STASH } from "../../workspace/git/tips.ts";
import { captureAll } from "../../workspace/recorder/capture.ts";
import { repositoryOf } from "../../workspace/recorder/compare.ts";
import { dataFilesOf } from "../../workspace/recorder/databases.ts";
import type { Entry, Moment } from "../../workspace/recorder/moment.ts";
import { MEGABYTE, Objects } from "../../workspace/recorder/objects.ts";
import { whyUnkept } from "../../workspace/recorder/unkept.ts";
import type { UnkeptVersion } from "../../workspace/recorder/version.ts";
import { COPY_MS } from "./observe.ts";
import type { Foreseen } from "./open-calls.ts";

export const NOTHING_FORESEEN: Foreseen = {
  named: [],
  copies: [],
  edited: [],
  keeps: [],
  isEditTool: false,
  unstashes: false,
};

/** The refs that a call deletes, or takes stash entries from. */
export const dropsBy = (call: Assessment): string[] =>
  call
    .effects()
    .flatMap((each) => (each.kind === "drop-ref" ? each.ref : /^(?:drop|pop)-stash$/.test(each.kind) ? STASH : []));

/** Copies the files that a call names. Where room is short, those that git does not have come first. */
export function foresee(call: Assessment, moments: readonly Moment[]): Foreseen {
  const { place, config, workspace, effectsOfKind } = call;
  const plan = call.snapshotPlan();
  const sideFiles = plan.named.flatMap((path) => dataFilesOf(path)).filter((path) => lstat(path)?.isFile());
  const entryAt = (path: string): Entry | undefined => moments.map(({ entries }) => entries.get(path)).find(Boolean);
  const copies = captureAll(
    [...plan.named, ...plan.files.map(({ path }) => path), ...sideFiles],
    new Objects(place.state),
    {
      bytes: config.undo.snapshotMegabytes * MEGABYTE,
      deadline: Date.now() + COPY_MS,
      known: (path) => entryAt(path)?.version,
      rank: (path) => (entryAt(path) ? 0 : 1),
    },
  );
  const replaced = new Set(effectsOfKind("write").flatMap(({ path, how }) => (how === "replace" ? path : [])));
  return {
    named: plan.named,
    copies: [...copies],
    edited: effectsOfKind("write").flatMap(({ path }) => (replaced.has(path) ? [] : path)),
    keeps: effectsOfKind("keep").flatMap(({ path, holder, states }) =>
      states || workspace.isDisposable(holder) ? [] : { path, holder },
    ),
    unstashes: effectsOfKind("run").some(({ activities }) =>
      activities.some((each) => each.kind === "operation" && each.operation === "unstash"),
    ),
    drops: dropsBy(call),
    isEditTool: call.actions().some(({ kind }) => kind === "edit"),
  };
}

type Missed = readonly [path: string, version: UnkeptVersion];

/** The files that could not be copied, less those that a moment shows to be as committed. */
export function uncopied({ copies }: Foreseen, moments: readonly Moment[]): Missed[] {
  const isCommitted = (path: string): boolean =>
    moments.some((moment) => repositoryOf(moment, path) && !moment.entries.has(path));
  return copies.flatMap(([path, version]): Missed[] =>
    version.type === "unkept" && !isCommitted(path) ? [[path, version]] : [],
  );
}

/** Set if the call would destroy one of them that git does not have. */
export function failureOver(
  missed: readonly Missed[],
  { show, snapshotPlan }: Assessment,
): KnownFacts["noSnapshot"] | undefined {
  const [first] = missed;
  const paths = missed.map(([path]) => path);
  return first && snapshotPlan().failing(`${show(first[0])} was not copied (${whyUnkept(first[1])})`, paths);
}
