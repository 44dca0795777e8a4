// The person's side: `pawl approve`, `pawl deny` and the inbox all answer through this.

import type { Result } from "../../assess/explain/languages/index.ts";
import { recordNote } from "../../records/journal/write.ts";
import { isAnswerable } from "../../records/requests/request.ts";
import { RequestStore } from "../../records/requests/store.ts";
import type { Place } from "../../system/place.ts";
import { sleep } from "../../system/process.ts";
import { oneLine } from "../../system/text.ts";

export type Choice = "approve" | "deny" | "dismiss";

const DELIVERY_MS = 8000;

/** Answers the one request with this id. For a held one, it returns when the hook has taken the answer. */
export async function respond(place: Place, id: string, choice: Choice, message?: string): Promise<Result> {
  const store = new RequestStore(place.state);
  const request = store.get(id);
  const card = request && store.cardOf(request);
  if (!card) return "gone";
  if (choice === "dismiss") {
    if (isAnswerable(card)) return "unanswerable";
    return store.end(id, "retired") ? "dismissed" : "gone";
  }
  if (!isAnswerable(card)) return "unanswerable";
  if (!store.answer(id, choice, message?.trim() || undefined)) return "gone";

  if (card.kind === "held") {
    for (const deadline = Date.now() + DELIVERY_MS; store.get(id) && Date.now() < deadline; ) await sleep(25);
    // Ending it here means that a hook which wakes up later cannot act on an answer that was reported as lost.
    if (store.end(id, "retired")) return "undelivered";
    if (store.endingOf(id) !== "taken") return "gone";
  }
  const what = oneLine(`${card.explanation?.tool}: ${card.explanation?.call}`, 200);
  recordNote({ ...place, project: card.project }, `${choice === "approve" ? "Approved" : "Denied"} ${id}, ${what}`);
  if (card.kind === "held") return choice === "approve" ? "approved" : "denied";
  return choice === "approve" ? "granted" : "refused";
}
