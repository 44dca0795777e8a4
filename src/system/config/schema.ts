import * as v from "valibot";
import { described, pathPatterns, text, texts } from "./fields.ts";
import type { HooksLayer } from "./hook-types.ts";
import { hooksSchema } from "./hooks-schema.ts";
import { commandRule, fileRule, toolRule } from "./own-rules.ts";
import * as services from "./services.ts";

const positive = v.pipe(v.number(), v.gtValue(0, "must be more than 0"));
export const verdict = v.picklist(["pass", "ask", "deny"]);

const rules = v.strictObject({
  watchOnly: described(v.boolean(), "Record what would have been stopped, and stop nothing."),
  verdicts: described(v.record(v.string(), verdict), "A verdict by rule id. `pawl rules` lists the ids."),
  protect: described(pathPatterns, "Paths that an agent may change or delete only after asking."),
  release: described(pathPatterns, "Paths that are neither secret nor worth keeping."),
  secrets: described(pathPatterns, "Further files whose content must not reach the model."),
  branches: described(texts, "Further branches that may be rewritten or deleted only after asking."),
  commands: described(v.array(commandRule), "Rules on commands."),
  files: described(v.array(fileRule), "Rules on files."),
  tools: described(v.array(toolRule), "Rules on a tool by name."),
});

export const GATE_MOMENTS = ["commit", "push", "pull-request"] as const;

export const APPROVABLE = ["reads", "edits", "checks"] as const;

const gate = v.strictObject({
  name: text,
  run: v.pipe(text, v.description("A shell command. Exit code 0 passes.")),
  paths: described(pathPatterns, "Run only when a changed file matches one of these."),
  before: described(v.array(v.picklist(GATE_MOMENTS)), "It must also pass before an agent does one of these."),
  cwd: described(text, "The folder to run in, relative to the work tree."),
  timeout: described(
    v.pipe(positive, v.maxValue(3000, "must be at most 3000 (seconds)")),
    "Seconds. 300 unless given.",
  ),
});

const formatter = v.strictObject({
  paths: v.pipe(pathPatterns, v.description("The files that this command formats.")),
  run: v.pipe(text, v.description("A shell command. `{file}` stands for the edited file, which otherwise goes last.")),
});

/** One config file. Every key is optional; `DEFAULTS` fills the gaps. */
export const configFileSchema = v.strictObject({
  $schema: v.optional(v.string()),
  version: described(v.literal(1), "The version of this format."),
  language: described(text, "The language of explanations, such as `en` or `zh`. The locale's unless given."),
  explain: v.optional(
    v.strictObject({
      summary: described(v.boolean(), "Add a one-line summary to shell calls that change something. On unless given."),
      edits: described(v.boolean(), "Explain each edit that the host would ask about. Off unless given."),
      why: described(v.boolean(), "Let the model add why the agent may want a call. On unless given."),
    }),
  ),
  rules: v.optional(rules),
  autoApprove: described(
    v.array(v.picklist(APPROVABLE)),
    "The plainly safe calls that need no prompt. None unless given.",
  ),
  gates: described(v.array(gate), "Checks that must pass before an agent may stop."),
  gateAttempts: described(
    v.union([v.pipe(positive, v.integer("must be a whole number")), v.literal("unlimited")]),
    "How many times a stop is refused before the turn ends unverified. 5 unless given.",
  ),
  format: described(v.array(formatter), "Formatters to run on each file that an agent edits."),
  hooks: described(hooksSchema, "Your own hooks by event, in Claude Code's format."),
  mcpServers: described(v.record(v.string(), services.mcpServerSchema), "Servers for `mcp_tool` hooks, by name."),
  model: described(services.modelSchema, "The model for memory and for `prompt` and `agent` hooks."),
  memory: v.optional(services.memorySchema),
  resident: v.optional(services.residentSchema),
  export: described(services.exportSchema, "Where the journal is sent, as OpenTelemetry logs."),
  notify: described(v.array(services.channelSchema), "Where you are told of what needs you. Never a project's to set."),
  journal: v.optional(
    v.strictObject({
      days: described(positive, "How long records are kept. 30 unless given."),
      megabytes: described(positive, "The journal's largest size. 200 unless given."),
    }),
  ),
  undo: v.optional(
    v.strictObject({
      days: described(positive, "How long snapshots are kept. 14 unless given."),
      megabytes: described(positive, "The largest size of all snapshots together. 2000 unless given."),
      snapshotMegabytes: described(positive, "The most that is copied of a project at one time. 200 unless given."),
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
