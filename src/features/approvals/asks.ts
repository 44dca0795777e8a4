// What becomes of an ask: it is let through on an earlier approval, explained in the host's dialog, or parked.

import type { Assessment, EventContext } from "../../assess/assessment.ts";
import { adviceLines, concernsOf, safeLine } from "../../assess/explain/concerns.ts";
import { languageFor, wantedLanguage } from "../../assess/explain/languages/index.ts";
import { forDialog } from "../../assess/explain/render.ts";
import { findingsFrom } from "../../assess/judge.ts";
import { reasonFor } from "../../assess/message.ts";
import type { Finding } from "../../assess/rule.ts";
import { noSnapshotRule, withoutSnapshot } from "../../assess/rules/undo.ts";
import { type Ask, ask, type Decision, deny, PASS } from "../../engine/decisions.ts";
import type { TraceEntry } from "../../engine/types.ts";
import type { Concern } from "../../protocol/explanation.ts";
import { OWN_HOOK_RULE } from "../../protocol/hook-output.ts";
import { facts, factsNamed } from "../../records/journal/facts.ts";
import { runningInboxes } from "../../records/requests/presence.ts";
import type { Request } from "../../records/requests/request.ts";
import { ANSWER_LIFE_MS, RequestStore } from "../../records/requests/store.ts";
import { pawlCommand } from "../../system/self.ts";
import type { Asking } from "./asking.ts";
import { addRemarks, explanationFor, fileRequest, keyOf } from "./filing.ts";
import { addMark } from "./marks.ts";
import { type Scope, scopeOf } from "./scope.ts";

export const denialBy = (message: string | undefined): string =>
  `The person denied this call${message ? `, and says: ${message}` : ". Do not try it another way."}`;

/** The findings behind an ask: the guard's, then undo's. Each group gave one reason. */
function findingsBehind({ findings, config }: Assessment, trace: readonly TraceEntry[]): (readonly Finding[])[] {
  if (config.rules.watchOnly) return [];
  const undone = factsNamed({ trace }, "noSnapshot").map(withoutSnapshot);
  return [findings(), ...undone.map((objection) => findingsFrom(noSnapshotRule, objection, config))];
}

/** Those findings, and whatever else is in the reason: that is what a gate or the person's own hooks said. */
function concernsIn(
  { reason, rule }: Ask,
  groups: readonly (readonly Finding[])[],
  trace: readonly TraceEntry[],
  call: Assessment,
): Concern[] {
  const rest = groups.reduce((text, findings) => text.replace(reasonFor(findings, call), ""), reason).trim();
  const asker = (groups.flat().length === 0 && rule) || OWN_HOOK_RULE;
  const [question] = factsNamed({ trace: trace.filter(({ hook }) => hook === "gate") }, "question");
  // The renderer adds the full stop.
  const translations = question && {
    zh: safeLine(
      call,
      rest.replace(question.en, () => question.zh),
      600,
    ).replace(/。$/, ""),
  };
  const own = rest ? [{ rule: asker, text: safeLine(call, rest, 600), translations }] : [];
  return [...concernsOf(groups.flat(), call), ...own];
}

/** A parked call is its own session's, until the turn that made it is over. */
function earlierRequests(store: RequestStore, key: string, scope: Scope, { session }: EventContext): Request[] {
  const identical = store
    .all()
    .filter((each) => each.kind === "parked" && each.key === key && scope.hasSameEffects(each));
  const own = identical.filter((each) => each.session === session.id && each.agent === session.agent);
  return own.length > 0 ? own : identical.filter((each) => store.isOrphan(each));
}

function parkedReason({ reason }: Ask, { place }: EventContext): string {
  return `${reason}
Nobody can be asked from this hook, so the call is blocked until the person approves it. It waits for them in \`${pawlCommand(place)} pending\`.
Tell them, and do not reach the same end another way. Once they have approved, the identical call runs once.`;
}

export async function onAsk(
  assessment: Assessment,
  held: Ask,
  trace: readonly TraceEntry[],
  asking: Asking,
): Promise<Decision> {
  const { ctx, event, hook, afterwards } = asking;
  const { place, session, config } = ctx;
  const store = new RequestStore(place.state);
  const [key, scope, call] = [keyOf(assessment), scopeOf(assessment), assessment.tool.id || undefined];
  const earlier = earlierRequests(store, key, scope, ctx).filter((request) => {
    // A yes covers the loss that was shown, and no more. A no covers a larger one too.
    const stands = store.answerTo(request.id)?.decision === "deny" || scope.losesNoMore(request);
    if (!stands) store.end(request.id, "retired");
    return stands;
  });

  for (const { id } of earlier) {
    const answer = store.answerTo(id);
    if (!answer || !store.end(id, "taken")) continue;
    hook.record(facts({ request: id, answer: answer.decision }));
    if (answer.decision !== "approve") return deny(denialBy(answer.message), held.rule);
    const until = new Date(Date.parse(answer.at) + ANSWER_LIFE_MS).toISOString();
    addMark(ctx, { kind: "approved", key, call, until });
    return PASS;
  }

  const findings = findingsBehind(assessment, trace);
  const explained = () => explanationFor(assessment, event.payload, concernsIn(held, findings, trace, assessment));
  if (!session.attended) {
    const isOpen = ({ id }: Request): boolean => !store.answerTo(id);
    let request = earlier.find(isOpen);
    if (!request) {
      const filed = fileRequest(ctx, { kind: "parked", key, call, ...scope.stored(), explanation: await explained() });
      // Identical calls that come at once have each filed one, and the oldest stands for all.
      const [oldest = filed, ...twins] = earlierRequests(store, key, scope, ctx).filter(isOpen);
      for (const { id } of twins) store.end(id, "retired");
      if (oldest.id === filed.id) afterwards((signal) => addRemarks(ctx, filed, [], signal));
      request = oldest;
    }
    hook.record(facts({ parked: request.id }));
    return deny(parkedReason(held, ctx), held.rule);
  }

  const explanation = await explained();
  addMark(ctx, { kind: "asked", key, call, concerns: explanation.concerns });
  // A host that has no dialog of this kind sends no permission request either, so this is the only sign of the wait.
  if (!ctx.services?.dialog && runningInboxes(place.state).length > 0)
    fileRequest(ctx, { kind: "terminal", key, call, explanation });
  const language = languageFor(wantedLanguage(config, place.env));
  const { always, colon } = language.labels;
  const lines = [
    forDialog(explanation, language),
    ...adviceLines(findings.flat(), ctx, language),
    ...factsNamed({ trace }, "ask").map((id) => `${always}${colon}${pawlCommand(place)} allow ${id}`),
  ];
  return ask(lines.join("\n"), held.rule);
}
