import { join } from "node:path";
import { messageOf } from "../../../engine/errors.ts";
import { expecting, UNREADABLE } from "../../../system/expected.ts";
import { recordingFailure } from "../../../system/failures.ts";
import { fileNameFor } from "../../../system/paths.ts";
import { readDocument, writeDocument } from "../../../system/store.ts";

export const TRANSFORMER = "sucrase 3.35.1";

export interface Compiled {
  /** CommonJS, line for line with the source. */
  readonly code: string;
  readonly imports: readonly string[];
}

/** An entry holds its whole source, so it can only be used for that very text. */
interface Cached extends Compiled {
  readonly v: 1;
  readonly transformer: string;
  readonly source: string;
}

async function transform(source: string): Promise<Compiled> {
  const sucrase = await import("sucrase");
  const { code } = sucrase.transform(source, { transforms: ["typescript", "imports"], disableESTransforms: true });
  return { code, imports: [...code.matchAll(/\brequire\((["'])([^"'\n]+)\1\)/g)].map((match) => match[2] ?? "") };
}

/** The cache is in the state folder, which neither a repository nor an agent may write to. */
export async function compile(path: string, source: string, state: string): Promise<Compiled> {
  if (path.endsWith(".json"))
    return { code: `module.exports = JSON.parse(${JSON.stringify(source.trim())});`, imports: [] };
  const file = join(state, "cache", "hooks", `${fileNameFor(path)}.json`);
  const cached = expecting(UNREADABLE, () => readDocument<Cached>(file, 1));
  if (cached?.transformer === TRANSFORMER && cached.source === source) return cached;
  const compiled = await transform(source.replace(/^\uFEFF?(?:#!.*)?/, "")).catch((error: unknown) => {
    throw new Error(`${path} is not valid TypeScript: ${messageOf(error)}`);
  });
  recordingFailure(state, "cache", () =>
    writeDocument<Cached>(file, { v: 1, transformer: TRANSFORMER, source, ...compiled }),
  );
  return compiled;
}
