import type { EventContext } from "../assess/assessment.ts";
import { hasTrait } from "../effects/effect.ts";
import { engineOf } from "../engine/engine.ts";
import { messageOf } from "../engine/errors.ts";
import type { Sources } from "../features/user-hooks/typescript/sources.ts";
import { fieldsIn } from "../hosts/fields.ts";
import { type Host, type HostRequest, type Occurrence, type Restart, TextReply } from "../hosts/host.ts";
import { recordFailure, recordingFailure } from "../system/failures.ts";
import { type Env, type Place, placeAt } from "../system/place.ts";
import { assemble, assembleForHost } from "./assemble.ts";
import { type LoadedContext, openContext } from "./context.ts";
import { collectExtras } from "./extras.ts";
import { isProbe, parsePayload } from "./payload.ts";
import { settle } from "./reply.ts";

export interface HookRequest {
  readonly host: Host;
  readonly payload: string;
  readonly cwd: string;
  readonly env: Env;
  readonly home: string;
  readonly heartbeat?: () => void;
  readonly restart?: Restart;
  /** The TypeScript hooks to load, in place of all that are in force. */
  readonly hookFiles?: readonly Sources[];
}

export interface HookReply {
  /** 0: `text` is the reply for stdout, perhaps empty. 2: the call is blocked, and `text` is the reason for stderr. */
  readonly code: 0 | 2;
  readonly text: string;
  /** Subscribers run after the reply is out. Wait for this before exiting. */
  settled(): Promise<void>;
}

/** The registered command says whether a failure blocks, which holds even when the payload is garbage. */
export const withFailureMode = (host: Host, failClosed?: boolean): Host =>
  failClosed === undefined ? host : { ...host, mustFailClosed: () => failClosed };

/** One event, from a host's payload to its reply. Never rejects: before a tool call, whatever goes wrong blocks, and after one it withholds. */
export const answer = (request: HookRequest): Promise<HookReply> => answerIf(() => true, request) as Promise<HookReply>;

/** As `answer`; but `undefined`, with nothing done, for an event that `wants` turns down. */
export async function answerIf(
  wants: (ctx: LoadedContext, request: HostRequest) => boolean,
  hookRequest: HookRequest,
): Promise<HookReply | undefined> {
  const { host, payload, cwd, env, home, heartbeat } = hookRequest;
  try {
    const request = host.decode(parsePayload(payload), env);
    const place = placeAt({ cwd: request.cwd ?? cwd, env, home, projectDir: request.projectDir });
    const ctx = contextFor(host, request, place, heartbeat);
    return wants(ctx, request) ? await dispatch(hookRequest, request, ctx) : undefined;
  } catch (error) {
    return failed(hookRequest, messageOf(error));
  }
}

/** A stop does not count a server or a watcher among its background tasks. Waiting for one would never end. */
function withoutServers({ occurrence, backgroundCommands = [] }: HostRequest, ctx: EventContext): Occurrence {
  if (occurrence.point !== "shouldStopAfterTurn") return occurrence;
  const servers = backgroundCommands.filter((command) => {
    const call = ctx.assess({ id: "", name: "", input: {} }, [{ kind: "shell", command, dialect: "bash" }]);
    return call.effects().some((effect) => hasTrait(effect, "server"));
  });
  return { ...occurrence, event: { backgroundTasks: occurrence.event.backgroundTasks - servers.length } };
}

async function dispatch(
  { host, payload, restart, hookFiles }: HookRequest,
  request: HostRequest,
  ctx: LoadedContext,
): Promise<HookReply> {
  recordingFailure(ctx.place.state, host.id, () => host.prepare?.(request, ctx.place, restart));
  const { point, event } = withoutServers(request, ctx);
  const collector = collectExtras();
  // A probe's call is made up, so people's own hooks must not act on it, and nobody is asked about it.
  const { hooks, answerer } = isProbe(payload)
    ? { hooks: assemble(ctx) }
    : await assembleForHost(ctx, request, collector, hookFiles);
  const done = await engineOf(hooks).dispatch(point, event, { answerer });
  const reply = settle(request, done, collector.extras());
  return { ...asText(host.encode(request, reply)), settled: hooks.settled };
}

export const contextFor = (host: Host, request: HostRequest, place: Place, heartbeat?: () => void): LoadedContext =>
  openContext({ place, session: request.session, actionsOf: host.actionsOf, services: host.services, heartbeat });

export const asText = (reply: object | undefined): Pick<HookReply, "code" | "text"> =>
  reply instanceof TextReply ? reply : { code: 0, text: reply ? JSON.stringify(reply) : "" };

/** Goes by the raw text, which may be cut off. Copilot CLI's payloads do not name their event. */
export const bringsOutput = ({ host, payload }: Pick<HookRequest, "host" | "payload">): boolean =>
  !host.mustFailClosed(payload) && (payload.includes(`"${host.outputEvent}"`) || payload.includes('"toolResult"'));

/** The reply when Pawl itself could not do its work. */
export function failed({ host, payload, cwd, env, home }: HookRequest, cause: string): HookReply {
  const settled = async (): Promise<void> => recordFailure(placeAt({ cwd, env, home }).state, "hook", cause);
  const advice = "If this keeps happening, ask the person to run `pawl doctor`.";
  if (host.mustFailClosed(payload)) {
    const reason = `Pawl blocked this call, because it could not check it: ${cause}. ${advice}`;
    return { ...asText(host.encodeBlock?.(reason) ?? new TextReply(2, reason)), settled };
  }
  if (bringsOutput({ host, payload })) {
    const message = `The call has run, but Pawl could not check its output and has withheld it: ${cause}. ${advice}`;
    return { code: 0, text: JSON.stringify(host.encodeWithheld(message, fieldsIn(payload))), settled };
  }
  const notice = host.encodeNotice(`Pawl could not handle this event, so nothing was checked: ${cause}.`);
  return { code: 0, text: JSON.stringify(notice), settled };
}
