import type { HookFailure } from "./types.ts";

/** Hears of a hook's failure. `closed` says whether the failure already shows in the outcome. */
export type Report = (failure: HookFailure, closed: boolean) => void;

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  try {
    if (typeof error !== "object" || error === null) return String(error);
    if ("message" in error && typeof error.message === "string" && error.message !== "") return error.message;
    return error.toString === Object.prototype.toString ? JSON.stringify(error) : String(error);
  } catch (failure) {
    return `an unprintable error${failure instanceof TypeError ? ` (${failure.message})` : ""}`;
  }
}
