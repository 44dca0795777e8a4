import type { EventUse } from "../../protocol/events.ts";
import type { Env, Place } from "../../system/place.ts";
import type { Abilities } from "../abilities.ts";
import type { Host } from "../host.ts";

/** Installing or removing cannot go on, for a reason that the person can mend. */
export class SetupError extends Error {
  override readonly name = "SetupError";
}

/** One line of `pawl doctor`. An error means that calls go unguarded, or that none can run. */
export interface DoctorFinding {
  readonly level: "ok" | "warning" | "error";
  /** Names the kind of finding, for scripts. */
  readonly check: string;
  readonly message: string;
  readonly host?: string;
}

const finding =
  (level: DoctorFinding["level"]) =>
  (check: string, message: string): DoctorFinding => ({ level, check, message });

export const fine = finding("ok");
export const warning = finding("warning");
export const fault = finding("error");

/** Calls go unguarded until the person has agreed to something in the host. That is no failure of `init`. */
export const personsStep = (message: string): DoctorFinding => fault("trust", message);

/** A command line for a POSIX shell or, with `args`, a program to start directly. */
export interface Launch {
  readonly command: string;
  readonly args?: readonly string[];
}

/** Whose settings: the person's own, or those that a project commits for everybody. */
export type InstallScope = "user" | "project";

/** The command that registers Pawl there, ready for a message. */
export const initCommand = (scope: InstallScope): string =>
  scope === "user" ? "`pawl init`" : "`pawl init --project`";

interface Launching {
  /** With `mayRefuse`, Pawl can answer with exit code 2 although a failure does not. */
  launch(event: string, options: { readonly failClosed: boolean; readonly mayRefuse?: boolean }): Launch;
  /** Whether an entry was written by `init`, of any version and for any home folder. */
  owns(launch: Launch): boolean;
}

export interface UserLauncher extends Launching {
  readonly scope: "user";
  /** The module that a host's plugin loads. */
  readonly pluginFile: string;
}

export interface ProjectLauncher extends Launching {
  readonly scope: "project";
  /** A command that prints the path of that module, which differs from one machine to the next. */
  readonly findPlugin: string;
}

/** How a host starts Pawl for one of its events. */
export type Launcher = UserLauncher | ProjectLauncher;

/** What an installer must know later to put a file back as it was, such as how an empty list was written. */
export type Receipt = Readonly<Record<string, string | null>>;

export interface Registered {
  readonly text: string;
  readonly receipt: Receipt;
}

/** A shell command to test a hook with. It is only ever judged, never run. */
export interface ProbeCall {
  readonly command: string;
  readonly cwd: string;
}

export interface Probe {
  readonly event: string;
  readonly payload: object;
  readonly env: Env;
}

/** A host's committed settings in a project. The shell code in here is for `runtime/project-hook.bash`. */
export interface ProjectSettings {
  /** From the project's folder. */
  readonly file: string;
  /** Whether the host reads the file only if it was started in that very folder, and not below it. */
  readonly onlyFromTop?: boolean;
  /** Commands that lead to the project's folder, if the host starts hooks elsewhere. */
  readonly enter?: string;
  /** A test of whether the host also sends this event to the person's own Pawl. In doubt it fails: twice is better than never. */
  readonly runsPersonsOwn: string;
  /** The reply that says nothing, if the host takes an empty one for a failure. */
  readonly noOpinion?: object;
}

/** The part of a host that `init`, `uninstall` and `doctor` use. It is in no hook bundle, and it writes nothing. */
export interface Installer {
  readonly host: Host;
  /** As its makers write it. */
  readonly name: string;
  /** The events that Pawl's own features need. */
  readonly events: readonly string[];
  readonly abilities: Abilities;
  /** Those, and the ones that people's own hooks need, as the host calls them. */
  eventsFor(uses: readonly EventUse[]): string[];
  isPresent(place: Place): boolean;
  readonly project: ProjectSettings;
  /** The file in which Pawl is registered: the user's own, unless `scope` says otherwise. */
  settingsFile(place: Place, scope?: InstallScope): string;
  /**
   * The file's text with Pawl registered once for each event, and for each in `uses`. `text` is `undefined` if there is no file.
   * Throws a `SetupError`, naming the line, on text that it cannot read.
   */
  register(text: string | undefined, launcher: Launcher, receipt: Receipt, uses?: readonly EventUse[]): Registered;
  /** The text without Pawl's entries, and otherwise byte for byte the same; `undefined` to delete the file. */
  unregister(text: string, launcher: Launcher, receipt: Receipt): string | undefined;
  /** Looks for whatever would keep the host from calling Pawl here, or make it call twice. */
  inspect(place: Place, launcher: Launcher): DoctorFinding[];
  /** Looks for events that people's own hooks need, and that the host would not send. */
  inspectUses(place: Place, launcher: Launcher, uses: readonly EventUse[]): DoctorFinding[];
  /** The payloads that the host would send before running a shell command, one for each way it has of doing so. */
  probes(call: ProbeCall): Probe[];
  /** The reason in a reply that keeps a call from running unasked; `undefined` if the reply lets it run. */
  refusalIn(reply: unknown): string | undefined;
}

/** The line and cause of the mistake that `check` returns or throws, if there is one. */
export function mistakeFrom(check: () => SetupError | undefined): string | undefined {
  try {
    return check()?.message;
  } catch (error) {
    if (error instanceof SetupError) return error.message;
    throw error;
  }
}
