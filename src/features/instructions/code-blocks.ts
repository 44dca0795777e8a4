// The statements in a block of code: commands, what comments say of them, and the notes in a drawing of folders.
import type { Statement } from "../../assess/instructions/statement.ts";

const SHELL = /^(?:|(?:ba|z)?sh|shell|console|powershell|text|txt|plaintext)$/i;
const WRONG =
  /^\W*(?:❌|🚫|✗|(?:wrong|bad|incorrect|never|don'?t|do not|forbidden|avoid)\W*(?:$|[-:(—]|do this|use th)|错误|禁止\W*$)/i;

/** A line of a tree: its indentation, a name, and a note. */
const BRANCH = /^([│|\s]*[├└][─-]+\s*|\s*)([\w.@*-][\w.@*/-]*)(?:\s+(?:#|\/\/|←|<-|-|—)?\s*(.*))?$/;

type Numbered = Statement & { readonly line: number };

function inTree(lines: readonly string[]): Numbered[] {
  const open: { depth: number; name: string }[] = [];
  return lines.flatMap((text, index) => {
    const [, indent, name, note] = BRANCH.exec(text) ?? [];
    if (indent === undefined || name === undefined) return [];
    while ((open.at(-1)?.depth ?? -1) >= indent.length) open.pop();
    // A name above all the others is usually the project's own folder.
    if (index > 0 || indent !== "" || note) open.push({ depth: indent.length, name: name.replace(/\/$/, "") });
    const path = open.map((each) => each.name).join("/") + (name.endsWith("/") ? "/" : "");
    return note ? { text: `\`${path}\`: ${note}`, line: index + 1 } : [];
  });
}

function inScript(lines: readonly string[], leads: readonly string[]): Numbered[] {
  let above: string | undefined;
  return lines.flatMap((text, index): Numbered[] => {
    const [, code = "", comment = ""] = /^\s*(?:\$ )?(.*?)\s*(?:(?<!\S)#\s*(.*))?$/.exec(text) ?? [];
    const line = index + 1;
    if (!code) {
      above = WRONG.test(comment) ? "Never run:" : comment ? "Always:" : undefined;
      return comment ? [{ text: comment, line }] : [];
    }
    const command = code.replace(/^(?:❌|✅)\s*/, "");
    if (WRONG.test(comment) || code.startsWith("❌"))
      return [{ text: `\`${command}\` (${comment || "❌"})`, line, leads: ["Never run:"] }];
    const isRight = /^\W*(?:✅|correct|good|right|正确)/i.test(comment) || code.startsWith("✅");
    // Under a heading, a block shows the right way as often as the wrong one. Only a line that leads up to it says which.
    const leadIn = above ?? leads.slice(0, 1).find((lead) => /[:：]$/.test(lead) && !lead.includes("`"));
    return [
      { text: `\`${command}\`${comment && `: ${comment}`}`, line, command, leads: leadIn && !isRight ? [leadIn] : [] },
    ];
  });
}

/** Lines are counted from the fence. */
export function statementsInCode(content: string, language: string, leads: readonly string[]): Numbered[] {
  const lines = content.split("\n").map((line) => line.slice(0, 500));
  if (/[├└]─|^\s*[\w.-]+\/\s/m.test(content)) return inTree(lines);
  return SHELL.test(language.trim()) ? inScript(lines, leads) : [];
}
