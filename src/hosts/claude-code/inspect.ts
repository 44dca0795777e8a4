// Everything known that keeps Claude Code from calling a registered hook, or from obeying it.

import { join } from "node:path";
import type { EventUse } from "../../protocol/events.ts";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { readText } from "../../system/files.ts";
import { homePath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { count, oneLine } from "../../system/text.ts";
import { type Fields, fieldsIn } from "../fields.ts";
import { type Groups, type Handler, handlersIn, isAsWanted, ownHandlers } from "../install/hook-table.ts";
import { type DoctorFinding, fault, fine, initCommand, type Launcher, warning } from "../install/installer.ts";
import { EVENTS, wantedGroups } from "./registration.ts";
import { readScopes, type Scope } from "./scopes.ts";
import { enabledPlugins, MANAGED_DIR, OFF_VARIABLES } from "./settings.ts";

const OFF_FLAG = /--bare\b|--safe-mode\b|--setting-sources(?![ =]\S*user)|disableAllHooks/;

const SHELL_FILES = [
  ".bashrc",
  ".bash_aliases",
  ".bash_profile",
  ".profile",
  ".zshrc",
  ".zprofile",
  ".config/fish/config.fish",
];

export const BY_HAND = /\b(?:pawl|pawl-hooks\S*|cli\.cjs)["']? hook claude-code\b/;

export function inspect(place: Place, launcher: Launcher, managedDir = MANAGED_DIR): DoctorFinding[] {
  const scopes = readScopes(place, managedDir);
  const inForce = scopes.all.filter(({ mistake }) => !mistake);
  return [
    registration(place, scopes[launcher.scope], launcher),
    ...switches(place, inForce),
    ...(launcher.scope === "user" ? doubles(place, inForce, launcher) : []),
    ...aliases(place),
    ...mods(place, inForce),
  ];
}

const lackingIn = (own: readonly Handler[], wanted: Groups): string[] =>
  Object.keys(wanted).filter((event) => !own.some((found) => found.event === event && isAsWanted(found, wanted)));

function registration(place: Place, { file, root, mistake }: Scope, launcher: Launcher): DoctorFinding {
  const [name, init] = [homePath(file, place), initCommand(launcher.scope)];
  if (mistake) return fault("settings", `${name}, ${mistake}. Claude Code skips the whole file, and Pawl with it.`);

  const own = root ? ownHandlers(root, launcher) : [];
  const lacking = lackingIn(own, wantedGroups(launcher));
  if (own.length === 0) return fault("registration", `Pawl is not registered in ${name}. Run ${init}.`);
  if (lacking.length > 0) {
    const message = `In ${name}, Pawl's hook is missing or changed for ${lacking.join(", ")}. Run ${init}.`;
    return fault("registration", message);
  }
  return fine("registration", `Pawl is registered for ${count(EVENTS.length, "event")} in ${name}.`);
}

export function inspectUses(place: Place, launcher: Launcher, uses: readonly EventUse[]): DoctorFinding[] {
  const { root } = readScopes(place, MANAGED_DIR)[launcher.scope];
  const own = root ? ownHandlers(root, launcher) : [];
  if (own.length === 0) return []; // `inspect` reports that
  const wanted = wantedGroups(launcher, uses);
  const missing = lackingIn(own, wanted).filter((event) => !EVENTS.includes(event));
  const causes = [
    missing.length > 0 && `Your hooks for ${missing.join(", ")} never run: Claude Code does not send Pawl that.`,
    own.some(({ event }) => event === "WorktreeCreate" && !wanted[event]) &&
      "Pawl is registered for WorktreeCreate and has no handler for it, so no work tree can be made.",
  ];
  return causes.flatMap((cause) => (cause ? fault("hook-events", `${cause} Run ${initCommand(launcher.scope)}.`) : []));
}

function switches(place: Place, scopes: readonly Scope[]): DoctorFinding[] {
  const managed = scopes.filter(({ kind }) => kind === "managed");
  const setIn = (key: string, among: readonly Scope[]): string[] => {
    const strongest = among.find(({ values }) => key in values);
    return strongest?.values[key] === true ? [`"${key}" in ${homePath(strongest.file, place)}`] : [];
  };
  const causes = [
    ...setIn("disableAllHooks", scopes),
    ...setIn("allowManagedHooksOnly", managed),
    ...OFF_VARIABLES.filter((name) => /^(?:1|true|yes|on)$/i.test(place.env[name] ?? "")).map(
      (name) => `The variable ${name}`,
    ),
  ];
  return causes.map((cause) => fault("switched-off", `${cause} turns your hooks off, Pawl's among them.`));
}

/** Claude Code runs identical commands once, so only a different way of starting Pawl counts. */
function doubles(place: Place, scopes: readonly Scope[], launcher: Launcher): DoctorFinding[] {
  const seen = new Map<string, string>();
  const isSecond = ({ event, launch }: Handler): boolean => {
    const line = launch ? [launch.command, ...(launch.args ?? [])].join(" ") : "";
    if (!launch || !(launcher.owns(launch) || BY_HAND.test(line))) return false;
    if (!seen.has(event)) seen.set(event, line);
    return seen.get(event) !== line;
  };
  // What `init` registered counts as the first.
  const user = scopes.find(({ kind }) => kind === "user")?.root;
  for (const handler of user ? ownHandlers(user, launcher) : []) isSecond(handler);

  return scopes.flatMap(({ file, root }) => {
    const twice = (root ? handlersIn(root) : []).filter(isSecond);
    const events = [...new Set(twice.map(({ event }) => event))].join(", ");
    const message = `${homePath(file, place)} starts Pawl a second time for ${events}, so its work is done twice. Remove that entry.`;
    return events ? warning("double-registration", message) : [];
  });
}

/** These files are not Pawl's or Claude Code's settings, so one that cannot be read says nothing. */
const textOrNothing = (file: string): string => expecting(UNREADABLE, () => readText(file)) ?? "";

const objectIn = (file: string): Fields => fieldsIn(textOrNothing(file));

function aliases({ home }: Place): DoctorFinding[] {
  return SHELL_FILES.flatMap((name) =>
    textOrNothing(join(home, name))
      .split("\n")
      .flatMap((line, index) => {
        const flag = /^[^#]*\bclaude\b/.test(line) && OFF_FLAG.exec(line)?.[0];
        const message = `~/${name}, line ${index + 1}, starts Claude Code with ${flag}. Such a run skips Pawl.`;
        return flag ? warning("alias", message) : [];
      }),
  );
}

/** A mod is a plugin with code that runs inside Claude Code, where it can overrule a hook's deny. */
function mods(place: Place, scopes: readonly Scope[]): DoctorFinding[] {
  const settings = scopes.map(({ values }) => values);
  return enabledPlugins(place, settings, objectIn)
    .filter(({ folders }) => folders.some((folder) => "modules" in objectIn(join(folder, "hooks/hooks.json"))))
    .map(({ id }) => warning("mod", `The plugin ${oneLine(id)} is a mod: it can allow a call that Pawl has denied.`));
}
