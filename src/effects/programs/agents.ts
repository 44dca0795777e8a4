import type { Args } from "../args.ts";
import type { Invocation, Program, Programs } from "../invocation.ts";
import { shown } from "../marks.ts";
import { textOf } from "./projects/project-files.ts";

interface Agent {
  readonly valued: string;
  /** Options that skip the user's hooks. */
  readonly flags?: string;
  /** Variables that skip them when they are on. */
  readonly switches?: readonly string[];
  /** Variables that move the user's settings, each with where it points by default, from the home folder. */
  readonly folders: Readonly<Record<string, string>>;
  /** Any other way in which a command line turns hooks off. */
  readonly other?: (args: Args, call: Invocation) => string | undefined;
}

/** The variable by which this call has pointed an agent at settings other than the person's. */
function movedSettings(call: Invocation, { folders }: Agent): string | undefined {
  const { home, env } = call.analysis.workspace.place;
  const moves = ([name, usual]: readonly [string, string]): boolean => {
    const inherited = (name !== "HOME" && env[name]) || `${home}/${usual}`;
    const present = call.scope.get(name) || `${home}/${usual}`;
    return present !== inherited && call.disk.locate(present) !== call.disk.locate(inherited);
  };
  return Object.entries({ ...folders, HOME: "" }).find(moves)?.[0];
}

/** Verbs that start no agent and leave hooks alone. */
const HOUSEKEEPING = /^(?:help|login|logout|auth|doctor|update|upgrade|mcp|models|completion|status)$/;

const agent =
  (spec: Agent): Program =>
  (call) => {
    const args = call.parse({ valued: spec.valued });
    if (args.has("-h --help -v -V --version") || HOUSEKEEPING.test(call.args[0] ?? "")) return;
    call.unknown();
    // Pawl's hooks are on this machine alone.
    if (call.scope.machine) return;
    const how =
      spec.flags?.split(" ").find((flag) => args.has(flag)) ??
      spec.switches?.find((name) => /^(?!0$|false$)./i.test(call.scope.assigned(name) ?? "")) ??
      spec.other?.(args, call) ??
      movedSettings(call, spec);
    if (how !== undefined) call.emit({ kind: "bypass", what: "agent-hooks", how: shown(how) });
  };

/** The verb by which a command line disables or removes one of an agent's `things`, such as its `hooks`. */
function removal({ operands: [noun = "", verb = "", ...names] }: Args, things: RegExp): string | undefined {
  const mayBePawl = noun === "hooks" || names.length === 0 || names.some((name) => /pawl|guard|hook/i.test(name));
  return things.test(noun) && /^(?:disable|uninstall|remove)/.test(verb) && mayBePawl ? `${noun} ${verb}` : undefined;
}

function claudeWithoutHooks(args: Args, call: Invocation): string | undefined {
  const sources = args.value("--setting-sources");
  if (sources !== undefined && !/\buser\b/.test(sources)) return "--setting-sources";
  const settings = args.values("--settings").map((value) => (value.includes("{") ? value : textOf(call, value)));
  if (settings.some((text) => /"disableAllHooks"\s*:\s*true/.test(text))) return "--settings";
  const words = args.operands.join(" ");
  if (/^config (?:set disableAllHooks true|(?:set|remove|rm) hooks)/.test(words)) return "config";
  return removal(args, /^plugins?$/);
}

function codexWithoutHooks(args: Args): string | undefined {
  const feature = /^(?:codex_)?hooks$/;
  const override = /^\s*(?:features\b.*hooks\s*=\s*false|hooks\b.*(?:=\s*(?:false|\{\s*\}|\[\s*\])))/;
  const [noun, verb, name = ""] = args.operands;
  if (noun === "features" && verb === "disable" && feature.test(name)) return "features disable";
  if (args.values("--disable").some((value) => feature.test(value))) return "--disable hooks";
  return args.values("-c --config").find((value) => override.test(value));
}

/** Coding agents, which one agent can start without the hooks that watch it. */
export const agents: Programs = {
  claude: agent({
    valued: "--settings --setting-sources --model --system-prompt --append-system-prompt --output-format -s --scope",
    flags: "--bare --safe-mode",
    switches: ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"],
    folders: { CLAUDE_CONFIG_DIR: ".claude" },
    other: claudeWithoutHooks,
  }),
  codex: agent({
    valued: "-c --config --disable --enable -m --model -p --profile -s --sandbox -C --cd",
    // Hooks run only if they are trusted, and trust is kept in the user's config.
    flags: "--ignore-user-config",
    folders: { CODEX_HOME: ".codex" },
    other: codexWithoutHooks,
  }),
  gemini: agent({
    valued: "-p --prompt -i --prompt-interactive -m --model --scope",
    folders: { GEMINI_CLI_HOME: "" },
    other: (args) => removal(args, /^(?:hooks|extensions?)$/),
  }),
  copilot: agent({
    valued: "-p --prompt -i --model",
    flags: "--config-dir",
    folders: { COPILOT_HOME: ".copilot" },
    other: (args) => removal(args, /^plugin$/),
  }),
  "cursor-agent": agent({ valued: "-m --model --output-format", folders: { CURSOR_CONFIG_DIR: ".cursor" } }),
  opencode: agent({
    valued: "-m --model --agent --prompt",
    flags: "--pure",
    switches: ["OPENCODE_PURE"],
    folders: { XDG_CONFIG_HOME: ".config" },
  }),
  pi: agent({
    valued: "-e --extension --model --provider --system-prompt -ne -nt -ns -np",
    flags: "--no-extensions -ne --agent-dir",
    folders: { PI_CODING_AGENT_DIR: ".pi/agent" },
  }),
};
