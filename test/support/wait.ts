import { vi } from "vitest";

/** Waits until `check` stops throwing. The limit only ends a test that has failed, so a busy machine cannot reach it. */
export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 30 });
