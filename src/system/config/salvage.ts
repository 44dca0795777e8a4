// What still counts of a config file that has a mistake: each restriction that is valid by itself.
import { getNodeValue, type Node, parseTree } from "jsonc-parser";
import * as v from "valibot";
import { isTooDeep } from "../json.ts";
import { pathPattern, text } from "./fields.ts";
import { commandRule, fileRule, remarks, selectsCommands, toolRule } from "./own-rules.ts";
import { MAX_CONFIG_LENGTH } from "./parse.ts";
import { type ConfigFile, stricter, type Verdict, verdict } from "./schema.ts";

/** An object's keys and values. A key that is given twice is there twice, so neither value is lost. */
function entriesOf(node: Node | undefined): [string, Node][] {
  const properties = node?.type === "object" ? (node.children ?? []) : [];
  return properties.flatMap(({ children: [key, value] = [] }): [string, Node][] =>
    key && value ? [[key.value, value]] : [],
  );
}

const valuesAt = (objects: readonly (Node | undefined)[], key: string): Node[] =>
  objects.flatMap(entriesOf).flatMap(([name, value]) => (name === key ? value : []));

const DISPENSABLE = [...Object.keys(remarks), "unless", "except", "direct"];

/** A rule holds without its unknown keys, and without any remark or exception that is not valid. */
function lenient<Entries extends v.ObjectEntries>({
  entries,
}: {
  entries: Entries;
}): v.ObjectSchema<Entries, undefined> {
  const eased = Object.entries(entries).map(([key, schema]) => [
    key,
    DISPENSABLE.includes(key) ? v.fallback(schema, undefined) : schema,
  ]);
  return v.object(Object.fromEntries(eased));
}

/** `source` may hold anything. Where it is not JSON, the parser goes on after the mistake as best it can. */
export function salvage(source: string, ruleIds: readonly string[]): ConfigFile {
  if (source.length > MAX_CONFIG_LENGTH || isTooDeep(source)) return {};
  const rules = valuesAt([parseTree(source, [], { allowTrailingComma: true })], "rules");

  const validItems = <Schema extends v.GenericSchema>(key: string, schema: Schema): v.InferOutput<Schema>[] =>
    valuesAt(rules, key)
      .flatMap(getNodeValue)
      .flatMap((item) => {
        const { success, output } = v.safeParse(schema, item);
        return success ? [output] : [];
      });

  const verdicts: Record<string, Verdict> = {};
  for (const [id, { value }] of valuesAt(rules, "verdicts").flatMap(entriesOf)) {
    if (ruleIds.includes(id) && v.is(verdict, value)) verdicts[id] = stricter(value, verdicts[id]);
  }
  return {
    rules: {
      verdicts,
      protect: validItems("protect", pathPattern),
      secrets: validItems("secrets", pathPattern),
      branches: validItems("branches", text),
      commands: validItems("commands", lenient(commandRule)).filter(selectsCommands),
      files: validItems("files", lenient(fileRule)),
      tools: validItems("tools", lenient(toolRule)),
    },
  };
}
