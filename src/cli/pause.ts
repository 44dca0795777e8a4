import { recordNote } from "../records/journal/write.ts";
import { hasPolicy, POLICY_FILE } from "../system/config/policy.ts";
import * as pauses from "../system/pause.ts";
import { pawlCommand } from "../system/self.ts";
import { oneLine } from "../system/text.ts";
import { currentPlace, print, type Register, UserError } from "./command.ts";

const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const LONGEST_MS = 7 * 86_400_000;
const PART = /(\d+(?:\.\d+)?)\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)(?![a-z])\s*/gy;

/** "90s", "1h30m" or "2 hours", in milliseconds. */
function parseLength(text: string): number {
  const typed = text.trim().toLowerCase();
  const parts = [...typed.matchAll(PART)];
  const ms = parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS[unit.charAt(0)] ?? 0), 0);
  if (ms === 0 || parts.map(([whole]) => whole).join("") !== typed) {
    throw new UserError(`"${oneLine(text)}" is not a duration. Give a number and a unit, such as 90s, 15m or 1h30m.`);
  }
  if (ms > LONGEST_MS)
    throw new UserError("A pause lasts at most 7 days. For longer, use watch-only mode or uninstall.");
  return ms;
}

export const pause: Register = (program) => {
  program
    .command("pause")
    .description("turn Pawl off for a while, for all your agents")
    .argument("<duration...>", "how long, such as 90s, 15m or 1h30m")
    .action((words: string[]) => {
      if (hasPolicy()) throw new UserError(`Pawl cannot be paused here: this machine has a policy, in ${POLICY_FILE}.`);
      const place = currentPlace();
      const until = new Date(Date.now() + parseLength(words.join(" ")));
      pauses.pause(place.state, until);
      recordNote(place, `Paused until ${until.toISOString()}`);
      print(`Pawl is paused until ${until.toLocaleString()}. \`${pawlCommand(place)} resume\` ends that sooner.`);
    });
};

export const resume: Register = (program) => {
  program
    .command("resume")
    .description("end a pause now")
    .action(() => {
      const place = currentPlace();
      if (!pauses.pausedUntil(place.state)) return print("Pawl was not paused.");
      pauses.resume(place.state);
      recordNote(place, "Resumed");
      print("Pawl is on again.");
    });
};
