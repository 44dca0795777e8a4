// The calls that have been looked at before they ran, and not yet after. Each is a file, since they run in parallel.
import fs from "node:fs";
import { join } from "node:path";
import { expecting, MISSING } from "../../system/expected.ts";
import { listNames, lstat } from "../../system/files.ts";
import { fileNameFor } from "../../system/paths.ts";
import type { AgentSession } from "../../system/session.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import type { MomentId } from "../../workspace/recorder/moment.ts";
import type { Version } from "../../workspace/recorder/version.ts";

/** What the call's effects said that it would do. */
export interface Foreseen {
  /** The paths that it names. */
  readonly named: readonly string[];
  /** How the files at and below them were. */
  readonly copies: readonly (readonly [path: string, version: Version])[];
  /** The files that it only edits or adds to. */
  readonly edited: readonly string[];
  /** The copies that it makes itself. */
  readonly keeps: readonly { readonly path: string; readonly holder: string }[];
  /** It comes from a host's edit tool, which shows what it replaces. */
  readonly isEditTool: boolean;
  /** It applies a stash entry, so what it leaves may be anybody's work. */
  readonly unstashes: boolean;
  /** The refs that it deletes, or takes stash entries from. */
  readonly drops?: readonly string[];
}

export interface OpenCall extends Foreseen {
  readonly v: 1;
  /** That of the snapshot which it will become. */
  readonly id: string;
  readonly at: number;
  readonly project: string;
  readonly turn: string;
  readonly label: string;
  readonly session: Pick<AgentSession, "host" | "id" | "agent" | "pid">;
  /** The work trees that it could change. */
  readonly roots: readonly string[];
  /** Those trees before it ran. There are none if its effects name all that it changes. */
  readonly moments: readonly MomentId[];
  /** It leaves something at work in the background. */
  readonly outlasts: boolean;
}

export interface Found {
  readonly file: string;
  readonly call: OpenCall;
}

/** Stands in for a call's id, for what a session has left running in the background. */
export const BACKGROUND = "background";

/** No host lets a call run this long, so one that is open for longer was refused or killed. */
export const LIVE_MS = 15 * 60 * 1000;

export const callsFolder = (state: string): string => join(state, "calls");

const sessionPart = ({ host, id }: OpenCall["session"]): string => `${fileNameFor(`${host}-${id}`)}.`;

/** How the names of an agent's own calls begin. */
export const agentPart = (session: OpenCall["session"]): string =>
  `${sessionPart(session)}${fileNameFor(session.agent ?? "")}.`;

export const callFile = (state: string, session: OpenCall["session"], key: string): string =>
  join(callsFolder(state), `${agentPart(session)}${fileNameFor(key)}.json`);

/** It is there while a call may be waiting for the person, and lists the versions that were seen meanwhile. */
export const waitingFile = (file: string): string => `${file}l`;

export const saveCall = (file: string, call: OpenCall): void => writeDocument(file, call);

export function callAt(file: string): Found | undefined {
  const call = readDocument<OpenCall>(file, 1);
  return call && { file, call };
}

export function removeCall(file: string): void {
  for (const each of [file, waitingFile(file)]) expecting(MISSING, () => fs.unlinkSync(each));
}

/** Oldest first. */
export function openCalls(state: string, isWanted: (name: string) => boolean = () => true): Found[] {
  const names = listNames(callsFolder(state)).filter((name) => name.endsWith(".json") && isWanted(name));
  return names.flatMap((name) => callAt(join(callsFolder(state), name)) ?? []).sort((a, b) => a.call.at - b.call.at);
}

export const callsOfAgent = (state: string, session: OpenCall["session"]): Found[] =>
  openCalls(state, (name) => name.startsWith(agentPart(session)));

export const callsOfSession = (state: string, session: OpenCall["session"]): Found[] =>
  openCalls(state, (name) => name.startsWith(sessionPart(session)));

export const isBackground = (state: string, { file, call }: Found): boolean =>
  file === callFile(state, call.session, BACKGROUND);

export const isWaiting = (file: string): boolean => lstat(waitingFile(file)) !== undefined;
