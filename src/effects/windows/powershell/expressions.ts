import { not } from "../../frame.ts";
import { callMethod, callStatic } from "./dotnet.ts";
import { operate } from "./operators.ts";
import type { PowerShellState } from "./state.ts";
import { bare, type Piece, type Script, type Word } from "./syntax.ts";
import { ANYTHING, fromPaths, fromStatus, fromText, property, record, textOf, truthOf, type Value } from "./values.ts";

/** Binary operators, from the loosest to the tightest. */
const LEVELS = [/^-(?:and|or|xor)$/i, /^-(?!not$|f$)[a-z]+$/i, /^(?:[-+*/%]|\.\.)$/, /^-f$/i];

function splitAt(words: readonly Word[], separator: RegExp): { operator: string; words: Word[] }[] {
  const runs = [{ operator: "", words: [] as Word[] }];
  for (const word of words) {
    const text = bare(word) ?? "";
    if (separator.test(text)) runs.push({ operator: text.toLowerCase(), words: [] });
    else runs.at(-1)?.words.push(word);
  }
  return runs;
}

export function evaluate(words: readonly Word[], session: PowerShellState, level = 0): Value {
  const separator = LEVELS[level];
  if (!separator) return splitAt(words, /^,$/).flatMap((run) => unary(run.words, session));
  return splitAt(words, separator).reduce<Value>((left, { operator, words: operand }) => {
    const right = evaluate(operand, session, level + 1);
    return operator ? operate(operator, left, right, session) : right;
  }, []);
}

function unary(words: readonly Word[], session: PowerShellState): Value {
  const isNot = (word: Word): boolean => /^(?:!|-not)$/i.test(bare(word) ?? "");
  const value = words.flatMap((word) => (isNot(word) ? [] : wordValue(word, session)));
  return words.filter(isNot).reduce<Value>((current) => fromStatus(not(truthOf(current))), value);
}

/** A value with its members and indexes, or the text that a word's pieces make together. */
export function wordValue(word: Word, session: PowerShellState): Value {
  const [first, second] = word;
  if (!first) return [];
  if (first.type === "type" && second?.type !== "member") {
    const value = session.call.analysis.nested(() => wordValue(word.slice(1), session));
    if (/info$/i.test(first.text)) return fromPaths([session.files.resolve(textOf(value))]);
    return /^void$/i.test(first.text) ? [] : /^bool/i.test(first.text) ? fromStatus(truthOf(value)) : value;
  }
  let value = pieceValue(first, session);
  for (let index = 1, piece = word[1]; piece; piece = word[++index]) {
    const next = word[index + 1];
    if (piece.type === "member") {
      const name = piece.text.toLowerCase();
      const args = next?.type === "group" && /^[({]$/.test(next.text) ? argumentsOf(next, session) : undefined;
      if (first.type === "type" && index === 1) value = callStatic(first.text.toLowerCase(), name, args ?? [], session);
      else value = args ? callMethod(value, name, args, session) : property(value, name, session.call);
      if (args) index++;
    } else if (piece.type === "group" && piece.text === "[") value = indexed(value, piece.script, session);
    else value = fromText(textOf(value) + textOf(pieceValue(piece, session)));
  }
  return value;
}

function argumentsOf(group: Extract<Piece, { type: "group" }>, session: PowerShellState): Value[] {
  if (group.text === "{") return [pieceValue(group, session)];
  const words = group.script[0]?.pipeline[0]?.words;
  return words ? splitAt(words, /^,$/).map((run) => evaluate(run.words, session)) : [];
}

function indexed(value: Value, script: Script, session: PowerShellState): Value {
  const source = script[0]?.source ?? "";
  const key = /^-?\d+$/.test(source) ? source : textOf(session.run(script));
  if (value[0]?.fields && Number.isNaN(+key)) return property(value, key, session.call);
  const item = /^-?\d+$/.test(key) ? value.at(+key) : undefined;
  return item ? [item] : session.blur(value);
}

function pieceValue(piece: Piece, session: PowerShellState): Value {
  if (piece.type === "variable") return session.get(piece.text);
  if (piece.type === "type") return ANYTHING;
  if (piece.type === "string") return fromText(piece.parts.map((part) => textOf(pieceValue(part, session))).join(""));
  if (piece.type !== "group") return fromText(piece.text);
  if (piece.text === "{") return [{ text: piece.script.map(({ source }) => source).join("; "), block: piece.script }];
  if (piece.text !== "@{") return session.run(piece.script);
  const entries = piece.script.map(({ assigns, ...statement }): [string, Value] => [
    assigns?.target[0]?.text ?? "",
    session.run([statement]),
  ]);
  return [record(entries)];
}
