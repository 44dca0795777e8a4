const QUOTED = String.raw`\\.|'[^']*'|"(?:\\.|[^"\\])*"|\$\{[^}]*\}`;
/** Brackets inside or at the end of a word: `*.(md|txt)`, `*.md(N)`. */
const GROUP = String.raw`(?<=[^\s;|&(<>$=*?+@!])\(([^()\s]+)\)`;
const TOKEN = new RegExp(String.raw`${QUOTED}|${GROUP}|<\d*-\d*>|(?<=\s)=\(|>>?!`, "gs");

const SPELLINGS: Readonly<Record<string, string>> = { "=(": "<(", ">!": ">|", ">>!": ">>" };

/** zsh source, with the patterns and redirections that bash's grammar rejects or misreads spelt as it can take them. */
export const respelt = (source: string): string =>
  source.replace(TOKEN, (token: string, group: string | undefined, at: number) => {
    if (group === undefined) return SPELLINGS[token] ?? (token.startsWith("<") ? "+([0-9])" : token);
    const endsWord = /^[\s;|&)]?$/.test(source.charAt(at + token.length));
    return endsWord && !group.includes("|") ? `@(#q${group})` : `@(${group})`;
  });
