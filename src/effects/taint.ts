import type { Secret } from "./effect.ts";
import { DOWNLOADED, holdsDownload, isKnown, UNKNOWN } from "./marks.ts";

interface Hidden {
  readonly secret: Secret;
  readonly value?: string;
}

const MARK = /\uFDD1([\uFDE0-\uFDE9]+)\uFDD2/g;
const DIGIT_ZERO = 0xfde0;

/** A piece of a secret this long gives too much of it away. Less is how people tell one key from another. */
const TELLING_LENGTH = 9;

const squeeze = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, "");

/** Follows secrets through one call. In the text that the analysis passes around, each is an opaque mark. */
export class Taint {
  readonly #hidden: Hidden[] = [];

  /** The mark for a secret. With its `value`, filters can be tried on the real thing. */
  mark(secret: Secret, value?: string): string {
    const index = String(this.#hidden.push({ secret, value }) - 1);
    return `\uFDD1${index.replace(/\d/g, (digit) => String.fromCharCode(DIGIT_ZERO + Number(digit)))}\uFDD2`;
  }

  secretsIn(text: string): Secret[] {
    return [...text.matchAll(MARK)].map(([mark]) => this.#lookUp(mark).secret);
  }

  /** Whether `after` lacks a secret of `before`. One value under two names is two secrets; a repeated line is one. */
  dropsSecret(before: string, after: string): boolean {
    const valuesIn = (text: string): string[] =>
      (text.match(MARK) ?? []).flatMap((mark) => this.#lookUp(mark).value ?? []);
    const distinct = new Map(
      before.split("\n").map((line) => [line.replace(MARK, (mark) => valuesIn(mark).join()), line]),
    );
    const [had, has] = [[...distinct.values()].flatMap(valuesIn), valuesIn(after)];
    const count = (values: readonly string[], value: string): number => values.filter((each) => each === value).length;
    return had.some((value) => count(has, value) < count(had, value));
  }

  /** The same text, with each of its secrets going by another name. */
  rename(text: string, secret: Secret): string {
    return text.replace(MARK, (mark) => this.mark(secret, this.#lookUp(mark).value));
  }

  /** What is left of text after a change that cannot be followed: anything, its secrets included. */
  blur(text: string): string {
    return (holdsDownload(text) ? DOWNLOADED : UNKNOWN) + (text.match(MARK) ?? []).join("");
  }

  /** A text with the values of its secrets, where those are known. It is for looking at, and must go into no effect. */
  revealed(text: string): string {
    return text.replace(MARK, (mark) => this.#lookUp(mark).value ?? mark);
  }

  /**
   * Applies a text filter as the real program would, then hides whatever is left of the secrets. This is how
   * `cut -d= -f1 .env` is told from `cut -d= -f2 .env`. `change` returns `undefined` when it cannot tell.
   */
  filter(text: string, change: (text: string) => string | undefined): string {
    if (isKnown(text)) return change(text) ?? UNKNOWN;
    const marks = [...new Set(text.match(MARK))].map((mark) => ({ mark, value: this.#lookUp(mark).value }));
    let output = change(this.revealed(text));
    if (output === undefined) return this.blur(text);

    marks.sort((a, b) => (b.value?.length ?? 0) - (a.value?.length ?? 0));
    for (const { mark, value } of marks) if (value) output = output.replaceAll(value, mark);
    const rest = squeeze(output);
    const leaked = marks.filter(({ value }) => value && sharesPiece(squeeze(value), rest));
    // A secret whose value is not known can be cut, and what is left of its mark still stands for it.
    const isCut = /[\uFDD1-\uFDD3\uFDD5-\uFDEF]/.test(output.replace(MARK, ""));
    if (isCut) return this.blur(text);
    return leaked.length > 0 ? this.blur(output + leaked.map(({ mark }) => mark).join("")) : output;
  }

  #lookUp(mark: string): Hidden {
    const index = [...mark.slice(1, -1)].map((digit) => digit.charCodeAt(0) - DIGIT_ZERO).join("");
    return this.#hidden[Number(index)] ?? { secret: { kind: "credential", name: "a secret" } };
  }
}

function sharesPiece(value: string, text: string): boolean {
  if (value.length < TELLING_LENGTH) return value.length >= 4 && text.includes(value);
  for (let start = 0; start + TELLING_LENGTH <= value.length; start++) {
    if (text.includes(value.slice(start, start + TELLING_LENGTH))) return true;
  }
  return false;
}
