import { type Assessment, assess, type EventContext } from "../assess/assessment.ts";
import { RULE_IDS } from "../assess/rules/index.ts";
import type { Action } from "../effects/action.ts";
import type { ToolCall } from "../engine/points.ts";
import { HOSTS } from "../hosts/index.ts";
import type { Caller, HostServices } from "../protocol/caller.ts";
import { type ConfigProblem, loadConfig } from "../system/config/load.ts";
import type { Config } from "../system/config/schema.ts";
import type { Place } from "../system/place.ts";
import { remembered } from "../system/remembered.ts";
import type { AgentSession } from "../system/session.ts";
import { look } from "../workspace/recorder/look.ts";
import { Workspace } from "../workspace/workspace.ts";

export interface ContextOptions {
  readonly place: Place;
  readonly session: AgentSession;
  readonly actionsOf: (tool: ToolCall) => readonly Action[];
  readonly services?: HostServices;
  readonly heartbeat?: () => void;
  /** Takes the place of the config files. */
  readonly config?: Config;
}

export interface LoadedContext extends EventContext {
  readonly problems: readonly ConfigProblem[];
}

const HOST_SETTINGS = HOSTS.map(({ settings }) => settings);

/** Loads the config and opens the workspace. */
export function openContext(options: ContextOptions): LoadedContext {
  const { place, session, actionsOf, services, heartbeat = () => {} } = options;
  const { config, problems } = options.config ? { config: options.config, problems: [] } : loadConfig(place, RULE_IDS);
  const workspace = new Workspace(place, config.rules, { showsUnredacted: session.replacesOutput === false });
  const caller: Caller = { place, session, config, workspace, services, hostSettings: HOST_SETTINGS, heartbeat };
  const assessments = new WeakMap<ToolCall, Assessment>();
  const assessOnce = (tool: ToolCall, actions?: readonly Action[]): Assessment => {
    const assessment = assessments.get(tool) ?? assess(caller, tool, () => actions ?? actionsOf(tool));
    assessments.set(tool, assessment);
    return assessment;
  };
  return {
    ...caller,
    problems,
    at: Date.now(),
    assess: assessOnce,
    look: remembered(Infinity, (root) => look(root, workspace, config.undo)),
  };
}

/** For work that no agent has asked for. A call's `input` is its `Action`. */
export const openOwnContext = (options: Pick<ContextOptions, "place" | "config" | "services">): LoadedContext =>
  openContext({
    ...options,
    session: { host: "cli", id: "cli", attended: true },
    actionsOf: ({ input }) => [input as Action],
  });
