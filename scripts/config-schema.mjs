// The descriptions in the config's schema go to editors and to the reference, and stay out of the command's bundles.
import fs from "node:fs";
import { toJsonSchema } from "@valibot/to-json-schema";

/** Writes each value of `defaults` into the key that it belongs to. */
function addDefaults({ properties = {} }, defaults) {
  for (const [key, schema] of Object.entries(properties)) {
    const value = defaults[key];
    if (schema.properties) addDefaults(schema, value ?? {});
    else if (value !== undefined && typeof value !== "object") schema.default = value;
  }
}

/** `config.schema.json`, from the exports of `src/system/config/schema.ts`. */
export function jsonSchemaOf({ configFileSchema, DEFAULTS }) {
  const schema = toJsonSchema(configFileSchema, { ignoreActions: ["check"] });
  addDefaults(schema, DEFAULTS);
  return { title: "Pawl config", ...schema, allowTrailingCommas: true, allowComments: true };
}

const DESCRIPTION = /(?<=\b(?:optional|required)Key\(\s*)"(?:[^"\\]|\\.)*"/g;

/** An esbuild plugin. A key whose description is empty gets no wrapper to hold one. */
export const withoutDescriptions = {
  name: "without-descriptions",
  setup: ({ onLoad }) =>
    onLoad({ filter: /src[\\/]system[\\/]config[\\/].*\.ts$/, namespace: "file" }, ({ path }) => ({
      contents: fs.readFileSync(path, "utf8").replace(DESCRIPTION, '""'),
      loader: "ts",
    })),
};
