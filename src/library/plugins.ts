// "pawl-hooks/plugins": Pawl's features for a loop. Only `pawl` reads config files; the others take options.
import { createHooks } from "../engine/hooks.ts";
import type { Plugin } from "../engine/types.ts";
import { spokenBans } from "../features/bans/bans.ts";
import { gates as gatesFor } from "../features/gate/gate.ts";
import { guard as guardFor } from "../features/guard/guard.ts";
import { journal as journalFor } from "../features/journal/journal.ts";
import { loops } from "../features/loops/loops.ts";
import { memory as memoryFor } from "../features/memory/memory.ts";
import { redaction as redactionFor } from "../features/redaction/redaction.ts";
import { tidying, undo } from "../features/undo/undo.ts";
import { sourcesInForce } from "../features/user-hooks/user-hooks.ts";
import { assemble } from "../runtime/assemble.ts";
import { memoryRuntime } from "../runtime/memory.ts";
import { USER } from "../system/config/hook-types.ts";
import { pausedUntil } from "../system/pause.ts";
import { isRecord } from "../system/values.ts";
import { LOOP_EVENTS, peoplesHooks } from "./claude-format.ts";
import { mounted } from "./mount.ts";
import type { Gate, HooksBlock, ModelEndpoint, PluginOptions, Rules } from "./options.ts";
import { transcript } from "./transcript.ts";

export type { HooksBlock, PluginOptions, ToolRole, Tools } from "./options.ts";

/** Stops calls that would destroy work or disclose a secret, and records what calls change for `pawl undo`. */
export function guard(options: PluginOptions & { readonly rules?: Rules }): Plugin {
  return mounted({
    name: "guard",
    options: options ?? {},
    keys: ["rules"],
    points: ["onSessionStart", "beforePrompt", "beforeToolCall", "afterToolCall", "onSessionEnd"],
    make: ({ ctx }) =>
      createHooks()
        .use(guardFor(ctx))
        .use(spokenBans(ctx))
        .use(loops(ctx))
        .use(undo(ctx, { mayAsk: true })),
  });
}

/** Hides secrets in results, and stops a prompt that holds one. */
export function redaction(options: Partial<PluginOptions> & { readonly rules?: Rules } = {}): Plugin {
  return mounted({
    name: "redaction",
    options: { tools: {}, ...options },
    keys: ["rules"],
    points: ["beforePrompt", "beforeToolCall", "afterToolCall"],
    make: ({ ctx }) => createHooks().use(redactionFor(ctx)),
  });
}

/** Refuses a stop until the checks pass on what the agent changed. */
export function gates(
  options: PluginOptions & { readonly gates: readonly Gate[]; readonly gateAttempts?: number | "unlimited" },
): Plugin {
  if (!options?.gates?.length)
    throw new TypeError('gates needs at least one, as in [{ name: "tests", run: "npm test" }].');
  return mounted({
    name: "gates",
    options,
    keys: ["gates", "gateAttempts"],
    points: ["beforePrompt", "beforeToolCall", "afterToolCall", "shouldStopAfterTurn"],
    failsOpen: true,
    make: ({ ctx }) => createHooks().use(gatesFor(ctx)).use(tidying(ctx)),
  });
}

/** Recalls at the start and on prompts. After the end a worker learns, under the person's own config and model. */
export function memory(options: Partial<PluginOptions> = {}): Plugin {
  return mounted({
    name: "memory",
    options: { tools: {}, ...options },
    keys: [],
    points: ["onSessionStart", "beforePrompt", "afterToolCall", "shouldStopAfterTurn", "onSessionEnd"],
    failsOpen: true,
    make: ({ ctx, toolbox }) =>
      createHooks()
        .use(transcript(ctx, toolbox))
        .use(memoryFor(ctx, memoryRuntime(ctx), { paused: false })),
  });
}

/** Records every event with what was decided, for `pawl log`. */
export function journal(options: Partial<PluginOptions> = {}): Plugin {
  return mounted({
    name: "journal",
    options: { tools: {}, ...options },
    keys: [],
    failsOpen: true,
    make: ({ ctx }) => createHooks().use(journalFor(ctx)),
  });
}

/** Runs a `hooks` block in Claude Code's format. `model` is for its `prompt` and `agent` handlers. */
export function claudeHooks(
  block: HooksBlock,
  options: Partial<PluginOptions> & { readonly model?: ModelEndpoint; readonly mcpServers?: object } = {},
): Plugin {
  if (!isRecord(block)) throw new TypeError("claudeHooks takes a hooks block, as in { PreToolUse: [...] }.");
  const points = Object.keys(block).map((event) => {
    if (Object.hasOwn(LOOP_EVENTS, event)) return LOOP_EVENTS[event] ?? [];
    throw new TypeError(`A loop has no event "${event}". It has ${Object.keys(LOOP_EVENTS).join(", ")}.`);
  });
  const withoutOrigin = (reason: string): string => reason.replace(`" in ${USER} failed`, '" failed');
  return mounted({
    name: "claudeHooks",
    options: { tools: {}, ...options, ...{ hooks: block } },
    keys: ["hooks", "model", "mcpServers"],
    points: [...new Set(points.flat())],
    last: false,
    make: async (loopEvent) => createHooks().use(await peoplesHooks(loopEvent, [], withoutOrigin)),
  });
}

/** All of the person's Pawl, as their coding agents get it: config, trusted project files, own hooks and `pawl pause`. */
export function pawl(options: PluginOptions): Plugin {
  return mounted({
    name: "pawl",
    options: options ?? {},
    async make(loopEvent) {
      const { ctx, toolbox } = loopEvent;
      if (pausedUntil(ctx.place.state)) return assemble(ctx);
      const hooks = assemble(ctx, await peoplesHooks(loopEvent, sourcesInForce(ctx.place)));
      return ctx.config.memory.enabled ? hooks.use(transcript(ctx, toolbox)) : hooks;
    },
  });
}
