import type { Stop } from "../assess/rule.ts";
import { MALFORMED_CALL } from "../effects/action.ts";
import { messageOf } from "../engine/errors.ts";
import { loadTranscriptReaders } from "../hosts/load.ts";
import { type PastCall, rowsOf, type TranscriptReader } from "../hosts/transcript.ts";
import { expecting } from "../system/expected.ts";
import { lstat } from "../system/files.ts";
import { type Place, placeAt } from "../system/place.ts";
import { clip, count } from "../system/text.ts";
import { type LoadedContext, openContext } from "./context.ts";

export interface PastStop {
  readonly transcript: string;
  readonly at?: string;
  readonly cwd: string;
  readonly tool: string;
  readonly summary: string;
  readonly verdict: Stop;
  readonly rule: string;
  readonly consequence: string;
}

export interface Replay {
  readonly stops: PastStop[];
  readonly problems: { readonly file: string; readonly cause: string }[];
  calls: number;
  /** How many files could be read. */
  transcripts: number;
}

/** Judges every call in some transcripts, against the disk as it is now. Nothing is run or recorded. */
export async function replayTranscripts(
  files: readonly string[],
  here: Place,
  onProgress: (share: number) => void,
): Promise<Replay> {
  const replay: Replay = { stops: [], problems: [], calls: 0, transcripts: 0 };
  const sizeOf = (file: string): number => lstat(file)?.size ?? 0;
  const total = files.reduce((sum, file) => sum + sizeOf(file), 1);
  const readers = await loadTranscriptReaders();
  const seen = new Set<string>();
  let done = 0;

  for (const file of files) {
    const contexts = new Map<string, LoadedContext>();
    const contextFor = ({ host }: TranscriptReader, cwd: string): LoadedContext => {
      const session = { host: host.id, id: "replay", attended: true };
      const ctx =
        contexts.get(cwd) ?? openContext({ place: placeAt({ ...here, cwd }), session, actionsOf: host.actionsOf });
      contexts.set(cwd, ctx);
      return ctx;
    };
    try {
      let reader: TranscriptReader | undefined;
      let cwd = here.cwd;
      let [rows, unreadable] = [0, 0];
      for await (const row of rowsOf(file, (bytes) => onProgress((done + bytes) / total))) {
        rows++;
        if (!row) unreadable++;
        reader ??= row && readers.find((each) => each.recognises(row));
        if (!row || !reader) continue;
        cwd = reader.folderIn?.(row, file) ?? cwd;
        // A resumed or forked session repeats its earlier rows.
        for (const call of reader.callsIn(row, cwd).filter(({ tool, at }) => !at || !seen.has(tool.id + at))) {
          seen.add(call.tool.id + call.at);
          replay.calls++;
          replay.stops.push(...judgePast(call, file, contextFor(reader, call.cwd ?? cwd)));
        }
      }
      if (!reader && rows > 0) throw new Error("this is no transcript in a format that Pawl knows");
      if (unreadable > 0)
        replay.problems.push({ file, cause: `skipped ${count(unreadable, "line")} that could not be read` });
      replay.transcripts++;
    } catch (error) {
      replay.problems.push({ file, cause: messageOf(error) });
    }
    done += sizeOf(file);
  }
  onProgress(1);
  return replay;
}

function judgePast({ tool, at }: PastCall, transcript: string, ctx: LoadedContext): PastStop[] {
  const call = ctx.assess(tool);
  // The host refused a call that lacks its arguments before any hook.
  if (!expecting(MALFORMED_CALL, call.actions)) return [];
  const safe = (text: string): string => clip(ctx.workspace.secrets.mask(text), 500);
  return call
    .findings()
    .slice(0, 1)
    .map(({ verdict, rule, consequence }) => ({
      transcript,
      at,
      cwd: ctx.place.cwd,
      tool: tool.name,
      summary: safe(call.summary()),
      verdict,
      rule,
      consequence: safe(consequence),
    }));
}
