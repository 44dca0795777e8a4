// Why Pawl minds a call, as the person is told it.

import type { Action } from "../../effects/action.ts";
import type { Caller } from "../../protocol/caller.ts";
import type { Concern, Explanation } from "../../protocol/explanation.ts";
import { homePath } from "../../system/paths.ts";
import { oneLine } from "../../system/text.ts";
import { wayOn, withFullStop } from "../message.ts";
import type { ProposedCall } from "../proposed-call.ts";
import type { Finding } from "../rule.ts";
import { noSnapshotRule } from "../rules/undo.ts";
import type { Language } from "./languages/en.ts";

export const safeLine = ({ workspace }: Caller, text: string, length: number): string =>
  oneLine(workspace.secrets.mask(text), length);

export function actionText(action: Action, caller: Caller): string | undefined {
  if (action.kind === "shell") return action.command;
  if (action.kind === "move") return [action.path, action.to].map((path) => homePath(path, caller.place)).join(" → ");
  return "path" in action && action.kind !== "search" ? homePath(action.path, caller.place) : undefined;
}

/** A finding quotes the part of the call that is at fault, which adds nothing when that is all of it. */
export function concernsOf(findings: readonly Finding[], call: ProposedCall): Concern[] {
  const wholes = [call.tool.name, ...call.actions().map((action) => actionText(action, call))];
  return findings.map(({ rule, source, consequence, translations }) => {
    const part = wholes.includes(source) ? undefined : `\`${safeLine(call, source, 80)}\``;
    const text = withFullStop(`${part ?? "This"} ${safeLine(call, consequence, 400)}`);
    if (!rule.startsWith("custom.")) return { rule, translations, text };
    const zh = `${part ? `${part}：` : ""}${safeLine(call, translations.zh, 400)}`.replace(/[.。]”$/, "”");
    return { rule, translations: { zh }, text };
  });
}

/** The first finding's safe way on. The guard has its words only in English, so other languages get just the command. */
export function adviceLines([first]: readonly Finding[], caller: Caller, { code, labels }: Language): string[] {
  const way = first && wayOn(code === "en" ? first : { ...first, instead: "" }, caller).trim();
  return way ? [labels.instead + labels.colon + way] : [];
}

/** The explanation with all the concerns that an ask had, of which the rules' findings are only some. */
export function withConcerns(explanation: Explanation, concerns: readonly Concern[]): Explanation {
  // A plan cannot foresee a file that will not be read, or a store that will not be written.
  const undo = concerns.some(({ rule }) => rule === noSnapshotRule.id) ? "no" : explanation.undo;
  return { ...explanation, concerns, undo };
}
