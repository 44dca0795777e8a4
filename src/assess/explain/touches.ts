import { join } from "node:path";
import { type Effect, type EffectOf, hasTrait } from "../../effects/effect.ts";
import { tablesChangedBy } from "../../effects/sql/changes.ts";
import type { Caller } from "../../protocol/caller.ts";
import { type Touch, type Weight, weightOf } from "../../protocol/explanation.ts";
import { lstat } from "../../system/files.ts";
import { displayPath, isWithin } from "../../system/paths.ts";
import { oneLine } from "../../system/text.ts";
import { mapStrings } from "../../system/values.ts";
import { findUnsaved } from "../../workspace/unsaved.ts";
import { filesBelow } from "../../workspace/walk.ts";
import { isBeyondWalking } from "../losses.ts";
import type { ProposedCall } from "../proposed-call.ts";

const MAX_COUNTED = 5000;
const MAX_NAMES = 3;
const MAX_PROGRAMS = 6;
/** Past this many paths, the rest of a call is only said to be too much to follow. */
export const MAX_EFFECTS = 2000;
export const IN_GIT = /[\\/]\.git(?:[\\/]|$)/;
const ORDER: readonly Weight[] = ["loss", "change", "unknown", "look"];

/** Touches of one weight keep their order. */
export const byWeight = (a: Touch, b: Touch): number => ORDER.indexOf(weightOf(a)) - ORDER.indexOf(weightOf(b));

function show(path: string, { place }: Caller, isFolder = lstat(path)?.isDirectory()): string {
  const name = path === place.cwd ? "." : displayPath(path, place);
  return isFolder && !name.endsWith("/") ? `${name}/` : name;
}

function deletion(effect: EffectOf<"delete">, caller: Caller): Touch {
  const { workspace, place } = caller;
  const { states } = effect;
  const path = show(effect.path, caller);
  if (isBeyondWalking(effect, place)) return { kind: "delete-everything", path };
  if (!lstat(effect.path)) return { kind: "delete-absent", path };
  if (!states && workspace.isDisposable(effect.path)) return { kind: "delete-disposable", path };
  const unsaved = findUnsaved(workspace, effect.path, states);
  const all = states ? undefined : filesBelow(effect.path, workspace, MAX_COUNTED);
  const files = all?.files ?? 0;
  return {
    kind: states ? "discard" : "delete",
    path,
    files: Math.max(files, unsaved.files.length),
    unsaved: unsaved.files.length,
    names: unsaved.files.slice(0, MAX_NAMES).map((file) => displayPath(file.path, place)),
    ...((!unsaved.complete || all?.complete === false) && { atLeast: true }),
    ...((unsaved.histories.length > 0 || IN_GIT.test(effect.path)) && { takesGit: true }),
  };
}

function writing({ path, how }: EffectOf<"write">, caller: Caller): Touch {
  if (!lstat(path)) return { kind: "create", path: show(path, caller) };
  const unsaved = findUnsaved(caller.workspace, path).files.length > 0;
  return { kind: how === "replace" ? "overwrite" : how, path: show(path, caller), unsaved };
}

