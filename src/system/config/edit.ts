// Changes a config file for the person. Its comments, its layout and what is trusted of it stay as they are.
import fs from "node:fs";
import { join } from "node:path";
import {
  applyEdits,
  type FormattingOptions,
  findNodeAtLocation,
  format,
  type JSONPath,
  modify,
  parseTree,
} from "jsonc-parser";
import { lstat, realPath, writeAtomically } from "../files.ts";
import { isWithin } from "../paths.ts";
import type { Place } from "../place.ts";
import { describeMistake, readConfigFile, userConfigFile } from "./load.ts";
import { needsTrust } from "./merge.ts";
import { parseConfig } from "./parse.ts";
import type { ConfigFile, Gate } from "./schema.ts";
import { PROJECT_FILES, pinFiles, pinnedFiles } from "./trust.ts";

/** The file cannot take a change, for a reason that the person can mend. */
export class CannotEdit extends Error {}

/** Gives a config's new text, from its text and what that holds. */
export type Edit = (text: string, config: ConfigFile) => string;

const COMMENT_ON_LINE = /^([ \t]*,)?((?:[ \t]*\/\*.*?\*\/)*(?:[ \t]*\/\/.*)?)/;

function layoutOf(text: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  return { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
}

/** An index of -1 adds the item. `modify` alone would put it between the last entry and that entry's comment. */
export function withItem(text: string, path: JSONPath, item: unknown): string {
  const formattingOptions = layoutOf(text);
  const [edit] = modify(text, path, item, {});
  const [rest = "", comma = "", comment] = COMMENT_ON_LINE.exec(text.slice(edit?.offset)) ?? [];
  if (!edit?.content.startsWith(",") || !comment)
    return applyEdits(text, modify(text, path, item, { formattingOptions }));
  const before = text.slice(0, edit.offset);
  const indent = /^[ \t]*/.exec(before.slice(before.lastIndexOf("\n") + 1))?.[0];
  const head = `${before},${comment}${text.includes("\r\n") ? "\r\n" : "\n"}${indent}`;
  const added = edit.content.slice(1) + comma.trim();
  const whole = head + added + text.slice(edit.offset + rest.length);
  return applyEdits(whole, format(whole, { offset: head.length, length: added.length }, formattingOptions));
}

/** Adds a gate, in place of one of its name. */
export const withGate =
  (gate: Gate): Edit =>
  (text, { gates = [] }) =>
    withItem(text, ["gates", gates.findIndex(({ name }) => name === gate.name)], gate);

/** Matches the comma after a value, with the comments before it in a group. */
const COMMA = /^((?:\s|\/\/.*\n|\/\*[\s\S]*?\*\/)*),/;

/** Takes an item out of its list, with one comma. `modify` would take the comments around it too. */
export function withoutItem(text: string, path: JSONPath): string {
  const item = findNodeAtLocation(
    parseTree(text, [], { allowTrailingComma: true }) ?? { type: "null", offset: 0, length: 0 },
    path,
  );
  if (!item) return text;
  const previous = item.parent?.children?.[Number(path.at(-1)) - 1];
  const gapAt = previous ? previous.offset + previous.length : item.offset;
  const [before, after] = [text.slice(0, item.offset), text.slice(item.offset + item.length)];
  const head = COMMA.test(after) ? before : before.slice(0, gapAt) + before.slice(gapAt).replace(COMMA, "$1");
  const tail = after.replace(COMMA, "$1");
  return /^[ \t]*\r?\n/.test(tail) ? head.replace(/\r?\n[ \t]*$/, "") + tail : head + tail;
}

const byteOrderMarkOf = (file: string): string =>
  lstat(file) && fs.readFileSync(file, "utf8").startsWith("\uFEFF") ? "\uFEFF" : "";

interface Editing {
  readonly file: string;
  readonly edits: readonly Edit[];
  readonly ruleIds: readonly string[];
  /**
   * For a change that counts only in a trusted file: whether the person has thereby trusted it, or has yet to. Nothing
   * else in the file that needs trust gets it by that.
   */
  readonly trust?: "given" | "awaited";
}

function edited(text: string, { edits, ruleIds }: Editing): string {
  const configIn = (current: string): ConfigFile => {
    const parsed = parseConfig(current, ruleIds);
    if ("value" in parsed) return parsed.value;
    throw new CannotEdit(`Nothing was changed: ${parsed.mistake.cause.en.replace(/^[\w.]+?\.\d+\./, "its ")}.`);
  };
  const isBlank = "value" in parseConfig(`${text}\n{}`, ruleIds);
  const start = isBlank ? `${text}${text && "\n"}{}\n` : text;
  const result = edits.reduce((current, edit) => edit(current, configIn(current)), start);
  configIn(result);
  return result;
}

/** Makes the same edits to a project's file and to its trusted version. Returns whether the two are then the same. */
export function editConfig(place: Place, editing: Editing): { readonly isTrusted: boolean } {
  const { file, ruleIds, trust } = editing;
  const name =
    file === userConfigFile(place) ? undefined : PROJECT_FILES.find((each) => join(place.project, each) === file);
  const target = realPath(file);
  if (name && !isWithin(target, place.project)) throw new CannotEdit(`${name} leads out of the project, to ${target}.`);
  const current = readConfigFile(file, ruleIds);
  if (current && "mistake" in current) throw new CannotEdit(describeMistake(file, current.mistake, place));

  const pinned = pinnedFiles(place);
  const written = edited(current?.text ?? "", editing);
  const isTrustedToo = trust ? trust === "given" : name !== undefined && name in pinned;
  // What only tightens was in force without trust, so it leaves the person nothing to review.
  const harmless = current && !needsTrust(current.value) ? current.text : undefined;
  const trusted = name && isTrustedToo ? edited(pinned[name] ?? harmless ?? "", editing) : undefined;
  const pins = name && trusted !== undefined && { ...pinned, [name]: trusted };
  if (pins) pinFiles(place, pins);
  try {
    writeAtomically(target, byteOrderMarkOf(target) + written, (lstat(target)?.mode ?? (name ? 0o644 : 0o600)) & 0o777);
  } catch (error) {
    if (pins) pinFiles(place, pinned); // or a gate would run that no file shows
    throw error;
  }
  return { isTrusted: written === trusted };
}
