// What in a record of the journal the person should hear of at once. Its texts are masked already.

import { basename } from "node:path";
import { RULES } from "../../assess/rules/index.ts";
import { factsNamed } from "../../records/journal/facts.ts";
import { callIn, gateTextIn, type JournalRecord } from "../../records/journal/record.ts";
import { COLON, COMMA, type LanguageCode } from "../../system/language.ts";
import { displayPath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { pawlCommand } from "../../system/self.ts";
import { oneLine } from "../../system/text.ts";

export interface News {
  readonly v: 1;
  readonly kind: "parked" | "lost" | "unverified" | "loop";
  readonly at: string;
  /** The folder's name alone. */
  readonly project: string;
  readonly host: string;
  /** An agent had a hand in it. */
  readonly text: string;
  /** What deals with it. */
  readonly command: string;
  /** English, if absent. */
  readonly language?: LanguageCode;
}

/** News with the same `key` is told once. */
export interface Told {
  readonly key: string;
  readonly news: News;
}

const MAX_TEXT = 240;

export function newsIn(record: JournalRecord, place: Place, language: LanguageCode): Told[] {
  const { at, project, host = "", session, agent } = record;
  const told = (kind: News["kind"], key: string, text: string, verb: string): Told => ({
    key: `${kind} ${key}`,
    news: {
      v: 1,
      kind,
      at,
      project: oneLine(basename(project), 40),
      host,
      text: oneLine(text, MAX_TEXT),
      command: `${pawlCommand(place)} ${verb}`,
      language,
    },
  });
  const call = oneLine(callIn(record), MAX_TEXT / 2);
  const reasons = factsNamed(record, "findings").flatMap(
    ({ rule, consequence }) =>
      (language === "en" ? consequence : RULES.find(({ id }) => id === rule)?.translations[language]) ?? [],
  );
  const lost = factsNamed(record, "lost").map((path) => displayPath(path, place));
  const dropped = factsNamed(record, "dropped").flatMap((name) => name[language] ?? []);
  // A stop that waits for background tasks is followed by one that decides.
  const isUnverified = factsNamed(record, "causes").some((cause) => cause !== "background");
  const isLoopBroken = factsNamed(record, "loop").includes("blocked") && record.verdict === "deny";
  // An agent may run into its block again and again, and with each call of its cycle.
  const hour = at.slice(0, 13);
  return [
    ...factsNamed(record, "parked").map((id) =>
      told("parked", id, [call, ...reasons].join(COLON[language]), `approve ${id}`),
    ),
    ...factsNamed(record, "lostIn").map((id) => told("lost", id, lost.join(COMMA[language]), `undo ${id}`)),
    ...(dropped.length > 0 ? [told("lost", `${session} ${at}`, dropped.join(COMMA[language]), "report")] : []),
    ...(isUnverified ? [told("unverified", `${session} ${at}`, gateTextIn(record), "report")] : []),
    ...(isLoopBroken ? [told("loop", `${session} ${agent} ${hour}`, call, "report")] : []),
  ];
}
