export type Token =
  /** A line break that ends a statement is the symbol `;`, with the `indent` of the next line. */
  | { readonly type: "name" | "number" | "symbol"; readonly text: string; readonly indent?: number }
  /** `text` is a backtick for a shell command. */
  | { readonly type: "string"; readonly text: '"' | "`"; readonly parts: readonly (string | Token[])[] }
  | {
      readonly type: "regex";
      readonly text: "/";
      readonly source: string;
      readonly flags: string;
      readonly replacement?: string;
    }
  /** `text` is the bracket that opens it, or `do` for a block that has no brackets. */
  | { readonly type: "group"; readonly text: string; readonly tokens: readonly Token[] };

export type Tokens = readonly Token[];

export type Group = Extract<Token, { type: "group" }>;

export const isGroup = (token: Token | undefined, open: string): token is Group =>
  token?.type === "group" && token.text === open;

export const isSpread = ([first]: Tokens): boolean => first?.text === "*" || first?.text === "...";

/** The runs of tokens between separators, empty ones left out. */
export function splitAt(tokens: Tokens, separator: string): Token[][] {
  const runs: Token[][] = [[]];
  for (const token of tokens) {
    if (token.text === separator) runs.push([]);
    else runs.at(-1)?.push(token);
  }
  return runs.filter((run) => run.length > 0);
}

/** The names that a pattern or a parameter list binds, in order. */
export const namesIn = (tokens: Tokens): string[] =>
  tokens.flatMap((token) => (token.type === "group" ? namesIn(token.tokens) : token.type === "name" ? token.text : []));
