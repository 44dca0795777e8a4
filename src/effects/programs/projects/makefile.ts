import type { Invocation } from "../../invocation.ts";
import { isKnown } from "../../marks.ts";
import { closingBracket, MakeVariables, splitOutside, wordsIn } from "./make-variables.ts";
import { textOf } from "./project-files.ts";

export interface Rule {
  readonly prerequisites: string[];
  /** Lines as written, since they are expanded only when they run. */
  readonly recipe: string[];
  /** Assignments that hold for this target alone. */
  readonly assignments: string[];
}

interface Branch {
  /** A condition that cannot be told leaves both of its branches active. */
  readonly active: boolean;
  readonly settled: boolean;
}

const MAX_FILES = 40;

/** The rules and variables of a makefile and of those that it includes. */
export class Makefile {
  readonly rules = new Map<string, Rule>();
  readonly variables: MakeVariables;
  readonly #call: Invocation;
  readonly #folder: string;
  readonly #files: string[] = [];
  #firstTarget: string | undefined;

  constructor(call: Invocation, folder: string) {
    this.#call = call;
    this.#folder = folder;
    this.variables = new MakeVariables(call, folder);
  }

  get defaultGoal(): string | undefined {
    return wordsIn(this.variables.expand("$(.DEFAULT_GOAL)")).find(isKnown) ?? this.#firstTarget;
  }

  include(name: string): void {
    const path = name.startsWith("/") ? name : `${this.#folder}/${name}`;
    if (this.#files.includes(name) || this.#call.disk.exists(path) === false) return;
    const isReadable = this.#files.length < MAX_FILES && this.#call.disk.kind(path) === "file";
    if (!isReadable) return this.variables.leaveOpen();
    this.#files.push(name);
    this.variables.fix("MAKEFILE_LIST", this.#files.join(" "));
    this.read(textOf(this.#call, path));
  }

  read(text: string): void {
    const lines = text.replace(/\\\n[ \t]*/g, " ").split("\n");
    const branches: Branch[] = [];
    let current: Rule[] = [];
    for (let index = 0; index < lines.length; index++) {
      const raw = lines[index] ?? "";
      const isActive = branches.every(({ active }) => active);
      if (raw.startsWith("\t") && current.length > 0) {
        if (isActive) for (const rule of current) rule.recipe.push(raw.slice(1));
        continue;
      }
      const line = raw.replace(/(?<!\\)#.*/, "").trim();
      const [, defined] = /^(?:(?:export|override)\s+)?define\s+([^\s=:]+)/.exec(line) ?? [];
      if (defined) {
        const start = index + 1;
        while (index < lines.length && lines[index]?.trim() !== "endef") index++;
        if (isActive) this.variables.assign(`${defined} = ${lines.slice(start, index).join("\n")}`);
      } else if (/^(?:ifn?eq|ifn?def|else|endif)\b/.test(line)) this.#branch(line, branches);
      else if (isActive && line !== "") current = this.#statement(line);
    }
  }

  #branch(line: string, branches: Branch[]): void {
    const previous = /^e/.test(line) ? branches.pop() : undefined;
    if (line.startsWith("endif")) return;
    const condition = line.replace(/^else\s*/, "");
    const isSkipped = previous?.settled || branches.some(({ active }) => !active);
    const holds = isSkipped ? false : condition === "" || this.#holds(condition);
    branches.push({ active: holds !== false, settled: isSkipped || holds === true });
  }

  #holds(condition: string): boolean | undefined {
    const [, negated, kind, operands = ""] = /^if(n?)(eq|def)\s*(.*)/.exec(condition) ?? [];
    const sides =
      kind === "def"
        ? [`$(${operands})`]
        : operands.startsWith("(")
          ? splitOutside(operands.slice(1, closingBracket(operands, 0)), ",")
          : operands.split(/["']\s+["']/).map((side) => side.replace(/^["']|["']$/, ""));
    const [left = "", right = ""] = sides.map((side) => this.variables.expand(side).trim());
    if (!isKnown(left + right)) return undefined;
    return (kind === "def" ? left !== "" : left === right) !== (negated === "n");
  }

  /** Returns the rules that the recipe lines after this one belong to. */
  #statement(line: string): Rule[] {
    const { variables } = this;
    const [, included] = /^(?:-|s)?include\s+(.*)/.exec(line) ?? [];
    if (included) for (const name of wordsIn(variables.expand(included))) this.include(name);
    if (included || variables.assign(line)) return [];

    const [head = "", ...tail] = splitOutside(line, ":");
    const targets = wordsIn(variables.expand(head));
    if (tail.length === 0) return [];
    const [needs = "", ...inline] = splitOutside(tail.join(":").replace(/^:/, ""), ";");
    const isAssignment = splitOutside(needs, "=").length > 1;
    const prerequisites = isAssignment ? [] : wordsIn(variables.expand(needs)).filter((word) => word !== "|");
    if (!isAssignment) this.#firstTarget ??= targets.find((target) => !/^\.|%/.test(target));
    return targets.map((target) => {
      const rule = this.rules.get(target) ?? { prerequisites: [], recipe: [], assignments: [] };
      this.rules.set(target, rule);
      rule.prerequisites.push(...prerequisites);
      if (isAssignment) rule.assignments.push(needs.trim());
      else if (inline.length > 0) rule.recipe.push(inline.join(";"));
      return rule;
    });
  }
}
