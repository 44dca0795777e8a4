// The part of `notify` that runs in a hook. It writes files and starts the sender, and never waits for the network.

import type { EventContext } from "../../assess/assessment.ts";
import type { JournalRecord } from "../../records/journal/record.ts";
import { isHeld } from "../../records/lock.ts";
import { startDetached } from "../../system/detached.ts";
import { recordingFailure } from "../../system/failures.ts";
import { languageCodeOf } from "../../system/language.ts";
import { newsIn } from "./news.ts";
import { Outbox } from "./outbox.ts";

function post(record: JournalRecord, { place, config }: EventContext): void {
  const news = newsIn(record, place, languageCodeOf({ config, place }));
  // What a sender has given up on is tried again when a session starts or a turn ends.
  if (news.length === 0 && record.point !== "onSessionStart" && record.point !== "shouldStopAfterTurn") return;
  const outboxes = config.notify.map((channel) => new Outbox(place.state, channel));
  for (const outbox of outboxes) for (const each of news) outbox.add(each);
  if (outboxes.every((outbox) => outbox.waiting().size === 0 || isHeld(outbox.lock))) return;
  startDetached(place, {
    part: "notify",
    program: "sender",
    env: { NODE_EXTRA_CA_CERTS: place.env.NODE_EXTRA_CA_CERTS },
  });
}

/** Listens to the journal, and passes on what needs the person. */
export const notifying =
  (ctx: EventContext) =>
  (record: JournalRecord): void => {
    if (ctx.config.notify.length > 0) recordingFailure(ctx.place.state, "notify", () => post(record, ctx));
  };
