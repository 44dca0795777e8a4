// Codex skips its whole hooks.json over one mistake in it, anyone's. These are the ones that 0.177.3 was seen to do that for.

import { getNodeValue, type Node } from "jsonc-parser";
import * as v from "valibot";
import { oneLine } from "../../system/text.ts";
import { mistakeFrom, type SetupError } from "../install/installer.ts";
import { byteOrderMark, membersOf, mistakeAt, parseObject } from "../install/json-text.ts";
import { each, firstMistake, objectWith } from "../install/schema.ts";

const EVENTS =
  "SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse Stop SubagentStart SubagentStop " +
  "PreCompact PostCompact SessionEnd Interrupt PreModelRequest PostModelRequest";

const WHOLE = "must be a whole number";
const whole = v.nullable(v.pipe(v.number(), v.integer(WHOLE), v.minValue(0, WHOLE)));
const text = v.nullable(v.string());

const handler = v.variant("type", [
  v.looseObject({
    type: v.literal("command"),
    command: v.string(),
    ...each("timeout additionalContextLimit", v.optional(whole)),
    ...each("statusMessage commandWindows", v.optional(text)),
    async: v.optional(v.boolean()),
    onFailure: v.nullish(v.picklist(["block", "continue"])),
  }),
  v.looseObject({ type: v.literal("mcp_tool"), server: v.string(), tool: v.string() }),
  v.looseObject({ type: v.picklist(["prompt", "agent"]) }),
]);

const groups = v.array(objectWith({ matcher: text, hooks: v.array(handler) }));

const settings = objectWith({ description: text, hooks: objectWith(each(EVENTS, groups)) });

/** Codex passes over a key that it does not know, however often that comes. */
const KNOWN_KEY = new RegExp(`^(?:hooks|matcher|type|command|timeout|${EVENTS.replaceAll(" ", "|")})$`);

function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const keys = type === "object" ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const known = keys.filter(({ value }) => KNOWN_KEY.test(value));
  const repeated = known.find((key) => known.find(({ value }) => value === key.value) !== key);
  return repeated ?? children.map(repeatedKey).find(Boolean);
}

/** The first mistake for which Codex would skip the file. */
export function fatalMistake(source: string): SetupError | undefined {
  const root = parseObject(source);
  const [unknown, value] = [...membersOf(root)].find(([key]) => key !== "hooks" && key !== "description") ?? [];
  if (value) return mistakeAt(source, value.offset, `the key "${oneLine(unknown ?? "")}" must go`);
  const repeated = repeatedKey(root);
  if (repeated) return mistakeAt(source, repeated.offset, `the key "${repeated.value}" is there twice`);
  return byteOrderMark(source) ?? firstMistake(settings, source, root, getNodeValue(root));
}

export const whySkipped = (text: string): string | undefined => mistakeFrom(() => fatalMistake(text));
