import { HOSTS } from "./index.ts";
import type { TranscriptReader } from "./transcript.ts";

/** Each is found in its host's folder, so that none is in the hook's bundle. */
export const loadTranscriptReaders = (): Promise<TranscriptReader[]> =>
  Promise.all(HOSTS.map(async ({ id }) => (await import(`./${id}/transcript.ts`)).transcripts));
