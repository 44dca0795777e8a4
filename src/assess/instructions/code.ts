// What a piece of code in a sentence is: a command, an option, a path, or text for a file.
import { basename, join } from "node:path";
import { TOOL_NAMES, WORDS_OF_CODE } from "../../effects/programs/alternatives.ts";
import { programNamed } from "../../effects/programs/index.ts";
import { splitWords } from "../../effects/programs/shell/wrappers.ts";
import type { Act } from "../../engine/effects.ts";
import type { Condition } from "../../system/config/own-rules.ts";
import { expecting, UNREADABLE } from "../../system/expected.ts";
import { lstat } from "../../system/files.ts";
import { wordSet } from "../../system/values.ts";

/** Where a sentence is read. */
export interface Setting {
  /** Whether the folder that the sentence is about has a path. */
  exists(path: string): boolean;
  /** The commands that the same file shows being run. */
  readonly commands: readonly string[];
}

export const settingIn = (folder: string, commands: readonly string[] = []): Setting => ({
  exists: (path) => !path.includes("\0") && expecting(UNREADABLE, () => lstat(join(folder, path))) !== undefined,
  commands,
});

const PLACEHOLDER = /<[^<>]*>|\[[^[\]]*\]|\{[^{}]*\}|\.{3}(?<!\/\.{3})|…|\$\{?\w+\}?/g;
const PLAIN_WORD = /^[a-z][\w:*-]*$/i;

export interface SpeltCommand {
  /** The program and its verbs. */
  readonly head: readonly string[];
  readonly args: readonly string[];
  /** As it would be typed, without placeholders. */
  readonly text: string;
}

export function spell(code: string): SpeltCommand {
  const text = code
    .replace(/^\$ |^(?:\w+=\S* )+/g, "")
    .replace(PLACEHOLDER, "")
    .replace(/\s+/g, " ")
    .trim();
  const [program = "", ...words] = splitWords(text).filter(Boolean);
  const end = words.findIndex((word) => !PLAIN_WORD.test(word));
  const verbs = words.slice(0, end < 0 ? undefined : end);
  return { head: [basename(program), ...verbs], args: words.slice(verbs.length), text };
}

/** `isRun` says that the sentence speaks of running it, which makes a command of any name. */
export function isCommand(code: string, isRun: boolean, { commands }: Setting): boolean {
  const { head, args, text } = spell(code);
  const [program = ""] = head;
  if (/[|;&()=]/.test(program) || /^\S+\/$/.test(text) || /[|;&]/.test(text) || !/^[a-z][\w.+-]*$/i.test(program))
    return false;
  const hasMore = head.length + args.length > 1;
  if (
    TOOL_NAMES.has(program) ||
    (isRun && !/[A-Z]/.test(program)) ||
    /^\.\/.*[^/]$|\.sh$/.test(text.split(" ")[0] ?? "")
  )
    return true;
  if (WORDS_OF_CODE.has(program)) return false;
  const isShown = commands.some((command) => spell(command).head[0] === program);
  return isShown || (hasMore && programNamed(program) !== undefined);
}

export const isOption = (code: string): boolean => /^--?[a-z]/i.test(code);

/** A bare `git stash` is the act, and so not `git stash list`. */
const PLAIN_ACTS: Readonly<Record<string, Act>> = {
  "git commit": "commit",
  "git push": "push",
  "git merge": "merge",
  "git rebase": "rebase",
  "git stash": "stash",
  "git tag": "tag",
  "git branch": "create-branch",
};

export function conditionOf({ head, args }: SpeltCommand): Condition {
  const program = head.join(" ");
  const [, branch] = /^git push \S+ (\S+)$/.exec(program) ?? [];
  if (args.length > 0) return { program, args: [...args] };
  if (branch) return { does: "push", branch: [branch] };
  return Object.hasOwn(PLAIN_ACTS, program) ? { does: PLAIN_ACTS[program] } : { program };
}

const KNOWN_NAME =
  /^(?:[A-Z]\w*file|LICENSE|VERSION|CODEOWNERS|dist|build|vendor|target|generated|node_modules|migrations)$/;
const PATH = /^[\p{L}\p{N}_@.*~{[/][\p{L}\p{N}_@.,*~{}[\]/+ -]*$/u;

/** The ends of file names. Any other dotted word, such as `console.log` or `os.path`, is code. */
const EXTENSIONS = wordSet(`
  * c cc cfg conf cpp cs csproj css csv dart db env ex exs gemspec go gradle graphql h hcl html ini ipynb java jks js json jsonc
  jsonl jsx key kt kts local lock lockb lua md mdx mjs cjs mod nix patch pbxproj pem php plist po pot prisma properties proto py
  pyi rb resolved rs rst scss sh snap sql sqlite sum svelte svg swift tf tfstate tfvars toml ts tsx txt vue xcodeproj xml
  yaml yml zig`);

/** `isFolder` says that the sentence calls it a file or a folder. */
export function isPath(code: string, isFolder: boolean, { exists }: Setting): boolean {
  const name = code.replace(/<[^<>]+>/g, "*");
  if (!PATH.test(name) || /^@|^[*./]+$|^process\.|\/\/| -/.test(name)) return false;
  if (name.includes(" ")) return exists(name) || (/\/.*\.\w+$|\/$/.test(name) && !/^[\w-]+ /.test(name));
  const isFile = EXTENSIONS.has(/\.([^./]+)$/.exec(name)?.[1] ?? "") || /^\.[\w.*-]+$|^\*\./.test(name);
  return name.includes("/") || isFile || isFolder || KNOWN_NAME.test(name) || exists(name);
}

/** A path as a pattern. One that the project does not have as it is written may be at any depth. */
export function patternOf(code: string, { exists }: Setting): string {
  const path = code.replace(/<[^<>]+>|\{[^{},]+\}/g, "*").replace(/^\.\/|(?<=[^*])(?:\/(?:\*{1,2}|\.{3}))*\/?$/g, "");
  if (/^(?:~|\*\*)?\//.test(path) || path.startsWith("../")) return path;
  if (/^[._]\w+\.\w+$/.test(path) && !/^\.env|^__/.test(path) && !exists(path)) return `*${path}`; // a suffix, as `.pb.go` is
  const isFolder = !/\.[^/]+$/.test(path.slice(1)) && (code !== path || exists(path));
  if (!path.includes("/")) return isFolder && exists(path) && path !== "node_modules" ? `./${path}` : path;
  return exists(path.replace(/\/.*/, "")) ? path : `**/${path}`;
}
