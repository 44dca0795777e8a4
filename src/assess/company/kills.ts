// Which processes a kill by name or port would hit, and whether the agent started them.
import { findProcesses, type Running, runningProcesses } from "../../effects/programs/system/running.ts";
import { sessionRecords } from "../../records/journal/reader.ts";
import { oneLine } from "../../system/text.ts";
import { lazy } from "../../system/values.ts";
import type { ProposedCall } from "../proposed-call.ts";
import type { Objection } from "../rule.ts";
import { listed } from "../rules/wording.ts";

/** The system gives a process's age in whole seconds, and a server may take a moment to fork. */
const SLACK_MS = 1500;

/** A call whose end was never reported is taken to have lasted this long. */
const UNFINISHED_MS = 5000;

/** From when to when each of the session's calls ran. */
function callTimes({ place, session }: ProposedCall): (readonly [number, number])[] {
  const ends = new Map(
    [...sessionRecords(place.state, session, "afterToolCall")].map(({ call, at }) => [call, Date.parse(at)]),
  );
  return [...sessionRecords(place.state, session, "beforeToolCall")]
    .filter(({ verdict, outcome }) => verdict !== "deny" && outcome !== "parked")
    .map(({ call, at }) => [Date.parse(at), ends.get(call) ?? Date.parse(at) + UNFINISHED_MS]);
}

/** It began during one of the agent's calls, or comes of one that did, and no shell of the person's started it. */
function isAgents(process: Running, all: ReadonlyMap<number, Running>, times: ReturnType<typeof callTimes>): boolean {
  const beganInCall = ({ started }: Running): boolean =>
    times.some(([from, to]) => started >= from - SLACK_MS && started <= to + SLACK_MS);
  const line = [process];
  for (let parent = all.get(process.parent); parent && !line.includes(parent); parent = all.get(parent.parent))
    line.push(parent);
  const first = line.findLastIndex(beganInCall);
  return first >= 0 && !line[first + 1]?.isTerminalShell;
}

export function killsOfOthers(call: ProposedCall): Objection[] {
  const { place, session } = call;
  const [all, times] = [lazy(() => runningProcesses(place)), lazy(() => callTimes(call))];
  return call.effectsOfKind("kill").flatMap(({ search, source }) => {
    const hit = findProcesses(search, place).flatMap((pid) => all().get(pid) ?? []);
    const others = hit.filter(
      (each) => each.pid === session.pid || (each.pid !== process.pid && !isAgents(each, all(), times())),
    );
    if (others.length === 0) return [];
    const names = others.map(
      ({ pid, command }) => `${pid === session.pid ? "your own host" : `\`${oneLine(command, 60)}\``} (${pid})`,
    );
    const own = hit.filter((each) => !others.includes(each) && each.pid !== process.pid).map(({ pid }) => pid);
    return {
      source,
      consequence: `would end ${listed(names, "one")}, which you did not start`,
      instead:
        own.length > 0 ? "End only what you started:" : "Leave it running, and use another port or name for your own.",
      ...(own.length > 0 && { command: `kill ${own.join(" ")}` }),
      about: {
        label: `ending whatever ${"port" in search ? `uses port ${search.port}` : `matches ${search.pattern}`}`,
      },
    };
  });
}
