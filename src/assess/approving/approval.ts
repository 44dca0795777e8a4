// Whether a call is so plainly safe that Pawl may say yes to it. Whatever is in doubt is left to the host's own prompt.
import { join, resolve } from "node:path";
import type { Action } from "../../effects/action.ts";
import type { Effect } from "../../effects/effect.ts";
import { outputsIn } from "../../effects/plain/checks.ts";
import { type PlainRun, plainRuns } from "../../effects/plain/runs.ts";
import { plainScript } from "../../effects/plain/syntax.ts";
import { APPROVABLE, type Approvable } from "../../system/config/schema.ts";
import { isTrusted } from "../../system/config/trust.ts";
import { lstat, realPath } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { ancestors } from "../../system/place.ts";
import { pathsBetween } from "../../workspace/git/files.ts";
import { gitHooksOf } from "../../workspace/git/hooks.ts";
import { currentWorkTree, projectFolderIn } from "../../workspace/work-trees.ts";
import type { Assessment, EventContext } from "../assessment.ts";
import { governingIn } from "./governing.ts";

/** What one part of a call needs the person to have switched on; `undefined` if nothing would do. */
type Needs = readonly Approvable[] | undefined;

const MAX_COMMAND = 20_000;

const WORDS: Readonly<Record<Approvable, string>> = {
  reads: "reads inside the project",
  edits: "makes changes that can be taken back",
  checks: "runs the project's own checks",
};

class Vetting {
  readonly #call: Assessment;
  readonly #folder: string;
  readonly #governs: ReturnType<typeof governingIn>;

  constructor(call: Assessment, folder: string) {
    this.#call = call;
    this.#folder = folder;
    this.#governs = governingIn(folder, call);
  }

  /** In `link/../a`, the `..` leads on from where the link does. */
  isInside(word: string, from: string): boolean {
    if (word === "/dev/null") return true;
    return !/^~|[^./][^/]*\/+\.\.(?:\/|$)/.test(word) && isWithin(realPath(resolve(from, word)), this.#folder);
  }

  /** A file with a second name may be outside the project under that one. */
  #isEditable(path: string, text?: string): boolean {
    const stats = lstat(path);
    const isShared = stats?.isFile() && stats.nlink > 1;
    return path !== this.#folder && isWithin(path, this.#folder) && !isShared && !this.#governs(path, text);
  }

