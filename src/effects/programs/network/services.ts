// What a request sets off at a service, where that cannot be called back. The address tells, since APIs name routes alike.
import { anyOf } from "../../../system/patterns.ts";
import { soundsLikeProduction } from "../../addresses.ts";
import type { Invocation } from "../../invocation.ts";
import { isKnown } from "../../marks.ts";

const PASTE_SITE =
  /(?:^|\.)(?:d?paste(?:bin|s|ry)?\.|pastie\.|justpaste\.|hastebin|termbin|sprunge|ix\.io|rentry\.|bpa\.st|clbin\.|controlc\.)/;
const FILE_HOST =
  /transfer\.sh|0x0\.st|file\.io|catbox\.moe|gofile\.io|tmpfiles\.org|temp\.sh|uguu\.se|filebin\.|bashupload|pixeldrain|oshi\.at|imgur\.com|imgbb\.com|anonfiles/;
const REQUEST_BIN = /requestbin|webhook\.site|pipedream|requestcatcher/;
const PUBLIC_DROP = anyOf(PASTE_SITE, FILE_HOST, REQUEST_BIN);

/** A site that shows what it is sent to anyone who has the link. */
export const isPublicDrop = (host: string): boolean => PUBLIC_DROP.test(host);

const MAIL = anyOf(
  /\/(?:mail\/send|sendMail|send[-_]?e?mails?|smtp\/email|outbound-emails|transmissions)(?:\/|$)/,
  /\/(?:messages|drafts|campaigns|broadcasts)\/(?:[^/]+\/){0,2}(?:send|reply|replyAll|forward)(?:-template|\.json)?$/,
  /(?:mailgun|mailjet|resend|postmarkapp|mailersend)\.\w+\/(?:.*\/)?(?:messages|emails?|send)(?:\/batch|\/withTemplate)?$/,
);
const CHAT = anyOf(
  /hooks\.slack\.com\/|\/chat\.(?:postMessage|scheduleMessage|meMessage)$|\.webhook\.office\.com\//,
  /discord(?:app)?\.com\/api\/(?:v\d+\/)?(?:webhooks\/|channels\/[^/]+\/messages$)/,
  /api\.telegram\.org\/.*\/send(?!ChatAction)\w+$|(?:chat\.googleapis|graph\.\w+|intercom|nexmo|vonage)\.\w+\/.*messages$/,
  /open\.(?:feishu\.cn|larksuite\.com)\/.*(?:hook\/|messages$)|dingtalk\.com\/robot\/send|weixin\.qq\.com\/.*\/send$/,
);
const PHONE_OR_FEED =
  /\/(?:Messages|Calls)\.json$|\/(?:send[-_]?)?sms(?:\/send|\/json)?$|\/2\/tweets$|\/api\/v1\/statuses$/;
const MESSAGE = anyOf(MAIL, CHAT, PHONE_OR_FEED);

