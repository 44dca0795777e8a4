import { isDefaultPassword } from "./known.ts";
import type { Match } from "./secretlint.ts";
import type { Secrets } from "./secrets.ts";
import { isStandIn, looksRandom } from "./shapes.ts";
import { PLACEHOLDER_MARK, replaceSpans, type Span } from "./spans.ts";

/** How everything starts that secretlint can find and `Secrets.find` may not. */
const CANDIDATE = new RegExp(
  [
    /(?<![A-Za-z])(?:gh[pousr]_|github_pat_|glpat-|npm_|sk-|gsk_|hf_|lin_api_|ntn_|shp[a-z]{2}_|glc_|glsa_|ops_ey|hv[sbr]\.|vc[piark]_|dapi|dckr_pat_|figd_|xox[a-z]-|xapp-|SG\.)[\w+/.-]{20}/,
    /\b(?:A3T[A-Z0-9]|AKIA|AGPA|AIDA|AROA|AIPA|ANPA|ANVA|ASIA)[A-Z0-9]{16}\b/,
    /(?:SECRET|[sS]ecret)_?(?:ACCESS|[aA]ccess)_?(?:KEY|[kK]ey)["'\s:=>]{1,20}[A-Za-z0-9/+=]{40}/,
    /hooks\.slack\.com\/services\/|_authToken=[^$]|:\/\/[^\s:/@]{1,256}:[^\s/@]{1,256}@/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const NAMED_VALUE = /^(_authToken=["']?|["']?\w{0,12}access_?key["'\s:=>]+)([\w/+=.-]*)/i;

/** How much text around a candidate secretlint is shown. Some of its rules take quadratic time on a long one. */
const BEFORE = 20;
const AFTER = 1400;
const BATCH = 20_000;

/** Everything that is secret in a text: known values, vendors' tokens, and what secretlint's rules add. */
export async function scan(text: string, secrets: Secrets): Promise<Span[]> {
  const spans = secrets.find(text);
  for (const { start, end } of stretchesToLint(text, spans)) {
    const { lint } = await import("./secretlint.ts");
    const excerpt = text.slice(start, end);
    for (const match of await lint(excerpt)) {
      const span = secretPart(excerpt, match);
      if (span) spans.push({ ...span, start: start + span.start, end: start + span.end });
    }
  }
  return spans;
}

/** A text without what `scan` finds, as a tool's output would be shown. */
export const redacted = async (text: string, secrets: Secrets): Promise<string> =>
  replaceSpans(text, await scan(text, secrets));

/** A text without what `scan` finds or `Secrets.mask` suspects. For what Pawl itself sends to a model, or keeps. */
export const withoutSecrets = async (text: string, secrets: Secrets): Promise<string> =>
  secrets.mask(await redacted(text, secrets));

function stretchesToLint(text: string, found: readonly Span[]): Span[] {
  const starts = new Set(found.map(({ start }) => start));
  const stretches: { start: number; end: number }[] = [];
  for (const { 0: candidate, index } of text.matchAll(CANDIDATE)) {
    const password = /^(:\/\/[^:]+:)(.+)@$/.exec(candidate);
    if (starts.has(index + (password?.[1]?.length ?? 0))) continue;
    if (password?.[2] && !isLivePassword(password[2])) continue;
    const last = stretches.at(-1);
    if (last && index - last.start < BATCH) last.end = index + AFTER;
    else stretches.push({ start: Math.max(index - BEFORE, 0), end: index + AFTER });
  }
  return stretches;
}

/** Documentation and tests are full of URLs such as `postgres://user:mypassword@host`. */
function isLivePassword(password: string): boolean {
  if (isStandIn(password) || isDefaultPassword(password) || password.startsWith(PLACEHOLDER_MARK)) return false;
  return (
    looksRandom(password) || (password.length >= 8 && !/^[a-z_-]+$|^[A-Z_]+$|pass|secret|test|[{}]/.test(password))
  );
}

/** Narrows a match to the secret itself, so that the name or URL around it stays readable. */
function secretPart(text: string, { start, end, rule }: Match): Span | undefined {
  const part = (from: number, value: string, label: string): Span => ({ start: from, end: from + value.length, label });
  const matched = text.slice(start, end);
  const [, beforePassword, password] = /^([\w+:]+\/\/[^:/]+:)([^@]+)@/.exec(matched) ?? [];
  if (beforePassword && password) {
    return isLivePassword(password) ? part(start + beforePassword.length, password, "password") : undefined;
  }
  // The range that secretlint gives for a named value has the value's length, but starts at the name.
  const [, name = "", value = matched] = NAMED_VALUE.exec(text.slice(start, end + 100)) ?? [];
  const isLive = value.length >= 16 && !isStandIn(value) && !value.includes(PLACEHOLDER_MARK);
  return isLive ? part(start + name.length, value, `${rule}-token`) : undefined;
}
