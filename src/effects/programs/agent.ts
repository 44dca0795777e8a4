// Coding agents, which one agent can start without the hooks that watch it. Each host describes its own.
import { wordSet } from "../../system/values.ts";
import type { Behaviour, Invocation } from "../invocation.ts";
import { shown } from "../marks.ts";
import type { Args } from "../options/args.ts";

interface Agent {
  readonly valued: string;
  /** Options that skip the user's hooks. */
  readonly flags?: string;
  /** Options that let it do anything without asking. */
  readonly unchecked?: RegExp;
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
const HOUSEKEEPING = wordSet("help login logout auth doctor update upgrade mcp models completion status");

export const agent =
  (spec: Agent): Behaviour =>
  (call) => {
    const args = call.parse({ valued: spec.valued });
    if (args.has("-h --help -v -V --version") || HOUSEKEEPING.has(call.args[0] ?? "")) return;
    call.unknown();
    // Pawl's hooks are on this machine alone.
    if (call.scope.machine) return;
    const unchecked = spec.unchecked?.exec(call.args.filter((word) => !/\s/.test(word)).join(" "))?.[0];
    if (unchecked) call.analysis.outward("protection", call.name, unchecked);
    const how =
      spec.flags?.split(" ").find((flag) => args.has(flag)) ??
      spec.switches?.find((name) => /^(?!0$|false$)./i.test(call.scope.assigned(name) ?? "")) ??
      spec.other?.(args, call) ??
      movedSettings(call, spec);
    if (how !== undefined) call.emit({ kind: "bypass", what: "agent-hooks", how: shown(how) });
  };

/** The verb by which a command line disables or removes one of an agent's `things`, such as its `hooks`. */
export function removal({ operands: [noun = "", verb = "", ...names] }: Args, things: RegExp): string | undefined {
  const mayBePawl = noun === "hooks" || names.length === 0 || names.some((name) => /pawl|guard|hook/i.test(name));
  return things.test(noun) && /^(?:disable|uninstall|remove)/.test(verb) && mayBePawl ? `${noun} ${verb}` : undefined;
}
