// Some news as one message, in the format of a channel.

import type { Channel } from "../../system/config/services.ts";
import { anyOf } from "../../system/patterns.ts";
import { count } from "../../system/text.ts";
import type { News } from "./news.ts";

export interface Message {
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

const LEADS: Readonly<Record<News["kind"], string>> = {
  parked: "Waits for you",
  lost: "Work was lost",
  unverified: "Unverified",
  loop: "Loop stopped",
};

const MAX_SHOWN = 8;

/** ntfy turns a body of more than 4,096 bytes into an attachment, and Slack asks for at most 4,000 characters. */
const MAX_BYTES = 3000;

const MENTION = /@(?=\S)|(?<=<)[!#]/;
const SCHEME = /:(?=\/\/)|(?<=\b(?:mailto|tel|sms)):/;
const FILE_ENDING =
  /(?:[cm]?[jt]sx?|jsonl?|md|py|go|rs|rb|java|txt|ya?ml|toml|lock|log|sql|css|html|csv|test|env)(?![\w/:-])/;
const DOT_IN_HOST = new RegExp(
  String.raw`(?<=\bwww)\.|(?<=[^\s./])\.(?!${FILE_ENDING.source})(?=[a-z\u00c0-\uffff]{2})|(?<=\d\.\d+\.\d+)\.(?=\d)`,
);
const MARKDOWN_LINK = /(?<=\])\(/;
const LIVE = new RegExp(anyOf(MENTION, SCHEME, DOT_IN_HOST, MARKDOWN_LINK), "gi");

/** Apps make links and mentions of plain text too. With a mark in brackets, as in `example[.]com`, they do not. */
const inert = (text: string): string => text.replace(LIVE, "[$&]");

const forSlack = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function textOf(all: readonly News[]): string {
  const entries: string[] = [];
  for (const { kind, project, host, text, command } of all.slice(0, MAX_SHOWN)) {
    const entry = `${LEADS[kind]} (${project}, ${host}): ${text}\n→ ${command}`;
    if (entries.length > 0 && Buffer.byteLength(forSlack([...entries, entry].join("\n\n"))) > MAX_BYTES) break;
    entries.push(entry);
  }
  const rest = all.length - entries.length;
  return [...entries, ...(rest > 0 ? [`And ${rest} more. → pawl report`] : [])].join("\n\n");
}

export function messageFor(format: Channel["format"], news: readonly News[]): Message {
  const items = news.map((each) => ({ ...each, project: inert(each.project), text: inert(each.text) }));
  const [title, text] = [`Pawl: ${count(news.length, "thing needs", "things need")} you`, textOf(items)];
  if (format === "ntfy") return { headers: { Title: title }, body: text };
  const payload =
    format === "slack"
      ? { text: forSlack(`${title}\n\n${text}`), mrkdwn: false, unfurl_links: false, unfurl_media: false }
      : { title, text, items: items.map(({ v, ...item }) => item) };
  return { headers: { "Content-Type": "application/json" }, body: JSON.stringify(payload) };
}
