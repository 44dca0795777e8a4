export const code = (text) => `\`${text}\``;

const row = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;

export const table = (head, rows) => [head, head.map(() => "---"), ...rows].map(row).join("\n");

/** "a, b or c" */
export const oneOf = (words) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(words);

/** The text that describes `name`. Nothing gets into the reference without one. */
export function descriptionOf(name, text) {
  if (!text) throw new Error(`${name} has no description.`);
  return text;
}

/** A whole page, which begins by saying that it is made from `source`. */
export const page = ({ source, title }, blocks) =>
  `${[`<!-- Generated from ${source} by \`npm run docs\`. Do not edit. -->`, `# ${title}`, ...blocks].join("\n\n")}\n`;
