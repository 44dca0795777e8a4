import { sep } from "node:path";
import { isWithin, slashed } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { isScratch } from "./disposable.ts";

const SYSTEM =
  /^(?:\/private)?\/(?:bin|boot|dev|etc|lib\w*|nix|opt|sbin|snap|sys|usr|var|Applications|Library|System)(?=\/|$)/;

/** Whether a path belongs to the operating system or its services. A home or project that lives among them does not. */
export function isSystemPath(path: string, { home, project }: Place): boolean {
  const isPersons = [home, project].some((root) => root !== sep && isWithin(path, root));
  return SYSTEM.test(slashed(path)) && !isScratch(slashed(path)) && !isPersons;
}

/** Whether the machine stops working without this folder. */
export const isVitalFolder = (path: string): boolean =>
  /^(?:\/private)?\/(?:(?:usr\/)?(?:s?bin|lib\w*)|boot|dev|etc|usr|var|var\/lib|home|Users|Library|System)?$/.test(
    path,
  );
