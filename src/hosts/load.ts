// The parts of each host that no hook needs. They are looked for in its folder, so that they stay out of the hook's bundle.
import { HOSTS } from "./index.ts";
import type { Installer } from "./install/installer.ts";
import type { TranscriptReader } from "./transcript.ts";

export const loadInstallers = (): Promise<Installer[]> =>
  Promise.all(HOSTS.map(async ({ id }) => (await import(`./${id}/install.ts`)).installer));

export const loadTranscriptReaders = (): Promise<TranscriptReader[]> =>
  Promise.all(HOSTS.map(async ({ id }) => (await import(`./${id}/transcript.ts`)).transcripts));
