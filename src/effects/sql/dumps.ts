import { basename } from "node:path";
import { lstat } from "../../system/files.ts";
import type { Invocation } from "../invocation.ts";
import { UNKNOWN } from "../marks.ts";
import { openingOf } from "./opening.ts";

const DUMP_NAME = /dump|backup|snapshot|\.sql\.(?:gz|bz2|xz|zst)$/i;

const pathsRead = ({ analysis: { effects, pipelineStart } }: Invocation): string[] =>
  effects.slice(pipelineStart).flatMap((effect) => (effect.kind === "read" ? effect.path : []));

/** Loading a dump puts old data in place of what is there. */
export const readsDump = (call: Invocation): boolean => pathsRead(call).some((path) => DUMP_NAME.test(basename(path)));

/** A client's standard input. A filter that Pawl cannot follow is taken to pass on the scripts that it was given. */
export function pipedSql(call: Invocation): string {
  const sql = call.stdin() ?? "";
  const scripts = sql.trim() === UNKNOWN ? pathsRead(call).filter((path) => lstat(path)?.isFile()) : [];
  return [...scripts.flatMap((path) => openingOf(path) ?? []), sql].join("\n;\n");
}
