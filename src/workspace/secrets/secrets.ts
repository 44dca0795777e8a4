import { basename, join } from "node:path";
import type { Config } from "../../system/config/schema.ts";
import { lstat, realPath } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { lazy } from "../../system/values.ts";
import { pathMatcher } from "../patterns.ts";
import { findByContext, findGenerated, findPasswords } from "./contexts.ts";
import { contentOf, existingIn, linksIn, THOROUGH, textOf, walk } from "./disk.ts";
import { parseDotenv, type Variable } from "./dotenv.ts";
import type { KnownSpan } from "./encodings.ts";
import { holdsValues, isHarmlessDotenv, isPublicContent, secretsIn } from "./fields.ts";
import { KnownValues, type Project } from "./known-values.ts";
import {
  HOME_FILES,
  HOME_FOLDERS,
  hasMixedName,
  isTemplateName,
  type Nature,
  natureOf,
  SYSTEM_FILES,
} from "./names.ts";
import { replaceSpans, type Span } from "./spans.ts";
import { findTokens } from "./tokens.ts";
import { isHarmless, isSecretVariable } from "./variables.ts";

export { hasSecretName } from "./names.ts";

interface Surroundings extends Project {
  /** Whether the agent's host shows a call's output as it is. Then no file with a secret in it can stay readable. */
  readonly showsUnredacted: boolean;
}

/** What is secret in one place. It remembers what it has read, so it serves one event. Paths must be real. */
export class Secrets {
  readonly #place: Place;
  readonly #known: KnownValues;
  readonly #showsUnredacted: boolean;
  readonly #misleads: boolean;
  readonly #isListed: (path: string) => boolean;
  readonly #isReleased: (path: string) => boolean;
  readonly #verdicts = new Map<string, boolean>();
  readonly #homeFiles = lazy(() => existingIn(this.#place.home, HOME_FILES));
  readonly #links = lazy(() => this.#findLinks());

  constructor(surroundings: Surroundings, rules: Config["rules"]) {
    const { place } = surroundings;
    this.#place = place;
    this.#showsUnredacted = surroundings.showsUnredacted;
    this.#known = new KnownValues(surroundings, {
      patterns: rules.secrets,
      isSuspect: (path) => natureOf(this.#asNamed(path)) !== undefined || hasMixedName(path) || this.#isListed(path),
      readingOf: (path) => this.#natureOf(path) ?? (this.#isReleased(path) ? undefined : "mixed"),
    });
    this.#misleads =
      /[\\/](?:secrets?|credentials)(?:[\\/]|$)/i.test(place.project) && !place.project.startsWith("/run/");
    this.#isListed = pathMatcher(rules.secrets, place);
    this.#isReleased = pathMatcher(rules.release, place);
  }

  /** Whether showing this file would disclose a secret. Only a file with a suspect name is opened. */
  isSecretFile(path: string): boolean {
    const nature = this.#natureOf(path);
    if (!nature) return this.#showsUnredacted && this.#known.comeFrom(path);
    const verdict = this.#verdicts.get(path) ?? holdsSecret(path, nature);
    this.#verdicts.set(path, verdict);
    return verdict;
  }

  /** Whether the person has said that a file holds nothing secret. */
  isReleased(path: string): boolean {
    return this.#isReleased(path) && !this.#isListed(path);
  }

  /** The secret files below a folder, as far as a bounded walk finds them, and the well-known ones that it contains. */
  filesUnder(dir: string): string[] {
    const { home, project } = this.#place;
    const roots = [project, ...HOME_FOLDERS.map((name) => join(home, name))];
    const inside = (path: string): boolean => path !== dir && isWithin(path, dir);
    const files = [
      ...[dir, ...roots.filter(inside)].flatMap((root) => walk(root, THOROUGH)),
      ...[...this.#homeFiles(), ...SYSTEM_FILES].filter(inside),
    ];
    return [...new Set(files)].filter((file) => this.isSecretFile(file) && lstat(file)?.isFile());
  }

  /** The variables that loading a dotenv-like file would set. None if it cannot be read. */
  variablesIn(path: string): (Variable & { readonly secret: boolean })[] {
    const isSecret = (name: string, value: string): boolean =>
      this.#natureOf(path) ? !isHarmless(name, value) : isSecretVariable(name, value);
    const cleared = this.isReleased(path);
    return parseDotenv(textOf(path)).flatMap((entry) =>
      "name" in entry
        ? { name: entry.name, value: entry.value, secret: !cleared && isSecret(entry.name, entry.value) }
        : [],
    );
  }

  /** Where a text holds a value from a secret file or the environment. */
  findKnown(text: string): KnownSpan[] {
    return this.#known.find(text);
  }

  /** Looks through the project again, since a file with secrets may have been added to it. */
  refresh(): void {
    this.#known.survey();
  }

  /** Where a text holds a known value, a token or a password. Sure enough to be used on source code. */
  find(text: string): Span[] {
    return [...this.findKnown(text), ...findTokens(text), ...findPasswords(text)];
  }

  /** A text without what `find` finds, as a tool's output is shown. */
  redact(text: string): string {
    return replaceSpans(text, this.find(text));
  }

  /** Also hides whatever looks like a secret or stands where one usually does. For what Pawl keeps, or sends to a model. */
  mask(text: string): string {
    const spans = [
      ...this.#known.findWithoutSurvey(text),
      ...findTokens(text),
      ...findByContext(text),
      ...findGenerated(text),
    ];
    return replaceSpans(text, spans);
  }

  /** A listed file stays secret even if it is released too: an untrusted project may add to the list. */
  #natureOf(path: string): Nature | undefined {
    if (this.#isListed(path)) return "store";
    const nature = natureOf(this.#asNamed(path)) ?? this.#linkedNature(path);
    return nature && !this.#isReleased(path) ? nature : undefined;
  }

  /** A project may well be checked out as `~/work/secrets`, which says nothing of the files in it. */
  #asNamed(path: string): string {
    const { project } = this.#place;
    return this.#misleads && isWithin(path, project) ? path.slice(project.length + 1) : path;
  }

  /** A file is as secret as a link to it: `.env` or `~/.ssh` may lead into a folder of dotfiles. */
  #linkedNature(path: string): Nature | undefined {
    const via = this.#links().find(({ target }) => isWithin(path, target));
    return via && !isTemplateName(basename(path)) ? natureOf(via.link + path.slice(via.target.length)) : undefined;
  }

  #findLinks(): { link: string; target: string }[] {
    const { cwd, home, project } = this.#place;
    const nearby = [...new Set([project, cwd])].flatMap(linksIn).filter((link) => natureOf(this.#asNamed(link)));
    const atHome = [...this.#homeFiles(), ...existingIn(home, HOME_FOLDERS)];
    return [...nearby, ...atHome]
      .map((link) => ({ link, target: realPath(link) }))
      .filter(({ link, target }) => link !== target && !isWithin(project, target));
  }
}

function holdsSecret(path: string, nature: Nature): boolean {
  if (path.startsWith("/proc/")) return true;
  const content = contentOf(path);
  if (content.kind !== "text")
    return content.kind === "opaque" || (content.kind === "missing" && nature !== "settings");
  if (content.text.trim() === "") return false;
  if (nature === "store") return true;
  if (nature === "key") return !isPublicContent(content.text);
  if (nature === "dotenv") return !isHarmlessDotenv(content.text);
  if (nature === "data" && holdsValues(content.text, basename(path))) return true;
  return secretsIn(content.text, basename(path), nature).length > 0;
}
