// The settings format that most hosts share: JSON, with a `hooks` table of groups or of handlers.

import { type ParseError, parse as parseWithComments } from "jsonc-parser";
import type { HookEntry, Permissions, SettingsFormat } from "../protocol/host-settings.ts";
import { expecting } from "../system/expected.ts";
import { parseJson } from "../system/json.ts";
import { isRecord } from "../system/values.ts";
import { type Fields, fieldsOf } from "./fields.ts";

interface JsonSettings extends Pick<SettingsFormat, "whySkipped"> {
  readonly takesComments?: boolean;
  /** Held against the settings as compact JSON or, if the host could not read them, against their text. */
  readonly offSwitch?: RegExp;
  /** Whether the host accepts settings that are valid JSON. */
  accepts?(settings: Fields): boolean;
  permissionsOf?(settings: Fields): Permissions;
  /** Whether the host knows a handler by its place in the file. */
  readonly byPosition?: boolean;
}

/** The settings in a text; `undefined` if it holds no JSON object. */
export function parseSettings(text: string, takesComments = false): Fields | undefined {
  const errors: ParseError[] = [];
  // Deep nesting overflows the stack of the parser that takes comments.
  const settings: unknown = takesComments
    ? expecting("RangeError", () => parseWithComments(text.trim(), errors))
    : parseJson(text.trim());
  return isRecord(settings) && errors.length === 0 ? settings : undefined;
}

function handlersIn(hooks: unknown, byPosition: boolean | undefined): HookEntry[] {
  return Object.entries(fieldsOf(hooks)).flatMap(([event, groups]) =>
    [groups].flat().flatMap((group, groupIndex) =>
      (isRecord(group) ? [group.hooks ?? group].flat() : []).flatMap((handler, index) => {
        if (!isRecord(handler) || !isRecord(group)) return [];
        const position = byPosition ? [groupIndex, index] : [];
        return { text: JSON.stringify([event, group.matcher ?? "", Object.entries(handler).sort(), ...position]) };
      }),
    ),
  );
}

export const jsonSettings = ({
  takesComments,
  offSwitch,
  accepts,
  byPosition,
  whySkipped,
  permissionsOf,
}: JsonSettings): SettingsFormat => ({
  whySkipped,
  permissionsIn: permissionsOf && ((text) => permissionsOf(parseSettings(text, true) ?? {})),
  switchesOff(text) {
    const settings = parseSettings(text, takesComments);
    return offSwitch?.test(settings ? JSON.stringify(settings) : text) ?? false;
  },
  hooksIn(text, leniently) {
    const settings = parseSettings(text, takesComments);
    return settings && (leniently || (accepts?.(settings) ?? true)) ? handlersIn(settings.hooks, byPosition) : [];
  },
});
