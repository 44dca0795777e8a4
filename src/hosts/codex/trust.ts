// Codex runs a hook only once the person has trusted its exact definition, and skips any other without a word.

import { join } from "node:path";
import { getNodeValue } from "jsonc-parser";
import { realPath } from "../../system/files.ts";
import { homePath } from "../../system/paths.ts";
import { mainWorkTree, type Place } from "../../system/place.ts";
import { parseToml } from "../../system/toml.ts";
import { canonical, valueAt } from "../../system/values.ts";
import { sha256 } from "../../workspace/digest.ts";
import { peekText } from "../../workspace/peek-text.ts";
import { configDirOf } from "../config-dir.ts";
import { type Handler, ownHandlers } from "../install/hook-table.ts";
import { type DoctorFinding, fault, fine, type Launcher, personsStep } from "../install/installer.ts";
import { parseObject } from "../install/json-text.ts";
import { hooksFeature, isManagedOnly, settings } from "./settings.ts";

/** Where Codex files its trust in a handler, and the hash that it keeps of the definition. */
export function identityOf({ event, group, node }: Handler, file: string): { key: string; hash: string } {
  const event_name = event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
  const places = [group, node].map((each) => each.parent?.children?.indexOf(each));
  const hooks = [{ ...getNodeValue(node), async: false }];
  return { key: [file, event_name, ...places].join(":"), hash: `sha256:${sha256(canonical({ event_name, hooks }))}` };
}

export function obstacles(place: Place, launcher: Launcher, text: string): DoctorFinding[] {
  const dir = configDirOf(settings, place);
  const configs = [join(place.project, ".codex/config.toml"), join(dir, "config.toml"), "/etc/codex/requirements.toml"];
  const [project, user, managed] = configs.map((file) => ({ file, values: parseToml(peekText(file) ?? "") }));
  const decisive = [managed, project, user].find((config) => hooksFeature(config?.values) !== undefined);
  const off = isManagedOnly(managed?.values) ? managed : hooksFeature(decisive?.values) === false && decisive;
  if (off) return [fault("switched-off", `${homePath(off.file, place)} turns Codex's hooks off, Pawl's among them.`)];

  const isOfProject = launcher.scope === "project";
  const trusts = (root: string): boolean => valueAt(user?.values, "projects", root, "trust_level") === "trusted";
  if (isOfProject && ![place.project, mainWorkTree(place.project)].some(trusts))
    return [personsStep("Codex skips this project's hooks until you trust its folder, and then each hook in /hooks.")];

  const files = (isOfProject ? [join(place.project, ".codex")] : [dir, realPath(dir)]).map((at) =>
    join(at, "hooks.json"),
  );
  const stateOf = (handler: Handler): "trusted" | "untrusted" | "disabled" => {
    const identities = files.map((file) => identityOf(handler, file));
    const stored = (key: string, name: string) => valueAt(user?.values, "hooks", "state", key, name);
    if (identities.some(({ key }) => stored(key, "enabled") === false)) return "disabled";
    return identities.some(({ key, hash }) => stored(key, "trusted_hash") === hash) ? "trusted" : "untrusted";
  };
  const handlers = ownHandlers(parseObject(text), launcher);
  const eventsThatAre = (state: string): string[] =>
    handlers.flatMap((each) => (stateOf(each) === state ? each.event : []));
  const [untrusted, disabled] = [eventsThatAre("untrusted"), eventsThatAre("disabled")];
  const which = untrusted.length === handlers.length ? "hooks" : `hooks for ${untrusted.join(", ")}`;
  const skipped = `Codex skips Pawl's ${which} until you trust them. Start \`codex\`, type /hooks, and trust each one.`;
  const stopped = `Pawl's hooks for ${disabled.join(", ")} are disabled in Codex. Type /hooks there to enable them.`;
  const findings: DoctorFinding[] = [];
  if (untrusted.length > 0) findings.push(personsStep(skipped));
  if (disabled.length > 0) findings.push(fault("switched-off", stopped));
  return findings.length > 0 ? findings : [fine("trust", "Codex trusts Pawl's hooks.")];
}
