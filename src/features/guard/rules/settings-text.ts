// What the text of an agent's settings says about hooks. `role` is the file's usual name, such as `.codex/hooks.json`.
import { type ParseError, parse as parseWithComments } from "jsonc-parser";
import { expecting } from "../../../system/expected.ts";
import { parseJson } from "../../../system/json.ts";
import { isRecord } from "../../../system/values.ts";

const SWITCHES = [
  /"(?:disableAllHooks|allowManagedHooksOnly)"\s*:\s*true/,
  /"CLAUDE_CODE_(?:SAFE_MODE|SIMPLE)"\s*:/,
  /"hooksConfig"\s*:\s*\{[^}]*(?:"enabled"\s*:\s*false|"disabled"\s*:\s*\[\s*")/,
  /"extensions"\s*:\s*\[(?:[^\]]*,)?\s*"[-!](?:[^"]*pawl|[^"]*\*(?:\.js)?")/,
  /(?:^|[{,])\s*(?:features\.)?"?(?:codex_)?hooks"?\s*=\s*false|^\s*allow_managed_hooks_only\s*=\s*true/m,
];

export const isPawls = (hook: string): boolean => /\.pawl[\\/]+hook|pawl\S* hook /.test(hook);

/** The settings as their host reads them; `undefined` if it would skip the file. */
function parse(text: string, role: string): Record<string, unknown> | undefined {
  const errors: ParseError[] = [];
  const mayHaveComments = /gemini|cursor|copilot/.test(role);
  // Deep nesting overflows the stack of the parser that takes comments.
  const settings: unknown = mayHaveComments
    ? expecting("RangeError", () => parseWithComments(text.trim(), errors))
    : parseJson(text.trim());
  if (!isRecord(settings) || errors.length > 0) return undefined;
  return role === ".cursor/hooks.json" && settings.version !== 1 ? undefined : settings;
}

export function switchesOff(text: string, role = ""): boolean {
  const settings = parse(text, role);
  const plain = settings ? JSON.stringify(settings) : text;
  return SWITCHES.some((pattern) => pattern.test(plain));
}

/** Codex runs only the hooks that it has on record as trusted, and Gemini CLI runs them only in trusted folders. */
function trustIn(text: string, role: string): string[] | undefined {
  if (role === ".gemini/trustedFolders.json")
    return [JSON.stringify(parse(text, role) ?? {})].filter((all) => all !== "{}");
  if (!role.endsWith(".toml")) return undefined;
  const tables = text.split(/^(?=[ \t]*\[)/m).filter((table) => /^\s*\[+\s*hooks\b/.test(table));
  return tables.map((table) =>
    table
      .replace(/^\s*#.*$/gm, "")
      .replace(/\s+/g, " ")
      .trim(),
  );
}

/** One line for each handler, holding everything that decides whether and when it runs. */
export function hooksIn(text: string, role = ""): string[] {
  const trust = trustIn(text, role);
  if (trust) return trust;
  const hooks = parse(text, role)?.hooks;
  return Object.entries(isRecord(hooks) ? hooks : {}).flatMap(([event, groups]) =>
    [groups].flat().flatMap((group, groupIndex) =>
      (isRecord(group) ? [group.hooks ?? group].flat() : []).flatMap((handler, index) => {
        if (!isRecord(handler) || !isRecord(group)) return [];
        // Codex trusts a hook by its position.
        const position = role === ".codex/hooks.json" ? [groupIndex, index] : [];
        return JSON.stringify([event, group.matcher ?? "", Object.entries(handler).sort(), ...position]);
      }),
    ),
  );
}
