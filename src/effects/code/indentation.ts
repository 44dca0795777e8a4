import type { Analysis } from "../analysis.ts";
import type { Token, Tokens } from "./token.ts";

interface Line {
  readonly indent: number;
  readonly tokens: Token[];
}

const COMPOUND = /^(?:if|elif|else|for|while|with|try|except|finally|def|class|async|match|case)$/;
const END: Token = { type: "symbol", text: ";" };

/** Python's tokens with each suite as a group, so that they have the shape of the other languages'. */
export function indented(tokens: Tokens, analysis: Analysis): Tokens {
  const all: Line[] = [{ indent: 0, tokens: [] }];
  for (const token of tokens) {
    if (token.type === "symbol" && token.indent !== undefined) all.push({ indent: token.indent, tokens: [] });
    else all.at(-1)?.tokens.push(token);
  }
  const lines = all.filter((line) => line.tokens.length > 0).reverse();

  const suite = (outer: number): Token[] => {
    const statements: Token[][] = [];
    for (let line = lines.at(-1); line && line.indent > outer; line = lines.at(-1)) {
      const { indent, tokens: words } = line;
      lines.pop();
      const colon = COMPOUND.test(words[0]?.text ?? "") ? words.findIndex(({ text }) => text === ":") : -1;
      if (colon < 0) statements.push(words);
      else {
        const body = colon < words.length - 1 ? words.slice(colon + 1) : analysis.nested(() => suite(indent));
        statements.push([...words.slice(0, colon), { type: "group", text: "do", tokens: body }]);
      }
    }
    return statements.flatMap((statement) => [...statement, END]);
  };
  return suite(-1);
}
