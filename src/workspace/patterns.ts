import { join, sep } from "node:path";
import picomatch from "picomatch/posix.js";
import { isWithin, slashed } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { ignoresCase } from "../system/spelling.ts";
import { lazy } from "../system/values.ts";

/** Text that every match of a pattern has. Looking for it first spares compiling the patterns of hundreds of rules. */
const piecesOf = (pattern: string): string[] =>
  /^[\w./*~@ -]*$/.test(pattern) ? (pattern.toLowerCase().match(/[\w-]+/g) ?? []) : [];

/**
 * Matches absolute paths against patterns from config, read much as `.gitignore` reads them: a pattern covers what is
 * below it too, one with no slash matches at any depth of the project, `~/` starts at home, and `/` at the project or the root.
 * Letter case counts only where the disk lets it.
 */
export function pathMatcher(
  patterns: readonly string[],
  { project, home }: Pick<Place, "project" | "home">,
): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const isCaseless = lazy(() => ignoresCase(project));
  const compile = (written: string): ((path: string) => boolean) => {
    const pattern = written
      .normalize()
      .replace(/(?<=.)\/+$/, "")
      .replace(/^[~.]$/, "$&/");
    const bases = pattern.startsWith("~/") ? [home] : pattern.startsWith("/") ? [project, sep] : [project];
    const fromBase = pattern.includes("/") ? pattern.replace(/^[~.]?\//, "") : `**/${pattern}`;
    const rest = fromBase.replace(/(?:^|\/)\*\*$/, "");
    const options = { dot: true, nonegate: true, nocase: isCaseless() };
    const matches = rest === "" ? () => true : picomatch([rest, `${rest}/**`], options);
    return (path) =>
      bases.some((base) => isWithin(path, base) && matches(slashed(path.slice(join(base, sep).length)).normalize()));
  };
  const matchers = patterns.map((pattern) => ({ pieces: piecesOf(pattern), matcher: lazy(() => compile(pattern)) }));
  return (path) => {
    const lower = path.toLowerCase();
    return matchers.some(({ pieces, matcher }) => pieces.every((piece) => lower.includes(piece)) && matcher()(path));
  };
}
