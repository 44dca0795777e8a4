// What is still open, each with the commands that deal with it.

import { languageFor } from "../../assess/explain/languages/index.ts";
import { sayConcerns } from "../../assess/explain/render.ts";
import { RULE_IDS } from "../../assess/rules/index.ts";
import { revivalOf, stillDropped } from "../../features/undo/dropped.ts";
import { standingRestores } from "../../features/undo/history.ts";
import { droppedName, lostIn } from "../../features/undo/notices.ts";
import { callIn, GATES_PASSED, type JournalRecord } from "../../records/journal/record.ts";
import { isAnswerable } from "../../records/requests/request.ts";
import { RequestStore } from "../../records/requests/store.ts";
import { loadConfig } from "../../system/config/load.ts";
import { lstat } from "../../system/files.ts";
import type { LanguageCode } from "../../system/language.ts";
import { displayPath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { pawlCommand } from "../../system/self.ts";
import { shellQuote } from "../../system/text.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import type { AgentReport, Verification } from "./agents.ts";
import { gatesNotTrusted, wasDropped } from "./words.ts";

export interface Need {
  readonly kind: "parked" | "lost" | "unverified";
  readonly at: string;
  readonly project: string;
  /** Absent for a loss, whose author may be in doubt. */
  readonly session?: string;
  /** The call, or why the turn is unverified. */
  readonly text: string;
  /** Why a parked call asks, or what git has dropped. */
  readonly reasons?: readonly string[];
  /** Of a loss. */
  readonly files?: readonly string[];
  readonly commands: readonly string[];
}

export function parkedCalls(since: string, place: Place, code: LanguageCode): Need[] {
  const cards = new RequestStore(place.state).cards().filter((card) => isAnswerable(card) && card.at >= since);
  return cards.map(({ id, at, project, session, explanation }) => ({
    kind: "parked",
    at,
    project,
    session,
    text: callIn({ tool: explanation?.tool, summary: explanation?.call ?? "" }),
    reasons: explanation && sayConcerns(explanation.concerns, languageFor(code)).map(({ text }) => text),
    commands: ["approve", "deny"].map((verb) => `${pawlCommand(place)} ${verb} ${id}`),
  }));
}

/** Those that no restore has dealt with. `snapshots` are newest first. */
export function losses(snapshots: readonly Snapshot[], place: Place): Need[] {
  const finished = standingRestores(snapshots).filter(({ isUnfinished }) => !isUnfinished);
  const restores = finished.flatMap(({ restored }) => restored ?? []);
  return snapshots.flatMap((snapshot): Need[] => {
    const { id, kind, at, project, label } = snapshot;
    const isSettled = (path: string): boolean =>
      restores.some(({ calls, paths }) => calls.includes(id) && paths.includes(path));
    const lost = kind === "call" ? lostIn(snapshot).filter(({ path }) => !isSettled(path)) : [];
    if (lost.length === 0) return [];
    const files = lost.map(({ path }) => displayPath(path, { ...place, project, cwd: project }));
    return [{ kind: "lost", at, project, text: label, files, commands: [`${pawlCommand(place)} undo ${id}`] }];
  });
}

/** The branches and stash entries that nobody has brought back. */
export function droppedWork(snapshots: readonly Snapshot[], place: Place, code: LanguageCode): Need[] {
  return snapshots.flatMap((snapshot) =>
    stillDropped(snapshot, place).map((each): Need => {
      const [reasons, commands] = [[wasDropped(droppedName(each))[code]], [revivalOf(each, place) ?? []].flat()];
      return { kind: "lost", at: snapshot.at, project: snapshot.project, text: snapshot.label, reasons, commands };
    }),
  );
}

/** Gates that pass later say nothing about these. */
const LASTING_CAUSES = ["tampering", "changed-tests", "handoff"];

/** When all the gates last passed in each work tree, at an agent's stop or by hand. */
function latestPasses(agents: readonly AgentReport[], records: readonly JournalRecord[]): Map<string, string> {
  const passes = [
    ...agents.flatMap(({ verifications }) => verifications.filter(({ outcome }) => outcome === "passed")),
    ...records.flatMap(({ point, summary, at, project }) =>
      point === "note" && summary === GATES_PASSED ? { at, tree: project } : [],
    ),
  ];
  return new Map(passes.sort((a, b) => a.at.localeCompare(b.at)).map(({ tree, at }) => [tree, at]));
}

/** In each work tree an agent's latest verdict counts. A refusal with nothing after it is a turn that never got through. */
export function unverifiedTurns(
  agents: readonly AgentReport[],
  records: readonly JournalRecord[],
  place: Place,
): Need[] {
  const passedAt = latestPasses(agents, records);
  return agents.flatMap(({ project, session, verifications }) => {
    const latest = new Map(verifications.map((each) => [each.tree, each]));
    const isOpen = (each: Verification): boolean =>
      each.causes.some((cause) => LASTING_CAUSES.includes(cause)) ||
      (latest.get(each.tree) === each && each.at > (passedAt.get(each.tree) ?? "") && lstat(each.tree) !== undefined);
    const run = (folder: string, verb: string): string => `cd ${shellQuote(folder)} && ${pawlCommand(place)} ${verb}`;
    return verifications.filter(isOpen).map(({ at, tree, text, turn }): Need => {
      const commands = [...(turn ? [run(project, `changes ${turn} --diff`)] : []), run(tree, "gate run")];
      return { kind: "unverified", at, project: tree, session, text, commands };
    });
  });
}

/** A project's gates do not run until the person trusts them, so what agents changed there is unverified too. */
export function untrustedGates(agents: readonly AgentReport[], place: Place, code: LanguageCode): Need[] {
  const latest = new Map(agents.filter(({ files }) => files.length > 0).map((agent) => [agent.project, agent]));
  return [...latest.values()].flatMap(({ project, session, until }): Need[] => {
    const waiting = loadConfig({ ...place, project, cwd: project }, RULE_IDS).untrustedGates;
    if (waiting.length === 0) return [];
    const text = gatesNotTrusted(waiting)[code];
    const commands = [`cd ${shellQuote(project)} && ${pawlCommand(place)} trust`];
    return [{ kind: "unverified", at: until, project, session, text, commands }];
  });
}
