// Follows a download from the call that saves it to one that runs it, unless a call between has read it.
import { join, resolve } from "node:path";
import { hasTrait } from "../effects/effect.ts";
import type { Caller } from "../protocol/caller.ts";
import { lstat, realPath } from "../system/files.ts";
import { sessionDir } from "../system/session.ts";
import { appendRecords, readRecords } from "../system/store.ts";
import type { ProposedCall } from "./proposed-call.ts";
import type { Objection } from "./rule.ts";

/** With no `origin`, the file has been read, or has run with the person's leave. */
interface Download {
  readonly v: 1;
  readonly path: string;
  readonly origin?: string;
}

const SHOWS_FILE = /^(?:cat|bat|less|more|head|tail|sed|nl|awk)$/;

const fileOf = ({ place, session }: Caller): string => join(sessionDir(place.state, session), "downloads.jsonl");

export const hasDownloads = (caller: Caller): boolean => lstat(fileOf(caller)) !== undefined;

function unreadOf(caller: Caller): Map<string, string | undefined> {
  const records = hasDownloads(caller) ? readRecords<Download>(fileOf(caller), 1) : [];
  return new Map(records.map(({ path, origin }) => [path, origin]));
}

/** For a call that is about to run. A copy of a download is a download. */
export function noteDownloads(call: ProposedCall): void {
  const news = call.effectsOfKind("write", "keep").flatMap((effect): Download[] => {
    const [path, origin] =
      effect.kind === "write" ? [effect.path, effect.origin] : [effect.holder, unreadOf(call).get(effect.path)];
    return origin ? [{ v: 1, path, origin: call.workspace.secrets.mask(origin) }] : [];
  });
  if (news.length > 0) appendRecords(fileOf(call), ...news);
}

/** For a call that has run. */
export function noteSeen(call: ProposedCall): void {
  const unread = unreadOf(call);
  if (![...unread.values()].some(Boolean)) return;
  const seen = [
    ...call
      .actions()
      .flatMap((action) =>
        action.kind === "read" || action.kind === "write" ? resolve(call.place.cwd, action.path) : [],
      ),
    ...call.effectsOfKind("run").flatMap((run) => {
      const shows = SHOWS_FILE.test(run.program) && hasTrait(run, "reads");
      return shows ? run.args.map((word) => resolve(run.folder, word)) : run.codeFiles;
    }),
  ];
  const paths = seen.map(realPath).filter((path) => unread.get(path));
  if (paths.length > 0) appendRecords<Download>(fileOf(call), ...paths.map((path) => ({ v: 1 as const, path })));
}

export function unreadDownloadsIn(call: ProposedCall): Omit<Objection, "instead">[] {
  const unread = unreadOf(call);
  return call.effectsOfKind("run").flatMap(({ codeFiles, source }) =>
    codeFiles.flatMap((path) => {
      const consequence = `runs code from ${unread.get(path)} that nobody has read`;
      return unread.get(path) && lstat(path) ? { source, consequence, about: { label: `what ${consequence}` } } : [];
    }),
  );
}
