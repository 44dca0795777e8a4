import type { Args } from "../../effects/options/args.ts";
import { agent } from "../../effects/programs/agent.ts";
import type { HookEntry, HostSettings, SettingsFormat } from "../../protocol/host-settings.ts";
import { parseToml } from "../../system/toml.ts";
import { jsonOf, valueAt } from "../../system/values.ts";
import { fieldsOf } from "../fields.ts";
import { jsonSettings } from "../json-settings.ts";
import { entriesAt } from "../permissions.ts";
import { whySkipped } from "./settings-check.ts";

/** Whether a config turns hooks on or off; `undefined` if it does not say. */
export const hooksFeature = (config: unknown): unknown =>
  valueAt(config, "features", "hooks") ?? valueAt(config, "features", "codex_hooks");

export const isManagedOnly = (config: unknown): boolean => valueAt(config, "allow_managed_hooks_only") === true;

const OFF_SWITCH = /hooks\s*=\s*false|allow_managed_hooks_only\s*=\s*true/;

function hooksOf(config: unknown): HookEntry[] {
  // Codex runs only the hooks that it has on record as trusted.
  const { state, ...events } = fieldsOf(valueAt(config, "hooks"));
  const records = Object.entries(fieldsOf(state)).map(([name, record]) => ({
    text: jsonOf([name, Object.entries(fieldsOf(record)).sort()]),
    trusts: "hooks.json",
  }));
  const groups = Object.entries(events).flatMap(([event, each]) =>
    [each].flat().map((group) => ({ text: jsonOf([event, group]) })),
  );
  return [...records, ...groups];
}

const toml: SettingsFormat = {
  switchesOff(text) {
    const config = parseToml(text);
    if (!config) return OFF_SWITCH.test(text);
    const features = [config, ...Object.values(fieldsOf(config.profiles))].map((each) => valueAt(each, "features"));
    return (
      isManagedOnly(config) || features.map(fieldsOf).some((each) => [each.hooks, each.codex_hooks].includes(false))
    );
  },
  permissionsIn(text) {
    const config = parseToml(text);
    const grants = [config, ...Object.values(fieldsOf(config?.profiles))].flatMap((each) => [
      ...entriesAt(each, "approval_policy", /^never$/),
      ...entriesAt(each, "sandbox_mode", /^danger-full-access$/),
    ]);
    return { grants, limits: [] };
  },
  // A mistake in one table leaves the others readable.
  hooksIn: (text, leniently) => (leniently ? text.split(/^(?=\[)/m) : [text]).map(parseToml).flatMap(hooksOf),
};

function withoutHooks(args: Args): string | undefined {
  const feature = /^(?:codex_)?hooks$/;
  const [featureOff, hooksEmptied] = [
    /^\s*features\b.*hooks\s*=\s*false/,
    /^\s*hooks\b.*=\s*(?:false|\{\s*\}|\[\s*\])/,
  ];
  const [noun, verb, name = ""] = args.operands;
  if (noun === "features" && verb === "disable" && feature.test(name)) return "features disable";
  if (args.values("--disable").some((value) => feature.test(value))) return "--disable hooks";
  return args.values("-c --config").find((value) => featureOff.test(value) || hooksEmptied.test(value));
}

export const settings: HostSettings = {
  programs: {
    // e.g. codex --disable hooks → self.hooks
    // e.g. codex exec -c model=o3 go → pass
    codex: agent({
      valued: "-c --config --disable --enable -m --model -p --profile -s --sandbox -C --cd",
      // Hooks run only if they are trusted, and trust is kept in the user's config.
      flags: "--ignore-user-config",
      unchecked: /--yolo|--dangerously-bypass-approvals-and-sandbox|danger-full-access/,
      folders: { CODEX_HOME: ".codex" },
      other: withoutHooks,
    }),
  },
  folders: [
    {
      path: ".codex",
      moved: ["CODEX_HOME", ""],
      files: { "hooks.json": jsonSettings({ byPosition: true, whySkipped }), "config.toml": toml },
    },
  ],
  managed: { "/etc/codex/requirements.toml": toml },
};
