import { posix } from "node:path";
import { Disk } from "../../disk.ts";
import type { Frame } from "../../frame.ts";
import { isKnown } from "../../marks.ts";

/** `:h`, or a substitution such as `:s/old/new/`. */
export const MODIFIER = String.raw`:(?:g?s/[^/\s]*/[^/\s:}")]*/?|[htreaAPluqQ])`;

function modify(text: string, modifier: string, frame: Frame): string {
  const [kind = "", from = "", to = ""] = modifier.slice(1).split("/");
  const extension = /\.([^./]*)$/.exec(text);
  const disk = new Disk(frame);
  const changes: Record<string, () => string> = {
    h: () => posix.dirname(text),
    t: () => posix.basename(text),
    r: () => text.slice(0, extension?.index),
    e: () => extension?.[1] ?? "",
    a: () => posix.normalize(disk.absolute(text)),
    A: () => disk.locate(text) ?? disk.absolute(text),
    P: () => disk.locate(text) ?? disk.absolute(text),
    l: () => text.toLowerCase(),
    u: () => text.toUpperCase(),
    s: () => text.replace(from, () => to),
    gs: () => text.replaceAll(from, () => to),
  };
  return isKnown(text) ? (changes[kind]?.() ?? text) : frame.analysis.taint.blur(text);
}

/** Applies a run of modifiers, such as `:A:h`. */
export const modified = (text: string, modifiers: string, frame: Frame): string =>
  (modifiers.match(new RegExp(MODIFIER, "g")) ?? []).reduce((sofar, next) => modify(sofar, next, frame), text);
