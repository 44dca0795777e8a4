// The usual mistakes in a `hooks` block that is valid, and still does not do what its author meant.

import { resolve } from "node:path";
import { type Script, scriptsOf } from "../../effects/script-names.ts";
import { ALWAYS_OPEN_EVENTS, EVENTS, isToolEvent, SESSION_END_SECONDS, specOf } from "../../protocol/events.ts";
import { parseMatcher } from "../../protocol/matcher.ts";
import { INPUT_VARIABLE, PLUGIN_VARIABLE } from "../../protocol/variables.ts";
import { type HooksLayer, USER } from "../../system/config/hook-types.ts";
import { handlerSchema } from "../../system/config/hooks-schema.ts";
import { readPinnable } from "../../system/config/trust.ts";
import { lstat, realPath } from "../../system/files.ts";
import type { Place } from "../../system/place.ts";
import { isExecutable } from "../../system/self.ts";
import { nearest, oneLine } from "../../system/text.ts";
import { wordSet } from "../../system/values.ts";
import { parseCondition } from "./condition.ts";
import { allEntries, type Entry, isAsync, isNeverCalled, nameOf, outlastsSession, targetOf } from "./entries.ts";
import { foldersFor } from "./scripts.ts";
import { canBeRegistered } from "./uses.ts";

type Check = (entry: Entry, place: Place) => Iterable<string>;

const TOOLS = [
  ...wordSet(`Bash PowerShell Monitor Read Write Edit NotebookEdit Grep Glob WebFetch WebSearch Agent Task Skill
    EnterWorktree ExitWorktree Workflow Artifact AskUserQuestion TaskCreate TaskUpdate TodoWrite`),
];

/** Keys that people use as comments. */
const REMARK = /^(?:description|id|name|comment|[_$/].*)$/;

