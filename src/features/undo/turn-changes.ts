// What a turn changed, for `pawl changes` and the inbox.
import { unified } from "../../assess/explain/diffs.ts";
import type { Place } from "../../system/place.ts";
import { visible, withLf } from "../../system/text.ts";
import { fetchCommitted } from "../../workspace/recorder/committed.ts";
import { Objects } from "../../workspace/recorder/objects.ts";
import { type Change, isFile, isSameVersion, type Version } from "../../workspace/recorder/version.ts";
import { hasSecretName } from "../../workspace/secrets/names.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Turn } from "./history.ts";

export interface FileChange {
  readonly path: string;
  readonly change: "added" | "modified" | "deleted";
  /** Why some of it may be another's doing. */
  readonly doubt?: Change["doubt"];
  /** Oldest first. There are several where somebody else changed the file between two calls. */
  readonly spans: readonly Pick<Change, "before" | "after">[];
}

/** The same, with what git has of them in the object store. */
function withContents(changes: readonly Change[], place: Place): Change[] {
  const fetched = fetchCommitted(changes, place, { runsFilters: false });
  return changes.map((change) => ({
    ...change,
    before: fetched.get(change.before) ?? change.before,
    after: fetched.get(change.after) ?? change.after,
  }));
}

/** By path. A file that ended as it began is left out, and so is what is disposable. */
export function changesIn({ calls }: Pick<Turn, "calls">, workspace: Workspace): FileChange[] {
  const all = calls.toReversed().flatMap(({ changes }) => changes);
  const own = all.filter(({ doubt, harm, isStaged }) => !isStaged && (doubt !== "unfinished" || harm));
  const byPath = new Map<string, Change[]>();
  for (const change of withContents(own, workspace.place))
    byPath.set(change.path, [...(byPath.get(change.path) ?? []), change]);

  return [...byPath]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([path, changes]): FileChange[] => {
      const joined: Pick<Change, "before" | "after">[] = [];
      for (const { before, after } of changes) {
        const last = joined.at(-1);
        if (last && (isSameVersion(last.after, before) || isSameVersion(last.after, after)))
          joined[joined.length - 1] = { ...last, after };
        else joined.push({ before, after });
      }
      const spans = joined.filter(
        ({ before, after }) => !isSameVersion(before, after) && (isFile(before) || isFile(after)),
      );
      const [first, last] = [spans[0], spans.at(-1)];
      if (!first || !last || workspace.isDisposable(path)) return [];
      const change = !isFile(last.after) ? "deleted" : isFile(first.before) ? "modified" : "added";
      return [{ path, change, doubt: changes.find(({ doubt }) => doubt)?.doubt, spans }];
    });
}

/** Why there are no lines to show: the file holds secrets, is no text that is still kept, or has the same lines. */
export type DiffGap = "secret" | "opaque" | "same";

/** A unified diff for each span. Secrets are masked, and a secret file shows no line. */
export function diffOf({ path, spans }: FileChange, { place, secrets }: Workspace): (string[] | DiffGap)[] {
  if (hasSecretName(path) || secrets.isSecretFile(path)) return ["secret"];
  const objects = new Objects(place.state);
  const textOf = (version: Version): string | undefined => {
    if (version.type === "link") return `a link to ${version.target}\n`;
    return version.type === "absent" || version.type === "folder" ? "" : objects.textOf(version);
  };
  return spans.map(({ before, after }) => {
    const [old, fresh] = [before, after].map(textOf).map((text) => text && withLf(secrets.mask(text)));
    if (old === undefined || fresh === undefined) return "opaque";
    return old === fresh ? "same" : unified(old, fresh).map(visible);
  });
}
