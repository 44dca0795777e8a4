import { resolve } from "node:path";
import { loadTranscriptReaders } from "../hosts/load.ts";
import { filesUnder } from "../hosts/transcript.ts";
import { type Replay, replayTranscripts } from "../runtime/replay.ts";
import { lstat, realPath } from "../system/files.ts";
import { displayPath } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { count, oneLine } from "../system/text.ts";
import { print, printJson, type Register, UserError, warn } from "./command.ts";
import { commandContext } from "./context.ts";
import { paint, paintVerdict } from "./style.ts";

const BAR_WIDTH = 30;
const CAVEAT = "Calls are judged against the disk as it is now, so files that are already gone do not show as losses.";

/** Draws on stderr, and only on a terminal. Returns the function that takes a share from 0 to 1. */
function progressBar(): (share: number) => void {
  let drawn = -1;
  return (share) => {
    const percent = Math.floor(share * 100);
    if (!process.stderr.isTTY || percent === drawn) return;
    drawn = percent;
    const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    process.stderr.write(share < 1 ? `\r${bar} ${percent}%` : "\r\x1b[K");
  };
}

async function transcriptsAt(paths: readonly string[], place: Place): Promise<string[]> {
  if (paths.length === 0) return (await loadTranscriptReaders()).flatMap((reader) => reader.find(place));
  return paths.flatMap((typed) => {
    const path = realPath(resolve(place.cwd, typed));
    if (!lstat(path)) throw new UserError(`There is no file or folder "${oneLine(typed)}".`);
    return lstat(path)?.isDirectory() ? filesUnder(path, ".jsonl") : path;
  });
}

function report({ stops, calls, transcripts }: Replay, place: Place): void {
  for (const { at, verdict, rule, summary, consequence, cwd } of stops) {
    const when = at ? `${new Date(at).toLocaleString()}  ` : "";
    const where = when + oneLine(displayPath(cwd, place));
    print(`${paintVerdict(verdict)}  ${oneLine(summary, 110)}`);
    print(paint("dim", `      [${rule}] ${oneLine(consequence, 200)}\n      ${where}`));
  }
  if (stops.length > 0) print();
  const denied = stops.filter(({ verdict }) => verdict === "deny").length;
  const judged = `${count(calls, "call")} in ${count(transcripts, "transcript")}`;
  print(`Of ${judged}, Pawl would have denied ${denied} and asked about ${stops.length - denied}.`);
  print(paint("dim", CAVEAT));
}

export const replay: Register = (program) => {
  program
    .command("replay")
    .description("report what Pawl would have stopped in past sessions, without running anything")
    .argument("[transcripts...]", "the files or folders to read; the default is all that your agents have kept")
    .option("--json", "print the stopped calls as JSON")
    .action(async (paths: string[], { json }: { json?: boolean }) => {
      const { place } = commandContext();
      const files = await transcriptsAt(paths, place);
      if (files.length === 0 && paths.length > 0) throw new UserError("There is no .jsonl transcript there.");
      const result = await replayTranscripts(files, place, progressBar());
      if (json) printJson(result.stops);
      else if (files.length === 0) print("No transcripts were found. Name a file or folder to read.");
      else if (result.transcripts > 0) report(result, place);
      for (const { file, cause } of result.problems)
        warn(`${oneLine(displayPath(file, place), 300)}: ${oneLine(cause, 300)}`);
      if (result.transcripts < files.length) process.exitCode = 1;
    });
};