  ofRun(plain: PlainRun): Needs {
    const { run, needs, paths } = plain;
    const { folder, program } = run;
    if (![".", ...paths].every((word) => this.isInside(word, folder))) return undefined;
    if (needs.includes("checks") && !this.#sparesWhatGoverns(plain)) return undefined;
    return program === "git" ? this.#ofGit(plain) : needs;
  }

  /** A checker's effects may not tell where it writes, as with `go build -o` or `prettier --write`. */
  #sparesWhatGoverns({ run: { folder, args }, needs, paths }: PlainRun): boolean {
    const { workspace } = this.#call;
    const pathOf = (word: string): string => realPath(resolve(folder, word));
    const isOwn = (word: string): boolean =>
      word !== "/dev/null" && !/^\.\/?(?:\.\.\.)?$/.test(word) && pathOf(word) !== this.#folder;
    const written = [
      ...outputsIn(args),
      ...(needs.includes("edits") ? paths.filter((word) => lstat(pathOf(word))) : []),
    ];
    // `.ts` in `--ext .ts` names no file, and `.next` is build output.
    const hidden = paths.filter(
      (word) =>
        /(?:^|\/)\.\w/.test(word) &&
        (word.includes("/") || lstat(pathOf(word))) &&
        !workspace.isDisposable(pathOf(word)),
    );
    const isPackage = (word: string): boolean => needs.includes("edits") && word.includes("node_modules");
    return [...written, ...hidden].filter(isOwn).every((word) => this.#isEditable(pathOf(word)) && !isPackage(word));
  }

  #ofGit({ run: { folder, args, activities }, needs, checksOut }: PlainRun): Needs {
    const repository = this.#call.workspace.repositoryAt(this.#folder);
    const isAnother = (each: string): boolean =>
      each !== repository?.root &&
      isWithin(each, this.#folder) &&
      [".git", "HEAD"].some((name) => lstat(join(each, name)));
    if (!repository || ancestors(resolve(folder, args[0] === "-C" ? (args[1] ?? "") : ".")).some(isAnother))
      return undefined;

    // To git a name may be a file's, whose changes it then throws away.
    const target = checksOut && !lstat(resolve(folder, checksOut)) ? repository.commitOf(checksOut) : undefined;
    if (checksOut !== undefined && target === undefined) return undefined;
    const isStash = activities.some((each) => each.kind === "operation" && each.operation === "stash");
    const dirty = isStash
      ? [...(repository.status()?.values() ?? [])].filter(({ states }) => !/untracked|ignored/.test(states.join()))
      : [];
    const replaced = [
      ...(target ? pathsBetween(repository, repository.head(), target) : []),
      ...dirty.map(({ path }) => path),
    ];
    if (!replaced.every((path) => this.#isEditable(path))) return undefined;
    // A repository's hooks are the project's code too.
    const startsHooks = target !== undefined || activities.some(({ kind }) => kind === "commit");
    return startsHooks && gitHooksOf(repository).length > 0 ? [...needs, "checks"] : needs;
  }

  ofEffect(effect: Effect): Needs {
    const { workspace } = this.#call;
    switch (effect.kind) {
      case "run":
      case "keep":
      case "unknown":
        return [];
      case "share":
        return effect.to === "git" ? [] : undefined;
      case "read":
        return isWithin(effect.path, this.#folder) ? [] : undefined;
      case "write":
      case "delete":
      case "make-folder": {
        const { path } = effect;
        const below =
          effect.kind === "delete" ? this.#call.snapshotPlan().files.filter((file) => isWithin(file.path, path)) : [];
        const text = effect.kind === "write" ? effect.text : undefined;
        if (!this.#isEditable(path, text) || !below.every((file) => this.#isEditable(file.path))) return undefined;
        // The recorder keeps nothing of what tools can make again. A task may clear its own output, and anyone may write a log.
        if (workspace.isDisposable(path) && effect.scripts?.length) return ["checks"];
        return workspace.isDisposable(path) && !path.endsWith(".log") ? undefined : ["edits"];
      }
      default:
        return undefined;
    }
  }
}

/** The call with its commands one after another, and the files that they redirect to or from. */
function unfolded(
  action: Action,
  call: Assessment,
  ctx: EventContext,
): { whole: Assessment; files: readonly string[]; activates?: boolean } | undefined {
  if (action.kind !== "shell")
    return /^(?:read|search|write|edit|move|delete)$/.test(action.kind) ? { whole: call, files: [] } : undefined;
  const { command, dialect, folderUnknown, inBackground } = action;
  const script =
    dialect === "bash" && !folderUnknown && !inBackground && command.length < MAX_COMMAND && plainScript(command);
  if (!script) return undefined;
  return {
    ...script,
    whole: script.text === command ? call : ctx.assess({ ...call.tool }, [{ ...action, command: script.text }]),
  };
}

function needsOf(call: Assessment, ctx: EventContext): Needs {
  const { place, workspace } = ctx;
  const [action, ...others] = call.actions();
  const folder = projectFolderIn(currentWorkTree(workspace), workspace);
  const parts = action && others.length === 0 && !isWithin(place.home, folder) && unfolded(action, call, ctx);
  if (!action || !parts) return undefined;
  const { whole, files, activates } = parts;
  if ([call, whole].some((each) => each.findings().length > 0 || each.snapshotPlan().failure())) return undefined;

  const vetting = new Vetting(whole, folder);
  const runs = whole.effectsOfKind("run");
  const plain = action.kind === "shell" ? plainRuns(runs) : [];
  const folders = [place.cwd, ...runs.map((run) => run.folder)];
  const named = "path" in action ? [action.path] : files;
  if (!plain || !named.every((file) => folders.every((from) => vetting.isInside(file, from)))) return undefined;
  const needs: Needs[] = [
    activates ? ["checks"] : [],
    ...plain.map((run) => vetting.ofRun(run)),
    ...whole.effects().map((effect) => vetting.ofEffect(effect)),
  ];
  if (needs.includes(undefined)) return undefined;
  const wanted = APPROVABLE.filter((kind) => needs.some((each) => each?.includes(kind)));
  if (wanted.length > 0) return wanted;
  return /^(?:shell|read|search)$/.test(action.kind) ? ["reads"] : undefined;
}

/** The kinds under which the call is approved; `undefined` if it is not. */
export function approvalOf(call: Assessment, ctx: EventContext): Needs {
  const needs = needsOf(call, ctx);
  if (!needs?.every((kind) => ctx.config.autoApprove.includes(kind))) return undefined;
  return needs.includes("checks") && !isTrusted(ctx.place) ? undefined : needs;
}

export const reasonFor = (kinds: readonly Approvable[]): string =>
  kinds.map((kind) => `${kind}: it ${WORDS[kind]}`).join("; ");
