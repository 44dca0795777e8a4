// A feature is given a context, which serves one event. So a plugin makes its features anew for each event.

import os from "node:os";
import { exampleProblems } from "../assess/own-rules/examples.ts";
import { RULE_IDS } from "../assess/rules/index.ts";
import { ANYTHING, checkOptions, TEXT } from "../engine/checks.ts";
import { type Engine, engineOf, type LoopState } from "../engine/engine.ts";
import type { EventOf, Point } from "../engine/points.ts";
import { randomId } from "../engine/session.ts";
import type { Hooks, Plugin } from "../engine/types.ts";
import { type LoadedContext, openContext, openOwnContext } from "../runtime/context.ts";
import { apply } from "../system/config/merge.ts";
import { parseConfig } from "../system/config/parse.ts";
import { type Config, DEFAULTS } from "../system/config/schema.ts";
import { lstat, realPath } from "../system/files.ts";
import { type Place, placeAt } from "../system/place.ts";
import { isRecord } from "../system/values.ts";
import type { PluginOptions } from "./options.ts";
import { Toolbox } from "./tools.ts";
import { transcriptOf } from "./transcript.ts";

/** The points that a loop and a coding agent both have, which are those that features know. */
const SHARED_POINTS = [
  "onSessionStart",
  "beforePrompt",
  "beforeToolCall",
  "afterToolCall",
  "shouldStopAfterTurn",
  "onSessionEnd",
] as const;

export interface LoopEvent {
  readonly point: Point;
  readonly event: EventOf<Point>;
  readonly ctx: LoadedContext;
  readonly toolbox: Toolbox;
  /** Absent for a bare `runTool` or `dispatch`. */
  readonly loop?: LoopState;
}

interface MountOptions {
  readonly name: string;
  readonly options: Partial<PluginOptions>;
  /** The keys of a config file that it takes as options. Without these, the config files themselves are read. */
  readonly keys?: readonly string[];
  readonly points?: readonly Point[];
  /** Whether it may let a call or a result through when it could not be set up. */
  readonly failsOpen?: boolean;
  /** Whether it judges what other hooks have made of an event. */
  readonly last?: boolean;
  make(loopEvent: LoopEvent): Hooks | Promise<Hooks>;
}

/** Calls outside any session count as one session for each `createHooks`. */
const standingIds = new WeakMap<Engine, string>();

/** Holds options to the same schema as a config file. */
function configFrom({ name, options }: MountOptions): Config {
  const { tools, cwd, home, env, ...file } = options;
  const parsed = parseConfig(JSON.stringify(file), RULE_IDS);
  if ("mistake" in parsed) throw new TypeError(`${name}: ${parsed.mistake.cause.en}`);
  return apply(DEFAULTS, parsed.value);
}

export function mounted(mount: MountOptions): Plugin {
  const { name, options, keys, points = SHARED_POINTS, failsOpen = false, last = true } = mount;
  const settings = Object.fromEntries((keys ?? []).map((key) => [key, ANYTHING]));
  checkOptions(options, { tools: ANYTHING, cwd: TEXT, home: TEXT, env: [isRecord, "an object"], ...settings }, name);
  const { tools, cwd, home, env } = options;
  const toolbox = new Toolbox(tools as PluginOptions["tools"]);
  const config = keys && configFrom(mount);
  if (cwd !== undefined && !lstat(realPath(cwd))?.isDirectory()) throw new TypeError(`${name}: ${cwd} is no folder.`);
  const here = (): Place => placeAt({ cwd: cwd ?? process.cwd(), env: env ?? process.env, home: home ?? os.homedir() });
  const [problem] = config && "rules" in options ? exampleProblems(openOwnContext({ place: here(), config })) : [];
  if (problem) throw new TypeError(`${name}: ${problem}`);

  return (hooks) => {
    const engine = engineOf(hooks);
    const standingId = standingIds.get(engine) ?? randomId();
    standingIds.set(engine, standingId);

    const open = (point: Point, event: EventOf<Point>, loop?: LoopState): ReturnType<MountOptions["make"]> => {
      const place = here();
      const who = { host: "library", id: loop?.id ?? standingId, attended: engine.options.confirm !== undefined };
      const session = {
        ...who,
        transcript: transcriptOf(place, who),
        pid: process.pid,
        ...(loop?.replacesFailures !== false && { replacesOutput: true }),
      };
      const ctx = openContext({ place, session, config, actionsOf: toolbox.actionsOf });
      return mount.make({ point, event, ctx, toolbox, loop });
    };
    // Features take this point to mean that the agent wants to stop.
    const matcher = (event: EventOf<Point>): boolean => !("calledTools" in event && event.calledTools);
    for (const point of points) {
      const failClosed = !failsOpen && (point === "beforeToolCall" || point === "afterToolCall");
      engine.mount(point, open, { name, last, matcher, failClosed });
    }
  };
}
