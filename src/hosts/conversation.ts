import { messageOf } from "../engine/errors.ts";
import type { Part } from "../protocol/conversation.ts";
import { isMissing } from "../system/files.ts";
import { loadTranscriptReaders } from "./load.ts";
import { rowsOf, type TranscriptReader } from "./transcript.ts";

async function* partsOf(file: string): AsyncGenerator<Part> {
  const readers = await loadTranscriptReaders();
  let reader: TranscriptReader | undefined;
  let cwd: string | undefined;
  let fromHook: string | undefined;
  let [rows, puzzling, said] = [0, 0, 0];
  for await (const row of rowsOf(file)) {
    rows++;
    reader ??= row && readers.find((each) => each.recognises(row));
    cwd = (row && reader?.folderIn?.(row, file)) ?? cwd;
    const parts = row && reader?.partsIn(row, cwd);
    if (!parts) puzzling++;
    for (const part of parts ?? []) {
      if (part.kind === "injected") fromHook = part.text.trim();
      if (part.kind === "said" && part.speaker === "person") {
        // A host may record why a hook refused a stop, and then file the same words as the person's.
        if (part.text === fromHook) continue;
        said++;
      }
      yield cwd && (part.kind === "said" || part.kind === "call") ? { ...part, cwd: part.cwd ?? cwd } : part;
    }
  }
  // One damaged row is no reason to drop a session. With nothing else to show, it may be all that was said.
  if (rows > 0 && (!reader || (puzzling > 0 && said === 0))) throw new Error("its format is not one that Pawl knows");
}

/** Streams any host's transcript. One that cannot be understood throws: it is never taken for an empty one. */
export async function* conversationIn(file: string): AsyncGenerator<Part> {
  try {
    yield* partsOf(file);
  } catch (error) {
    throw new Error(`the transcript ${file} cannot be read: ${isMissing(error) ? "it is gone" : messageOf(error)}`);
  }
}
