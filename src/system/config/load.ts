import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf } from "../../engine/errors.ts";
import { recordingFailure } from "../failures.ts";
import { isMissing, lstat, readText, realPath } from "../files.ts";
import { BETWEEN_SENTENCES, joined, type Phrase } from "../language.ts";
import { displayPath } from "../paths.ts";
import type { Place } from "../place.ts";
import { sleepSync } from "../process-tree.ts";
import { untilChanged } from "../remembered.ts";
import { readDocument, writeDocument } from "../store.ts";
import { apply, applyProject, needsTrust, tighten } from "./merge.ts";
import type { Parsed } from "./parse.ts";
import { type CacheSlot, parseOnce } from "./parse-once.ts";
import { enforce, POLICY_FILE } from "./policy.ts";
import { salvage } from "./salvage.ts";
import { type Config, type ConfigFile, DEFAULTS } from "./schema.ts";
import { PROJECT_FILES, pinnedFiles } from "./trust.ts";
import type { Mistake } from "./words.ts";
import * as words from "./words.ts";

/** Something about a config file that the person should hear, as a whole sentence that names the file. */
export interface ConfigProblem {
  /** `fatal`: the user's config or the policy cannot be read and there is no earlier one, so no call can be judged. */
  readonly kind: "fatal" | "invalid" | "untrusted";
  readonly phrase: Phrase;
}

const problem = (kind: ConfigProblem["kind"], phrase: Phrase): ConfigProblem => ({ kind, phrase });

export interface LoadedConfig {
  readonly config: Config;
  readonly problems: readonly ConfigProblem[];
  /** The settings that count for nothing, because they would loosen the machine's policy. */
  readonly overruled: readonly string[];
  /** The names of the project's gates that do not run until the person trusts them. */
  readonly untrustedGates: readonly string[];
}

interface Loading {
  readonly place: Place;
  readonly ruleIds: readonly string[];
  readonly problems: ConfigProblem[];
  /** The valid restrictions of the files that have a mistake. */
  readonly salvaged: ConfigFile[];
  /** The project's valid files that are not as the person trusted them. */
  readonly untrusted: ConfigFile[];
}

interface LastValid {
  readonly v: 1;
  readonly text: string;
}

export const userConfigFile = (place: Place): string => join(place.state, "config.json");

const textIn = untilChanged(8, readText);
const lastValidIn = untilChanged(4, (copy) => readDocument<LastValid>(copy, 1)?.text);

/** Saving empties a file or takes it away for a moment, and no call may slip through while its rules are gone. */
const SAVING_MS = 500;

const justChanged = (path: string): boolean => Math.abs(Date.now() - (lstat(realPath(path))?.mtimeMs ?? 0)) < SAVING_MS;

/** Tries again for a moment while `read` finds nothing and `mayBeSaving`. */
function onceSaved<T>(read: () => T, mayBeSaving: () => boolean): T {
  let found = read();
  for (let waited = 0; !found && waited < SAVING_MS && mayBeSaving(); waited += 5) {
    sleepSync(5);
    found = read();
  }
  return found;
}

/** A config file as it is on disk now; `undefined` if there is none. */
export function readConfigFile(
  file: string,
  ruleIds: readonly string[],
  state?: string,
): (Parsed & { text?: string }) | undefined {
  try {
    // A repository can put a link to a device or a pipe here, and reading that would never end.
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) return { mistake: { line: 1, cause: words.NOT_A_FILE } };
    const text = onceSaved(
      () => textIn(file) ?? "",
      () => justChanged(file),
    );
    return { ...parseOnce(text, ruleIds, state === undefined ? undefined : { state, name: file }), text };
  } catch (error) {
    return isMissing(error) ? undefined : { mistake: { line: 1, cause: words.unreadable(messageOf(error)) } };
  }
}

export const describeMistake = (file: string, mistake: Mistake, place: Place): string =>
  words.mistakeIn(displayPath(file, place), mistake).en;

function mistakeProblem(kind: ConfigProblem["kind"], name: string, mistake: Mistake, outcome: Phrase): ConfigProblem {
  return problem(kind, joined([words.mistakeIn(name, mistake), outcome], BETWEEN_SENTENCES));
}

