import { basename, dirname, join } from "node:path";
import { listNames, lstat } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { isVitalFolder } from "../../workspace/system-paths.ts";
import type { Loss } from "../losses.ts";
import type { ProposedCall } from "../proposed-call.ts";
import type { Objection, Rule } from "../rule.ts";
import { listed, unsavedFiles, word } from "./wording.ts";

const NAME_THEM = "Name the exact paths, and write `${VAR:?}` for a variable that must not be empty.";

const QUOTE_THEM = "Name the exact paths, in single quotes. In PowerShell, a backslash does not escape a quote.";

const home: Rule = {
  id: "files.home",
  verdict: "deny",
  summary: "Deleting the home folder, the root or a folder that the system cannot run without",
  translations: { zh: "这会删除主目录、根目录或系统必需的目录" },
  examples: { stops: ["rm -rf ~", 'rm -rf "$UNSET"/*'], passes: ["rm -rf ~/.cache", 'rm -rf "${UNSET:?}"/*'] },
  *check({ effectsOfKind, place, actions }) {
    const deletes = effectsOfKind("delete").filter(({ states }) => !states);
    const vital = deletes.filter(({ path }) => isWithin(place.home, path) || isVitalFolder(path));
    if (vital[0]) {
      const what = vital.some(({ path }) => isWithin(place.home, path))
        ? "the whole home folder"
        : "the operating system";
      const consequence = `deletes ${listed(
        vital.map(({ path }) => path),
        "folder",
      )}, and so ${what}`;
      const isPowerShell = actions().some((action) => action.kind === "shell" && action.dialect === "powershell");
      yield { source: vital[0].source, consequence, instead: isPowerShell ? QUOTE_THEM : NAME_THEM };
    }
    const inHome = deletes.filter(({ path }) => dirname(path) === place.home);
    if (inHome.length < 2 || !inHome[0]) return;
    const deleted = new Set(inHome.map(({ path }) => basename(path)));
    const visible = listNames(place.home).filter((name) => !name.startsWith("."));
    if (visible.length > 0 && visible.every((name) => deleted.has(name))) {
      yield { source: inHome[0].source, consequence: "deletes everything in the home folder", instead: NAME_THEM };
    }
  },
};

interface CommandLoss extends Pick<Loss, "effect" | "files"> {
  /** What the command names. Where that is the whole project, the files themselves. */
  readonly paths: readonly string[];
}

/** One objection for each command, however many paths it was given. */
export function byCommand(losses: readonly Loss[], { place }: ProposedCall): CommandLoss[] {
  const merged = new Map<string, CommandLoss>();
  for (const { effect, files } of losses) {
    const key = `${effect.kind} ${effect.source}`;
    const earlier = merged.get(key) ?? { effect, files: [], paths: [] };
    const paths = isWithin(place.project, effect.path) ? files.map(({ path }) => path) : [effect.path];
    merged.set(key, { ...earlier, files: [...earlier.files, ...files], paths: [...earlier.paths, ...paths] });
  }
  return [...merged.values()];
}

function moveAside(path: string, call: ProposedCall): Pick<Objection, "instead" | "command"> {
  if (isWithin(call.place.cwd, path)) return { instead: "Name only what is committed or can be built again." };
  let aside = `${path}.bak`;
  for (let n = 2; lstat(aside); n++) aside = join(dirname(path), `${basename(path)}.${n}.bak`);
  return {
    instead: "Leave it, change it in place, or move it aside:",
    command: `mv ${word(path, call)} ${word(aside, call)}`,
  };
}

const unsaved: Rule = {
  id: "files.unsaved",
  verdict: "ask",
  summary:
    "Deleting or overwriting the only copy of something: uncommitted work, a precious ignored file, a file outside git",
  translations: { zh: "这会删除或覆盖没有其他副本的内容" },
  examples: { stops: ["rm -rf notes", "cp .env.example .env"], passes: ["rm -rf dist docs", "mv notes docs/"] },
  *check(call) {
    const losses = call
      .losses()
      .filter(({ effect, files }) => files.length > 0 && !("states" in effect && effect.states));
    for (const { effect, files, paths } of byCommand(losses, call)) {
      const consequence = `${effect.kind === "delete" ? "deletes" : "overwrites"} ${unsavedFiles(files, call)}`;
      yield {
        source: effect.source,
        consequence,
        about: { label: "deleting or overwriting", paths },
        ...moveAside(effect.path, call),
      };
    }
  },
};

const unknownTarget: Rule = {
  id: "files.unknown-target",
  verdict: "ask",
  summary: "A delete whose targets are known only at run time, or are too many to look through",
  translations: { zh: "无法事先确定这次删除会波及哪些文件" },
  examples: { stops: ['rm -rf "$(./pick-folder)"'], passes: ['rm -rf "$(mktemp -d)"'] },
  *check({ effectsOfKind, workspace, place, losses, show }) {
    const instead = "List the targets in one call, then delete them by name in the next.";
    for (const { path, recursive, source } of effectsOfKind("delete-unknown")) {
      if (path !== undefined && workspace.isDisposable(path)) continue;
      // A plain `rm` of unknown files is only worth a question where it could hit something unsaved.
      if (!recursive && !workspace.hasUncommittedWork(path ?? place.cwd)) continue;
      const where = path === undefined ? "" : ` in ${show(path)}`;
      yield {
        source,
        consequence: `deletes ${recursive ? "folders" : "files"}${where} that cannot be named before it runs`,
        instead,
      };
    }
    for (const { effect, complete, files } of losses()) {
      if (complete || files.length > 0) continue;
      const consequence = `destroys files in ${show(effect.path)} that could not all be checked: there are too many, or git did not answer`;
      yield { source: effect.source, consequence, instead: "Do it in smaller parts, by name." };
    }
  },
};

const UNREADABLE = {
  nesting: "is nested more than 200 levels deep, which is past what Pawl follows",
  size: "is too much to follow in the time that Pawl allows itself",
  syntax: "uses syntax that Pawl cannot read with certainty, around something that could do harm",
};

const unreadable: Rule = {
  id: "call.unreadable",
  verdict: "ask",
  summary:
    "A call that cannot be followed: nested too deeply (denied), too much work, or unclear syntax around something risky",
  translations: { zh: "Pawl 无法看清这次调用会做什么" },
  examples: { stops: ["ls *(e:'rm -rf notes':)"], passes: ["ls !(dist)"] },
  *check({ effectsOfKind }) {
    for (const { why, source } of effectsOfKind("unreadable")) {
      const verdict = why === "nesting" ? "deny" : "ask";
      yield { source, verdict, consequence: UNREADABLE[why], instead: "Split it into several plain bash commands." };
    }
  },
};

export const FILE_RULES = [home, unsaved, unknownTarget, unreadable];
