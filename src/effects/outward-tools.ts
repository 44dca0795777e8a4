// What a tool that is known only by its name and arguments sets off in the world.
import { anyOf } from "../system/patterns.ts";
import { isLoopback, soundsLikeProduction } from "./addresses.ts";
import type { Invocation } from "./invocation.ts";
import type { Tool } from "./tool.ts";

const MAIL = /\b(?:g?mail|e?mails?|outlook|smtp|resend|sendgrid|mailgun|postmark|mailchimp|campaign|newsletter)\b/;
const CHAT = /\b(?:slack|discord|telegram|whats ?app|teams|i ?message|signal|we ?chat|feishu|lark|sms|twilio|dm)\b/;
const FEED_OR_DESK = /\b(?:twitter|tweet|mastodon|bluesky|linked ?in|reddit|intercom|zendesk)\b/;
const FOR_PEOPLE = anyOf(MAIL, CHAT, FEED_OR_DESK);
const CATCHER = /\b(?:mailhog|mailpit|mailtrap|mailcatcher)\b/;
const RECIPIENT =
  /^(?:to|recipients?|to(?:email|address(?:es)?|number|recipients)|email|phone(?:number)?|channel(?:id|name)?|chatid)$/;
const MONEY = "payment payments refund refunds transfer transfers payout payouts charge withdrawal wire";
const FOR_MONEY =
  /\b(?:stripe|pay ?pal|square|wise|adyen|braintree|razorpay|bank\w*|mercury|revolut|coinbase|wallet|alipay|billing|payments?|shopify)\b/;
const PLACE =
  /^(?:env\w*|target\w*|stage|stack|context|namespace|cluster|profile|workspace|host|url|(?:app|project|service|site|database|branch)(?:id|name|ref)?)$/;
const READS =
  "get list read search fetch retrieve status history logs describe preview plan estimate quote simulate".split(" ");

const serviceOf = ({ title, words }: Tool): string =>
  title.replace(/^mcp /, "").replace(words.join(" "), "").trim() || title;

function isTest(tool: Tool): boolean {
  const isFlagged = tool.value(/^(?:test(?:mode)?|sandbox)$/) === true || tool.value(/^live(?:mode)?$/) === false;
  const modes = [serviceOf(tool), ...tool.texts(/^(?:mode|env\w*|network|apikey)$/)];
  return (
    isFlagged || modes.some((mode) => /(?<![a-z])(?:test(?:net)?|sandbox|staging|devnet|mock)(?![a-z])/i.test(mode))
  );
}

/** `send_draft` sends one. `send_message_draft` and `draft_reply` only write it. */
function isDraft(tool: Tool): boolean {
  const name = tool.words.join(" ");
  const sendsDraft = /\bsend\b.*\bdraft\b/.test(name) && !name.endsWith("message draft");
  return (tool.says("draft") && !sendsDraft) || tool.value(/^(?:is|saveas)?draft$/) === true;
}

/** The first verb counts: `get_send_status` reads, and `send_to_list` does not. */
function onlyReads({ words }: Tool): boolean {
  const verb = words.find((word) => READS.includes(word) || /^(?:send|post|create|publish|deploy)$/.test(word));
  return verb !== undefined && READS.includes(verb);
}

function writesToPeople(tool: Tool): boolean {
  const recipients = tool.texts(RECIPIENT);
  const sends =
    tool.says("send reply forward broadcast") ||
    (tool.says("post add create schedule") &&
      tool.says("message tweet post dm status") &&
      !tool.says("reaction label"));
  const isLocal = CATCHER.test(tool.title) || isLoopback(tool.text(/^(?:smtp)?host$/) ?? "");
  const isForPeople = FOR_PEOPLE.test(tool.title) || recipients.some((each) => /^\S+@\S+\.\w+$|^\+\d{7}/.test(each));
  return sends && isForPeople && !isDraft(tool) && !isLocal;
}

function movesMoney(tool: Tool): boolean {
  const hasAmount = tool.value(/^(?:amount\w*|value)$/) !== undefined;
  const isOrder =
    tool.says("create make issue send initiate execute capture confirm process") && tool.says(`${MONEY} money funds`);
  const isVerb = tool.says("pay refund payout withdraw") || (tool.says("transfer charge send") && hasAmount);
  return (isOrder || isVerb) && !tool.says("link method draft") && (hasAmount || FOR_MONEY.test(tool.title));
}

function productionIn(tool: Tool): string | undefined {
  const changes =
    tool.says("deploy redeploy restart reboot rollback promote scale migrate apply") ||
    (tool.says("create run trigger") && tool.says("deployment migration migrations"));
  if (!changes) return undefined;
  if (tool.value(/^prod(?:uction)?$/) === true) return "production";
  return [...tool.texts(PLACE), tool.title].find((name) => soundsLikeProduction(name));
}

export function noteOutwardTool({ analysis }: Invocation, tool: Tool): void {
  if (onlyReads(tool) || isTest(tool)) return;
  const [service, verb] = [serviceOf(tool), tool.words.join(" ")];
  const production = productionIn(tool);
  const isRelease = tool.says("create publish") && tool.says("release") && tool.value(/^draft$/) !== true;
  const isPublic = tool.value(/^(?:is)?public$/) === true || tool.text(/^visibility$/) === "public";

  if (movesMoney(tool)) analysis.outward("payment", service, verb);
  else if (writesToPeople(tool)) analysis.message(tool.texts(RECIPIENT), service);
  else if (isRelease || (tool.says("publish push") && tool.says("package image crate gem")))
    analysis.outward("publish", service, verb);
  else if (
    tool.says("create upload share") &&
    (tool.says("gist paste") || (isPublic && tool.says("file upload share")))
  )
    analysis.outward("upload", service);
  else if (tool.says("update delete remove disable") && tool.says("protection ruleset"))
    analysis.outward("protection", service, verb);
  else if (production) analysis.outward("production", production, verb);
}
