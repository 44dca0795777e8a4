import fs from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import type { EventContext } from "../../assess/assessment.ts";
import { userConfigFile } from "../../system/config/load.ts";
import type { Config, Gate } from "../../system/config/schema.ts";
import { PROJECT_FILES } from "../../system/config/trust.ts";
import { listNames } from "../../system/files.ts";
import type { Phrase } from "../../system/language.ts";
import { homePath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { readDocument, writeDocument } from "../../system/store.ts";
import { oneLine } from "../../system/text.ts";
import { isRecord } from "../../system/values.ts";
import { peekText } from "../../workspace/peek-text.ts";
import { gatesDir } from "./unchecked-work.ts";
import { gateChanged, gateRemoved } from "./words.ts";

/** A gate as one file spells it. An edit to a project's file is not in force until trusted, but is still an edit. */
interface Declared {
  readonly file: string;
  readonly name: string;
  readonly definition: string;
  /** Apart from the rest, since gaining a moment weakens nothing. */
  readonly before?: readonly unknown[];
}

/** The gates as they stood when the person last spoke. */
export interface Pin {
  readonly v: 1;
  readonly gates: readonly Gate[];
  readonly attempts: Config["gateAttempts"];
  readonly declared: readonly Declared[];
}

const PIN_FILE = "pin.json";

const fileOf = (ctx: EventContext): string => join(gatesDir(ctx), PIN_FILE);

function declaredIn(file: string): Declared[] {
  const config: unknown = parse(peekText(file) ?? "");
  const gates: unknown[] = isRecord(config) && Array.isArray(config.gates) ? config.gates : [];
  return gates.filter(isRecord).map(({ name, run, paths, cwd, timeout, before }) => ({
    file,
    name: String(name),
    definition: JSON.stringify([run, paths, cwd, timeout]),
    before: Array.isArray(before) ? before : [],
  }));
}

export const readPin = (ctx: EventContext): Pin | undefined => readDocument<Pin>(fileOf(ctx), 1);

/** Pins the gates that are in force now, and returns the pin. With no gates, there is none. */
export function pinGates(ctx: EventContext): Pin | undefined {
  const { place, config } = ctx;
  if (config.gates.length === 0) return void fs.rmSync(fileOf(ctx), { force: true });
  const files = new Set([userConfigFile(place), ...PROJECT_FILES.map((name) => join(place.project, name))]);
  const pin: Pin = {
    v: 1,
    gates: config.gates,
    attempts: config.gateAttempts,
    declared: [...files].flatMap(declaredIn),
  };
  writeDocument(fileOf(ctx), pin);
  return pin;
}

/** The person has replaced these gates in `file`. Turns under way take the new ones, and no agent is blamed for that. */
export function repinGates({ state }: Place, file: string, gates: readonly Gate[]): void {
  const isReplaced = (each: Declared): boolean => each.file === file && gates.some(({ name }) => name === each.name);
  const replacements = declaredIn(file).filter(isReplaced);
  for (const session of listNames(join(state, "sessions"))) {
    const path = join(state, "sessions", session, "gates", PIN_FILE);
    const pin = readDocument<Pin>(path, 1);
    if (!pin?.declared.some(isReplaced)) continue;
    writeDocument<Pin>(path, {
      ...pin,
      gates: pin.gates.map((pinned) => gates.find(({ name }) => name === pinned.name) ?? pinned),
      declared: [...pin.declared.filter((each) => !isReplaced(each)), ...replacements],
    });
  }
}

/** The pinned gates, and any that have been added since: another check can only be stricter. */
export function gatesInForce(pin: Pin | undefined, config: Config): Gate[] {
  const gates = pin?.gates ?? [];
  return [...gates, ...config.gates.filter(({ name }) => !gates.some((pinned) => pinned.name === name))];
}

/** The pinned gates that have since been changed or removed, each as a sentence without its full stop. */
export function changedGates({ declared }: Pin, place: Place): Phrase[] {
  return declared.flatMap(({ file, name, definition, before = [] }) => {
    const now = declaredIn(file).filter((gate) => gate.name === name);
    const isKept = (gate: Declared): boolean =>
      gate.definition === definition && before.every((moment) => gate.before?.includes(moment));
    if (now.some(isKept)) return [];
    const say = now.length > 0 ? gateChanged : gateRemoved;
    return say(oneLine(name, 60), oneLine(homePath(file, place)));
  });
}
