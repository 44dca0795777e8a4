import { dirname } from "node:path";
import { shellQuote } from "../../../system/text.ts";
import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import type { Programs } from "../program.ts";
import { once } from "../shell/shells.ts";
import { splitWords, takeAssignments } from "../shell/wrappers.ts";
import { TASK_RUNNER } from "../traits.ts";
import { dotenvFiles } from "./dotenv.ts";
import { findUp, textOf } from "./project-files.ts";

interface Recipe {
  readonly parameters: readonly string[];
  readonly dependencies: string;
  readonly body: readonly string[];
}

const RECIPE = /^@?([\w-]+)((?:"[^"\n]*"|'[^'\n]*'|[^:\n])*):(?!=)([^#\n]*).*((?:\n(?:[ \t].*|$))*)/gm;
const VARIABLE = /^(export\s+|alias\s+)?([\w-]+)\s*:=\s*(.*)/gm;
const TERM = /\s*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([\w-]+)(?:\(([^()]*)\))?|(\/)|\+|#.*|(\S))/g;

class Justfile {
  readonly recipes = new Map<string, Recipe>();
  /** Expressions as written, by name. */
  readonly variables = new Map<string, string>();
  readonly #aliases = new Map<string, string>();
  readonly #exported: string[] = [];
  readonly #call: Invocation;
  readonly #folder: string;
  readonly #text: string;

  constructor(call: Invocation, text: string, folder: string) {
    this.#call = call;
    this.#folder = folder;
    this.#text = text;
    for (const [, keyword = "", name = "", expression = ""] of text.matchAll(VARIABLE)) {
      (keyword.startsWith("alias") ? this.#aliases : this.variables).set(name, expression.trim());
      if (keyword.startsWith("export")) this.#exported.push(name);
    }
    for (const [, name = "", parameters = "", dependencies = "", body = ""] of text.matchAll(RECIPE)) {
      const lines = body.replace(/\\\n/g, " ").trim().split(/\n\s*/);
      this.recipes.set(name, { parameters: splitWords(parameters), dependencies, body: lines });
    }
  }

  /** Runs a recipe, which takes its arguments off the front of `words`. */
  run(spelt: string, words: string[]): void {
    const name = this.#aliases.get(spelt) ?? spelt;
    const recipe = this.recipes.get(name);
    if (!recipe) return this.#call.unknown();
    const locals = new Map<string, string>();
    const exported = [...this.#exported];
    for (const parameter of recipe.parameters) {
      const [, variadic, dollar, key = "", fallback = ""] = /^([*+]?)(\$?)([\w-]*)=?(.*)/s.exec(parameter) ?? [];
      locals.set(key, words.splice(0, variadic ? words.length : 1).join(" ") || fallback);
      if (dollar) exported.push(key);
    }
    once(this.#call, this.#folder, `just ${name}`, () => {
      for (const [, first, args = "", bare = ""] of recipe.dependencies.matchAll(/\(([\w-]+)([^)]*)\)|([\w-]+)/g)) {
        const values = (args.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((arg) => this.#evaluate(arg, locals));
        this.run(first ?? bare, values);
      }
      this.#runBody(recipe, locals, exported);
    });
  }

  #runBody({ body }: Recipe, locals: ReadonlyMap<string, string>, exported: readonly string[]): void {
    const call = this.#call;
    const lines = body.map((line) => line.replace(/\{\{(.*?)\}\}/g, (_, inner) => this.#evaluate(inner, locals)));
    const env = {
      ...(/^set\s+dotenv-load(?!.*false)/m.test(this.#text) && dotenvFiles(call, [`${this.#folder}/.env`])),
      ...Object.fromEntries(exported.map((key) => [key, this.#evaluate(key, locals)])),
    };
    const launch = { cwd: this.#folder, env };
    const [, interpreter] = /^#!\s*(.*)/.exec(lines[0] ?? "") ?? [];
    if (interpreter) call.exec(splitWords(interpreter), { ...launch, stdin: lines.join("\n") });
    else for (const line of lines) call.script(line.replace(/^[@-]+/, ""), launch);
  }

  #evaluate(expression: string, locals: ReadonlyMap<string, string>, outer: readonly string[] = []): string {
    const call = this.#call;
    const terms = [...expression.matchAll(TERM)];
    if (terms.some((term) => term[7] !== undefined)) return UNKNOWN;
    const values = terms.map(([, double, single, command, name, args, slash]) => {
      if (command) return call.capture((stdout) => call.script(command, { cwd: this.#folder, stdout })).trimEnd();
      if (name === undefined) return double ?? single ?? slash ?? "";
      if (args !== undefined) {
        const inputs = args.split(",").map((arg) => this.#evaluate(arg, locals, outer));
        return this.#apply(name, inputs);
      }
      const definition = outer.includes(name) ? undefined : this.variables.get(name);
      return locals.get(name) ?? (definition ? this.#evaluate(definition, new Map(), [...outer, name]) : UNKNOWN);
    });
    return values.join("");
  }

  #apply(name: string, [first = "", second]: readonly string[]): string {
    const { scope } = this.#call;
    if (/^env(?:_var(?:_or_default)?)?$/.test(name)) return scope.get(first) ?? second ?? UNKNOWN;
    if (/^home_dir/.test(name)) return scope.get("HOME") ?? UNKNOWN;
    if (/^(?:justfile|source)_dir/.test(name)) return this.#folder;
    return name === "quote" ? shellQuote(first) : name === "just_executable" ? "just" : UNKNOWN;
  }
}

const RUNS_NOTHING = `-n --dry-run -l --list -s --show --summary --dump --evaluate --variables --fmt --init --choose
  -e --edit -h --help -V --version`;

function just(call: Invocation): void {
  const args = call.parse({ valued: "-f --justfile -d --working-directory --shell --color -E", optionsFirst: true });
  if (args.has(RUNS_NOTHING)) return;
  const path = args.value("-f --justfile") ?? findUp(call, "justfile Justfile .justfile");
  if (path === undefined) return call.unknown();
  const folder = call.disk.absolute(args.value("-d --working-directory") ?? dirname(path));
  const justfile = new Justfile(call, textOf(call, path), folder);
  const { env: given, argv: words } = takeAssignments(args.operands);
  for (const [name, value] of Object.entries(given)) justfile.variables.set(name, `'${value}'`);
  if (words.length === 0) words.push(...[...justfile.recipes.keys()].slice(0, 1));
  while (words.length > 0) justfile.run(words.shift() ?? "", words);
}

export const justfiles: Programs = {
  // e.g. just store=dist purge → pass
  just: { run: just, traits: { ...TASK_RUNNER, described: true } },
};
