import { code, descriptionOf, oneOf, page, table } from "./markdown.mjs";

const isMap = (schema) => typeof schema.additionalProperties === "object";

function typeOf(schema) {
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return oneOf(values.map((value) => code(JSON.stringify(value))));
  if (schema.anyOf) return oneOf(schema.anyOf.map(typeOf));
  if (schema.items)
    return schema.items.enum ? `list of ${typeOf(schema.items)}` : `list of ${schema.items.type ?? "object"}s`;
  if (schema.additionalProperties?.enum) return `object, with values of ${typeOf(schema.additionalProperties)}`;
  if (schema.maximum === undefined) return schema.type;
  const [least, most] = [schema.minimum, schema.maximum].map((limit) => limit?.toLocaleString("en"));
  return `${schema.type}, ${least === undefined ? "up" : `from ${least}`} to ${most}`;
}

function rowOf(path, key, { properties, required = [] }) {
  const schema = properties[key];
  const [meaning, stated] = descriptionOf(path, schema.description).split(" Default: ");
  const given = schema.default === undefined ? stated?.replace(/\.$/, "") : code(JSON.stringify(schema.default));
  return [code(key), typeOf(schema), required.includes(key) ? "required" : (given ?? ""), meaning];
}

const pathTo = (path, key) => (path ? `${path}.${key}` : key);

/** A table for each object at or below `path`. */
function sectionsOf(path, schema) {
  if (schema.items) return sectionsOf(`${path}[]`, schema.items);
  if (isMap(schema)) return sectionsOf(`${path}.<name>`, schema.additionalProperties);
  if (schema.oneOf) return variantSections(path, schema.oneOf);
  return schema.properties ? objectSections(path, schema, Object.keys(schema.properties)) : [];
}

function objectSections(path, schema, keys, title = path ? code(path) : "The top level") {
  const rows = keys.map((key) => rowOf(pathTo(path, key), key, schema));
  return [
    `## ${title}`,
    table(["Key", "Type", "Default", "Meaning"], rows),
    ...keys.flatMap((key) => sectionsOf(pathTo(path, key), schema.properties[key])),
  ];
}

/** The keys that all variants share come first, and only once. */
function variantSections(path, variants) {
  const keysOf = ({ properties }) => Object.keys(properties);
  const shared = keysOf(variants[0]).filter(
    (key) => key !== "type" && variants.every(({ properties }) => key in properties),
  );
  return [
    ...objectSections(path, variants[0], shared, `${code(path)}, of any type`),
    ...variants.flatMap((variant) => {
      const own = keysOf(variant).filter((key) => !shared.includes(key));
      return objectSections(path, variant, own, `${code(path)}, of type ${code(variant.properties.type.const)}`);
    }),
  ];
}

/** `schema` is the JSON Schema that editors get. */
export const configPage = (schema) =>
  page({ source: "src/system/config/schema.ts", title: "Config keys" }, [
    "This page lists every key of a config file. [Config](../config.md) says where the files are and how they combine. In a heading, `[]` stands for an item of a list, and `<name>` for a key that you choose.",
    ...sectionsOf("", schema),
  ]);
