import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { dist } from "../support/product.ts";

const built = (name) => fs.readFileSync(path.join(dist, name), "utf8");

test("editors get each key's description and default, and the hook's bundle carries no description", () => {
  const descriptions = [];
  const schema = JSON.parse(built("config.schema.json"), (key, value) => {
    if (key === "description") descriptions.push(value);
    return value;
  });
  expect(schema.properties.undo.properties.days).toMatchObject({ default: 14, description: expect.any(String) });
  const hook = built("hook.cjs");
  expect(descriptions.filter((text) => hook.includes(text))).toEqual([]);
});
