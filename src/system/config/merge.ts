import { USER } from "./hook-types.ts";
import { type Config, type ConfigFile, stricter } from "./schema.ts";
import { mergeMemory, mergeModel } from "./services.ts";

/** Lays a trusted file over the config so far. Lists add up, a gate replaces one of its name, and values and `autoApprove` override. */
export function apply(config: Config, file: ConfigFile, origin = USER): Config {
  const { rules } = addRestrictions(config, file);
  const names = new Set(file.gates?.map(({ name }) => name));
  return {
    language: file.language ?? config.language,
    explain: { ...config.explain, ...file.explain },
    rules: {
      ...rules,
      watchOnly: file.rules?.watchOnly ?? rules.watchOnly,
      verdicts: { ...rules.verdicts, ...file.rules?.verdicts },
      release: [...rules.release, ...(file.rules?.release ?? [])],
    },
    autoApprove: file.autoApprove ?? config.autoApprove,
    gates: [...config.gates.filter(({ name }) => !names.has(name)), ...(file.gates ?? [])],
    gateAttempts: file.gateAttempts ?? config.gateAttempts,
    format: [...config.format, ...(file.format ?? [])],
    hooks: file.hooks ? [...config.hooks, { origin, block: file.hooks }] : config.hooks,
    mcpServers: { ...config.mcpServers, ...file.mcpServers },
    model: mergeModel(config.model, file.model),
    memory: mergeMemory(config.memory, file.memory),
    resident: { ...config.resident, ...file.resident },
    export: file.export ?? config.export,
    notify: [...config.notify, ...(file.notify ?? [])],
    journal: { ...config.journal, ...file.journal },
    undo: { ...config.undo, ...file.undo },
  };
}

/** As `apply`. What serves every project is the user's to set: journal, export, notify, resident, snapshots, daily caps. */
export function applyProject(config: Config, file: ConfigFile, origin: string): Config {
  const { snapshotMegabytes = config.undo.snapshotMegabytes } = file.undo ?? {};
  const { dailyCalls, dailyTokens } = config.model;
  const model = { ...file.model, dailyCalls, dailyTokens };
  return apply(
    config,
    { ...file, model, journal: {}, resident: {}, export: undefined, notify: [], undo: { snapshotMegabytes } },
    origin,
  );
}

/** For a file that can limit what is approved, and cannot add to it. */
export const approvedUnder = (file: ConfigFile, { autoApprove }: Config): Config["autoApprove"] =>
  autoApprove.filter((kind) => file.autoApprove?.includes(kind) ?? true);

/** Takes from an untrusted file only what makes the rules stricter. */
export function tighten(config: Config, file: ConfigFile): Config {
  const { rules } = addRestrictions(config, file);
  const floors = { ...rules.floors };
  for (const [id, verdict] of Object.entries(file.rules?.verdicts ?? {})) floors[id] = stricter(verdict, floors[id]);
  return { ...config, rules: { ...rules, floors }, autoApprove: approvedUnder(file, config) };
}

/** Whether any part of a file is ignored until the project is trusted. */
export function needsTrust({ $schema, version, rules, ...rest }: ConfigFile): boolean {
  const loosens = Object.values(rules?.verdicts ?? {}).some((verdict) => verdict !== "deny");
  return Object.keys(rest).length > 0 || loosens || rules?.watchOnly === true || Boolean(rules?.release?.length);
}

function addRestrictions(config: Config, { rules: added = {} }: ConfigFile): Config {
  const { rules } = config;
  return {
    ...config,
    rules: {
      ...rules,
      protect: [...rules.protect, ...(added.protect ?? [])],
      secrets: [...rules.secrets, ...(added.secrets ?? [])],
      branches: [...rules.branches, ...(added.branches ?? [])],
      commands: [...rules.commands, ...(added.commands ?? [])],
      files: [...rules.files, ...(added.files ?? [])],
      tools: [...rules.tools, ...(added.tools ?? [])],
    },
  };
}
