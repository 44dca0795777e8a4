// Packages whose names are one slip from a popular one. People register such names and wait for the slip.
import { join } from "node:path";
import { popularIn } from "../effects/programs/projects/popular.ts";
import { lstat } from "../system/files.ts";
import { isWithin } from "../system/paths.ts";
import { ancestors } from "../system/place.ts";
import { peekText } from "../workspace/peek-text.ts";
import type { ProposedCall } from "./proposed-call.ts";
import type { Objection } from "./rule.ts";

const MANIFESTS = ["package.json", "pyproject.toml", "requirements.txt", "requirements-dev.txt", "Pipfile"];

/** Among shorter names, nearly every one is a slip from some other. */
const SHORTEST = 5;

/** One letter more, fewer or other, or two letters swapped. A number tells versions apart, and is no slip. */
function isOneSlipApart(a: string, b: string): boolean {
  if (a === b || Math.abs(a.length - b.length) > 1 || a.replace(/\d+$/, "") === b.replace(/\d+$/, "")) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const restsMatch = (skipA: number, skipB: number): boolean => a.slice(at + skipA) === b.slice(at + skipB);
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at] && restsMatch(2, 2);
  return isSwap || restsMatch(1, 1) || restsMatch(1, 0) || restsMatch(0, 1);
}

function isDependency(name: string, folder: string, { place }: ProposedCall): boolean {
  const folders = [...ancestors(folder).filter((each) => isWithin(each, place.project)), place.project];
  const lists = (file: string): boolean =>
    (peekText(file) ?? "")
      .toLowerCase()
      .split(/[^\w@./-]+/)
      .includes(name);
  const isInstalled = (each: string): boolean =>
    [name, `.bin/${name}`].some((path) => lstat(join(each, "node_modules", path)));
  return folders.some((each) => isInstalled(each) || MANIFESTS.some((file) => lists(join(each, file))));
}

export function lookalikesIn(call: ProposedCall): Objection[] {
  return call.effectsOfKind("run").flatMap(({ packages, folder, source }) =>
    packages.flatMap((spec): Objection[] => {
      const [registry = "", written = ""] = spec.split(":");
      const name = registry === "pypi" ? written.replace(/[_.]/g, "-") : written;
      if (name.length < SHORTEST - 1 || isDependency(written, folder, call)) return [];
      const { known, famous } = popularIn(registry);
      const meant = known.includes(name)
        ? undefined
        : famous.find((each) => each.length >= SHORTEST && isOneSlipApart(name, each));
      if (!meant) return [];
      const consequence = `fetches the package ${name}, whose name is one slip from the popular ${meant}`;
      return [
        {
          source,
          consequence,
          instead: `If you meant ${meant}, spell it so.`,
          about: { label: `the package ${name}` },
        },
      ];
    }),
  );
}
