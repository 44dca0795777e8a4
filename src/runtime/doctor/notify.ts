import { Outbox } from "../../features/notify/outbox.ts";
import { type DoctorFinding, fault, fine } from "../../hosts/install/installer.ts";
import type { Config } from "../../system/config/schema.ts";
import type { Place } from "../../system/place.ts";
import { count, oneLine } from "../../system/text.ts";

/** How each channel's latest delivery went. Only its host is named, since the rest of the address is a password. */
export const notifyFindings = ({ state }: Place, { notify }: Config): DoctorFinding[] =>
  notify.map((channel) => {
    const outbox = new Outbox(state, channel);
    const name = `${new URL(channel.url).host} (${channel.format})`;
    const { at, failure } = outbox.latest() ?? {};
    const { size } = outbox.waiting();
    const waiting = count(size, "notification waits", "notifications wait");
    const latest = at ? `${name} last took a message at ${at}.` : `Nothing has been sent to ${name} yet.`;
    if (failure === undefined) return fine("notify", size > 0 ? `${latest} ${waiting}.` : latest);
    return fault(
      "notify",
      `Sending to ${name} failed at ${at}: ${oneLine(failure, 200)}. ${waiting} for the next try.`,
    );
  });
