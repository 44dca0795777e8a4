// The config of what Pawl calls or runs besides hooks: a model, MCP servers, a collector and its own processes.
import * as v from "valibot";
import { described, text } from "./fields.ts";

const textsByName = v.record(v.string(), v.string());
const between = (least: number, most: number) =>
  v.pipe(v.number(), v.minValue(least, `must be at least ${least}`), v.maxValue(most, `must be at most ${most}`));

const httpUrl = v.pipe(
  v.string(),
  v.url("must be a URL"),
  v.regex(/^https?:\/\/[^@]+$/, "must be http or https, with no password"),
);

export const modelSchema = v.strictObject({
  provider: described(
    v.picklist(["host", "anthropic", "openai-compatible", "none"]),
    "`host` asks through the agent's own program and login. `none` switches model calls off.",
  ),
  name: described(text, "The model. A cheap one unless given."),
  baseUrl: described(httpUrl, "The endpoint's address, such as http://127.0.0.1:11434/v1."),
  apiKeyEnv: described(
    v.pipe(v.string(), v.regex(/^[A-Z_][A-Z\d_]*$/, "must be the name of a variable, in capitals, and not the key")),
    "The name of the environment variable that holds the endpoint's key.",
  ),
  timeout: described(between(1, 3000), "Seconds that one call may take. 60 unless given."),
  dailyCalls: described(between(0, 1e6), "The most calls in a day, over all projects. 300 unless given."),
  dailyTokens: described(between(0, 1e12), "The most tokens in a day, over all projects. 1000000 unless given."),
});

export const mcpServerSchema = v.strictObject({
  type: v.optional(v.picklist(["stdio", "http", "sse"])),
  command: described(text, "The program of a stdio server."),
  args: v.optional(v.array(v.string())),
  env: v.optional(textsByName),
  url: described(text, "The address of an HTTP server."),
  headers: v.optional(textsByName),
});

export const memorySchema = v.strictObject({
  enabled: described(v.boolean(), "Whether anything is learned or recalled. True unless given."),
  budget: described(between(500, 8000), "How many characters of memories a session starts with. 4000 unless given."),
  timeout: described(between(1, 3000), "Seconds that a worker may live. 150 unless given."),
});

export const residentSchema = v.strictObject({
  enabled: described(v.boolean(), "Whether a process stays running to answer calls faster. True unless given."),
  idle: described(between(1, 1e6), "Seconds without a call after which it exits. 900 unless given."),
});

export const exportSchema = v.strictObject({
  endpoint: v.pipe(httpUrl, v.description("An OTLP/HTTP collector, such as http://127.0.0.1:4318.")),
  headers: described(textsByName, "Headers for each request, such as Authorization."),
  attributes: described(textsByName, "Resource attributes that tell this machine or team from others."),
  ca: described(text, "The path of a PEM file with the certificate authority that signed the collector's certificate."),
});

export const channelSchema = v.strictObject({
  url: v.pipe(httpUrl, v.description("The address of an ntfy topic, a Slack webhook or your own webhook.")),
  format: v.picklist(["ntfy", "slack", "json"]),
});

export type Channel = v.InferOutput<typeof channelSchema>;
export type ExportSettings = v.InferOutput<typeof exportSchema>;

type ModelFile = v.InferOutput<typeof modelSchema>;
type MemoryFile = v.InferOutput<typeof memorySchema>;

export type McpServer = v.InferOutput<typeof mcpServerSchema>;
export type ModelSettings = Readonly<ModelFile & Required<Pick<ModelFile, "timeout" | "dailyCalls" | "dailyTokens">>>;
export type MemorySettings = Readonly<Required<MemoryFile>>;

export const MODEL_DEFAULTS: ModelSettings = { timeout: 60, dailyCalls: 300, dailyTokens: 1_000_000 };
export const MEMORY_DEFAULTS: MemorySettings = { enabled: true, budget: 4000, timeout: 150 };

/** A file that says where calls go says all of it, so one file's key never meets another's address. `none` is final. */
export function mergeModel(before: ModelSettings, file: ModelFile = {}): ModelSettings {
  if (before.provider === "none") return before;
  const { timeout, dailyCalls, dailyTokens } = before;
  const isNewRoute = (file.provider ?? file.baseUrl ?? file.apiKeyEnv) !== undefined;
  return { ...(isNewRoute ? { timeout, dailyCalls, dailyTokens } : before), ...file };
}

/** Once one file has switched memory off, no other switches it on. */
export const mergeMemory = (before: MemorySettings, file: MemoryFile = {}): MemorySettings =>
  before.enabled ? { ...before, ...file } : before;
