// Builds a host's installer from what is particular to that host.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import type { EventUse } from "../../protocol/events.ts";
import { homePath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { findOnPath } from "../../system/self.ts";
import { count, shellQuote, withLf } from "../../system/text.ts";
import { peekText } from "../../workspace/peek-text.ts";
import { configDirOf } from "../config-dir.ts";
import { type Fields, fieldsOf } from "../fields.ts";
import {
  type DoctorFinding,
  fault,
  fine,
  type Installer,
  type InstallScope,
  initCommand,
  type Launch,
  type Launcher,
  type Probe,
  type ProbeCall,
  type Receipt,
  type Registered,
  SetupError,
  warning,
} from "./installer.ts";
import { readSettings } from "./settings-file.ts";

/** How Pawl's entries are written into a file, and taken out again. */
export interface Registrar extends Pick<Installer, "unregister"> {
  register(text: string | undefined, launcher: Launcher, receipt: Receipt, events: readonly string[]): Registered;
}

export interface Setup
  extends Pick<Installer, "host" | "name" | "abilities" | "events" | "project" | "probes" | "refusalIn"> {
  /** Its names on PATH. */
  readonly programs: readonly string[];
  /** Every event that it can send, each with Claude Code's name for it. */
  readonly sends: Readonly<Record<string, string>>;
  readonly registrar: Registrar;
  /** Where Pawl is registered, from the user's own folder. */
  readonly file: string;
  /** That folder, if there is more to finding it than the host's settings declare. */
  configDir?(place: Place): string;
  /** What would make it skip a file that is valid JSON. */
  fatalMistake?(text: string): SetupError | undefined;
  /** Whatever would keep it from calling a hook that is registered as it should be in `text`. */
  obstacles?(place: Place, launcher: Launcher, text: string): DoctorFinding[];
}

/** In seconds. The launcher cuts off a hang by itself, so a host's limit only has to outlast a gate or a person. */
export const TIMEOUT = 3600;

/** PowerShell takes typographic quotes for plain ones, and escapes either by doubling it. */
const powershellQuote = (word: string): string =>
  /^\w[\w-]*$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;

/** For a host that hands a line to a shell. On Windows that is PowerShell. */
export function commandLine({ command, args }: Launch): string {
  if (!args) return command;
  const words = [command, ...args];
  return process.platform === "win32" ? `& ${words.map(powershellQuote).join(" ")}` : words.map(shellQuote).join(" ");
}

/** For a host that hands it to the person's own shell, which may be no POSIX one. */
export const anyShellLine = (launch: Launch): string =>
  launch.args ? commandLine(launch) : `/bin/sh -c ${shellQuote(launch.command)}`;

/** A file that is Pawl's alone. One that somebody else has put there is neither replaced nor removed. */
export function ownFile(textFor: (launcher: Launcher, events: readonly string[]) => string): Registrar {
  const isOurs = (text: string): boolean => /\.pawl[\\/]+(?:hook|plugin)\.|Written by `pawl init`/.test(text);
  return {
    register(text, launcher, receipt, events) {
      if (text?.trim() && !isOurs(text))
        throw new SetupError("Pawl did not write it, and needs that name. Move it away");
      return {
        text: textFor(launcher, events),
        receipt: text === undefined || isOurs(text) ? receipt : { file: text },
      };
    },
    unregister: (text, _launcher, receipt) => (isOurs(text) ? (receipt.file ?? undefined) : text),
  };
}

export function installerFor({ programs, sends, registrar, fatalMistake, obstacles, ...setup }: Setup): Installer {
  const { host, name, events, configDir = (place) => configDirOf(host.settings, place) } = setup;
  const settingsFile = (place: Place, scope: InstallScope = "user"): string =>
    scope === "user" ? join(configDir(place), setup.file) : join(place.project, setup.project.file);
  const eventsFor = (uses: readonly EventUse[] = []): string[] => {
    const wanted = Object.keys(sends).filter((native) => uses.some(({ event }) => event === sends[native]));
    // Where two of the host's events stand for one of Claude Code's, Pawl's own choice serves.
    return [...events, ...wanted.filter((native) => !events.some((own) => sends[own] === sends[native]))];
  };
  const optional = Object.keys(sends).filter((event) => !events.includes(event));
  const presentIn = (text: string): string[] => [
    ...events,
    ...optional.filter((each) => text.includes(` ${host.id} ${each} `)),
  ];
  const textOf = (place: Place, { scope }: Launcher): string => readSettings(settingsFile(place, scope))?.text ?? "";

  function inspect(place: Place, launcher: Launcher): DoctorFinding[] {
    const [file, init] = [homePath(settingsFile(place, launcher.scope), place), initCommand(launcher.scope)];
    try {
      const text = textOf(place, launcher);
      if (registrar.unregister(text, launcher, {}) === text)
        return [fault("registration", `Pawl is not registered in ${file}. Run ${init}.`)];
      const wanted = registrar.register(text, launcher, {}, presentIn(text)).text;
      if (wanted !== text && wanted !== withLf(text))
        return [fault("registration", `In ${file}, one of Pawl's hooks is missing or changed. Run ${init}.`)];
      const mistake = fatalMistake?.(text);
      if (mistake) throw mistake;
      const registered = fine("registration", `Pawl is registered for ${count(events.length, "event")} in ${file}.`);
      return [registered, ...(obstacles?.(place, launcher, text) ?? [])];
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      return [fault("settings", `${file}, ${error.message}. ${name} cannot use the file, so it does not run Pawl.`)];
    }
  }

  function inspectUses(place: Place, launcher: Launcher, uses: readonly EventUse[]): DoctorFinding[] {
    const never = uses.map(({ event }) => event).filter((event) => !Object.values(sends).includes(event));
    const unsent = never.filter((event) => event !== "PostToolUseFailure").join(", ");
    const present = uses.length > 0 ? presentIn(textOf(place, launcher)) : events;
    const missing = eventsFor(uses).flatMap((event) => (present.includes(event) ? [] : (sends[event] ?? [])));
    const unregistered = `Your hooks for ${missing.join(", ")} never run: ${name} does not send Pawl that. Run ${initCommand(launcher.scope)}.`;
    return [
      ...(missing.length > 0 ? [fault("hook-events", unregistered)] : []),
      ...(unsent
        ? [warning("hook-events", `Your hooks for ${unsent} do not run in ${name}, which has no such event.`)]
        : []),
    ];
  }

  return {
    ...setup,
    settingsFile,
    eventsFor,
    isPresent: (place) => existsSync(configDir(place)) || programs.some((program) => findOnPath(program, place.env)),
    register: (text, launcher, receipt, uses) => registrar.register(text, launcher, receipt, eventsFor(uses)),
    unregister: registrar.unregister,
    inspect,
    inspectUses,
  };
}

/** What Claude Code and its imitators send before a shell command. */
export function shellProbe(event: string, tool_name: string, { command, cwd }: ProbeCall): Probe {
  const call = { tool_name, tool_input: { command }, tool_use_id: "pawl-doctor" };
  return { event, env: {}, payload: { session_id: "pawl-doctor", cwd, hook_event_name: event, ...call } };
}

/** The values in a settings file that may have comments. None if it is missing or cannot be read. */
export function settingsIn(file: string): Fields {
  return fieldsOf(parse((peekText(file) ?? "").trim(), [], { allowTrailingComma: true }));
}
