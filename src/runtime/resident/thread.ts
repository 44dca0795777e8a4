// The resident's working thread. It gets a `LauncherRequest` and gives the line to reply with. When it ends, the resident does.
import { type MessagePort, parentPort } from "node:worker_threads";
import type { EventContext } from "../../assess/assessment.ts";
import { RULE_IDS } from "../../assess/rules/index.ts";
import { withDeadline } from "../../engine/deadline.ts";
import { messageOf } from "../../engine/errors.ts";
import { waitsForGate } from "../../features/gate/waiting.ts";
import { lastTidied } from "../../features/undo/tidy-times.ts";
import { entriesFor } from "../../features/user-hooks/entries.ts";
import { mayHandle } from "../../features/user-hooks/typescript/points.ts";
import { sourcesInForce } from "../../features/user-hooks/user-hooks.ts";
import type { HostPoint, HostRequest } from "../../hosts/host.ts";
import { hostById } from "../../hosts/index.ts";
import { matches, RAN_AWAY } from "../../protocol/matcher.ts";
import { loadUserConfig } from "../../system/config/load.ts";
import { expected, expecting } from "../../system/expected.ts";
import { recordFailure } from "../../system/failures.ts";
import { placeAt } from "../../system/place.ts";
import { answerIf, withFailureMode } from "../answer.ts";
import { lineFor } from "../channel.ts";
import { isProbe } from "../payload.ts";
import { warmUp } from "../warm-up.ts";
import { GO_COLD, type LauncherRequest } from "./connection.ts";
import { envOf } from "./environment.ts";
import { continuousExport } from "./exporting.ts";

const BRIEF_POINTS: readonly HostPoint[] = ["beforeToolCall", "afterToolCall", "beforePrompt", "onHostEvent"];

function runsOwnHooks(
  { config, place }: EventContext,
  { occurrence, payload, views = [payload] }: HostRequest,
): boolean {
  if (views.length === 0) return false;
  const entries = entriesFor(config.hooks, payload.hook_event_name);
  const isMatched = (): boolean => entries.some(({ matcher }) => views.some((view) => matches(matcher, view)));
  if (expecting(RAN_AWAY, isMatched) ?? true) return true;
  return sourcesInForce(place).some((sources) => mayHandle(sources, occurrence.point, place.state));
}

function mayFormat({ config, assess }: EventContext, { occurrence }: HostRequest): boolean {
  if (config.format.length === 0 || occurrence.point !== "afterToolCall") return false;
  return assess(occurrence.event.tool)
    .actions()
    .some(({ kind }) => kind !== "shell" && kind !== "read" && kind !== "search");
}

/** Tidying reads every snapshot, which would hold up the other agents and swell the resident. */
const willTidy = (ctx: EventContext, { occurrence: { point } }: HostRequest): boolean =>
  (point === "afterToolCall" || point === "beforePrompt") && lastTidied(ctx) === "long ago";

/**
 * Whether the resident may handle an event. Whatever runs people's code or waits (a gate, a hook, a formatter, a held
 * request) gets a process of its own, which the host can cancel and which holds up nobody else.
 */
function isQuick(ctx: EventContext, request: HostRequest): boolean {
  const { occurrence } = request;
  const isBrief = BRIEF_POINTS.includes(occurrence.point) && request.payload.hook_event_name !== "PermissionRequest";
  if (!isBrief || !ctx.config.resident.enabled || runsOwnHooks(ctx, request) || mayFormat(ctx, request)) return false;
  return occurrence.point === "beforeToolCall" ? !waitsForGate(occurrence.event.tool, ctx) : !willTidy(ctx, request);
}

const LOOK_MS = 1000;

/** The journal is written at once. A subscriber that takes longer than this goes on alone. */
const GRACE_MS = 50;

async function replyTo(
  { host, failClosed, cwd, environment, payload }: LauncherRequest,
  home: string,
): Promise<string> {
  if (isProbe(payload)) return GO_COLD; // it is there to prove the path that everything falls back on
  const env = envOf(environment);
  if (!env) return GO_COLD;
  const request = { host: withFailureMode(hostById(host), failClosed), payload, cwd, env, home, hookFiles: [] };
  const reply = await answerIf(isQuick, request);
  if (!reply) return GO_COLD;
  // So a call that was answered is in the journal, whatever happens to this process.
  await withDeadline(reply.settled, GRACE_MS).catch(expected("TimeoutError"));
  return lineFor(reply);
}

export function work(home: string): void {
  const port = parentPort as MessagePort;
  let lastCall = performance.now();
  const place = placeAt({ cwd: home, env: {}, home });
  const goCold = (error: unknown): string => {
    recordFailure(place.state, "resident", messageOf(error));
    return GO_COLD;
  };
  port.on("message", async (call: LauncherRequest) => {
    port.postMessage(await replyTo(call, home).catch(goCold));
    lastCall = performance.now();
  });
  warmUp(place);
  port.postMessage("ready");

  const exportTo = continuousExport(place);
  setInterval(() => {
    const { resident, export: settings } = loadUserConfig(place, RULE_IDS);
    if (settings) void exportTo(settings);
    if (!resident.enabled || performance.now() - lastCall > resident.idle * 1000) process.exit();
  }, LOOK_MS);
}
