// The plugins' public types. They import only other public types, because the package ships no others.
import type { Act, FileAction } from "../engine/effects.ts";
import type { HooksBlock } from "../system/config/hook-types.ts";

export type { HooksBlock };

/** What a tool does. Each string is the name of a field of its input. */
export type ToolRole =
  | { readonly shell: string; readonly cwd?: string; readonly dialect?: "bash" | "powershell" | "cmd" }
  | { readonly read: string }
  | { readonly write: string; readonly content: string }
  | { readonly edit: string; readonly before: string; readonly after: string };

/** Roles by tool name, or `claude-code` for that agent's tools. A tool with no role is judged by its name and input. */
export type Tools = Readonly<Record<string, ToolRole>> | "claude-code";

export interface PlaceOptions {
  /** Where the tools run. The process's own folder unless given. */
  readonly cwd?: string;
  /** The folder that holds `.pawl`. The user's home unless given. */
  readonly home?: string;
  /** The tools' environment. The process's own unless given. */
  readonly env?: Readonly<Record<string, string | undefined>>;
}

export interface PluginOptions extends PlaceOptions {
  readonly tools: Tools;
}

interface OwnRule {
  readonly verdict: "ask" | "deny";
  readonly reason?: string;
  readonly instead?: string;
  readonly source?: string;
  readonly examples?: { readonly stops?: readonly string[]; readonly passes?: readonly string[] };
}

interface Condition {
  readonly program?: string;
  readonly does?: Act;
  readonly args?: readonly string[];
  readonly branch?: readonly string[];
  readonly message?: readonly string[];
  readonly folder?: string;
}

interface CommandRule extends OwnRule, Condition {
  readonly unless?: readonly Condition[];
  readonly direct?: boolean;
}

interface FileRule extends OwnRule {
  readonly paths: readonly string[];
  readonly except?: readonly string[];
  readonly actions?: readonly FileAction[];
  readonly adds?: readonly string[];
  readonly direct?: boolean;
}

/** The `rules` of a config file. */
export interface Rules {
  readonly watchOnly?: boolean;
  readonly verdicts?: Readonly<Record<string, "pass" | "ask" | "deny">>;
  readonly protect?: readonly string[];
  readonly release?: readonly string[];
  readonly secrets?: readonly string[];
  readonly branches?: readonly string[];
  readonly commands?: readonly CommandRule[];
  readonly files?: readonly FileRule[];
  readonly tools?: readonly ({ readonly name: string } & OwnRule)[];
}

/** One of the `gates` of a config file. */
export interface Gate {
  readonly name: string;
  readonly run: string;
  readonly paths?: readonly string[];
  readonly before?: readonly ("commit" | "push" | "pull-request")[];
  readonly cwd?: string;
  readonly timeout?: number;
}

/** The `model` of a config file. A loop has no host to ask through, so it names an endpoint. */
export interface ModelEndpoint {
  readonly provider: "anthropic" | "openai-compatible";
  readonly name?: string;
  readonly baseUrl?: string;
  readonly apiKeyEnv?: string;
  readonly timeout?: number;
}