function touchOf(effect: Effect, caller: Caller): Touch | undefined {
  switch (effect.kind) {
    case "delete":
      return deletion(effect, caller);
    case "write":
      return writing(effect, caller);
    case "make-folder":
      return { kind: "create", path: show(effect.path, caller, true) };
    case "read":
    case "chmod":
      return { kind: effect.kind, path: show(effect.path, caller) };
    case "delete-unknown":
      return { kind: effect.kind, path: effect.path && show(effect.path, caller) };
    case "destroy":
      return { kind: effect.kind, thing: effect.thing, name: effect.name, host: effect.host };
    case "outward":
      return { kind: effect.kind, act: effect.act, to: effect.to, what: effect.what };
    case "kill":
      return {
        kind: effect.kind,
        ...("port" in effect.search ? { port: effect.search.port } : { name: effect.search.pattern }),
      };
    case "drop-ref": {
      const movesTo = effect.movesTo?.replace(/^([\da-f]{8})[\da-f]{32,}$/, "$1");
      return { kind: effect.kind, ref: effect.ref.replace(/^refs\/(?:heads|tags)\//, ""), movesTo };
    }
    case "drop-stash":
      return { kind: effect.kind, entry: effect.entry };
    case "purge-history":
    case "unreadable":
      return { kind: effect.kind };
    case "overwrite-remote": {
      const { how, remote, branch } = effect;
      return { kind: how === "delete" ? "delete-remote" : "force-push", remote, branch };
    }
    case "disclose": {
      const { secret, to } = effect;
      const name = secret.kind === "file" ? show(secret.path, caller) : secret.name;
      return { kind: effect.kind, secret: secret.kind === "variable" ? `$${name}` : name, to };
    }
    case "bypass":
      return { kind: effect.kind, how: effect.how };
    case "run":
    case "keep":
    case "pop-stash":
    case "share":
    case "handoff":
    case "background":
    case "unknown":
      return undefined;
  }
}

/** A move is a copy and a delete among the effects, and one thing to a person. */
function fileTouches(effects: readonly Effect[], caller: Caller): Touch[] {
  const keeps = effects.flatMap((effect) => (effect.kind === "keep" && !effect.states ? effect : []));
  const moves = keeps.filter(({ path, source }) =>
    effects.some((other) => other.kind === "delete" && other.source === source && other.path === path),
  );
  const written = new Set(effects.flatMap((effect) => (effect.kind === "write" ? effect.path : [])));
  const created = new Set<string>();
  return effects.flatMap((effect): Touch | Touch[] => {
    if (!("path" in effect) || effect.path === undefined) return touchOf(effect, caller) ?? [];
    const { kind, path, source } = effect;
    const move = moves.find((each) => each.source === source && (each.path === path || each.holder === path));
    if (move && kind === "delete" && move.path === path)
      return { kind: "move", path: show(path, caller), to: show(move.holder, caller) };
    if ((kind === "write" || kind === "make-folder") && !lstat(path)) created.add(path);
    if (kind === "read" ? move || written.has(path) : move && !lstat(path)) return [];
    // What the call made itself can only be a temporary file of its own.
    if (kind === "delete" && created.has(path)) return { kind: "delete-disposable", path: show(path, caller) };
    const isGitsOwn = kind === "read" && isWithin(path, join(caller.place.project, ".git"));
    return isGitsOwn ? [] : (touchOf(effect, caller) ?? []);
  });
}

const URL_HOST = /^(?:--url=)?[a-z][a-z+]*:\/\/(?:[^/@\s]*@)?([^/?#\s]+)/i;

const contactsIn = (texts: readonly string[]): Touch[] =>
  texts.flatMap((text) => URL_HOST.exec(text)?.[1] ?? []).map((host) => ({ kind: "contact", host }));

/** What the programs that a call starts do besides their effects, and the names of those that cannot be vouched for. */
function programTouches(effects: readonly Effect[]): { touches: Touch[]; unknown: string[] } {
  const destroying = new Set(
    effects.flatMap(({ kind, source }) => (kind === "destroy" || kind === "outward" ? source : [])),
  );
  const runs = effects.flatMap((effect) => (effect.kind === "run" && !destroying.has(effect.source) ? effect : []));
  const isVouchedFor = (run: Effect): boolean => hasTrait(run, "described", "reads", "wraps");
  return {
    touches: runs.flatMap((run): readonly Touch[] =>
      run.activities.length > 0 || isVouchedFor(run) ? run.activities : contactsIn(run.args),
    ),
    unknown: [
      ...effects.filter((effect) => effect.kind === "unknown"),
      ...runs.filter((run) => !isVouchedFor(run)),
    ].map(({ program }) => program),
  };
}

function argumentTouches(call: ProposedCall): Touch[] {
  const actions = call.actions();
  if (actions.some(({ kind }) => kind !== "opaque")) return [];
  const [texts, queries]: [string[], string[]] = [[], []];
  mapStrings(call.tool.input, (text, key = "") => {
    (/^(?:sql|query|statements?)$/i.test(key) ? queries : texts).push(text);
    return text;
  });
  return [
    ...tablesChangedBy(queries.join("\n")),
    ...contactsIn(texts),
    ...(actions.length === 0 ? [{ kind: "unknown", programs: [call.tool.name] } as const] : []),
  ];
}

/** What a call would touch, the gravest first. Its texts are masked and safe to show. */
export function touchesOf(call: ProposedCall): Touch[] {
  const effects = call.effects();
  const { touches, unknown } = programTouches(effects);
  const all: Touch[] = [
    ...fileTouches(effects.slice(0, MAX_EFFECTS), call),
    ...touches,
    ...argumentTouches(call),
    ...(unknown.length > 0
      ? [{ kind: "unknown", programs: [...new Set(unknown)].slice(0, MAX_PROGRAMS) } as const]
      : []),
    ...(effects.length > MAX_EFFECTS ? [{ kind: "unreadable" } as const] : []),
  ];
  const destroyed = new Set(all.flatMap((touch) => (touch.kind === "destroy" ? touch.name : [])));
  const distinct = new Map(all.map((touch) => [JSON.stringify(touch), touch]));
  const safe = (text: string): string => oneLine(call.workspace.secrets.mask(text), 200);
  return [...distinct.values()]
    .filter((touch) => touch.kind !== "table" || !destroyed.has(touch.name))
    .sort(byWeight)
    .map(
      (touch) =>
        mapStrings(touch, (text, key) =>
          key === "kind" || key === "thing" || key === "act" ? text : safe(text),
        ) as Touch,
    );
}
