// Pawl's one line about a call goes into the call's `description`, which a host's dialog shows.
const LEAD = "Pawl: ";

const DIVIDER = " | ";

/** Pawl's words come first, so that nothing that the agent writes can stand in their place or push them out of sight. */
export const withSummary = (summary: string, claim: unknown): string =>
  LEAD + summary.replaceAll("|", "¦") + (typeof claim === "string" && claim ? DIVIDER + claim : "");

export function withoutSummary(description: string): string | undefined {
  if (!description.startsWith(LEAD)) return description || undefined;
  return description.split(DIVIDER).slice(1).join(DIVIDER) || undefined;
}
