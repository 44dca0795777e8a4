import type { Behaviour, Invocation } from "../../invocation.ts";
import { fromLines, linesOf, UNKNOWN } from "../../marks.ts";
import { onLastingMachines, type Programs } from "../program.ts";

const NO_LOGIN = "*nologin|*false";

const passwd: Behaviour = (call) => {
  const args = call.parse({ valued: "-n -x -w -i -R" });
  if (!args.has("-S --status -u --unlock -h --help -n -x -w -i")) call.destroy("user", args.operands[0]);
};

/** macOS spells verbs with or without a dash. */
const dscl: Behaviour = (call) => {
  const at = call.args.findIndex((word) => /^-?(?:delete|passwd)$/.test(word));
  const record = call.args[at + 1] ?? "";
  if (at >= 0 && /^\/?(?:Users|Groups)\//i.test(record)) call.destroy("user", record);
};

const cronState = (): { listed: boolean } => ({ listed: false });

/**
 * The jobs cannot be seen, so two lines stand in for them. A filter that can be followed leaves the first,
 * as it does any unknown line, and leaves the second unless it picks out only some jobs.
 */
const ANY_JOB = `${UNKNOWN}@`;
const OTHER_JOB = "59 23 31 12 6 qzjx";

function keepsJobs(table: string): boolean {
  if (table.includes(ANY_JOB)) return table.includes(OTHER_JOB);
  return linesOf(table).some((line) => line.startsWith(UNKNOWN) && !line.includes(" * "));
}

/** Installing a table replaces the old one, which is no loss if the new one was made from it. */
function crontab(call: Invocation): void {
  const args = call.parse({ valued: "-u" });
  const state = call.analysis.memo(cronState);
  if (args.has("-l")) {
    state.listed = true;
    call.print(fromLines([ANY_JOB, OTHER_JOB]));
  } else if (args.has("-r")) call.destroy("crontab", args.value("-u"));
  else if (!args.has("-e -T -n -V -h --help")) {
    const table = call.input(args.operands);
    if (!state.listed || !keepsJobs(table)) call.destroy("crontab", args.value("-u"));
  }
}

/** Users, groups and their scheduled jobs. */
export const accounts: Programs = onLastingMachines({
  // e.g. sudo userdel --remove deploy → system.account
  "userdel deluser groupdel delgroup rmuser": { verbs: { "**": "user" } },
  // e.g. usermod -G docker dev → system.account
  // e.g. usermod -aG docker dev → pass
  usermod: {
    valued: "-G --groups -s --shell -g -d -c -e --expiredate -l --login -p --password -u --uid",
    verbs: { [`-G|--groups !-a|--append, -L|--lock|-p|--password|-l|--login, -s|--shell=${NO_LOGIN}`]: "user" },
  },
  // e.g. chsh -s /bin/false dev → system.account
  chsh: { valued: "-s --shell", verbs: { [`-s|--shell=${NO_LOGIN}`]: "user" } },
  // e.g. chage -E 0 dev → system.account
  chage: { valued: "-E --expiredate", verbs: { "-E|--expiredate=0|1": "user" } },
  // e.g. gpasswd -d dev sudo → system.account
  gpasswd: { valued: "-M --members", verbs: { "-d|--delete|-M|--members": "user" } },
  // e.g. passwd -l root → system.account
  // e.g. passwd -S dev → pass
  "passwd chpasswd": passwd,
  // e.g. dscl . -delete /Users/dev → system.account
  dscl,
  // e.g. sysadminctl -deleteUser dev → system.account
  sysadminctl: { singleDash: true, verbs: { "-deleteUser|-resetPasswordFor": "user" } },
  // e.g. dseditgroup -o delete staff → system.account
  dseditgroup: { valued: "-o -d -a -t", verbs: { "-o=delete, -d": "user" } },
  // e.g. homectl remove dev → system.account
  homectl: { verbs: { remove: "user" } },
  // e.g. crontab docs/guide.md → system.cron
  // e.g. crontab -l → pass
  crontab,
});
