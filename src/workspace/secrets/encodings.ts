import { expecting } from "../../system/expected.ts";
import { remembered } from "../../system/remembered.ts";
import type { Variable } from "./dotenv.ts";
import type { Span } from "./spans.ts";
import { isDefaultPassword, keysInUrl } from "./values.ts";
import { isPlainName, passwordIn } from "./variables.ts";

/** One way in which a secret may be written. The first `lead` and last `trail` characters only anchor it. */
interface Needle {
  readonly text: string;
  readonly lead?: number;
  readonly trail?: number;
}

export interface KnownSpan extends Span {
  /** Whether the value is only words that may stand in code for other reasons. It is found only beside its name. */
  readonly isPlain: boolean;
}

const MIN_LENGTH = 8;

/** Whether a value could stand in a text for some other reason: it is short, a number, or a word or two. */
const isAmbiguous = (value: string): boolean =>
  value.length < MIN_LENGTH || (value.length < 16 && /^(?:[A-Za-z][a-z]*(?:[_ -][a-z]+)*|\d{1,11})$/.test(value));

/** The characters that encode a value whatever surrounds it, for each of the three places it can start in a group. */
function base64Forms(value: string): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const bytes = Buffer.from(" ".repeat(offset) + value);
    const form = bytes.toString("base64").slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
    return [form, form.replaceAll("+", "-").replaceAll("/", "_")];
  });
}

function besideName(name: string, value: string): Needle[] {
  const leads = ["=", '="', "='", ": ", ": '", ': "', '": "', '":"', " = "].map((joint) => name + joint);
  return [
    ...leads.map((lead) => ({ text: lead + value, lead: lead.length })),
    { text: `:${value}@`, lead: 1, trail: 1 },
  ];
}

const inAnyEncoding = remembered(2000, (value): Needle[] => {
  const whole = Buffer.from(value);
  const inUrl = encodeURIComponent(whole.toString()); // by way of bytes, because a lone surrogate would throw
  const forms = [
    value,
    JSON.stringify(value).slice(1, -1),
    inUrl,
    inUrl.replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`),
    new URLSearchParams({ "": value }).toString().slice(1),
    whole.toString("hex"),
    whole.toString("base64"),
    ...base64Forms(value),
    ...value.split(/\r?\n|\\n/).filter((line) => line.length >= 20 && !line.includes("-----")),
  ];
  return [...new Set(forms)].map((text) => ({ text }));
});

/** The part of a value that is secret, as it is written and as a program would use it. */
function coresOf(value: string): string[] {
  const password = value.includes("\n") ? undefined : passwordIn(value);
  if (password === undefined) return [value.replace(/^(?:Bearer|Basic) /, ""), ...keysInUrl(value)];
  return [password, expecting("URIError", () => decodeURIComponent(password)) ?? password];
}

/** What `base64` prints: lines that break an encoded value at any point. */
const WRAPPED_BASE64 = /^(?:[A-Za-z0-9+/]{60,76}\r?\n){1,5000}(?:[A-Za-z0-9+/]{1,76}={0,2}$)?/gm;

/**
 * Returns a search for the given secrets in their usual encodings. Its time is the text's length times their number.
 * `isPublic` is asked only about a value that was found, so it may be slow.
 */
export function knownValueFinder(
  secrets: readonly Variable[],
  isPublic: (value: string) => boolean = () => false,
): (text: string) => KnownSpan[] {
  const seen = new Set<string>();
  // A value that stands under two names is labelled with the one that holds nothing else.
  const isInUrl = ({ value }: Variable): number => Number(value.includes("://"));
  const sought = secrets
    .toSorted((a, b) => isInUrl(a) - isInUrl(b))
    .flatMap(({ name, value }) =>
      coresOf(value).flatMap((core) => {
        const isPlain = core === value && isPlainName(name, value);
        const needsName = isPlain || isAmbiguous(core);
        const key = needsName ? `${name}=${core}` : core;
        if (seen.has(key) || core.length < 4 || isDefaultPassword(core)) return [];
        seen.add(key);
        return [{ label: name, needles: needsName ? besideName(name, core) : inAnyEncoding(core), core, isPlain }];
      }),
    );

  const find = (text: string): KnownSpan[] =>
    sought.flatMap(({ label, needles, core, isPlain }) => {
      const spans: KnownSpan[] = [];
      for (const { text: needle, lead = 0, trail = 0 } of needles) {
        for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + needle.length)) {
          spans.push({ start: at + lead, end: at + needle.length - trail, label, isPlain });
        }
      }
      return spans.length > 0 && isPublic(core) ? [] : spans;
    });

  return (text) => {
    const blocks = [...text.matchAll(WRAPPED_BASE64)].flatMap(({ 0: block, index }) => {
      const [found] = find(block.replace(/\r?\n/g, ""));
      return found ? [{ ...found, start: index, end: index + block.trimEnd().length }] : [];
    });
    return [...find(text), ...blocks];
  };
}
