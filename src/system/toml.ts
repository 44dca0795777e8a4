import { parse, TomlError } from "smol-toml";

/** The values in a TOML text; `undefined` if it is not valid. */
export function parseToml(text: string): Record<string, unknown> | undefined {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (error instanceof TomlError) return undefined;
    throw error;
  }
}
