// Finds the scripts that a command handler runs, and where in its text each is named.
import { posix } from "node:path";
import type { CommandHandler } from "../system/config/hook-types.ts";
import { shellQuote } from "../system/text.ts";
import { wordSet } from "../system/values.ts";

export interface Folders {
  readonly project: string;
  readonly home: string;
}

export interface Script {
  /** Absolute, or relative to the folder in which the command starts. */
  readonly path: string;
  /** Whether it is started by itself, and not given to an interpreter. */
  readonly isProgram: boolean;
}

/** A word as a shell would read it; `undefined` if that cannot be told. */
type Word = string | undefined;

const SHELL = /^(?:\.|source|(?:ba|z|da|k)?sh|fish)$/;
const INTERPRETER = /^(?:node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|php|lua|pwsh|powershell|uv|uvx|go)$/;

/** Words after which the program is still to come. */
const LEADERS = wordSet("env exec command nohup nice time timeout npx bunx if then elif else do while ! {");

/** These can start an interpreter. Any other path that they are given is no script. */
const MANAGERS = wordSet("npm pnpm yarn poetry pipenv pdm bundle");

/** After one of these, an interpreter is given no file, or looks for it in another folder. */
const INLINE_FLAGS = wordSet("-c -e -p -m --eval --print -Command --directory");

const VALUED_FLAGS = wordSet(`-r --require --import --loader --env-file --tsconfig --config -X -W
  --with --python --project --group --extra -ExecutionPolicy`);

const HEREDOC = /(?<!<)<<-?\s*["'\\]?(\w+)[\s\S]*?\n\t*\1(?=\n|$)/;
const WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\$\{[^}]*\}|\$\([^()]*\)(?=\/)|[^\s;&|()<>"'\\])+/;
const TOKEN = new RegExp(`${HEREDOC.source}|\\\\\n|\\d*[<>]+&?|[;&|()\n]|#.*|${WORD.source}`, "g");

const PROJECT = /\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR(?::?-[^}]*)?\}|\$\(git rev-parse --show-toplevel\)/g;

function expand(word: string, { project, home }: Folders): Word {
  let isKnown = true;
  const text = word
    .replace(/^~(?=\/)/, "${HOME}")
    .replace(/'([^']*)'|"([^"]*)"|\\(.)|([^'"\\]+)/g, (_, single, double, escaped, bare) => {
      const part: string = double ?? bare ?? "";
      const marked = part.replace(PROJECT, "\0p").replace(/\$HOME\b|\$\{HOME\}/g, "\0h");
      if (/[$`]/.test(marked) || /[*?]/.test(bare ?? "")) isKnown = false;
      return single ?? escaped ?? marked.replace(/\0([ph])/g, (_mark, which) => (which === "p" ? project : home));
    });
  return isKnown ? text : undefined;
}

/** The shell would cut this word in two, at a space in the folder that an unquoted variable holds. */
const wouldSplit = (word: string, path: string): boolean =>
  /\s/.test(path) && word.replace(/'[^']*'|"[^"]*"|\\./g, "").includes("$");

/** Which of one command's words is a script: the program itself, or what an interpreter is given. */
function findScript(words: readonly Word[]): (Script & { at: number }) | undefined {
  let runner: "manager" | "shell" | "interpreter" | undefined;
  for (let at = 0; at < words.length; at++) {
    const path = words[at];
    if (path === undefined || /^@|:\/\//.test(path)) break; // a package or an address
    const name = posix.basename(path).replace(/\.exe$/, "");
    if (path.startsWith("-")) {
      if (runner === "shell" ? /^-\w*c/.test(path) : runner === "interpreter" && INLINE_FLAGS.has(path)) break;
      if (runner === "shell" ? /^-\w*o$/.test(path) : VALUED_FLAGS.has(path)) at++;
    } else if (SHELL.test(name)) runner = "shell";
    else if (INTERPRETER.test(name)) runner = "interpreter";
    else if (MANAGERS.has(path)) runner = "manager";
    else if (!LEADERS.has(path) && !/^(?:\w+=|\d+[smh]?$)/.test(path) && !(runner && path === "run")) {
      const isFile = path.includes("/") || runner === "shell" || (runner && /\.[a-z]\w*$/i.test(path));
      return isFile && runner !== "manager" ? { at, path, isProgram: !runner } : undefined;
    }
  }
  return undefined;
}

/** Where `path` leads from `folder`. */
const within = (folder: Word, path: Word): Word =>
  path?.startsWith("/") || folder === "." ? path : folder && path && posix.join(folder, path);

/** Each script in a shell command, with the word that names it. */
function* scriptsIn(command: string, folders: Folders): Generator<Script & { token: RegExpExecArray }> {
  const outerFolders: Word[] = [];
  let folder: Word = ".";
  let tokens: RegExpExecArray[] = [];
  let isTarget = false;
  for (const token of `${command}\n`.matchAll(TOKEN)) {
    if (token[0] === "\\\n") continue;
    const isRedirect = /^\d*[<>]/.test(token[0]);
    if (/^[;&|()\n#]/.test(token[0])) {
      // An assignment's value decides nothing here.
      const words = tokens.map(([word]) => (/^\w+=/.test(word) ? word : expand(word, folders)));
      const script = findScript(words);
      const [named, path] = [script && tokens[script.at], within(folder, script?.path)];
      if (named && path) yield { path, isProgram: script?.isProgram === true, token: named };
      if (words[0] === "cd") folder = within(folder, words[1]);
      if (token[0] === "(") outerFolders.push(folder);
      if (token[0] === ")" && outerFolders.length > 0) folder = outerFolders.pop();
      tokens = [];
    } else if (!isTarget && !isRedirect) tokens.push(token);
    isTarget = isRedirect;
  }
}

/** `change` returns the path to run in the place of each script. */
export function mapScripts(
  handler: CommandHandler,
  folders: Folders,
  change: (script: Script) => string,
): CommandHandler {
  if (handler.args) {
    const words = [handler.command, ...handler.args].map((word) =>
      word.replaceAll("${CLAUDE_PROJECT_DIR}", () => folders.project),
    );
    const script = findScript(words);
    const [command = "", ...args] = script ? words.with(script.at, change(script)) : words;
    return { ...handler, command, args };
  }

  let [command, copied] = ["", 0];
  for (const { token, ...script } of scriptsIn(handler.command, folders)) {
    const replacement = change(script);
    if (replacement === script.path && !(replacement.startsWith("/") && wouldSplit(token[0], replacement))) continue;
    command += handler.command.slice(copied, token.index) + shellQuote(replacement);
    copied = token.index + token[0].length;
  }
  return { ...handler, command: command + handler.command.slice(copied) };
}

export function scriptsOf(handler: CommandHandler, folders: Folders): Script[] {
  const scripts: Script[] = [];
  mapScripts(handler, folders, ({ path, isProgram }) => {
    scripts.push({ path, isProgram });
    return path;
  });
  return scripts;
}
