import { type Explanation, gravest } from "../../protocol/explanation.ts";
import { homePath } from "../../system/paths.ts";
import { visible } from "../../system/text.ts";
import type { ProposedCall } from "../proposed-call.ts";
import type { Finding } from "../rule.ts";
import { actionText, concernsOf, safeLine } from "./concerns.ts";
import { diffsOf } from "./diffs.ts";
import { purposesOf } from "./purposes/purposes.ts";
import { byWeight, touchesOf } from "./touches.ts";
import { undoOf } from "./undoable.ts";

const MAX_CALL = 20_000;
const MAX_TOUCHES = 40;

/** What a call would do, whoever makes it. It changes nothing and calls no model. */
export function explain(call: ProposedCall, findings: readonly Finding[]): Explanation {
  const { tool, place, workspace } = call;
  const texts = call.actions().map((action) => actionText(action, call));
  const whole = texts.length > 0 && texts.every(Boolean) ? texts.join("\n") : JSON.stringify(tool.input ?? {}, null, 2);
  const text = workspace.secrets.mask(whole);
  const known = touchesOf(call);
  const purposes = purposesOf(call);
  // A dialog shows only the first few. A known change comes before a purpose, and a search before the files that it reads.
  const touches = [...purposes.filter(({ looks }) => looks), ...known, ...purposes.filter(({ looks }) => !looks)].sort(
    byWeight,
  );
  const kept = gravest(touches, MAX_TOUCHES);
  return {
    tool: safeLine(call, tool.name, 120),
    call: visible(text.slice(0, MAX_CALL)),
    ...(text.length > MAX_CALL && { omitted: text.length - MAX_CALL }),
    cwd: safeLine(call, homePath(place.cwd, place), 300),
    concerns: concernsOf(findings, call),
    touches: kept,
    ...(touches.length > kept.length && { more: touches.length - kept.length }),
    diffs: diffsOf(call),
    undo: undoOf(call, known),
  };
}
