import { byteOrderMark } from "../install/json-text.ts";

/** Gemini CLI skips settings that begin with a byte-order mark. */
export const whySkipped = (text: string): string | undefined => byteOrderMark(text)?.message;
