import { basename, resolve } from "node:path";
import { isWithin } from "../../system/paths.ts";
import { ancestors, type Env, type Place } from "../../system/place.ts";
import { remembered, untilChanged } from "../../system/remembered.ts";
import { lazy } from "../../system/values.ts";
import type { Repository } from "../git/repository.ts";
import { type Bounds, existingIn, SHALLOW, textOf, walk } from "./disk.ts";
import type { Variable } from "./dotenv.ts";
import { type KnownSpan, knownValueFinder } from "./encodings.ts";
import { exampleChecker } from "./examples.ts";
import { isPublicContent, type Reading, secretsIn } from "./fields.ts";
import { HOME_FILES, MIXED_HOME_FILES } from "./names.ts";
import { listedSources, surveySources } from "./sources.ts";
import { secretVariablesIn } from "./variables.ts";

const MAX_VALUES_PER_FILE = 1000;
/** An agent keeps the settings of every project in one file. */
const MAX_MIXED_JSON_BYTES = 16 * 1024 * 1024;
const THIS_FOLDER: Bounds = { depth: 0, names: 1000 };
const NONE: readonly Variable[] = [];

const secretsOfFile = untilChanged(2000, (file) =>
  remembered(Infinity, (reading) => {
    const text = textOf(file, reading === "mixed" && file.endsWith(".json") ? MAX_MIXED_JSON_BYTES : undefined);
    return text === "" || text.includes("\0") || (reading === "key" && isPublicContent(text))
      ? NONE
      : secretsIn(text, basename(file), reading as Reading).slice(0, MAX_VALUES_PER_FILE);
  }),
);

/** The resident freezes an environment, and uses it for each call that brings the same. */
const secretsByEnv = new WeakMap<Env, Variable[]>();

function secretsOfEnv(env: Env): Variable[] {
  const secrets = secretsByEnv.get(env) ?? secretVariablesIn(env);
  if (Object.isFrozen(env)) secretsByEnv.set(env, secrets);
  return secrets;
}

/** Where a project's files are, and what git knows of them. */
export interface Project {
  readonly place: Place;
  projectRoots(): readonly string[];
  repositoryAt(path: string): Repository | undefined;
}

/** What names and config say about files. */
export interface FileRules {
  /** The patterns of `rules.secrets`. */
  readonly patterns: readonly string[];
  /** Whether a file is read for secrets because of its name alone. */
  isSuspect(path: string): boolean;
  /** `undefined` for a file that the person has released. */
  readingOf(path: string): Reading | undefined;
}

/** The values that are known to be secret in one place, and the files that they come from. It serves one event. */
export class KnownValues {
  readonly #project: Project;
  readonly #rules: FileRules;
  readonly #listed = lazy(() => listedSources(this.#project.projectRoots(), this.#project.place));
  #surveyed: readonly string[] | undefined;
  #files: ReadonlySet<string> | undefined;
  #finder: ((text: string) => KnownSpan[]) | undefined;

  constructor(project: Project, rules: FileRules) {
    this.#project = project;
    this.#rules = rules;
  }

  /** Surveys the project first, if that has never been done. */
  find(text: string): KnownSpan[] {
    if (!this.#listed()) this.survey();
    return this.findWithoutSurvey(text);
  }

  /** Never asks git, since every event is masked for the journal. */
  findWithoutSurvey(text: string): KnownSpan[] {
    const { place } = this.#project;
    this.#finder ??= knownValueFinder(
      [...[...this.#sources()].flatMap((file) => this.#secretsOf(file)), ...secretsOfEnv(place.env)],
      exampleChecker(this.#sources(), place),
    );
    return this.#finder(text);
  }

  comeFrom(file: string): boolean {
    return this.#sources().has(file) && this.#secretsOf(file).length > 0;
  }

  survey(): void {
    if (this.#surveyed) return;
    const project = this.#project;
    const holdsSecrets = (path: string): boolean => Boolean(secretsOfFile(path)?.("mixed").length);
    const sieve = { isSuspect: this.#rules.isSuspect, holdsSecrets };
    this.#surveyed = project
      .projectRoots()
      .flatMap((root) => surveySources(root, project.repositoryAt(root), project.place, sieve));
    [this.#files, this.#finder] = [undefined, undefined];
  }

  #sources(): ReadonlySet<string> {
    this.#files ??= this.#findSources();
    return this.#files;
  }

  #findSources(): ReadonlySet<string> {
    const { cwd, home, project } = this.#project.place;
    const surveyed = this.#surveyed ?? this.#listed();
    // What lies on the way to the working folder is known from the moment that it is saved.
    const folders = [project, ...ancestors(cwd).filter((dir) => dir !== project && isWithin(dir, project))];
    const listed = this.#rules.patterns
      .map((pattern) => resolve(project, pattern.replace(/[^/]*[*?[{].*$/, "").replace(/^~(?=\/)/, home)))
      .flatMap((start) => [start, ...walk(start, SHALLOW)]);
    const seen = [
      ...folders.flatMap((dir) => walk(dir, THIS_FOLDER)),
      ...listed,
      ...(surveyed ? [] : walk(project, SHALLOW)),
    ];
    const atHome = existingIn(home, [...HOME_FILES, ...MIXED_HOME_FILES]);
    return new Set([...seen.filter(this.#rules.isSuspect), ...(surveyed ?? []), ...atHome]);
  }

  #secretsOf(file: string): readonly Variable[] {
    const reading = this.#rules.readingOf(file);
    return (reading && secretsOfFile(file)?.(reading)) || NONE;
  }
}
