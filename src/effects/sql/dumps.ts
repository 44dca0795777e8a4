import { basename } from "node:path";
import type { Invocation } from "../invocation.ts";

const DUMP_NAME = /dump|backup|snapshot|\.sql\.(?:gz|bz2|xz|zst)$/i;

/** Loading a dump puts old data in place of what is there. */
export const readsDump = ({ analysis: { effects, pipelineStart } }: Invocation): boolean =>
  effects.slice(pipelineStart).some((effect) => effect.kind === "read" && DUMP_NAME.test(basename(effect.path)));
