import { MALFORMED_CALL } from "../effects/action.ts";
import { messageOf } from "../engine/errors.ts";
import { judge } from "../features/guard/judge.ts";
import type { Stop } from "../features/guard/rule.ts";
import { summarise } from "../features/journal/summary.ts";
import { type PastCall, rowsOf, type TranscriptReader } from "../hosts/transcript.ts";
import { TRANSCRIPT_READERS } from "../hosts/transcripts.ts";
import { expecting } from "../system/expected.ts";
import { lstat } from "../system/files.ts";
import { type Place, placeAt } from "../system/place.ts";
import { clip, count } from "../system/text.ts";
import { type LoadedScene, openScene } from "./scene.ts";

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
  const seen = new Set<string>();
  let done = 0;

  for (const file of files) {
    const scenes = new Map<string, LoadedScene>();
    const sceneFor = ({ host }: TranscriptReader, cwd: string): LoadedScene => {
      const session = { host: host.id, id: "replay", attended: true };
      const scene =
        scenes.get(cwd) ?? openScene({ place: placeAt({ ...here, cwd }), session, actionsOf: host.actionsOf });
      scenes.set(cwd, scene);
      return scene;
    };
    try {
      let reader: TranscriptReader | undefined;
      let cwd = here.cwd;
      let [rows, unreadable] = [0, 0];
      for await (const row of rowsOf(file, (bytes) => onProgress((done + bytes) / total))) {
        rows++;
        if (!row) unreadable++;
        reader ??= row && TRANSCRIPT_READERS.find((each) => each.recognises(row));
        if (!row || !reader) continue;
        cwd = reader.folderIn?.(row, file) ?? cwd;
        // A resumed or forked session repeats its earlier rows.
        for (const call of reader.callsIn(row, cwd).filter(({ tool, at }) => !at || !seen.has(tool.id + at))) {
          seen.add(call.tool.id + call.at);
          replay.calls++;
          replay.stops.push(...judgePast(call, file, sceneFor(reader, call.cwd ?? cwd)));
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

function judgePast({ tool, at }: PastCall, transcript: string, scene: LoadedScene): PastStop[] {
  // The host refused a call that lacks its arguments before any hook.
  if (!expecting(MALFORMED_CALL, () => scene.actionsOf(tool))) return [];
  const safe = (text: string): string => clip(scene.workspace.secrets.mask(text), 500);
  return judge(scene, tool)
    .findings.slice(0, 1)
    .map(({ verdict, rule, consequence }) => ({
      transcript,
      at,
      cwd: scene.place.cwd,
      tool: tool.name,
      summary: safe(summarise(tool, scene)),
      verdict,
      rule,
      consequence: safe(consequence),
    }));
}
