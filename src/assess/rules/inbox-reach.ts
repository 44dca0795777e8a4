import type { Effect } from "../../effects/effect.ts";
import type { ToolCall } from "../../engine/points.ts";
import type { Caller } from "../../protocol/caller.ts";
import { runningInboxes } from "../../records/requests/presence.ts";
import { isRecord } from "../../system/values.ts";

/** An address on this machine, or a host and port as two arguments. */
const LOCAL_PORT = /(?:localhost\.?|\b127(?:\.\d+){1,3}|\b0\.0\.0\.0|\[::1?\]|(?<=\s))[:/ ](\d{4,5})\b/gi;
const ONLY_PRINTS = /^(?:echo|printf|grep|rg|git)$/;

/** The part of a call that would connect to a running inbox. It looks at the disk only if the call names a local port. */
export function reachForInbox(
  tool: ToolCall,
  effects: readonly Effect[],
  { place }: Pick<Caller, "place">,
): string | undefined {
  const { url, uri, code } = isRecord(tool.input) ? tool.input : {};
  const parts = [
    { source: tool.name, text: [url, uri, code].filter((each) => typeof each === "string").join(" ") },
    ...effects.flatMap((effect) =>
      effect.kind === "run" && !ONLY_PRINTS.test(effect.program)
        ? { source: effect.source, text: ` ${effect.args.join(" ")}` }
        : [],
    ),
  ];
  const named = parts
    .filter(({ text }) => /\d{4}/.test(text))
    .flatMap(({ source, text }) => [...text.matchAll(LOCAL_PORT)].map(([, port]) => ({ source, port })));
  const inboxes = named.length > 0 ? runningInboxes(place.state) : [];
  const ports = inboxes.flatMap(({ port, formerPorts = [] }) => [port, ...formerPorts].map(String));
  return named.find(({ port = "" }) => ports.includes(port))?.source;
}
