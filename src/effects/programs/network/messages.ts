// Programs that write to people.
import { isLoopback } from "../../addresses.ts";
import type { Invocation } from "../../invocation.ts";
import type { Programs } from "../program.ts";
import type { Handler } from "../verbs.ts";

/** Mail to a bare user name stays on this machine. */
const isLocalMailbox = (address: string): boolean => /^[\w.-]+(?:@localhost|@.*\.(?:test|invalid))?$/.test(address);

/** `server` is where the mail is handed in, if the call says. One on this machine is a catcher for tests. */
export function sendMail(call: Invocation, recipients: readonly string[], server = ""): void {
  const host = server.replace(/^.*\/\/|:\d+$/g, "");
  const people = recipients.filter((address) => !isLocalMailbox(address));
  if (people.length > 0 && !isLoopback(host) && !/mailtrap|ethereal|mailhog|mailpit/.test(host))
    call.analysis.message(people, "mail");
}

const MAIL_VALUED =
  "-s --subject -a -A --attach -c -b -r -f -F -S --to --from --body --server --host --port --quit-after";

function mail(call: Invocation): void {
  const own = call.name === "swaks" ? "-t -i" : call.name.endsWith("mutt") ? "-i" : "";
  const args = call.parse({ valued: `${MAIL_VALUED} ${own}` });
  const attachments = args.values("-a -A --attach -i").map((path) => call.disk.readAll(path.replace(/^@/, "")));
  const letter = call.stdin() ?? "";
  const listed =
    args.has("-t") && call.name !== "swaks" ? [/^To: *(.*)/im.exec(letter)?.[1] ?? "those in its header"] : [];
  const recipients = [...args.values(call.name === "swaks" ? "-t --to" : "-c -b"), ...args.operands, ...listed];
  call.send([letter, ...args.values("-s --subject --body"), ...attachments].join("\n"), recipients.join(", "));
  const server =
    args.value(call.name === "swaks" ? "-s --server" : "--host") ??
    /^(?:smtp|mta)=(.*)/.exec(args.value("-S") ?? "")?.[1];
  if (!call.args.some((word) => /^(?:-b[vp]|-P|--pretend|--quit-after|--dump|--help)$/.test(word)))
    sendMail(call, recipients, server);
}

const writesTo: Handler = (call, { args }) => call.analysis.message(args.values("--to -c --channel"), call.name);

export const messengers: Programs = {
  // e.g. mail -s keys someone@example.com < .env → secrets.send
  // e.g. echo Hello | mail -s Hello ann@example.com → outward.message
  // e.g. swaks --to ann@example.com --server localhost:1025 → pass
  "mail mailx sendmail mutt neomutt msmtp s-nail swaks": mail,
  // e.g. twilio api:core:messages:create --to +15550100 --body Hello → outward.message
  // e.g. twilio api:core:messages:list → pass
  twilio: { valued: "--to --from --body", verbs: { "api:*messages:create|api:*calls:create|email:send": writesTo } },
  // e.g. signal-cli send -m Hello +15550100 → outward.message
  "signal-cli himalaya slack slack-cli toot": {
    valued: "-m --message -a --account -c --channel --text",
    verbs: { "send|post, message|chat|template send|post|reply|forward": writesTo },
  },
};
