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