const BLOCKS = /\bexit[ (]+2\b|"decision"\s*:\s*"block"/;

const MAX_SCRIPT_BYTES = 100_000;

const quoted = (text: string): string => `"${oneLine(text, 60)}"`;

/** Why no event can have this name, if that can be told. */
function nameMistake(name: string, event: string): string | undefined {
  const { values } = specOf(event);
  if (values) return values.includes(name) ? undefined : `${event} has only ${values.join(", ")}`;
  if (!isToolEvent(event)) return undefined;
  if (name.includes(" ")) return "names are separated by | or a comma";
  if (/^mcp__(?:(?!__).)+$/.test(name)) return `a whole server is written ${quoted(`${name}__.*`)}`;
  const meant = TOOLS.find((tool) => tool !== name && tool.toLowerCase() === name.toLowerCase());
  return meant && `the tool is written "${meant}"`;
}

/** Whether a matcher looks at a tool's input: `Bash(git *)`, `Edit:*.ts`, `tool == "Bash"`. `Task(Create|Update)` does not. */
const looksAtInput = (text: string): boolean =>
  /"|==/.test(text) ||
  [...text.matchAll(/(?:^|\|)(\w+)(?::|\((?![?A-Z]))/g)].some(([, tool = ""]) => TOOLS.includes(tool));

const matcher: Check = function* ({ event, matcher: text = "" }) {
  const parsed = parseMatcher(text, event);
  if (!specOf(event).matchOn && !/^\.?\*?$/.test(text)) yield `${event} ignores its matcher, so it runs every time`;
  if (isToolEvent(event) && looksAtInput(text)) {
    yield `the matcher ${quoted(text)} is held against the tool's name alone, so it can never match an input. Put that in "if"`;
  } else if (parsed.kind === "invalid") {
    yield `the matcher ${quoted(text)} can never match: it is no valid regular expression`;
  } else if (isToolEvent(event) && parsed.kind === "regex" && / [|,]|[|,] /.test(text)) {
    yield `a part of the matcher ${quoted(text)} can never match: in a regular expression, spaces and commas count`;
  }
  for (const name of parsed.kind === "names" ? parsed.names : []) {
    const why = nameMistake(name, event);
    if (why) yield `${quoted(name)} in its matcher can never match: ${why}`;
  }
};

const condition: Check = function* ({ event, handler }) {
  if (!handler.if) return;
  if (!isToolEvent(event)) yield `it never runs, because "if" works only on tool events`;
  else if (!parseCondition(handler.if) || /\)\s*(?:\|\|?|&&|,)\s*[A-Z]\w*\(/.test(handler.if)) {
    yield `it never runs, because "if" must be one rule, such as "Bash(git push *)"`;
  }
};

const timeout: Check = function* ({ handler: { timeout = 0 } }) {
  // Up to an hour, round numbers of minutes are what people write when they do mean seconds.
  if (timeout > 3600 || (timeout >= 1000 && timeout % 500 === 0)) {
    yield `its timeout of ${timeout} is in seconds. If that was meant as milliseconds, write ${timeout / 1000}`;
  }
};

/** The scripts that a handler runs, each with its `file` and, if that is a small one, its `text`. */
function scriptFiles({ handler, origin }: Entry, place: Place): (Script & { file: string; text: string })[] {
  const folders = foldersFor(origin, place);
  return (handler.type === "command" ? scriptsOf(handler, folders) : []).map((script) => {
    const file = realPath(resolve(folders.project, script.path));
    return { ...script, file, text: ((lstat(file)?.size ?? 0) < MAX_SCRIPT_BYTES && readPinnable(file)) || "" };
  });
}

const commandOf = ({ handler }: Entry): string => (handler.type === "command" ? targetOf(handler) : "");

/** The text of a command and of its scripts. */
const codeOf = (entry: Entry, place: Place): string =>
  [commandOf(entry), ...scriptFiles(entry, place).map(({ text }) => text)].join("\n");

const scripts: Check = function* (entry, place) {
  for (const { path, isProgram, file, text } of scriptFiles(entry, place)) {
    const script = `the script ${oneLine(path, 200)}`;
    if (!lstat(file)) yield `${script} does not exist`;
    else if (process.platform === "win32") continue;
    else if (isProgram && !isExecutable(file)) yield `${script} is not executable`;
    else if (isProgram && text.startsWith("\uFEFF#!")) yield `${script} has a byte-order mark, which hides its #! line`;
    else if (/^[^\n]*\r\n/.test(text) && (isProgram || /\.(?:ba|z)?sh$/.test(path))) {
      yield `${script} has Windows line endings, with which it cannot run here`;
    }
  }
};

const variables: Check = function* (entry, place) {
  const code = codeOf(entry, place);
  const [, name] = INPUT_VARIABLE.exec(code) ?? [];
  if (name && !code.includes(`${name}=`)) yield `nothing sets $${name}: the event arrives as JSON on standard input`;
  if (new RegExp(`\\$\\{?${PLUGIN_VARIABLE}(?!:?-)`).test(commandOf(entry))) {
    yield `$${PLUGIN_VARIABLE} is set only for a plugin's own hooks`;
  }
};

function triesToBlock(entry: Entry, place: Place): boolean {
  const { handler } = entry;
  if (handler.type !== "command") return handler.type === "prompt" || handler.type === "agent";
  return !handler.asyncRewake && BLOCKS.test(codeOf(entry, place));
}

const blocking: Check = function* (entry, place) {
  const { event, handler } = entry;
  const insists = handler.onFailure === "block";
  if (event === "PermissionRequest") {
    if (handler.type === "command" && /\bexit 2\b/.test(handler.command)) {
      yield `only a "decision" in hookSpecificOutput answers a ${event}`;
    }
  } else if (!specOf(event).block || isAsync(entry)) {
    const what = isAsync(entry) ? "an async handler" : event;
    if (insists || triesToBlock(entry, place)) yield `it tries to block, and ${what} cannot block`;
  } else if (insists && ALWAYS_OPEN_EVENTS.includes(event)) {
    yield `"onFailure" is ignored on ${event}, where a broken hook would trap the agent`;
  }
};

const reach: Check = function* (entry) {
  if (isNeverCalled(entry)) yield `an http handler is never called on ${entry.event}`;
  if (outlastsSession(entry))
    yield `all hooks on SessionEnd together get ${SESSION_END_SECONDS} s, whatever its timeout`;
  if (!canBeRegistered(entry)) yield `${entry.event} is registered only for a handler in ${USER}`;
};

function* strangeKeys(object: object, known: readonly string[]): Iterable<string> {
  for (const key of Object.keys(object).filter((each) => !known.includes(each) && !REMARK.test(each))) {
    yield `the key ${quoted(key)} is ignored; did you mean "${nearest(key, known)}"?`;
  }
}

const keys: Check = ({ handler }) => {
  const schema = handlerSchema.options.find(({ entries }) => entries.type.literal === handler.type);
  return strangeKeys(handler, Object.keys(schema?.entries ?? {}));
};

const CHECKS: readonly Check[] = [matcher, condition, timeout, scripts, variables, blocking, reach, keys];

const sentence = (text: string): string => (text.endsWith("?") ? text : `${text}.`);

/** Each mistake as a whole sentence that names the file and the handler. Runs nothing. */
export function lint(layers: readonly HooksLayer[], place: Place, mask: (text: string) => string): string[] {
  const ofBlocks = layers.flatMap(({ origin, block }) =>
    Object.entries(block).flatMap(([event, groups]) => {
      const mistakes = EVENTS.has(event)
        ? groups.flatMap((group) => [...strangeKeys(group, ["matcher", "hooks"])])
        : [`there is no such event, so its hooks never run; did you mean "${nearest(event, [...EVENTS.keys()])}"?`];
      return mistakes.map((mistake) => `${origin}, ${oneLine(event)}: ${mistake}`);
    }),
  );
  const ofHandlers = allEntries(layers)
    .filter(({ event }) => EVENTS.has(event))
    .flatMap((entry) =>
      CHECKS.flatMap((check) => [...check(entry, place)]).map(
        (mistake) => `${entry.origin}, "${nameOf(entry, mask)}": ${sentence(mistake)}`,
      ),
    );
  return [...new Set([...ofBlocks, ...ofHandlers])];
}
