// Cuts an instruction file into statements, each with what introduces it.
import MarkdownIt, { type Token } from "markdown-it";
import { setsOccasion } from "../../assess/instructions/occasions.ts";
import { sentencesOf } from "../../assess/instructions/own-words.ts";
import type { Statement } from "../../assess/instructions/statement.ts";
import { statementsInCode } from "./code-blocks.ts";

export interface Line extends Statement {
  readonly line: number;
  /** The headings and lead-ins over it, the nearest last. */
  readonly above?: readonly string[];
}

const markdown = new MarkdownIt({ html: true }).disable("inline");

/** Keeps backticks, and drops emphasis, what is struck out and the addresses of links. */
function plain(source: string): string {
  const parts = source
    .replace(/~~[^~]+~~/g, "")
    .replace(/\[([^\]\n]*)\]\([^)\s]*\)/g, "$1")
    .split(/(`+[^`]*`+)/);
  const prose = (text: string): string =>
    text
      .replace(/(?<!\/)\*\*(?!\/)|(?<!\w)__|__(?!\w)|\\(?=\W)|<\/?(?:b|strong|em|br)\/?>/g, "")
      .replace(/(?<![\w./*])\*(\w[^*]*)\*/g, "$1");
  return parts
    .map((part, index) => (index % 2 ? part : prose(part)))
    .join("")
    .replace(/^\[[ x]\] /, "")
    .trim();
}

/** A short line that ends in a colon, or one that is bold as a whole, heads what follows. */
const isLeadIn = (source: string): boolean => /[:：]\**$|^\*\*[^*]+\*\*$/.test(source.trim());

const WRONG_COLUMN = /❌|🚫|\b(?:don'?t|do not|never|wrong|bad|avoid|instead of|forbidden|not)\b|禁止|不要|错误/i;
const RIGHT_COLUMN = /✅|\b(?:do|use|right|good|correct|instead|alternative)\b|正确|使用|替代|应该/i;

/** A row as a sentence. Where the columns are the wrong way and the right one, it says so. */
function rowText(cells: readonly string[], header: readonly string[]): string {
  const wrong = header.findIndex((title) => WRONG_COLUMN.test(title));
  const right = header.findIndex((title, index) => index !== wrong && RIGHT_COLUMN.test(title));
  if (wrong < 0 || !cells[wrong]) return cells.filter(Boolean).join(" | ");
  return `Never: ${cells[wrong]}${cells[right] ? `; instead use ${cells[right]}` : ""}`;
}

class Walk {
  readonly lines: Line[] = [];
  readonly #headings: string[] = [];
  /** The text of each list item that is open. */
  readonly #items: (string | undefined)[] = [];
  #leadIn: string | undefined;
  #table: string[][] | undefined;
  #line = 1;

  get #leads(): string[] {
    const outer = this.#headings.filter(Boolean).slice(-2).reverse();
    return [...this.#items.toReversed(), this.#leadIn, ...outer].filter((lead) => lead !== undefined);
  }

  #add(...lines: readonly Line[]): void {
    const leadIns = [...this.#items.filter((item) => item && isLeadIn(item)), this.#leadIn];
    const above = [...this.#headings, ...leadIns.map((lead) => sentencesOf(lead ?? "").at(-1) ?? "")].filter(Boolean);
    const isOccasional = above.some(setsOccasion);
    this.lines.push(...lines.map((line) => ({ above, ...line, ...(isOccasional && { isOccasional }) })));
  }

  take(token: Token, previous: Token | undefined): void {
    if (token.map) this.#line = token.map[0] + 1;
    if (token.type === "list_item_open") this.#items.push(undefined);
    else if (token.type === "list_item_close") this.#items.pop();
    else if (token.type === "table_open") this.#table = [];
    else if (token.type === "table_close") this.#table = undefined;
    else if (token.type === "tr_open") this.#table?.push([]);
    else if (token.type === "tr_close") this.#row();
    else if (token.type === "fence") this.#code(token);
    else if (token.type === "html_block" && !token.content.startsWith("<!--")) this.#html(token);
    else if (token.type === "inline") this.#text(token.content, previous);
  }

  #row(): void {
    const [header = [], ...rows] = this.#table ?? [];
    const cells = rows.at(-1);
    if (cells) this.#add({ text: rowText(cells, header), line: this.#line, leads: this.#leads });
  }

  #code({ content, info }: Token): void {
    this.#add(
      ...statementsInCode(content, info, this.#leads).map((each) => ({ ...each, line: this.#line + each.line })),
    );
    if (this.#items.length === 0) this.#leadIn = undefined;
  }

  /** People wrap their rules in tags such as `<important>`. */
  #html({ content }: Token): void {
    const inner = statementsOf(content.replace(/^ *<\/?[\w-]+[^>\n]*>/gm, "").replace(/^ *</gm, ""));
    this.#add(...inner.map((each) => ({ ...each, line: this.#line + each.line - 1 })));
  }

  #text(source: string, opener: Token | undefined): void {
    const text = plain(source);
    if (this.#table) return void this.#table.at(-1)?.push(text);
    if (opener?.type === "heading_open") {
      this.#headings.splice(Number(opener.tag.slice(1)) - 1);
      this.#headings[Number(opener.tag.slice(1)) - 1] = text;
      this.#leadIn = undefined;
      return void this.#add({ text, line: this.#line });
    }
    const isItem = this.#items.length > 0;
    if (!isItem) this.#leadIn = undefined;
    // Only a list or a block of code goes on from a heading such as "Never". A paragraph stands by itself.
    const leads = isItem ? this.#leads : [];
    // A new line that begins as a sentence does is one, with or without a full stop before it.
    for (const part of text.split(/\n(?=[A-Z]{2}|Do not|Don't|Never|Always|❌|✅|\p{Script=Han})/u)) {
      this.#add({ text: part, line: this.#line, leads });
      this.#line += part.split("\n").length;
    }
    if (isItem) this.#items.splice(-1, 1, text);
    else if (isLeadIn(source)) this.#leadIn = text.split("\n").at(-1);
  }
}

export function statementsOf(source: string): Line[] {
  const walk = new Walk();
  const tokens = markdown.parse(source, {});
  for (const [index, token] of tokens.entries()) walk.take(token, tokens[index - 1]);
  return walk.lines;
}
