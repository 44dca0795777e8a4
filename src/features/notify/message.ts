// Some news as one message, in the format of a channel.

import type { Channel } from "../../system/config/services.ts";
import type { LanguageCode, Phrase } from "../../system/language.ts";
import { anyOf } from "../../system/patterns.ts";
import { count } from "../../system/text.ts";
import type { News } from "./news.ts";

export interface Message {
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

const LEADS: Readonly<Record<News["kind"], Phrase>> = {
  parked: { en: "Waits for you", zh: "等你批准" },
  lost: { en: "Work was lost", zh: "有工作丢失" },
  unverified: { en: "Unverified", zh: "未经验证" },
  loop: { en: "Loop stopped", zh: "死循环已打断" },
};

const titleOf = (n: number): Phrase => ({
  en: `Pawl: ${count(n, "thing needs", "things need")} you`,
  zh: `Pawl：有 ${n} 件事需要你处理`,
});

const entryOf = ({ kind, project, host, text, command }: News): Phrase => ({
  en: `${LEADS[kind].en} (${project}, ${host}): ${text}\n→ ${command}`,
  zh: `${LEADS[kind].zh}（${project}，${host}）：${text}\n→ ${command}`,
});

const more = (n: number): Phrase => ({ en: `And ${n} more. → pawl report`, zh: `另有 ${n} 件。→ pawl report` });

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

/** A header holds only ASCII. ntfy reads anything else in the encoding of RFC 2047. */
const forHeader = (text: string): string =>
  /^[ -~]*$/.test(text) ? text : `=?UTF-8?B?${Buffer.from(text).toString("base64")}?=`;

function textOf(all: readonly News[], language: LanguageCode): string {
  const entries: string[] = [];
  for (const news of all.slice(0, MAX_SHOWN)) {
    const entry = entryOf(news)[language];
    if (entries.length > 0 && Buffer.byteLength(forSlack([...entries, entry].join("\n\n"))) > MAX_BYTES) break;
    entries.push(entry);
  }
  const rest = all.length - entries.length;
  return [...entries, ...(rest > 0 ? [more(rest)[language]] : [])].join("\n\n");
}

export function messageFor(format: Channel["format"], news: readonly News[]): Message {
  const items = news.map((each) => ({ ...each, project: inert(each.project), text: inert(each.text) }));
  const language = news.at(-1)?.language ?? "en";
  const [title, text] = [titleOf(news.length)[language], textOf(items, language)];
  if (format === "ntfy") return { headers: { Title: forHeader(title) }, body: text };
  const payload =
    format === "slack"
      ? { text: forSlack(`${title}\n\n${text}`), mrkdwn: false, unfurl_links: false, unfurl_media: false }
      : { title, text, items: items.map(({ v, language, ...item }) => item) };
  return { headers: { "Content-Type": "application/json" }, body: JSON.stringify(payload) };
}
