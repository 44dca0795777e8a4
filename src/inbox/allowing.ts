import type { Result } from "../assess/explain/languages/index.ts";
import { RULE_IDS } from "../assess/rules/index.ts";
import { allowancesFor, findAsk, grant } from "../features/approvals/allow.ts";
import { respond } from "../features/approvals/respond.ts";
import { isAnswerable } from "../records/requests/request.ts";
import { RequestStore } from "../records/requests/store.ts";
import { loadConfig } from "../system/config/load.ts";
import { homePath } from "../system/paths.ts";
import { mainWorkTree, type Place } from "../system/place.ts";
import type { Reach } from "./api.ts";

interface Allowing {
  readonly reach: Reach;
  /** Absent if it cannot be allowed. It resolves to what came of the answer, if a hook was waiting for one. */
  carryOut?(): Promise<Result | undefined>;
}

/** What "always allow" on a card would let pass, and the way to do it; `undefined` once the card has gone. */
export function allowing(anywhere: Place, id: string): Allowing | undefined {
  const store = new RequestStore(anywhere.state);
  const request = store.get(id);
  const card = request && store.cardOf(request);
  if (!card || !isAnswerable(card)) return undefined;
  const place = { ...anywhere, project: card.project, cwd: card.project };
  const project = homePath(mainWorkTree(place.project), place);
  const ask = findAsk(place, id);
  if (!ask) return { reach: { project, allowances: [], obstacle: "other" } };
  const allowances = allowancesFor(ask, loadConfig(place, RULE_IDS).config.rules);
  if (typeof allowances === "string") return { reach: { project, allowances: [], obstacle: allowances } };
  return {
    reach: { project, allowances },
    async carryOut() {
      grant(place, ask, allowances);
      return card.kind === "held" ? respond(place, id, "approve") : undefined;
    },
  };
}
