// The config of what Pawl calls or runs besides hooks: a model, MCP servers, a collector and its own processes.
import * as v from "valibot";
import { optionalKey, requiredKey, text } from "./fields.ts";

const textsByName = v.record(v.string(), v.string());
const between = (least: number, most: number) =>
  v.pipe(v.number(), v.minValue(least, `must be at least ${least}`), v.maxValue(most, `must be at most ${most}`));

const httpUrl = v.pipe(
  v.string(),
  v.url("must be a URL"),
  v.regex(/^https?:\/\/[^@]+$/, "must be http or https, with no password"),
);

export const modelSchema = v.strictObject({
  provider: optionalKey(
    "Whom Pawl asks: `host` goes through the agent's own program and login, and `none` switches model calls off. Default: `host`.",
    v.picklist(["host", "anthropic", "openai-compatible", "none"]),
  ),
  name: optionalKey(
    "The model's name. Default: Haiku for Claude Code and `anthropic`, and your usual model for other hosts.",
    text,
  ),
  baseUrl: optionalKey(
    "The endpoint's address, such as `http://127.0.0.1:11434/v1`. Default: Anthropic's, for `anthropic`.",
    httpUrl,
  ),
  apiKeyEnv: optionalKey(
    "The name of the environment variable that holds the endpoint's key. Default: `ANTHROPIC_API_KEY`, for Anthropic's own address.",
    v.pipe(v.string(), v.regex(/^[A-Z_][A-Z\d_]*$/, "must be the name of a variable, in capitals, and not the key")),
  ),
  timeout: optionalKey("How many seconds one call may take.", between(1, 3000)),
  dailyCalls: optionalKey("The most calls in a day over all projects, which a project cannot set.", between(0, 1e6)),
  dailyTokens: optionalKey("The most tokens in a day over all projects, which a project cannot set.", between(0, 1e12)),
});

export const mcpServerSchema = v.strictObject({
  type: optionalKey("How Pawl talks to the server.", v.picklist(["stdio", "http", "sse"])),
  command: optionalKey("The program that starts a `stdio` server.", text),
  args: optionalKey("The arguments of that program.", v.array(v.string())),
  env: optionalKey("The environment variables that the program gets.", textsByName),
  url: optionalKey("The address of an `http` or `sse` server.", text),
  headers: optionalKey("The headers of each request to that address.", textsByName),
});

export const memorySchema = v.strictObject({
  enabled: optionalKey(
    "Pawl learns and recalls, unless any one of the config files sets this to `false`.",
    v.boolean(),
  ),
  budget: optionalKey("How many characters of memories a session starts with.", between(500, 8000)),
  timeout: optionalKey("How many seconds the process that learns from a session may run.", between(1, 3000)),
});

export const residentSchema = v.strictObject({
  enabled: optionalKey("Pawl keeps the process running between calls.", v.boolean()),
  idle: optionalKey("After how many seconds without a call the process exits.", between(1, 1e6)),
});

export const exportSchema = v.strictObject({
  endpoint: requiredKey("The address of an OTLP/HTTP collector, such as `http://127.0.0.1:4318`.", httpUrl),
  headers: optionalKey("The headers of each request, such as `Authorization`.", textsByName),
  attributes: optionalKey("The resource attributes that tell this machine or team from others.", textsByName),
  ca: optionalKey("The path of a PEM file with the authority that signed the collector's certificate.", text),
});

export const channelSchema = v.strictObject({
  url: requiredKey("The address of an ntfy topic, a Slack webhook or your own webhook.", httpUrl),
  format: requiredKey("The kind of message that the address expects.", v.picklist(["ntfy", "slack", "json"])),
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
