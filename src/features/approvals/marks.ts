// What one session has outstanding. The folder exists only while there is something, so one look tells an event to move on.
import fs from "node:fs";
import { dirname, join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import type { Explanation } from "../../protocol/explanation.ts";
import { expecting, isOneOf, MISSING } from "../../system/expected.ts";
import { listNames } from "../../system/files.ts";
import { sessionDir } from "../../system/session.ts";
import { readDocument, writeDocument } from "../../system/store.ts";

export type Marking =
  | { readonly kind: "request"; readonly id: string }
  /** Pawl asked, and the host's permission request, which does not repeat the reason, may follow. */
  | { readonly kind: "asked"; readonly concerns: Explanation["concerns"] }
  /** An approved call is on its way, and the host's permission request for it is answered too. */
  | { readonly kind: "approved"; readonly until: string };

export type Mark = Marking & {
  readonly v: 1;
  readonly agent?: string;
  readonly key?: string;
  readonly call?: string;
};

export type Found = Mark & {
  readonly ageMs: number;
  /** Returns whether this caller was the one to remove it. */
  remove(): boolean;
};

export const marksDir = ({ place, session }: EventContext): string => join(sessionDir(place.state, session), "waiting");

export function addMark(ctx: EventContext, mark: Marking & Pick<Mark, "key" | "call">): void {
  const name = `${Date.now()}-${Math.random().toString(36).slice(2)}.json`;
  const write = (): void => writeDocument<Mark>(join(marksDir(ctx), name), { v: 1, agent: ctx.session.agent, ...mark });
  try {
    write();
  } catch (error) {
    if (!isOneOf(error, MISSING)) throw error;
    write(); // another event removed the empty folder just then
  }
}

function removeMark(file: string): boolean {
  const unlink = (): boolean => {
    fs.unlinkSync(file);
    return true;
  };
  const isRemoved = expecting(MISSING, unlink) ?? false;
  expecting([...MISSING, "ENOTEMPTY", "EEXIST"], () => fs.rmdirSync(dirname(file)));
  return isRemoved;
}

/** The session's marks, its subagents' included, oldest first. */
export function marksOf(ctx: EventContext): Found[] {
  const dir = marksDir(ctx);
  const names = listNames(dir).filter((name) => name.endsWith(".json"));
  return names.sort().flatMap((name) => {
    const mark = readDocument<Mark>(join(dir, name), 1);
    const remove = (): boolean => removeMark(join(dir, name));
    return mark ? { ...mark, ageMs: Date.now() - Number.parseInt(name, 10), remove } : [];
  });
}