/** The user's config, the project's, and the machine's policy over both. Never throws over a file's content. */
export function loadConfig(place: Place, ruleIds: readonly string[], policyFile = POLICY_FILE): LoadedConfig {
  const loading: Loading = { place, ruleIds, problems: [], salvaged: [], untrusted: [] };
  const own = apply(DEFAULTS, ownersLayer(userConfigFile(place), loading) ?? {});
  const wanted = place.project === place.home ? own : withProject(own, loading);
  const policy = ownersLayer(policyFile, loading);
  const { config, overruled } = policy ? enforce(wanted, policy) : { config: wanted, overruled: [] };
  const { salvaged, problems, untrusted } = loading;
  const untrustedGates = untrusted
    .flatMap(({ gates = [] }) => gates.map(({ name }) => name))
    .filter((name) => !config.gates.some((gate) => gate.name === name));
  return { config: salvaged.reduce(tighten, config), problems, overruled, untrustedGates };
}

function valueIn(text: string | undefined, ruleIds: readonly string[], slot?: CacheSlot): ConfigFile | undefined {
  const parsed = text === undefined ? undefined : parseOnce(text, ruleIds, slot);
  return parsed && "value" in parsed ? parsed.value : undefined;
}

const EMPTIED: Parsed = { mistake: { line: 1, cause: words.EMPTY } };

/** A file that needs no trust: the user's or the machine's. */
function ownersLayer(file: string, { place, ruleIds, problems, salvaged }: Loading): ConfigFile | undefined {
  const copy = join(place.state, `${basename(file, ".json")}.last-valid.json`);
  const wasValid = (): boolean => lstat(copy) !== undefined;
  const found = onceSaved(
    () => readConfigFile(file, ruleIds, place.state),
    () => wasValid() && justChanged(dirname(file)),
  );
  // An empty file is what a slow save, a crash or a full disk leaves.
  const current = found?.text === "" && wasValid() ? EMPTIED : found;
  const lastValid = swapLastValid(copy, current);
  if (!current || "value" in current) return current?.value;
  salvaged.push(salvage(found?.text ?? "", ruleIds));
  const fallback = valueIn(lastValid, ruleIds);
  const outcome = fallback ? words.LAST_VALID_STAYS : words.CALLS_BLOCKED;
  problems.push(mistakeProblem(fallback ? "invalid" : "fatal", displayPath(file, place), current.mistake, outcome));
  return fallback;
}

function withProject(own: Config, { place, ruleIds, problems, salvaged, untrusted }: Loading): Config {
  let config = own;
  const pinned = pinnedFiles(place);
  for (const name of PROJECT_FILES) {
    const file = join(place.project, name);
    const current = readConfigFile(file, ruleIds, place.state);
    const trusted = valueIn(pinned[name], ruleIds, { state: place.state, name: `${file} trusted` });
    if (trusted) config = applyProject(config, trusted, name);
    if (trusted?.notify) {
      const own = displayPath(userConfigFile(place), place);
      problems.push(problem("untrusted", words.notifyIgnored(displayPath(file, place), own)));
    }
    if (current ? current.text !== undefined && current.text === pinned[name] : !trusted) continue;

    if (current && "mistake" in current) {
      const outcome = trusted ? words.LAST_TRUSTED_STAYS : words.ONLY_RESTRICTIONS;
      salvaged.push(salvage(current.text ?? "", ruleIds));
      problems.push(mistakeProblem("invalid", displayPath(file, place), current.mistake, outcome));
      continue;
    }
    if (current) {
      config = tighten(config, current.value);
      untrusted.push(current.value);
    }
    if (trusted || (current && needsTrust(current.value))) {
      const say = trusted ? words.changedSinceTrusted : words.untrustedConfig;
      problems.push(problem("untrusted", say(displayPath(file, place))));
    }
  }
  return config;
}

/** The config that holds outside any project. */
export const loadUserConfig = (place: Place, ruleIds: readonly string[]): Config =>
  loadConfig({ ...place, project: place.home }, ruleIds).config;

/** Returns the last valid config text, and brings that copy up to date with a valid or removed file. */
function swapLastValid(copy: string, current: ReturnType<typeof readConfigFile>): string | undefined {
  // A state folder that cannot be written must not change a verdict.
  return recordingFailure(dirname(copy), "config", () => {
    const previous = lastValidIn(copy);
    if (!current && previous !== undefined) fs.rmSync(copy, { force: true });
    if (current && "value" in current && current.text && current.text !== previous) {
      writeDocument<LastValid>(copy, { v: 1, text: current.text });
    }
    return previous;
  });
}