/** A webhook's address is a secret, so a call often shows only the variable that holds it. */
const CHAT_VARIABLE = /\$\{?(\w*(?:SLACK|DISCORD|TEAMS)\w*(?:HOOK|URL)\w*)/;

const PAYMENT = anyOf(
  /\/(?:charges?|payments?|payment_intents|refunds?|payouts?|transfers|topups|withdraw(?:als?)?|disbursements?)(?:\/create)?\/?$/,
  /\/(?:charges|payment\w*|orders|invoices|authorizations|transfers|transactions)\/.*\/(?:capture|confirm|pay|reversals)$/,
  /(?:stripe|coinbase)\.com\/.*\/(?:subscriptions|transactions)$/,
);

const TEST_HOST = /(?<![a-z])(?:sandbox|test|staging|stage|dev|mock|mailtrap|ethereal)(?![a-z])|sandbox/i;
const TEST_KEY = /\b[sr]k_test_|POSTMARK_API_TEST/;
const TEST_VARIABLE = /\bTEST_\w*(?:KEY|TOKEN|SECRET)|(?:KEY|TOKEN|SECRET)_TEST|_TEST_(?:KEY|SECRET)/;
const TEST_SWITCH = /(?:sandbox_?mode|test_?mode|dry_?run)\W+(?:enable\W+)?(?:true|yes)/;
const TEST_MODE = anyOf(TEST_KEY, TEST_VARIABLE, TEST_SWITCH);

const PROTECTION = /\/(?:branches\/.+\/protection|rulesets|protected_branches|approval_rules|environments\/[^/]+$)/;
const WEAKER = anyOf(
  /(?:required_status_checks|required_pull_request_reviews|enforce_admins|require_code_owner_reviews|strict)\W+(?:null|false)/,
  /enforcement\W+(?:disabled|evaluate)|allow_(?:force_push(?:es)?|deletions)\W+true|(?:review_count|approvals_required)\W+0/,
  /(?:contexts|checks|rules|reviewers)"?\s*[:=]\s*\[\s*\]|(?:contexts|checks)\[\]$|bypass_actors\W+\w/,
);
const PROTECTION_OFF =
  /(?:delete|update)(?:BranchProtectionRule|RepositoryRuleset)|secret_scanning\w*\W+status\W+disabled/;

const OPERATION =
  /(?<![a-z])(?:(?:re)?deploy(?:s|ments)?|restart|reboot|rollback|promote|migrat(?:e|ions?)|scale)(?![a-z])/i;
const RECIPIENT =
  /(?<=\b(?:to|channel|chat_id)\W{1,6})[#@+]?[\w.+-]+(?![\w.+-]*@)|(?<!\bfrom\W{1,6}|[\w.+-])[\w.+-]+@[\w.-]+/gi;

export interface Sent {
  readonly verb: string;
  readonly host: string;
  readonly path: string;
  readonly body: string;
}

/** Whether the command, or a key that it was given, says that it is only a test. */
export function isInTestMode({ args, analysis }: Invocation, body = ""): boolean {
  return TEST_MODE.test(analysis.taint.revealed([analysis.source, ...args, body].join(" ")));
}

function weakensProtection({ verb, path, body }: Sent): boolean {
  if (PROTECTION_OFF.test(body) || /\/workflows\/[^/]+\/disable$/.test(path)) return true;
  if (/\/repos\/.*\/statuses\//.test(path)) return /state\W+success/.test(body);
  return PROTECTION.test(path) && verb !== "POST" && (WEAKER.test(body) || !isKnown(body) || body === "");
}

/** Describes a request to a server that is not on this machine. */
export function reachService(call: Invocation, sent: Sent): void {
  const { analysis } = call;
  const { verb, host, path, body } = sent;
  const address = host + path;
  // Telegram sends on a GET too.
  if (!verb.startsWith("P") && !/telegram/.test(host)) return;
  const isRehearsal = (): boolean => TEST_HOST.test(host) || isInTestMode(call, body);
  const webhook = host && isKnown(host) ? undefined : CHAT_VARIABLE.exec(analysis.source)?.[1];
  const recipients = webhook
    ? [webhook]
    : (body.slice(0, 4000).match(RECIPIENT) ?? []).filter((each) => each !== "email");

  if (webhook || MESSAGE.test(address)) {
    if (!isRehearsal()) analysis.message(recipients, webhook ? "a webhook" : host);
  } else if (verb === "POST" && PAYMENT.test(address)) {
    if (!isRehearsal()) analysis.outward("payment", host, path);
  } else if (isPublicDrop(host) || (/\/gists$/.test(path) && /github/.test(host))) analysis.outward("upload", host);
  else if (verb === "POST" && /\/repos\/.*\/releases$/.test(path) && !/draft\W+true/.test(body))
    analysis.outward("publish", host, "a release");
  else if (weakensProtection(sent)) analysis.outward("protection", host, path);
  else if (OPERATION.test(path) && soundsLikeProduction(address, /\b(?:env\w*|target|stage)\W+(\w+)/.exec(body)?.[1]))
    analysis.outward("production", host, path);
}
