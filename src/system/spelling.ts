// The usual disks of macOS and Windows find a name in any letter case, and those of macOS in any Unicode form too.
import fs from "node:fs";
import { join, parse, sep } from "node:path";
import { expecting, UNREADABLE } from "./expected.ts";

const isAscii = (name: string): boolean => !/[^\0-~]/.test(name);

/** The same text for all the spellings that such a disk takes for one. */
export const folded = (text: string): string =>
  (isAscii(text) ? text : text.normalize("NFD").toUpperCase()).toLowerCase();

const inOtherCase = (name: string): string => (name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase());

/** Whether the disk also finds an existing path in other letters. `undefined` if its name cannot show that. */
function findsOtherCase(dir: string, name: string): boolean | undefined {
  const other = inOtherCase(name);
  return other !== name && fs.existsSync(join(dir, name)) ? fs.existsSync(join(dir, other)) : undefined;
}

const namesIn = (dir: string): string[] => expecting(UNREADABLE, () => fs.readdirSync(dir)) ?? [];

/** Whether a folder, or the nearest one above it that can show it, takes names that differ in case for one. */
export function ignoresCase(dir: string): boolean {
  const names = namesIn(dir);
  const telling = names.find((name) => findsOtherCase(dir, name) !== undefined && !names.includes(inOtherCase(name)));
  if (telling !== undefined) return findsOtherCase(dir, telling) === true;
  return join(dir, "..") !== dir && ignoresCase(join(dir, ".."));
}

/** Gives names the spelling that the disk has stored. It remembers what it saw, so it serves one moment. */
export class Spellings {
  readonly #mayIgnoreCase = new Map<string, boolean | undefined>();
  readonly #listings = new Map<string, ReadonlyMap<string, string>>();

  /** A name that finds nothing stays as it is. */
  nameIn(dir: string, name: string): string {
    if (this.#mayIgnoreCase.get(dir) === undefined) this.#mayIgnoreCase.set(dir, findsOtherCase(dir, name));
    if (isAscii(name) && !this.#mayIgnoreCase.get(dir)) return name;
    const listing = this.#listingOf(dir);
    const stored = listing.get(name) ?? listing.get(`/${folded(name)}`) ?? name;
    return stored === name || fs.existsSync(join(dir, name)) ? stored : name;
  }

  /** For an absolute, normalised path. Links are not followed. */
  of(path: string): string {
    const { root } = parse(path);
    const names = path.slice(root.length).split(sep);
    return names.reduce((dir, name) => join(dir, this.nameIn(dir, name)), root);
  }

  /** Each name by itself, and by its folded form behind a slash. */
  #listingOf(dir: string): ReadonlyMap<string, string> {
    const pairs = (name: string): [string, string][] => [
      [name, name],
      [`/${folded(name)}`, name],
    ];
    const listing = this.#listings.get(dir) ?? new Map(namesIn(dir).flatMap(pairs));
    this.#listings.set(dir, listing);
    return listing;
  }
}
