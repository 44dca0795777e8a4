// What becomes of an ask: it is let through on an earlier approval, explained in the host's dialog, or parked.
import { type Ask, ask, deny } from "../../engine/decisions.ts";
import type { ReplyOf, ToolCall } from "../../engine/points.ts";
import { pawlCommand } from "../../system/self.ts";
import { oneLine } from "../../system/text.ts";
import { canonical } from "../../system/values.ts";
import { sha256 } from "../../workspace/digest.ts";
import { adviceLines, concernsOf, explain } from "../explain/explain.ts";
import type { Concern } from "../explain/explanation.ts";
import { languageFor, wantedLanguage } from "../explain/languages/index.ts";
import { forDialog } from "../explain/render.ts";
import { reasonFor } from "../guard/message.ts";
import type { Finding } from "../guard/rule.ts";
import type { Scene } from "../scene.ts";
import { RULE as OWN_HOOK } from "../user-hooks/exchange.ts";
import type { Payload } from "../user-hooks/handlers/handler.ts";
import type { Turn } from "./approvals.ts";
import { addRemarks, fileRequest, keyOf } from "./filing.ts";
import { addMark } from "./marks.ts";
import { runningInboxes } from "./presence.ts";
import type { Request } from "./request.ts";
import { ANSWER_LIFE_MS, RequestStore } from "./store.ts";

type Replies = ReplyOf<"beforeToolCall">[];

const APPROVE = { kind: "approve" } as const;

export const denialBy = (message: string | undefined): string =>
  `The person denied this call${message ? `, and says: ${message}` : ". Do not try it another way."}`;

/** The guard's findings, and whatever else is in the reason: that is what the person's own hooks said. */
function concernsIn({ reason }: Ask, groups: readonly (readonly Finding[])[], tool: ToolCall, scene: Scene): Concern[] {
  const rest = groups.reduce((text, findings) => text.replace(reasonFor(findings, scene), ""), reason).trim();
  const own = rest ? [{ rule: OWN_HOOK, text: oneLine(scene.workspace.secrets.mask(rest), 600) }] : [];
  return [...concernsOf(groups.flat(), tool, scene), ...own];
}

/** The same command does something else once a script that it runs has changed, or a pattern matches more. */
const effectsKey = (tool: ToolCall, scene: Scene): string =>
  sha256(canonical(scene.effectsOf(tool).filter(({ kind }) => kind !== "run" && kind !== "read")));

/** A parked call is its own session's, until the turn that made it is over. */
function earlierRequests(store: RequestStore, key: string, effects: string, { session }: Scene): Request[] {
  const identical = store
    .all()
    .filter((each) => each.kind === "parked" && each.key === key && each.effects === effects);
  const own = identical.filter((each) => each.session === session.id && each.agent === session.agent);
  return own.length > 0 ? own : identical.filter((each) => store.isOrphan(each));
}

function parkedReason({ reason }: Ask, { place }: Scene): string {
  return `${reason}
Nobody can be asked from this hook, so the call is blocked until the person approves it. It waits for them in \`${pawlCommand(place)} pending\`.
Tell them, and do not reach the same end another way. Once they have approved, the identical call runs once.`;
}

export function onAsk(tool: ToolCall, held: Ask, findings: readonly (readonly Finding[])[], turn: Turn): Replies {
  const { scene, exchange, record, afterwards } = turn;
  const { place, session, config } = scene;
  const store = new RequestStore(place.state);
  const [key, effects, call] = [keyOf(tool, scene), effectsKey(tool, scene), tool.id || undefined];
  const earlier = earlierRequests(store, key, effects, scene);

  for (const { id } of earlier) {
    const answer = store.answerTo(id);
    if (!answer || !store.end(id, "taken")) continue;
    record({ request: id, answer: answer.decision });
    if (answer.decision !== "approve") return [deny(denialBy(answer.message), held.rule)];
    const until = new Date(Date.parse(answer.at) + ANSWER_LIFE_MS).toISOString();
    addMark(scene, { kind: "approved", key, call, until });
    exchange.requests.permission = { decision: "allow", reason: "The person approved this call in Pawl." };
    return [APPROVE];
  }

  const explained = () => explain(tool, scene, concernsIn(held, findings, tool, scene), exchange.payload.agent_type);
  if (!session.attended) {
    const isOpen = ({ id }: Request): boolean => !store.answerTo(id);
    let request = earlier.find(isOpen);
    if (!request) {
      const filed = fileRequest(scene, { kind: "parked", key, call, effects, explanation: explained() });
      // Identical calls that come at once have each filed one, and the oldest stands for all.
      const [oldest = filed, ...twins] = earlierRequests(store, key, effects, scene).filter(isOpen);
      for (const { id } of twins) store.end(id, "retired");
      if (oldest.id === filed.id) afterwards((signal) => addRemarks(scene, filed, [], signal));
      request = oldest;
    }
    record({ parked: request.id });
    return [deny(parkedReason(held, scene), held.rule)];
  }

  const explanation = explained();
  addMark(scene, { kind: "asked", key, call, concerns: explanation.concerns });
  // A host that has no dialog of this kind sends no permission request either, so this is the only sign of the wait.
  if (!scene.services?.dialog && runningInboxes(place.state).length > 0)
    fileRequest(scene, { kind: "terminal", key, call, explanation });
  const language = languageFor(wantedLanguage(config, place.env));
  const lines = [forDialog(explanation, language), ...adviceLines(findings.flat(), scene, language)];
  // The held ask is lifted only to be put again, in words for the person.
  return [APPROVE, ask(lines.join("\n"), held.rule)];
}

export const explainEdit = (tool: ToolCall, scene: Scene, payload: Payload): string =>
  forDialog(explain(tool, scene, [], payload.agent_type), languageFor(wantedLanguage(scene.config, scene.place.env)));
