// The search for vendors' tokens, signed web tokens and private keys. `tokens.ts` says when it is worth making.
import { parseJson } from "../../system/json.ts";
import { remembered } from "../../system/remembered.ts";
import { isRecord } from "../../system/values.ts";
import type { Span } from "./spans.ts";
import { isStandIn, looksRandom } from "./values.ts";
import { SHAPES } from "./vendors.ts";

/** An escape such as `\n` or `%3D`, or a colour code, may touch a token. Any other letter makes it part of a word. */
const EDGE = String.raw`(?:(?<!\w)|(?<=\\[nrt]|%3D|%20|\[[\d;]{0,12}m))`;

const compiled = remembered(Infinity, (pattern) => new RegExp(EDGE + pattern, "g"));

const BASE64_SO_FAR = /[A-Za-z0-9+/]{40}[+/]$|[A-Za-z0-9+/]{60}\r?\n$/;

/** Names in code, hashes and encoded data can fit a short prefix by chance. */
function isChance(text: string, { 0: match, index }: RegExpExecArray): boolean {
  const words = match.match(/(?<![a-z])[a-z]{3,20}(?![a-z])/g) ?? [];
  const isWords = words.length >= 4 && words.join("").length > match.length * 0.6 && !looksRandom(match);
  const isEncoded = /^[A-Za-z0-9+/=]+$/.test(match) && BASE64_SO_FAR.test(text.slice(Math.max(index - 62, 0), index));
  return isWords || isEncoded || /^[\da-f]+$/.test(match);
}

function findVendorTokens(text: string, runs: string): Span[] {
  return SHAPES.filter(({ hints }) => hints.some((hint) => runs.includes(hint))).flatMap(({ label, pattern }) =>
    [...text.matchAll(compiled(pattern))]
      .filter((match) => !isStandIn(match[0]) && !isChance(text, match))
      .map(({ 0: token, index }) => ({ start: index, end: index + token.length, label })),
  );
}

const WEB_TOKEN = String.raw`eyJ[\w-]{8,2000}\.(ey[\w-]{8,8000})\.[\w-]{16,2000}`;

/** A JWT opens nothing once it has expired. One for anonymous visitors is public, and so is jwt.io's sample. */
function isHarmless(claims: unknown): boolean {
  if (!isRecord(claims)) return false;
  const { exp, role, sub } = claims;
  return (typeof exp === "number" && exp * 1000 < Date.now()) || role === "anon" || sub === "1234567890";
}

function findWebTokens(text: string): Span[] {
  return [...text.matchAll(compiled(WEB_TOKEN))]
    .filter(
      ([token, claims = ""]) => !isStandIn(token) && !isHarmless(parseJson(String(Buffer.from(claims, "base64url")))),
    )
    .map(({ 0: token, index }) => ({ start: index, end: index + token.length, label: "jwt" }));
}

const KEY_HEADER = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_START = /^[\s\S]{0,300}?([A-Za-z0-9+/]{40,64})/;
const KEY_LINES = /^(?:.{0,200}?[A-Za-z0-9+/=]{40}.*|\s)*/;
const MAX_KEY_LENGTH = 16_000;

/** A key's lines may be escaped, numbered or marked as in a diff, and its footer may have been cut off. */
function findPrivateKeys(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: header, index } of text.matchAll(KEY_HEADER)) {
    const from = index + header.length;
    if (from < (spans.at(-1)?.end ?? 0)) continue;
    const rest = text.slice(from, from + MAX_KEY_LENGTH);
    const first = KEY_START.exec(rest);
    if (!first || first[0].includes("-----END") || !(looksRandom(first[1] ?? "") || /MI[IG]|b3Bl/.test(first[0])))
      continue;
    const start = first[0].length - (first[1]?.length ?? 0);
    const footer = rest.indexOf("-----END");
    const lines = rest.slice(start, footer < 0 ? undefined : footer);
    const body = footer < 0 ? (KEY_LINES.exec(lines)?.[0] ?? "") : lines;
    const end = start + body.trimEnd().replace(/\\n$/, "").length;
    spans.push({ start: from + start, end: from + end, label: "private-key" });
  }
  return spans;
}

/** A whole key file in base64, as a kubeconfig and a Kubernetes Secret hold it. */
function findEncodedKeys(text: string): Span[] {
  return [...text.matchAll(/LS0tLS1CRUdJTi[A-Za-z0-9+/]{100,16000}={0,2}/g)]
    .filter(([encoded]) => Buffer.from(encoded.slice(0, 80), "base64").includes("PRIVATE KEY"))
    .map(({ 0: encoded, index }) => ({ start: index, end: index + encoded.length, label: "private-key" }));
}

/** `runs` are the long unbroken runs of the text, in which each shape's hints are looked for first. */
export function findShapes(text: string, runs: string): Span[] {
  return [
    ...findVendorTokens(text, runs),
    ...(runs.includes("eyJ") ? findWebTokens(text) : []),
    ...(text.includes("-----BEGIN") ? findPrivateKeys(text) : []),
    ...(runs.includes("LS0tLS1CRUdJTi") ? findEncodedKeys(text) : []),
  ];
}
