import { basename, join, relative, sep } from "node:path";
import type { Config } from "../system/config/schema.ts";
import { lstat } from "../system/files.ts";
import { isWithin, slashed } from "../system/paths.ts";
import { ancestors, mainWorkTree, type Place } from "../system/place.ts";
import { lazy } from "../system/values.ts";
import {
  isAlwaysDisposableName,
  isDisposableNameWhenIgnored,
  isHomeCache,
  isLikelyDisposableName,
  isScratch,
} from "./disposable.ts";
import { holdsDocument } from "./documents.ts";
import { Repository } from "./git/repository.ts";
import { pathMatcher } from "./patterns.ts";
import { hasSecretName, Secrets } from "./secrets/secrets.ts";

const stepsBetween = (dir: string, path: string): string[] => relative(dir, path).split(sep).filter(Boolean);

/** Whether one of the last `steps` of a path is named like output, and no document belies that. */
function isOutput(path: string, steps: readonly string[], isNamedSo: (name: string) => boolean): boolean {
  const first = steps.findIndex(isNamedSo);
  return first >= 0 && !holdsDocument(path, steps.slice(first));
}

/** What is true of the disk and of git, around one place and at one moment. It changes nothing. */
export class Workspace {
  readonly place: Place;
  readonly secrets: Secrets;
  readonly showsUnredacted: boolean;
  readonly #rules: Config["rules"];
  readonly #isReleased: (path: string) => boolean;
  readonly #repositories = new Map<string, Repository | undefined>();

  constructor(place: Place, rules: Config["rules"], { showsUnredacted = false } = {}) {
    this.place = place;
    this.showsUnredacted = showsUnredacted;
    this.#rules = rules;
    this.secrets = new Secrets(this, rules);
    this.#isReleased = pathMatcher(rules.release, place);
  }

  /** The same place at a later moment. */
  afresh(): Workspace {
    return new Workspace(this.place, this.#rules);
  }

  /** The innermost work tree that holds a path. */
  repositoryAt(path: string): Repository | undefined {
    for (const dir of ancestors(path)) {
      if (!this.#repositories.has(dir)) {
        this.#repositories.set(dir, lstat(join(dir, ".git")) && new Repository(dir, this.place));
      }
      const repository = this.#repositories.get(dir);
      if (repository) return repository;
    }
    return undefined;
  }

  /** The work tree whose root is exactly this folder. */
  repositoryRootedAt(root: string): Repository | undefined {
    const repository = this.repositoryAt(root);
    return repository?.root === root ? repository : undefined;
  }

  /** The project, and the work tree that the agent is in if that belongs to the same repository. */
  readonly projectRoots = lazy((): readonly string[] => {
    const { project, cwd } = this.place;
    const here = this.repositoryAt(cwd)?.root;
    return here && here !== project && mainWorkTree(here) === mainWorkTree(project) ? [here, project] : [project];
  });

  /** Whether everything at and below a path can be made again, or was never meant to last. */
  isDisposable(path: string): boolean {
    const { home } = this.place;
    const roots = [...this.projectRoots(), home];
    if (roots.some((root) => isWithin(root, path))) return false;
    if (this.#isReleased(path)) return true;

    const root = roots.find((candidate) => isWithin(path, candidate));
    if (!root && isScratch(slashed(path))) return true;
    if (root === home && isHomeCache(stepsBetween(home, path).join("/"))) return true;

    // `.env.test` is no test output.
    if (hasSecretName(basename(path)) && !stepsBetween(root ?? sep, path).some(isLikelyDisposableName)) return false;

    const repository = this.repositoryAt(path);
    const base = repository?.root ?? root ?? sep;
    if (stepsBetween(root ?? base, path).some(isAlwaysDisposableName)) return true;
    const steps = stepsBetween(base, path);
    // Without git, a folder called `build` is only taken at its word inside the project.
    if (!repository) return root !== undefined && root !== home && isOutput(path, steps, isLikelyDisposableName);
    if (!steps.some(isDisposableNameWhenIgnored)) return this.#isInDisposableParent(repository);

    const ignored = repository.entryFor(path);
    if (!ignored?.states.includes("ignored")) return this.#isInDisposableParent(repository);
    // The name must be part of what is ignored: `lib/local.db` is not output because `lib` sounds like it.
    const named = steps.slice(stepsBetween(base, ignored.path).length - 1);
    const parent = steps.at(-named.length - 1) ?? "";
    if (named[0] === "env") return lstat(join(ignored.path, "pyvenv.cfg")) !== undefined;
    const isInOutput = /^(?:logs?|\.?te?mp|\.?cache|dist|build)$/.test(parent);
    return isOutput(path, isInOutput ? [parent, ...named] : named, isDisposableNameWhenIgnored);
  }

  /** Whether there is anything at or below a path that git could not bring back, ignored files apart. */
  hasUncommittedWork(path: string): boolean {
    const status = this.repositoryAt(path)?.status(path);
    if (!status) return lstat(path) !== undefined;
    return (
      [...status.values()].some((entry) => isWithin(entry.path, path) && !entry.states.includes("ignored")) ||
      this.repositoryAt(path)?.entryFor(path) !== undefined
    );
  }

  /** A clone inside another repository's build folder is as disposable as that folder. */
  #isInDisposableParent({ root }: Repository): boolean {
    const parent = ancestors(root)[1];
    return parent !== undefined && !this.projectRoots().includes(root) && this.isDisposable(parent);
  }
}
