// Installs for any host, and stands in for what its person or program would do next.
import fs from "node:fs";
import path from "node:path";
import { identityOf } from "../../src/hosts/codex/trust.ts";
import { handlersIn } from "../../src/hosts/install/hook-table.ts";
import { parseObject } from "../../src/hosts/install/json-text.ts";
import { pawl } from "./product.ts";

/** Writes what Codex writes once the person has trusted every hook in `/hooks`. */
export function trustInCodex({ home }, folder = home) {
  const file = path.join(folder, ".codex/hooks.json");
  const tables = handlersIn(parseObject(fs.readFileSync(file, "utf8")))
    .map((handler) => identityOf(handler, file))
    .map(({ key, hash }) => `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${hash}"\n`);
  fs.appendFileSync(path.join(home, ".codex/config.toml"), tables.join(""));
}

export function installFor(id, fixture, { trust = true } = {}) {
  const { status, stdout, stderr } = pawl(fixture, ["init", "--host", id, "--yes"]);
  if (status !== 0) throw new Error(`pawl init failed:\n${stdout}${stderr}`);
  if (id === "codex" && trust) trustInCodex(fixture);
  return fixture;
}

/** A payload from test/fixtures, moved to a fixture's home, with some fields changed. */
export function payloadOf(fixture, id, name, fields = {}) {
  const text = fs.readFileSync(new URL(`../fixtures/${id}/${name}.json`, import.meta.url), "utf8");
  return { ...JSON.parse(text.replaceAll("/home/user", fixture.home)), ...fields };
}

export const journalOf = (fixture) => JSON.parse(pawl(fixture, ["log", "--json", "-n", "all"]).stdout);

export const pendingIn = (fixture) => JSON.parse(pawl(fixture, ["pending", "--json"]).stdout);
