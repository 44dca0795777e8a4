import { dirname } from "node:path";
import { shellQuote } from "../../../system/text.ts";
import { parseToml } from "../../../system/toml.ts";
import { valueAt } from "../../../system/values.ts";
import type { Behaviour, Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import type { Programs } from "../program.ts";
import { once } from "../shell/shells.ts";
import { TASK_RUNNER } from "../traits.ts";
import { packageAt, runScript } from "./package-scripts.ts";
import { findIn, findUp, jsonOf, recordOf, stringsOf, textOf, withArguments } from "./project-files.ts";

/** Shell commands that a project has given a name to. */
interface Task {
  readonly commands: readonly string[];
  /** The tasks that run first. */
  readonly needs?: readonly string[];
}

/** Runs a task of the file at `path`. Returns false if `lookUp` finds none of that name. */
function runTask(
  call: Invocation,
  path: string | undefined,
  [name = "", ...args]: readonly string[],
  lookUp: (name: string) => Task,
): boolean {
  const { commands, needs = [] } = lookUp(name);
  if (path === undefined || commands.length + needs.length === 0) return false;
  once(call, path, name, () => {
    for (const need of needs) runTask(call, path, need.split(" "), lookUp);
    for (const [index, command] of commands.entries())
      call.script(withArguments(command, index === commands.length - 1 ? args : []), { cwd: dirname(path) });
  });
  return true;
}

/** Runs a task from a table of a TOML file, such as `tool.pdm.scripts`. Returns false if it has none of that name. */
export function runTomlTask(call: Invocation, files: string, table: string, words: readonly string[]): boolean {
  const path = findUp(call, files);
  const tasks = valueAt(parseToml(textOf(call, path)), ...table.split("."));
  return runTask(call, path, words, (name) => {
    // A task is a command, a table, or a list of either.
    const steps = [valueAt(tasks, name)].flat();
    const under = (...keys: string[]): string[] =>
      keys.flatMap((key) => steps.flatMap((step) => stringsOf(valueAt(step, key))));
    const commands = [...stringsOf(steps), ...under("run", "shell"), under("cmd").join(" ")].filter(Boolean);
    return {
      commands: commands.map((command) => command.replace(/\{\{.*?\}\}/g, UNKNOWN)),
      needs: under("depends", "deps", "depends-on", "composite", "sequence"),
    };
  });
}

/** Deno as a task runner: the arguments begin with `task`. */
export const denoTask: Behaviour = (call) => {
  const args = call.parse({ valued: "-c --config --cwd -f --filter", optionsFirst: true }, call.args.slice(1));
  const [name, ...rest] = args.operands;
  if (name === undefined) return;
  if (args.has("--eval")) return call.script(name);
  const path = args.value("-c --config") ?? findUp(call, "deno.json deno.jsonc");
  const tasks = recordOf(jsonOf(call, path).tasks);
  const lookUp = (key: string): Task => {
    const { command = tasks[key], dependencies } = recordOf(tasks[key]);
    return { commands: stringsOf(command), needs: stringsOf(dependencies) };
  };
  if (!runTask(call, path, args.operands, lookUp)) runScript(call, packageAt(call), name, rest);
};

function composer(call: Invocation): void {
  const args = call.parse({ valued: "-d --working-dir --timeout" });
  const [verb = "", ...rest] = args.operands;
  if (args.has("-h --help -l --list --dry-run --no-scripts")) return;
  if (verb === "exec") return call.exec(rest);
  const path = findIn(call, args.value("-d --working-dir") ?? ".", "composer.json");
  const scripts = recordOf(jsonOf(call, path).scripts);
  // `@php` and `@composer` are programs, any other `@name` is a script, and `A::b` is a PHP method.
  const lookUp = (name: string): Task => ({
    commands: stringsOf(scripts[name])
      .filter((line) => !/^[\w\\]+::|^@putenv/.test(line))
      .map((line) => line.replace(/^@(?=php |composer )/, "").replace(/^@/, "composer run-script ")),
  });
  const events = /^(?:install|update)$/.test(verb) ? [[`pre-${verb}-cmd`], [`post-${verb}-cmd`]] : undefined;
  for (const words of events ?? [/^run(?:-script)?$/.test(verb) ? rest : args.operands])
    if (!runTask(call, path, words, lookUp)) call.unknown();
}

const unquoted = (text: string): string => text.trim().replace(/^(["'])(.*)\1$/s, "$2");

/** The value of a key at the top level of some YAML: the rest of its line, and the lines below that. */
function yamlValue(text: string, key: string): string {
  const lines = text.split("\n").filter((line) => !/^\s*(?:#|$)/.test(line));
  const indent = lines[0]?.search(/\S/) ?? 0;
  const isKey = (line: string): boolean => line.search(/\S/) <= indent && !/^\s*- /.test(line);
  const head = (line: string): string => /^.*?:(?=\s|$)/.exec(line)?.[0] ?? "";
  const start = lines.findIndex((line) => isKey(line) && unquoted(head(line).slice(0, -1)) === key);
  if (start < 0) return "";
  const [first = "", ...below] = lines.slice(start);
  const end = below.findIndex(isKey);
  return [first.slice(head(first).length), ...below.slice(0, end < 0 ? undefined : end)].join("\n");
}

/** The items of a YAML list, or a lone value. */
function yamlItems(value: string): string[] {
  const [, inline] = /^\s*\[(.*)\]\s*$/s.exec(value) ?? [];
  const [marker] = /\n *- /.exec(value) ?? [];
  const items = inline?.split(",") ?? (marker && value.trim().startsWith("- ") ? value.split(marker) : [value]);
  return items.map((item) => unquoted(item.replace(/^\s*(?:cmd:\s*|defer:\s*)?(?:[|>][+-]?\n)?/, ""))).filter(Boolean);
}

function task(call: Invocation): void {
  const args = call.parse({ valued: "-d --dir -t --taskfile -o --output -C --concurrency" });
  if (args.has("-n --dry -l --list -a --list-all --summary --status -h --help --version -i --init")) return;
  const names = "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml";
  const path = args.value("-t --taskfile") ?? findUp(call, names, args.value("-d --dir"));
  const text = textOf(call, path);
  const words = args.operands.slice(0, args.beforeDashes);
  const given = new Map(words.map((word) => [word.split("=", 1)[0], /=(.*)/s.exec(word)?.[1]]));
  given.set("CLI_ARGS", args.operands.slice(words.length).map(shellQuote).join(" "));
  given.set("ROOT_DIR", dirname(path ?? "."));

  const lookUp = (name: string): Task => {
    const body = yamlValue(yamlValue(text, "tasks"), name);
    const variable = (key: string): string => {
      const declared = yamlValue(yamlValue(body, "vars"), key) || yamlValue(yamlValue(text, "vars"), key);
      const value = given.get(key) ?? (unquoted(declared) || call.scope.get(key));
      return value === undefined || /^sh:|\{\{/.test(value) ? UNKNOWN : value;
    };
    const fill = (line: string): string =>
      line.replace(/\{\{\s*(?:\.(\w+)|.*?)\s*\}\}/g, (_, key?: string) => (key ? variable(key) : UNKNOWN));
    const isShort = !/^\s*[a-z_]+:(?:\s|$)/.test(body);
    const folder = unquoted(yamlValue(body, "dir"));
    const commands = yamlItems(isShort ? body : yamlValue(body, "cmds") || yamlValue(body, "cmd")).map((item) =>
      item.startsWith("task:") ? `task ${item.split(/\s+/)[1]}` : fill(folder ? `cd "${folder}"\n${item}` : item),
    );
    return { commands, needs: yamlItems(yamlValue(body, "deps")).map((item) => item.replace(/^task:\s*/, "")) };
  };
  const goals = words.filter((word) => !word.includes("="));
  for (const goal of goals.length > 0 ? goals : ["default"]) if (!runTask(call, path, [goal], lookUp)) call.unknown();
}

export const tasks: Programs = {
  // e.g. composer install && composer test → pass
  composer: { run: composer, traits: TASK_RUNNER },
  // e.g. task --dry fresh → pass
  "task go-task": { run: task, traits: TASK_RUNNER },
  // e.g. poe test → pass
  poe: (call) => {
    const args = call.parse({ optionsFirst: true });
    if (args.has("-d --dry-run -h --help")) return;
    if (!runTomlTask(call, "pyproject.toml", "tool.poe.tasks", args.operands)) call.unknown();
  },
};
