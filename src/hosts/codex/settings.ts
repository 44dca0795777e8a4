import type { HostSettings, SettingsFormat } from "../../protocol/host-settings.ts";
import { parseToml } from "../../system/toml.ts";
import { canonical, jsonOf, valueAt } from "../../system/values.ts";
import { fieldsOf } from "../fields.ts";
import { jsonSettings } from "../json-settings.ts";
import { whySkipped } from "./settings-check.ts";

/** Whether a config turns hooks on or off; `undefined` if it does not say. */
export const hooksFeature = (config: unknown): unknown =>
  valueAt(config, "features", "hooks") ?? valueAt(config, "features", "codex_hooks");

export const isManagedOnly = (config: unknown): boolean => valueAt(config, "allow_managed_hooks_only") === true;

const toml: SettingsFormat = {
  switchesOff(text) {
    const config = parseToml(text);
    const profiles = Object.values(fieldsOf(config?.profiles));
    return isManagedOnly(config) || [config, ...profiles].some((each) => hooksFeature(each) === false);
  },
  hooksIn(text) {
    // Codex runs only the hooks that it has on record as trusted.
    const { state, ...events } = fieldsOf(parseToml(text)?.hooks);
    const records = Object.entries(fieldsOf(state)).map((record) => ({
      text: canonical(record),
      trusts: "hooks.json",
    }));
    const groups = Object.entries(events).flatMap(([event, each]) =>
      [each].flat().map((group) => ({ text: jsonOf([event, group]) })),
    );
    return [...records, ...groups];
  },
};

export const settings: HostSettings = {
  folders: [
    {
      path: ".codex",
      moved: ["CODEX_HOME", ""],
      files: { "hooks.json": jsonSettings({ byPosition: true, whySkipped }), "config.toml": toml },
    },
  ],
  managed: { "/etc/codex/requirements.toml": toml },
};
