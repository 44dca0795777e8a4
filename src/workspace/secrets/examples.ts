import { basename, dirname } from "node:path";
import type { Place } from "../../system/place.ts";
import { lazy } from "../../system/values.ts";
import { askGit } from "../git/run.ts";
import { textOf, walk } from "./disk.ts";
import { isTemplateName } from "./names.ts";

const MAX_EXAMPLES = 100;

/**
 * Returns whether a value stands in a committed example beside one of `files`, as one does after `cp .env.example .env`.
 * An uncommitted example proves nothing: it may have been made by `cp .env .env.example`.
 */
export function exampleChecker(files: Iterable<string>, place: Place): (value: string) => boolean {
  const examples = lazy(() =>
    [...new Set([place.project, ...[...files].map((file) => dirname(file))])]
      .flatMap((dir) => walk(dir, { depth: 0, names: 1000 }))
      .filter((file) => isTemplateName(basename(file)) && /env|secret|credential|tfvars/i.test(basename(file)))
      .slice(0, MAX_EXAMPLES)
      .map((file) => ({
        onDisk: textOf(file),
        committed: lazy(() => askGit(dirname(file), ["cat-file", "blob", `HEAD:./${basename(file)}`], place)),
      })),
  );
  return (value) => examples().some(({ onDisk, committed }) => onDisk.includes(value) && committed()?.includes(value));
}
