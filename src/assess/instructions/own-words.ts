// Tells a person's own sentences from what they quote or paste.

const SENTENCE_END = /(?<=[.!?])(?<!\b(?:[a-z]\.[a-z]|etc|vs|^\d{1,2})\.|\s\.)\s+|(?<=[。！？])/i;

/** A code block, pasted text or a quotation, with its content in the one group that took part. */
const BORROWED =
  /(?:```|~~~)(?:[\w-]*\r?\n)?(.*?)(?:```|~~~|(?!.))|<pasted[^>]{0,200}>(.*?)(?:<\/pasted[^>]{0,200}>|(?!.))|^(?:[ \t]*>|\t| {4})([^\n]*)/gms;

export const LIST_ITEM = /^(?:[-*•]\s+|\d{1,2}[.)]\s+|\d{1,2}、)/;
const QUESTION = /[?？]$|[吗么呢][。]?$|要不要|用不用|该不该|可不可以|是不是|是否/;
const POLITE_QUESTION = /^(?:can|could|will|would) you\b|^你?(?:能不能|能否)/i;

export interface Piece {
  readonly text: string;
  /** Somebody else's words ask for nothing, though the person may ask to remember them. */
  readonly isOwn: boolean;
  readonly opensParagraph: boolean;
}

/** "Can you push it?" asks for something, and is none. */
export const isQuestion = (sentence: string): boolean => QUESTION.test(sentence) && !POLITE_QUESTION.test(sentence);

export const sentencesOf = (text: string): string[] =>
  text
    .split("\n")
    .flatMap((line) => line.trim().split(SENTENCE_END))
    .map((sentence) => sentence.trim())
    .filter(Boolean);

export function piecesOf(message: string): Piece[] {
  // Splitting puts the three groups of each match between the stretches around it.
  return message.split(BORROWED).flatMap((text: string | undefined = "", index): Piece[] => {
    if (index % 4 !== 0) return text.trim() ? [{ text: text.trim(), isOwn: false, opensParagraph: true }] : [];
    return text
      .split(/\n\s*\n/)
      .flatMap((paragraph) =>
        sentencesOf(paragraph).map((each, at) => ({ text: each, isOwn: true, opensParagraph: at === 0 })),
      );
  });
}
