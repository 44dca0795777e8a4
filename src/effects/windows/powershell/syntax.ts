import type { Analysis } from "../../analysis.ts";
import { Cursor } from "../../cursor.ts";

export type Piece =
  /** `text` is bare, so it may be a parameter or an operator. `literal` was quoted or escaped. */
  | { readonly type: "text" | "literal" | "variable" | "member" | "type"; readonly text: string }
  | { readonly type: "string"; readonly text: '"'; readonly parts: readonly Piece[] }
  /** `text` is the bracket that opens it: `(`, `$(`, `@(`, `{`, `@{` or `[`. */
  | { readonly type: "group"; readonly text: string; readonly script: Script };

/** The pieces of one argument or operand. A tail is one that touches the argument before it, as in `"$dir"\x`. */
export type Word = Piece[] & { isTail?: boolean };

export interface Command {
  readonly words: Word[];
  readonly redirects: { readonly operator: string; readonly target: Word }[];
  /** It starts with a value, and not with the name of something to run. */
  isExpression: boolean;
}

export interface Statement {
  source: string;
  /** `&&` or `||`, if that joins it to the statement before. */
  readonly joint?: string;
  /** What stands left of `=`, `+=` or the `in` of a `foreach`. */
  assigns?: { readonly target: Word; readonly operator: string };
  readonly pipeline: Command[];
}

export type Script = readonly Statement[];

const BLANK = /(?:[^\S\n]|`\r?\n|<#.*?(?:#>|$))+/sy;
const VARIABLE = /\$(?:\{([^}]*)\}|((?:\w+:(?=\w))?\w+|\?))/y;
const STARTS_EXPRESSION = /[$"'([{!,]|@["'({]|-\w|\d+(?![\w-])/y;
const STARTS_VALUE = /["'({]|[$@]\(|@["'{]/y;
/** What follows `--%`, which a program gets as it stands. */
const VERBATIM = /(?:"[^"\n]*"?|&(?!&)|[^"\n|&]+)*/y;
const BARE = /(?:[^\s;|&(){},"'`$>]|&(?![&\s]|$)|\$(?![\w{(?]))+/y;
const OPERATOR = /-[a-z]+|\d+(?:\.\d+)?\w*|\.\.|\w+|[^\s]/iy;
const KEYWORD = /^(?:if|elseif|else|foreach|for|while|do|try|catch|finally|switch|function|begin|process|end)$/i;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** A word's text, if it is nothing but bare text. */
export const bare = (word: Word | undefined): string | undefined =>
  word?.length === 1 && word[0]?.type === "text" ? word[0].text : undefined;

/** Any text parses as something: what is left open ends with the input. */
export function parsePowerShell(source: string, analysis: Analysis): Script {
  // PowerShell takes typographic quotes and dashes for plain ones.
  const plain = source
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/(?<=\s)[–—](?=\w)/g, "-");
  return new Parser(plain, analysis).script();
}

