// Which of a call's effects on files break a rule.
import { resolve } from "node:path";
import { type Effect, type EffectOf, hasTrait } from "../../effects/effect.ts";
import { does, manifestChangedBy } from "../../effects/programs/acts.ts";
import { commandLineOf } from "../../effects/programs/command-line.ts";
import type { FileAction } from "../../engine/effects.ts";
import type { FileRule } from "../../system/config/own-rules.ts";
import { lstat, realPath } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { lazy } from "../../system/values.ts";
import { pathMatcher } from "../../workspace/patterns.ts";
import { peekText } from "../../workspace/peek-text.ts";
import { findUnsaved } from "../../workspace/unsaved.ts";
import { filesBelow } from "../../workspace/walk.ts";
import type { ProposedCall } from "../proposed-call.ts";
import { occurrences } from "./phrases.ts";
import { isProjectsOwn } from "./scripts.ts";

/** What one effect does to files. Finding out which ones may take a walk. */
export interface Touch {
  readonly effect: Effect;
  readonly action: FileAction;
  paths(): readonly string[];
}

export interface FileBreach extends Omit<Touch, "paths"> {
  readonly paths: readonly string[];
  /** The text that the rule forbids. */
  readonly added?: string;
}

const USUAL_ACTIONS: readonly FileAction[] = ["edit", "create", "delete"];

function deletedBy({ path, states }: EffectOf<"delete">, { workspace }: ProposedCall): string[] {
  if (states) return findUnsaved(workspace, path, states).files.map((file) => file.path);
  return [path, ...filesBelow(path, workspace).entries.map((entry) => entry.path)];
}

function committedBy({ content }: EffectOf<"share">, { workspace }: ProposedCall): string[] {
  if (content.type === "files") return content.files.map(({ path }) => path);
  const changed = content.type === "staged" ? workspace.repositoryAt(content.repository)?.status() : undefined;
  // Taking a file out of the repository is how such a rule is kept.
  return [...(changed?.values() ?? [])].flatMap(({ path, states }) =>
    states.includes("staged") && workspace.repositoryAt(path)?.lines("ls-files", "-z", "--", path).length ? path : [],
  );
}

/** The paths that `git add` names count even where Pawl sees no change in them, as an unknown program may make one. */
const stagedByName = (run: EffectOf<"run">): string[] =>
  commandLineOf(run)
    .args.operands.slice(1)
    .map((path) => realPath(resolve(run.folder, path)));

export function touchOf(effect: Effect, call: ProposedCall): Touch | undefined {
  const touch = (action: FileAction, find: () => string[]): Touch => ({ effect, action, paths: lazy(find) });
  if (effect.kind === "share")
    return effect.to === "git" ? touch("commit", () => committedBy(effect, call)) : undefined;
  if (effect.kind === "run") {
    if (does(effect, "stage") && !hasTrait(effect, "wraps")) return touch("commit", () => stagedByName(effect));
    const manifest = manifestChangedBy(effect);
    return manifest ? touch("edit", () => [realPath(resolve(effect.folder, manifest))]) : undefined;
  }
  if (effect.kind === "delete") return touch("delete", () => deletedBy(effect, call));
  const path = "path" in effect ? effect.path : undefined;
  if (path === undefined) return undefined;
  if (effect.kind === "write") return touch(lstat(path) ? "edit" : "create", () => [path]);
  if (effect.kind === "chmod") return touch("edit", () => [path]);
  if (effect.kind === "delete-unknown") return touch("delete", () => [path]);
  return effect.kind === "read" ? touch("read", () => [path]) : undefined;
}

export function pathsOf(
  { paths, except = [] }: Pick<FileRule, "paths" | "except">,
  place: Place,
): (path: string) => boolean {
  const [isListed, isExcepted] = [pathMatcher(paths, place), pathMatcher(except, place)];
  return (path) => isListed(path) && !isExcepted(path);
}

/** A phrase that a text has more often than it had before. */
export function phraseAdded(phrases: readonly string[], before: () => string, after: string): string | undefined {
  return phrases.flatMap((phrase) => {
    const found = occurrences(phrase, after);
    return found.length > 0 ? found.slice(occurrences(phrase, before()).length) : [];
  })[0];
}

function addedBy(effect: Effect, phrases: readonly string[]): string | undefined {
  if (effect.kind !== "write") return undefined;
  const isOnlyAddition = effect.text === undefined && effect.how === "append";
  const before = lazy(() => (isOnlyAddition ? "" : (peekText(effect.path) ?? "")));
  return phraseAdded(phrases, before, effect.text ?? effect.fragments ?? "");
}

/** A program that Pawl does not know has written text that the call does not hold, as a generator does. */
function isGenerated(effect: Effect, { effectsOfKind }: ProposedCall): boolean {
  const isUnseen = effect.kind === "write" && effect.text === undefined && !/\w/.test(effect.fragments ?? "");
  return isUnseen && effectsOfKind("unknown").some(({ source }) => source === effect.source);
}

/** What one effect does against a rule, if anything. */
export function breachOfFileRule(rule: FileRule, touch: Touch, call: ProposedCall): FileBreach | undefined {
  const { actions = USUAL_ACTIONS, adds, direct } = rule;
  if (!actions.includes(touch.action)) return undefined;
  const added = adds && addedBy(touch.effect, adds);
  if (adds && added === undefined) return undefined;
  // A rule that names another way is about editing by hand, and a package manager is that other way.
  if (touch.effect.kind === "run" && touch.action === "edit" && (direct || rule.instead)) return undefined;
  const paths = touch.paths().filter(pathsOf(rule, call.place));
  const isExcused = (): boolean => isGenerated(touch.effect, call) || isProjectsOwn(touch.effect, call);
  return paths.length === 0 || (direct && isExcused()) ? undefined : { ...touch, paths, added };
}
