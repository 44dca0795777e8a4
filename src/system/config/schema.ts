import * as v from "valibot";
import { optionalKey, pathPatterns, requiredKey, text, texts } from "./fields.ts";
import type { HooksLayer } from "./hook-types.ts";
import { hooksSchema } from "./hooks-schema.ts";
import { commandRule, fileRule, toolRule } from "./own-rules.ts";
import * as services from "./services.ts";

const positive = v.pipe(v.number(), v.gtValue(0, "must be more than 0"));
export const verdict = v.picklist(["pass", "ask", "deny"]);

const rules = v.strictObject({
  watchOnly: optionalKey("Pawl records what it would have stopped, and stops nothing.", v.boolean()),
  verdicts: optionalKey(
    "The verdict of each rule that you want to change, by the id that `pawl rules` shows.",
    v.record(v.string(), verdict),
  ),
  protect: optionalKey(
    "An agent must ask before it changes or deletes these paths, even if they are committed.",
    pathPatterns,
  ),
  release: optionalKey("Pawl treats these paths as neither secret nor worth keeping.", pathPatterns),
  secrets: optionalKey(
    "The content of these files must not reach the model, like that of the secret files that Pawl knows.",
    pathPatterns,
  ),
  branches: optionalKey(
    "An agent must ask before it rewrites or deletes these branches, as it must for `main` and its like.",
    texts,
  ),
  commands: optionalKey(
    "Your own rules on commands, each of which stops a command that matches all of its keys.",
    v.array(commandRule),
  ),
  files: optionalKey("Your own rules on what may be done to files.", v.array(fileRule)),
  tools: optionalKey("Your own rules on tools, by name.", v.array(toolRule)),
});

export const GATE_MOMENTS = ["commit", "push", "pull-request"] as const;

export const APPROVABLE = ["reads", "edits", "checks"] as const;

const gate = v.strictObject({
  name: requiredKey("The gate's name, by which a later file can replace it.", text),
  run: requiredKey("The shell command, which passes if it exits with 0.", text),
  paths: optionalKey("The gate runs only when a changed file matches one of these patterns.", pathPatterns),
  before: optionalKey("The gate must also pass before an agent does one of these.", v.array(v.picklist(GATE_MOMENTS))),
  cwd: optionalKey("The folder to run the command in, relative to the work tree.", text),
  timeout: optionalKey(
    "How many seconds the command may take. Default: `300`.",
    v.pipe(positive, v.maxValue(3000, "must be at most 3000 (seconds)")),
  ),
});

const formatter = v.strictObject({
  paths: requiredKey("The files that this command formats.", pathPatterns),
  run: requiredKey(
    "The shell command, which gets the edited file in place of `{file}`, or else as its last argument.",
    text,
  ),
});

