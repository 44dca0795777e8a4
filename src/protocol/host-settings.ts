// What a host declares about its settings, so that the guard can keep an agent from switching its own hooks off.
import type { Programs } from "../effects/programs/program.ts";

/** One handler, or one record that lets handlers run. */
export interface HookEntry {
  /** Holds everything that decides whether and when it runs. */
  readonly text: string;
  /** Set for a record of trust: the file beside this one that has the hooks which it is about. */
  readonly trusts?: string;
}

/** Each entry is a setting in a few words, such as `allow: Bash(*)`. */
export interface Permissions {
  readonly grants: readonly string[];
  readonly limits: readonly string[];
}

/** How a host reads one kind of settings file. Each function takes a file's text. */
export interface SettingsFormat {
  /** Whether this text switches every hook off. */
  switchesOff?(text: string): boolean;
  /** None if the host would skip the file, unless `leniently`. */
  hooksIn(text: string, leniently?: boolean): HookEntry[];
  /** The line and cause, if the host would skip the whole file over one mistake. */
  whySkipped?(text: string): string | undefined;
  /** The settings in this text that let the agent do far more unasked, and those that hold it back. */
  permissionsIn?(text: string): Permissions;
  /** Whether this text keeps hooks from running in some folder. */
  distrusts?(text: string): boolean;
}

/** A folder that holds what decides whether a host's hooks run. */
export interface SettingsFolder {
  /** From a home folder or a project. */
  readonly path: string;
  /** The variable that moves the user's own, and the way on from its value. */
  readonly moved?: readonly [variable: string, below: string];
  /** By name. */
  readonly files?: Readonly<Record<string, SettingsFormat>>;
  /** A file there that is Pawl's alone. */
  readonly own?: string;
}

export interface HostSettings {
  /** Its command, with the options and variables that start it without hooks. See `agent`. */
  readonly programs: Programs;
  readonly folders: readonly SettingsFolder[];
  /** How the paths of its own instruction files end. What comes before is the folder that one is about. */
  readonly instructions?: RegExp;
  /** The machine's files, by absolute path. */
  readonly managed?: Readonly<Record<string, SettingsFormat>>;
}

/** Whether a handler, or a file of them, starts Pawl. */
export const isPawls = (hook: string): boolean => /\.pawl[\\/]+hook|pawl\S* hook /.test(hook);
