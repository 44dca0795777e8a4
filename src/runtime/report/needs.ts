// What is still open, each with the commands that deal with it.
import { standingRestores } from "../../features/undo/history.ts";
import { lostIn } from "../../features/undo/notices.ts";
import { isAnswerable } from "../../records/requests/request.ts";
import { RequestStore } from "../../records/requests/store.ts";
import { displayPath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { pawlCommand } from "../../system/self.ts";
import { shellQuote } from "../../system/text.ts";
import type { Snapshot } from "../../workspace/recorder/snapshot.ts";
import type { AgentReport, Verification } from "./agents.ts";

export interface Need {
  readonly kind: "parked" | "lost" | "unverified";
  readonly at: string;
  readonly project: string;
  /** The call, or why the turn is unverified. */
  readonly text: string;
  /** Of a parked call: why it asks. */
  readonly reasons?: readonly string[];
  /** Of a loss. */
  readonly files?: readonly string[];
  readonly commands: readonly string[];
}

export function parkedCalls(since: string, place: Place): Need[] {
  const cards = new RequestStore(place.state).cards().filter((card) => isAnswerable(card) && card.at >= since);
  return cards.map(({ id, at, project, explanation }) => ({
    kind: "parked",
    at,
    project,
    text: explanation?.call ?? "",
    reasons: explanation?.concerns.map(({ text }) => text),
    commands: ["approve", "deny"].map((verb) => `${pawlCommand(place)} ${verb} ${id}`),
  }));
}

/** Those that no restore has dealt with. `snapshots` are newest first. */
export function losses(snapshots: readonly Snapshot[], place: Place): Need[] {
  const restores = standingRestores(snapshots).flatMap(
    ({ restored, isUnfinished }) => (!isUnfinished && restored) || [],
  );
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

/** Gates that pass later say nothing about these. */
const LASTING_CAUSES = ["tampering", "handoff"];

/** The latest verdict counts. A refusal with nothing after it is a turn that never got through. */
const isOpen = ({ outcome, causes }: Verification, isLatest: boolean): boolean =>
  isLatest ? outcome !== "passed" : causes.some((cause) => LASTING_CAUSES.includes(cause));

export const unverifiedTurns = ({ project, verifications }: AgentReport, place: Place): Need[] =>
  verifications
    .filter((each, at) => isOpen(each, at === verifications.length - 1))
    .map(({ at, text, turn }) => ({
      kind: "unverified",
      at,
      project,
      text,
      commands: [...(turn ? [`changes ${turn} --diff`] : []), "gate run"].map(
        (verb) => `cd ${shellQuote(project)} && ${pawlCommand(place)} ${verb}`,
      ),
    }));