/** One config file. Every key is optional; `DEFAULTS` fills the gaps. */
export const configFileSchema = v.strictObject({
  $schema: optionalKey(
    "Where your editor finds this schema, which `pawl init` puts in `~/.pawl/config.schema.json`.",
    v.string(),
  ),
  version: optionalKey("The version of this file's format. Default: `1`.", v.literal(1)),
  language: optionalKey(
    "The language of what Pawl shows you, such as `en` or `zh`. Default: that of your locale.",
    text,
  ),
  explain: optionalKey(
    "What Pawl explains about a call.",
    v.strictObject({
      summary: optionalKey("Pawl adds a one-line summary to shell calls that change something.", v.boolean()),
      edits: optionalKey("Pawl explains each edit that the host would ask you about.", v.boolean()),
      why: optionalKey("A model may add why the agent might want the call.", v.boolean()),
    }),
  ),
  rules: optionalKey("What the guard stops and what it lets pass.", rules),
  autoApprove: optionalKey(
    "The kinds of plainly safe call that Pawl approves for you, so that you get no prompt.",
    v.array(v.picklist(APPROVABLE)),
  ),
  gates: optionalKey("The checks that must pass before an agent may stop.", v.array(gate)),
  gateAttempts: optionalKey(
    "How many times Pawl refuses a stop before it lets the turn end as unverified.",
    v.union([v.pipe(positive, v.integer("must be a whole number")), v.literal("unlimited")]),
  ),
  format: optionalKey("The formatters that run on each file that an agent edits.", v.array(formatter)),
  hooks: optionalKey("Your own hooks in Claude Code's format, listed under the name of their event.", hooksSchema),
  mcpServers: optionalKey(
    "The MCP servers that your `mcp_tool` hooks call, by name.",
    v.record(v.string(), services.mcpServerSchema),
  ),
  model: optionalKey(
    "The model that Pawl asks for memory, imported rules, explanations, and `prompt` and `agent` hooks.",
    services.modelSchema,
  ),
  memory: optionalKey("What Pawl remembers from one session to the next.", services.memorySchema),
  resident: optionalKey(
    "The process that stays running to answer calls faster, which a project cannot configure.",
    services.residentSchema,
  ),
  export: optionalKey(
    "Where Pawl sends the journal as OpenTelemetry logs, which a project cannot set.",
    services.exportSchema,
  ),
  notify: optionalKey(
    "Where Pawl tells you of what needs you, which a project cannot set.",
    v.array(services.channelSchema),
  ),
  journal: optionalKey(
    "The limits of the journal, which a project cannot set.",
    v.strictObject({
      days: optionalKey("How many days a record is kept.", positive),
      megabytes: optionalKey("How large the journal may grow.", positive),
    }),
  ),
  undo: optionalKey(
    "The limits of the snapshots that `pawl undo` restores, of which a project can set only `snapshotMegabytes`.",
    v.strictObject({
      days: optionalKey("How many days a snapshot is kept.", positive),
      megabytes: optionalKey("How large all snapshots together may grow.", positive),
      snapshotMegabytes: optionalKey("How much of a project is copied at one time, at most.", positive),
    }),
  ),
});

export type ConfigFile = v.InferOutput<typeof configFileSchema>;
export type Verdict = v.InferOutput<typeof verdict>;
export type Gate = v.InferOutput<typeof gate>;
export type GateMoment = (typeof GATE_MOMENTS)[number];
export type Approvable = (typeof APPROVABLE)[number];
export type Formatter = v.InferOutput<typeof formatter>;

type Filled<K extends keyof ConfigFile> = Readonly<Required<NonNullable<ConfigFile[K]>>>;

/** The settings in force: all files merged over the defaults. */
export interface Config {
  readonly language?: string;
  readonly explain: Filled<"explain">;
  readonly rules: Filled<"rules"> & {
    /** The least verdict of each rule, as untrusted files demand it. They cannot lower one. */
    readonly floors: Readonly<Record<string, Verdict>>;
    /** The rules that the machine's policy relies on. Nobody can allow what they ask about. */
    readonly held: readonly string[];
  };
  readonly autoApprove: readonly Approvable[];
  readonly gates: readonly Gate[];
  readonly gateAttempts: number | "unlimited";
  readonly format: readonly Formatter[];
  readonly hooks: readonly HooksLayer[];
  readonly mcpServers: Readonly<Record<string, services.McpServer>>;
  readonly model: services.ModelSettings;
  readonly memory: services.MemorySettings;
  readonly resident: Filled<"resident">;
  readonly export?: services.ExportSettings;
  readonly notify: readonly services.Channel[];
  readonly journal: Filled<"journal">;
  readonly undo: Filled<"undo">;
}

export const DEFAULTS: Config = {
  explain: { summary: true, edits: false, why: true },
  rules: {
    watchOnly: false,
    verdicts: {},
    floors: {},
    held: [],
    protect: [],
    release: [],
    secrets: [],
    branches: [],
    commands: [],
    files: [],
    tools: [],
  },
  autoApprove: [],
  gates: [],
  gateAttempts: 5,
  format: [],
  hooks: [],
  mcpServers: {},
  model: services.MODEL_DEFAULTS,
  memory: services.MEMORY_DEFAULTS,
  resident: { enabled: true, idle: 900 },
  notify: [],
  journal: { days: 30, megabytes: 200 },
  undo: { days: 14, megabytes: 2000, snapshotMegabytes: 200 },
};

const SEVERITY: Readonly<Record<Verdict, number>> = { pass: 0, ask: 1, deny: 2 };

export const stricter = (a: Verdict, b: Verdict = "pass"): Verdict => (SEVERITY[b] > SEVERITY[a] ? b : a);
