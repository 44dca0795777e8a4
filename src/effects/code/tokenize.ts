import type { Analysis } from "../analysis.ts";
import { Cursor } from "../cursor.ts";
import { unescaped } from "../programs/shell/printers.ts";
import { indented } from "./indentation.ts";
import type { Token, Tokens } from "./token.ts";

export type Language = "python" | "javascript" | "perl" | "ruby" | "php";

const COMMENTS: Readonly<Record<Language, RegExp>> = {
  python: /#.*/y,
  javascript: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|#!.*/y,
  perl: /#.*|^=[a-z][\s\S]*?(?:^=cut|(?![\s\S]))/my,
  ruby: /#.*/y,
  php: /(?:#|\/\/).*|\/\*[\s\S]*?(?:\*\/|$)|<\?php|\?>/y,
};

const NAMES: Readonly<Record<Language, RegExp>> = {
  python: /[\p{L}_\uFDD0][\p{L}\w\uFDD0]*/uy,
  javascript: /[\p{L}_$\uFDD0][\p{L}\w$\uFDD0]*/uy,
  perl: /[$@]\w+|\$[!@&.]|%[A-Za-z]\w*|[A-Za-z_]\w*(?:::\w+)*/y,
  ruby: /[$@]?[A-Za-z_]\w*(?:[?!](?!=))?/y,
  php: /[$\\]?[A-Za-z_][\w\\]*/y,
};

/** What starts code inside a string that interpolates. */
const HOLES: Readonly<Record<Language, RegExp>> = {
  python: /\{(?!\{)/y,
  javascript: /\$\{/y,
  perl: /\$\w+(?:\{[^}]*\}|\[\d+\])?/y,
  ruby: /#\{/y,
  php: /\{(?=\$)|\$\w+/y,
};

const SYMBOL = /\.\.\.|[=!]==?|[=!]~|=>|->|::|\?[.?]|&\.|&&|\|\||\*\*|\+\+|--|<<|[-+*/.<>:|]=|\S/y;
const CONTINUES = /\s*(?:\.(?!\.)|[?:]|&&|\|\||\+(?!\+)|->|\{)/y;
const BEFORE_VALUE = /^(?:return|if|unless|and|or|not|split|grep|while|when|print)$/;
const RUBY_BLOCK = /^(?:if|unless|elsif|else|while|until|for|def|class|module|case|begin|rescue|ensure)$/;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}", "<": ">" };

/** Source as a tree of tokens, without its comments. Any text is accepted: what is left open runs to the end. */
export function tokenize(source: string, language: Language, analysis: Analysis): Tokens {
  const tokens = new Lexer(source, language, analysis).tokens("");
  return language === "python" ? indented(tokens, analysis) : tokens;
}

class Lexer extends Cursor {
  readonly #language: Language;

  constructor(source: string, language: Language, analysis: Analysis) {
    super(source, analysis);
    this.#language = language;
  }

  tokens(open: string): Token[] {
    const language = this.#language;
    const hasLines = language === "python" ? open === "" : !/^(?:perl|php)$/.test(language) && !/[([]/.test(open);
    const tokens: Token[] = [];
    let opensBlock = false;
    while (this.at < this.source.length) {
      if (this.take(/[^\S\n]+|\\\r?\n/y) ?? this.take(COMMENTS[language])) continue;
      if (
        this.take(/[)\]}]/y) ||
        (open === "do" && (this.take(/end\b/y) || this.sees(/(?:else|elsif|rescue|ensure)\b/y)))
      ) {
        if (open !== "") break;
        continue;
      }
      const last = tokens.at(-1);
      if (language === "ruby" && this.take(opensBlock ? /[\n;]|(?:then|do)\b/y : /do\b/y)) {
        tokens.push(this.#group("do"));
        opensBlock = false;
      } else if (this.sees(/\n/y)) {
        const indent = (this.take(/\n[ \t]*/y)?.[0].length ?? 1) - 1;
        const isUnfinished = last?.type === "symbol" && !/^(?:\+\+|--|\|)$/.test(last.text);
        if (hasLines && (language === "python" || !(isUnfinished || this.sees(CONTINUES))))
          tokens.push({ type: "symbol", text: ";", indent });
      } else {
        const token = this.#token(last);
        opensBlock ||= language === "ruby" && RUBY_BLOCK.test(token.text) && /^[;|]?$|^do$/.test(last?.text ?? "");
        tokens.push(token);
      }
    }
    return tokens;
  }

  #token(last: Token | undefined): Token {
    const language = this.#language;
    const [, prefix = "", quote] =
      this.take(language === "python" ? /([rbfu]{0,2})("""|'''|["'])/iy : /()(["'`])/y) ?? [];
    if (quote) {
      if (language === "python") return this.#string(quote, { holes: /f/i.test(prefix), raw: /r/i.test(prefix) });
      if (language === "javascript") return this.#string(quote, { holes: quote === "`" });
      return { ...this.#string(quote, { holes: quote !== "'", raw: quote === "'" }), text: quote === "`" ? "`" : '"' };
    }
    const expectsValue = last === undefined || last.type === "symbol" || BEFORE_VALUE.test(last.text);
    const special = language === "perl" || language === "ruby" ? this.#quoteLike(expectsValue, last) : undefined;
    if (special) return special;
    if (expectsValue && language !== "python" && language !== "php") {
      const [, source, flags = ""] = this.take(/\/((?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+)\/([a-z]*)/y) ?? [];
      if (source) return { type: "regex", text: "/", source, flags };
    }
    const open = this.take(/[([{]/y)?.[0];
    if (open) return this.#group(open);
    const name = this.take(NAMES[language])?.[0];
    if (name) return { type: "name", text: name };
    const number = this.take(/\d\w*(?:\.\d+)?/y)?.[0];
    return number ? { type: "number", text: number } : { type: "symbol", text: this.take(SYMBOL)?.[0] ?? "" };
  }

  /** Perl's and Ruby's `s/a/b/`, `m{a}`, `qw(a b)`, `%w[a b]`, `q(a)` and `<*.txt>`. */
  #quoteLike(expectsValue: boolean, last: Token | undefined): Token | undefined {
    const isPerl = this.#language === "perl";
    const pattern = isPerl ? /(s|m|y|tr|q[qwxr]?)([/|#!,:@~({[])|()(<)(?=[^\s<>=]*>)/y : /%([wqQx])([({[|/])/y;
    const match = this.take(pattern, isPerl || expectsValue);
    if (!match) return undefined;
    const [kind, open] = [match[1] ?? "<", match[2] ?? "<"];
    const closer = CLOSERS[open] ?? open;
    if (/^(?:qq|Q|q?x)$/.test(kind))
      return { ...this.#string(closer, { holes: true }), text: kind.endsWith("x") ? "`" : '"' };
    const text = this.#string(closer, { raw: true }).parts.join("");
    const word = (part: string): Token => ({ type: "string", text: '"', parts: [part] });
    if (kind === "q") return word(text);
    if (kind.endsWith("w")) {
      const tokens = text
        .trim()
        .split(/\s+/)
        .flatMap((part): Token[] => [word(part), { type: "symbol", text: "," }]);
      return { type: "group", text: last?.text === "use" ? "(" : "[", tokens };
    }
    if (kind === "<") {
      const isHandle = /^\$?\w*$/.test(text);
      const argument: Token = isHandle ? { type: "name", text: text || "STDIN" } : word(text);
      return { type: "group", text: "(", tokens: [{ type: "name", text: isHandle ? "readline" : "glob" }, argument] };
    }
    const hasReplacement = /^(?:s|y|tr)$/.test(kind);
    if (hasReplacement && closer !== open) this.take(/\s*[({[]/y);
    const replacement = hasReplacement ? this.#string(closer, { raw: true }).parts.join("") : undefined;
    // Transliteration is no regular expression; `x` marks it as one that cannot be followed.
    const flags = (this.take(/[a-z]+/y)?.[0] ?? "") + (/^(?:y|tr)$/.test(kind) ? "x" : "");
    return { type: "regex", text: "/", source: text, flags, replacement };
  }

  #string(quote: string, { holes = false, raw = false }): Extract<Token, { type: "string" }> {
    const parts: (string | Token[])[] = [];
    while (this.at < this.source.length && !this.source.startsWith(quote, this.at)) {
      const hole = this.take(HOLES[this.#language], holes)?.[0];
      if (hole === undefined) {
        const text =
          this.take(holes ? /\\(?:x[\da-f]{2}|.)|\{\{|[\w ]+|./isy : /\\(?:x[\da-f]{2}|.)|[\w ]+|./isy)?.[0] ?? "";
        parts.push(raw || !text.startsWith("\\") ? text : unescaped(text.replace(/^\\(?=["'`$@/])/, "")));
      } else {
        const lexer = hole.endsWith("{") ? this : new Lexer(hole, this.#language, this.analysis);
        parts.push(this.analysis.nested(() => lexer.tokens("(")));
      }
    }
    this.at += quote.length;
    return { type: "string", text: '"', parts };
  }

  #group(open: string): Token {
    return { type: "group", text: open, tokens: this.analysis.nested(() => this.tokens(open)) };
  }
}