class Parser extends Cursor {
  script(open = ""): Script {
    const statements: Statement[] = [];
    for (let joint: string | undefined; ; joint = this.take(/&&|\|\|/y)?.[0]) {
      while (this.take(BLANK) ?? this.take(/[\n;]|#.*/y));
      const next = this.source[this.at];
      if (next === undefined) return statements;
      if (")}]".includes(next)) {
        this.at++;
        if (open !== "") return statements;
      } else statements.push(this.#statement(open, joint));
    }
  }

  #statement(open: string, joint: string | undefined): Statement {
    const start = this.at;
    const statement: Statement = { source: "", joint, pipeline: [] };
    const key = open === "@{" ? this.take(/["']?([\w.-]+)["']?\s*=\s*/y)?.[1] : undefined;
    if (key) statement.assigns = { target: [{ type: "variable", text: key }], operator: "=" };
    for (;;) {
      const command = this.#command(open);
      const operator = command.isExpression && this.take(/([-+]?=|in\b)\s*/iy)?.[1];
      if (operator) statement.assigns = { target: command.words.at(-1) ?? [], operator };
      else {
        statement.pipeline.push(command);
        if (!this.take(/\s*\|(?!\|)\s*/y)) break;
      }
    }
    if (this.at === start) this.at++;
    statement.source = this.source.slice(start, this.at).trim();
    return statement;
  }

  #command(open: string): Command {
    const command: Command = { words: [], redirects: [], isExpression: this.sees(STARTS_EXPRESSION) };
    const { words, isExpression } = command;
    for (;;) {
      const isTail = !this.take(BLANK) && !isExpression;
      this.take(/#.*/y);
      if (this.sees(/[\n;|)}]|&&|$/y) || (open === "[" && this.sees(/\]/y))) return command;
      if (isExpression && this.sees(/[-+]?=|in\b/iy)) return command;
      const operator = this.take(/[\d*]?>(?:&\d|>)?/y)?.[0];
      if (operator) {
        this.take(BLANK);
        command.redirects.push({ operator, target: operator.includes("&") ? [] : this.#word(false) });
        continue;
      }
      const sign = this.take(/([,&])\s*/y)?.[1];
      const word: Word = sign ? [{ type: "text", text: sign }] : this.#word(isExpression);
      if (word.length === 0) this.at++;
      else words.push(Object.assign(word, { isTail }));
      if (!isExpression && bare(word) === "--%")
        words.push([{ type: "literal", text: this.take(VERBATIM)?.[0] ?? "" }]);
      if (isExpression && /^(?:\+|-[a-z]+)$/i.test(bare(word) ?? "")) this.take(/\s*/y);
      // Each clause of `if … else …` or `try … catch …` is a statement of its own.
      if (word[0]?.type === "group" && word[0].text === "{" && KEYWORD.test(bare(words[0]) ?? "")) return command;
    }
  }

  /**
   * An argument that starts with a string or a bracket ends with it, and with its members. A backslash escapes nothing, so
   * `"rd \"x\""` is the two arguments `rd \` and `x\`.
   */
  #word(isExpression: boolean): Word {
    const word: Word = [];
    const isValue = isExpression || this.sees(STARTS_VALUE);
    for (
      let piece = this.#piece(word, isExpression, isValue);
      piece;
      piece = this.#piece(word, isExpression, isValue)
    ) {
      word.push(piece);
      if (piece.type === "text" && (isExpression || /^-\w+:$/.test(piece.text))) break;
    }
    return word;
  }

  #piece(word: Word, isExpression: boolean, isValue: boolean): Piece | undefined {
    const last = word.at(-1);
    if (last && word.every(({ type }) => type !== "text")) {
      const member = this.take(/(?:\??\.|::)([A-Za-z_]\w*)/y)?.[1];
      if (member) return { type: "member", text: member };
      const open = this.take(last.type === "member" ? /[([{]/y : /\[/y, last.type !== "type")?.[0];
      if (open) return this.#group(open);
      const hasMember = word.some((piece) => piece.type === "member" || (piece.type === "group" && piece.text === "["));
      if ((isValue || hasMember) && last.type !== "type") return undefined;
    }
    const type = this.take(/\[([\w.+]+(?:\[[\w.,]*\])?)(?:\([^\]]*\))?\]/y, isExpression)?.[1];
    if (type) return { type: "type", text: type };
    const open = this.take(last && !isExpression ? /\$\(/y : /[$@]?\(|@?\{/y)?.[0];
    if (open) return this.#group(open);

    const literal = this.take(/@'\r?\n(.*?)(?:\r?\n'@|$)/sy)?.[1] ?? this.#quoted();
    if (literal !== undefined) return { type: "literal", text: literal };
    if (this.take(/@"\r?\n/y)) return this.#string(/\r?\n"@/y);
    if (this.take(/"/y)) return this.#string(/"(?!")/y);
    const special = this.#special();
    if (special) return special;
    const text = this.take(/-\w+:/y, !last && !isExpression) ?? this.take(isExpression ? OPERATOR : BARE);
    return text && { type: "text", text: text[0] };
  }

  #quoted(): string | undefined {
    return this.take(/'((?:[^']+|'')*)'?/y)?.[1]?.replaceAll("''", "'");
  }

  /** A variable or an escaped character: what means the same in and out of double quotes. */
  #special(): Piece | undefined {
    const variable = this.take(VARIABLE);
    if (variable) return { type: "variable", text: variable[1] ?? variable[2] ?? "" };
    const escaped = this.take(/`([^\r\n])/y)?.[1];
    return escaped === undefined ? undefined : { type: "literal", text: ESCAPES[escaped] ?? escaped };
  }

  #string(end: RegExp): Piece {
    const parts: Piece[] = [];
    while (this.at < this.source.length && !this.take(end)) {
      const part = this.take(/\$\(/y) ? this.#group("$(") : this.#special();
      parts.push(part ?? { type: "literal", text: this.take(/""|[^"`$\r\n]+|./sy)?.[0].replace('""', '"') ?? "" });
    }
    return { type: "string", text: '"', parts };
  }

  #group(open: string): Piece {
    return { type: "group", text: open, script: this.analysis.nested(() => this.script(open)) };
  }
}
