import { parseJson } from "../../../system/json.ts";
import { valueAt } from "../../../system/values.ts";
import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import { Args } from "../../options/args.ts";
import type { Programs } from "../program.ts";
import { environment } from "../shell/variables.ts";
import { filtered } from "./lines.ts";

/** A filter that ends by reducing its input to names or a size shows none of the values. */
const SHAPE_ONLY =
  /(?:^|\|)\s*(?:keys(?:_unsorted)?(?:\[\])?|length|type|empty|paths|has\(.*\)|\.key|map_values\(type\))\s*$/;

/** Sets, extends or deletes one member, and leaves the rest of the document as it was. */
const UPDATE = /^\s*(?:(\.[\w."[\]-]+)\s*(\+=|[-|]?=)(?!=)|del\((\.[\w."[\]-]+)\)\s*$)/;

function memberOf(json: string, filter: string, isRaw: boolean): string | undefined {
  const [, path, fallback] = /^\s*((?:\.\w+)+)\s*(\/\/\s*empty)?\s*$/.exec(filter) ?? [];
  const input = parseJson(json);
  if (path === undefined || input === undefined) return undefined;
  const value = valueAt(input, ...path.split(".").slice(1));
  if (value === undefined && fallback) return "";
  return `${isRaw && typeof value === "string" ? value : JSON.stringify(value ?? null)}\n`;
}

function jq(call: Invocation): void {
  const isPair = (word: string | undefined): boolean => /^--(?:arg|argjson|slurpfile|rawfile)$/.test(word ?? "");
  const words = call.args.filter((_, index) => ![0, 1, 2].some((back) => isPair(call.args[index - back])));
  const args = new Args(words, { valued: "--indent -f --from-file -o -p" });
  const operands = args.operands.filter((word, index) => index > 0 || !/^(?:e|eval)$/.test(word));
  // `yq` needs no filter before a file.
  const hasFilter = call.name !== "yq" || operands.length > 1 || call.disk.kind(operands[0] ?? "") !== "file";
  const [filter = ".", ...paths] = hasFilter ? operands : [".", ...operands];
  const { taint } = call.analysis;

  if (call.name === "yq" && args.has("-i --inplace --in-place")) {
    for (const path of paths) call.disk.write(path, UNKNOWN, "edit");
    return;
  }
  const variable = /(?:^|[\s(|])(?:env|\$ENV)\b(?:\.(\w+))?/.exec(filter);
  const fromEnvironment = !variable ? "" : variable[1] ? (call.scope.get(variable[1]) ?? "") : environment(call);
  const added = taint
    .blur(fromEnvironment + call.args.filter((word) => !words.includes(word)).join(""))
    .replace(UNKNOWN, "");
  const input = args.has("-n --null-input") && !/\binputs?\b/.test(filter) ? "" : call.input(paths);
  if (SHAPE_ONLY.test(filter)) return call.print(UNKNOWN);

  // For the rules, a document with one other member changed is as good as unchanged.
  const [, assigned, operator, deleted] = UPDATE.exec(filter) ?? [];
  const sparesHooks =
    !/hook/i.test(filter) || (operator === "+=" && assigned?.startsWith(".hooks.") && !filter.includes("|"));
  if (filter.trim() === "." || ((assigned ?? deleted) && sparesHooks)) return call.print(input + added);
  call.print(filtered(call, input, (text) => memberOf(text, filter, args.has("-r --raw-output"))) + added);
}

export const jqs: Programs = {
  // e.g. jq -Rn inputs .env → secrets.show
  "jq gojq jaq yq tomlq": { run: jq, traits: { described: true, reads: "!-i|--inplace|--in-place" } },
};
