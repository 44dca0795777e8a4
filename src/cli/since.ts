import { InvalidArgumentError } from "commander";

const UNIT_MS: Readonly<Record<string, number>> = { s: 1e3, m: 60e3, h: 3600e3, d: 86_400e3, w: 604_800e3 };

/** The moment that `--since` names, in ISO form. */
export function parseSince(text: string): string {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([smhdw])$/.exec(text) ?? [];
  // A bare date would be read as UTC, and the log shows local time.
  const date = /^\d{4}-\d\d-\d\d/.test(text) ? text.replace(/^.{10}$/, "$&T00:00") : Number.NaN;
  const since = new Date(amount ? Date.now() - Number(amount) * (UNIT_MS[unit] ?? 0) : date);
  if (Number.isNaN(since.getTime()))
    throw new InvalidArgumentError("Give a time such as 2h, or a date such as 2026-12-01.");
  return since.toISOString();
}
