import { member } from "./methods.ts";
import type { Process } from "./process.ts";
import { splitAt, type Tokens } from "./token.ts";
import type { Value } from "./values.ts";

export const reference = (name: string): Value => ({ type: "reference", name });

/** A module by the name that the tables know it by. */
export const moduleNamed = (name: string): Value => reference(name.replace(/^(?:node|npm):|\/promises$|-extra$/g, ""));

/** A reference to a constant, such as `os.environ`, is that constant. */
export function resolved(value: Value, process: Process): Value {
  return (value.type === "reference" && process.library.constants.get(value.name)?.(process)) || value;
}

export function memberOf(self: Value, name: string, process: Process): Value {
  if (self.type !== "reference") return member(self, name, process);
  return /^(?:promises|default)$/.test(name) ? self : resolved({ ...self, name: `${self.name}.${name}` }, process);
}

/** Binds a name, or the names in a pattern such as `a, b`, `[a, b]` or `{ a, b: c }`. */
export function bind(pattern: Tokens, value: Value, process: Process): void {
  const parts = splitAt(pattern, ",");
  const [first] = pattern;
  const unpack = (targets: readonly Tokens[]): void => {
    for (const [index, target] of targets.entries()) bind(target, member(value, String(index), process), process);
  };
  if (parts.length > 1) unpack(parts);
  else if (first?.type === "name") process.variables.set(first.text, value);
  else if (first?.type !== "group") {
    if (pattern[1]) process.variables.set(pattern[1].text, process.blur(value));
  } else if (first.text !== "{") unpack(splitAt(first.tokens, ","));
  else {
    const properties = first.tokens.filter(({ text }) => text !== ";");
    for (const [key, separator, ...target] of splitAt(properties, ",")) {
      const isRenamed = separator?.text === ":" || separator?.text === "as";
      if (key) bind(isRenamed ? target : [key], memberOf(value, key.text, process), process);
    }
  }
}

const dotted = (tokens: Tokens): string => tokens.map(({ text }) => text).join("");

/** Python's `import a.b as c` and `from a import b as c`. */
export function importPython(tokens: Tokens, process: Process): void {
  const at = tokens.findIndex(({ text }) => text === "import");
  const prefix = at > 0 ? `${dotted(tokens.slice(1, at))}.` : "";
  const names = tokens.slice(at + 1).flatMap((token) => (token.type === "group" ? token.tokens : token));
  for (const item of splitAt(names, ",")) {
    const [name = [], alias = name] = splitAt(item, "as");
    if (dotted(name) !== "*") process.variables.set(dotted(alias), reference(prefix + dotted(name)));
    else {
      for (const known of process.library.functions.keys())
        if (known.startsWith(prefix)) process.variables.set(known.slice(prefix.length), reference(known));
    }
  }
}
