import { join, relative } from "node:path";
import { isWithin } from "../system/paths.ts";
import type { Effect, Selection } from "./effect.ts";

interface Copy {
  readonly of: Selection;
  /** The path that now has the content. For what git stores, a made-up path inside `.git`. */
  readonly holder: string;
  readonly except: string[];
  readonly source: string;
  readonly serial: number;
  /** It protects against the effects from this index on, and before `until` if it may not have been made. */
  readonly from: number;
  until?: number;
}

/** Follows the copies that a call makes of real files, to tell at its end which of them are still there. */
export class Copies {
  #copies: Copy[] = [];
  #serial = 0;
  readonly #effects: readonly Effect[];
  /** The copies from this mark on exist only if the commands so far in this statement succeed. */
  doubtful: number | undefined;

  constructor(effects: readonly Effect[]) {
    this.#effects = effects;
  }

  add(of: Selection, holder: string, source: string, except: readonly string[] = []): void {
    this.#copies.push({ of, holder, except: [...except], source, serial: this.#serial++, from: this.#effects.length });
  }

  /** Separates the copies so far from those to come. */
  mark(): number {
    return this.#serial;
  }

  /** What follows also runs if the copies since `mark` were never made, so they protect no further. */
  expire(mark: number): void {
    for (const copy of this.#copies) if (copy.serial >= mark) copy.until ??= this.#effects.length;
  }

  /** A file was already empty when the copies since `mark` were made. */
  lack(path: string, mark: number): void {
    for (const copy of this.#copies) if (copy.serial >= mark && isWithin(path, copy.of.path)) copy.except.push(path);
  }

  /** Whatever is held at or below `from` is now held below `to` as well. */
  duplicate(from: string, to: string): void {
    for (const copy of this.#copies.filter(({ holder }) => isWithin(holder, from) || isWithin(from, holder))) {
      const twin = isWithin(copy.holder, from)
        ? { holder: join(to, relative(from, copy.holder)) }
        : { holder: to, of: { ...copy.of, path: join(copy.of.path, relative(copy.holder, from)) } };
      this.#copies.push({ ...copy, ...twin, except: [...copy.except], serial: this.#serial++ });
    }
  }

  /** The ordinary files and folders, at or below a path, that hold a copy; with `of`, a copy of that path. */
  holdersWithin(path: string, of?: string): string[] {
    const held = this.#copies.filter((copy) => isWithin(copy.holder, path) && copy.of.path === (of ?? copy.of.path));
    return [...new Set(held.map(({ holder }) => holder))].filter((holder) => !/[\\/]\.git[\\/]</.test(holder));
  }

  /** What is at `path` is destroyed. Returns the originals whose copies went with it. */
  release(path: string): Selection[] {
    const lost = this.#copies.filter(({ holder }) => isWithin(holder, path));
    if (lost.length > 0) this.#copies = this.#copies.filter(({ holder }) => !isWithin(holder, path));
    for (const { of, holder, except } of this.#copies) {
      if (isWithin(path, holder)) except.push(join(of.path, relative(holder, path)));
    }
    return lost.map(({ of }) => of);
  }

  /** The effects, with a `keep` where each surviving copy was made. */
  weave(): Effect[] {
    const all = this.#effects.map((effect, order) => ({ order, effect }));
    for (const { of, holder, except, source, from, until } of this.#copies) {
      const lasts = until !== undefined && { lasts: until - from };
      all.push({ order: from - 0.5, effect: { kind: "keep", ...of, holder, except, source, ...lasts } });
    }
    return all.sort((a, b) => a.order - b.order).map(({ effect }) => effect);
  }
}
