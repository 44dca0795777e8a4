// Calls into the usual clients of mail, chat and payment services, known by the names along their chains.
import { anyOf } from "../../system/patterns.ts";
import type { Invocation } from "../invocation.ts";
import { sendMail } from "../programs/network/messages.ts";
import { isInTestMode } from "../programs/network/services.ts";
import { type Arguments, flatTexts, type Reference, textOf } from "./values.ts";

const SENDS_MAIL = /(?:smtp|nodemailer).*\.send_?(?:mail|message)$|^django\.core\.mail\.send_(?:mass_)?mail$/i;
const SENDS_MESSAGE = anyOf(
  /\.chat[._](?:post|schedule)Message$/,
  /twilio.*\.(?:messages|calls)\.create$/,
  /(?:sendgrid|resend|postmark|mailgun|yagmail|telegram|boto3).*\.send(?:_?(?:raw_|templated_|bulk_)?email|_?message|Multiple)?$/,
);
const PAYS = anyOf(
  /stripe.*\.(?:refund|transfer|payout|charge|payment_?intent|subscription)s?\.(?:create|confirm|capture)$/,
  /stripe.*\.invoices?\.pay$/,
);

const serviceOf = (name: string): string => /[\w-]+/.exec(name)?.[0] ?? name;

export function noteOutwardCall({ name, subject = "" }: Reference, args: Arguments, call: Invocation): void {
  // AWS has a `send_message` for queues, which no person reads.
  const isMessage = SENDS_MESSAGE.test(name) && !/^boto3.*\.send(?:_message)?$/.test(name);
  if (!isMessage && !SENDS_MAIL.test(name) && !PAYS.test(name)) return;
  const named = ["to", "channel", "chat_id", "to_addrs"].flatMap((option) => args.option(option) ?? []);
  const recipients = flatTexts(/sendmail$/.test(name) && named.length === 0 ? args.values.slice(1, 2) : named);
  const server = /^[\w.-]+$/.test(subject) ? subject : /\bhost\W+([\w.-]+)/.exec(call.args.join(" "))?.[1];

  if (SENDS_MAIL.test(name)) sendMail(call, recipients.length > 0 ? recipients : ["those in its header"], server);
  else if (isInTestMode(call, `${subject} ${textOf(args.option("api_key"))} ${call.frame.stdin?.text}`)) return;
  else if (isMessage) call.analysis.message(recipients, serviceOf(name));
  else call.analysis.outward("payment", serviceOf(name), name.replaceAll("()", ""));
}
