import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import * as v from "valibot";
import { isTooDeep, MAX_DEPTH } from "../json.ts";
import { type Phrase, verbatim } from "../language.ts";
import { nearest, oneLine } from "../text.ts";
import { isRecord } from "../values.ts";
import { type ConfigFile, configFileSchema } from "./schema.ts";
import * as words from "./words.ts";

export type Parsed = { readonly value: ConfigFile } | { readonly mistake: words.Mistake };

type Path = (string | number)[];

export const MAX_CONFIG_LENGTH = 1024 * 1024;
const MAX_MISTAKES = 5;

interface Fault {
  readonly path: Path;
  explain(): Phrase;
}

/** Reads a config file's text: JSON with comments and trailing commas. `ruleIds` are the rules that may be named. */
export function parseConfig(text: string, ruleIds: readonly string[]): Parsed {
  const lineAt = (offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
  const at = (offset: number, cause: Phrase): Parsed => ({ mistake: { line: lineAt(offset), cause } });
  if (text.length > MAX_CONFIG_LENGTH) return at(0, words.TOO_LARGE);

  if (isTooDeep(text)) return at(0, words.tooDeep(MAX_DEPTH));

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) return at(errors[0].offset, words.invalidJson(inWords(printParseErrorCode(errors[0].error))));
  if (!tree) return { value: {} };
  if (tree.type !== "object") return at(tree.offset, words.NO_OBJECT);
  const repeated = repeatedKey(tree);
  if (repeated) return at(repeated.offset, words.givenTwice(oneLine(String(repeated.value))));

  const data: unknown = getNodeValue(tree);
  const { output, issues = [] } = v.safeParse(configFileSchema, data);
  const [first, ...others] = [...faultsIn(issues), ...unknownRules(data, ruleIds)]
    .slice(0, MAX_MISTAKES)
    .map(({ path, explain }) => ({ line: lineAt(offsetOf(tree, path)), cause: explain() }));
  if (!first) return { value: output as ConfigFile };
  return { mistake: others.length > 0 ? { ...first, others } : first };
}

const pathOf = (issue: v.GenericIssue): Path => (issue.path ?? []).map(({ key }) => key as string | number);

/** The schema reports only the first unknown key of an object, so this looks at the rest. */
function unknownKeys(issue: v.GenericIssue): Fault[] {
  const parent = pathOf(issue).slice(0, -1);
  const known = keysAt(configFileSchema, parent);
  return Object.keys(issue.path?.at(-1)?.input ?? {})
    .filter((key) => key === issue.input || (known.length > 0 && !known.includes(key)))
    .map((key) => ({
      path: [...parent, key],
      explain() {
        const meant = nearest(key, known, Math.max(key.length / 2, 2));
        return words.unknownKey(oneLine([...parent, key].join(".")), meant);
      },
    }));
}

function faultsIn(issues: readonly v.GenericIssue[]): Fault[] {
  const strangers = issues.filter(({ expected }) => expected === "never");
  const objectOf = (issue: v.GenericIssue): unknown => issue.path?.at(-1)?.input;
  const misspelt = new Set(strangers.map(objectOf));
  // A misspelt key also leaves the right one missing, and the spelling is the more useful thing to hear of.
  const rest = issues.filter(
    (issue) => issue.expected !== "never" && !(issue.received === "undefined" && misspelt.has(objectOf(issue))),
  );
  return [
    ...strangers.flatMap(unknownKeys),
    ...rest.map((issue) => ({ path: pathOf(issue), explain: () => explain(issue) })),
  ];
}

function unknownRules(data: unknown, ruleIds: readonly string[]): Fault[] {
  const verdicts = isRecord(data) && isRecord(data.rules) && data.rules.verdicts;
  return Object.keys(isRecord(verdicts) ? verdicts : {})
    .filter((id) => !ruleIds.includes(id))
    .map((id) => ({
      path: ["rules", "verdicts", id],
      explain: () => words.unknownRule(oneLine(id), nearest(id, ruleIds)),
    }));
}

const inWords = (code: string): string => code.replace(/(?<=.)[A-Z]/g, " $&").toLowerCase();

/** JSON lets the later of two keys win in silence, which would drop a rule that someone wrote. */
function repeatedKey(node: Node): Node | undefined {
  const keys = node.type === "object" ? (node.children ?? []).flatMap((property) => property.children?.[0] ?? []) : [];
  const seen = new Set<unknown>();
  const twice = keys.find(({ value }) => seen.has(value) || !seen.add(value));
  return twice ?? (node.children ?? []).map(repeatedKey).find(Boolean);
}

function offsetOf(tree: Node, path: Path): number {
  const node = findNodeAtLocation(tree, path);
  if (!node) return offsetOf(tree, path.slice(0, -1));
  return node.parent?.type === "property" ? node.parent.offset : node.offset;
}

function explain(issue: v.GenericIssue): Phrase {
  const name = oneLine(pathOf(issue).join("."));
  if (issue.kind === "validation") return verbatim(`${name} ${issue.message}`);
  if (issue.received === "undefined") return words.missing(name);
  return words.wrongType(name, String(issue.expected), oneLine(issue.received, 40));
}

/** The keys that the schema allows in the object at `path`. */
function keysAt(schema: unknown, path: Path): string[] {
  if (!isRecord(schema)) return [];
  if (schema.wrapped) return keysAt(schema.wrapped, path);
  const entries = isRecord(schema.entries) ? schema.entries : {};
  const [step, ...rest] = path;
  return step === undefined ? Object.keys(entries) : keysAt(schema.item ?? entries[step], rest);
}
