import { peekText } from "../workspace/peek-text.ts";
import { secretsIn } from "../workspace/secrets/fields.ts";
import type { Secrets } from "../workspace/secrets/secrets.ts";
import { isSecretVariable } from "../workspace/secrets/variables.ts";
import type { Secret } from "./effect.ts";
import { unmarked } from "./marks.ts";
import type { Taint } from "./taint.ts";

const URL_PASSWORD = /^(\w[\w+.-]*:\/\/[^:/@\s]*:)(\S+)(@[^@\s]+)$/;
const ASSIGNMENT = /^(\s*(?:export\s+)?([\w.\-/:@]+)\s*=\s*)(.*?)(\s*)$/;
const MAX_LINES = 500;

/** A secret value as a mark. Of a URL only the password is hidden, so that masking just that part passes. */
function hide(value: string, secret: Secret, taint: Taint): string {
  const [, before = "", core = value, after = ""] = URL_PASSWORD.exec(value) ?? [];
  return before + taint.mark(secret, core) + after;
}

/** What an environment variable expands to. One with a secret's name may be set by a profile that hooks never see. */
export function variableText(name: string, value: string | undefined, taint: Taint): string | undefined {
  if (value === "" || !isSecretVariable(name, value)) return value && unmarked(value);
  const secret: Secret = { kind: "variable", name };
  return value === undefined ? taint.mark(secret) : hide(unmarked(value), secret, taint);
}

/** A secret file's text with its structure in the clear and the rest as marks. It always holds at least one. */
export function secretFileText(path: string, secrets: Secrets, taint: Taint): string {
  const secret: Secret = { kind: "file", path };
  const lines = unmarked(peekText(path) ?? "").split("\n");
  if (lines.length > MAX_LINES) return taint.mark(secret);
  const variables = secrets.variablesIn(path);
  const hidden = new Set(variables.flatMap((variable) => (variable.secret ? variable.name : [])));
  const harmless = new Set(variables.flatMap(({ name }) => (hidden.has(name) ? [] : name)));

  const text = lines
    .map((line) => {
      const unlessSecret = (): string => (secretsIn(line, "", "dotenv").length > 0 ? taint.mark(secret, line) : line);
      if (/^\s*(?:#.*|\[[\w .-]+\])?\s*$/.test(line)) return unlessSecret();
      const [, start = "", name = "", value = "", end = ""] = ASSIGNMENT.exec(line) ?? [];
      // A line of base64 ends in `=` too.
      if (!start || name.length > 60 || /^=*$/.test(value) !== (value === "" && harmless.has(name)))
        return taint.mark(secret, line);
      if (harmless.has(name)) return unlessSecret();
      const quote = /^(["']).*\1$/.exec(value)?.[1] ?? "";
      return start + quote + hide(quote ? value.slice(1, -1) : value, secret, taint) + quote + end;
    })
    .join("\n");
  return taint.secretsIn(text).length > 0 ? text : taint.mark(secret);
}
