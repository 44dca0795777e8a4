/**
 * The analysis works on plain strings. What it cannot know, and what must not be shown, is written into them as
 * Unicode noncharacters, so both survive concatenation, pipes, files and being parsed again by `sh -c`.
 */

/** Stands for any text, perhaps none. */
export const UNKNOWN = "\uFDD0";

/** An unknown text that only counts or sums something, and so holds none of it. */
export const FIGURE = `${UNKNOWN}\uFDD3`;

const FROM_NETWORK = "\uFDD4";

/** An unknown text that came from the network. It stays so however it is decoded or filtered. */
export const DOWNLOADED = UNKNOWN + FROM_NETWORK;

export const holdsDownload = (text: string): boolean => text.includes(FROM_NETWORK);

/** Whether a text is a download and nothing else, as opposed to known text with something downloaded in it. */
export const isDownload = (text: string): boolean => holdsDownload(text) && shown(text, "").trim() === "";

const MARKS = /[\uFDD0-\uFDEF]+/g;

/** Whether text is exactly what the running program would have: no unknown part and no secret. */
export const isKnown = (text: string): boolean => !/[\uFDD0-\uFDEF]/.test(text);

export const known = (text: string | undefined): string | undefined =>
  text !== undefined && isKnown(text) ? text : undefined;

/** Makes text from outside unable to pose as a mark. */
export const unmarked = (text: string): string => text.replace(MARKS, (run) => "\uFFFD".repeat(run.length));

/** Text for a message or an effect, with `stand` in place of each unknown or secret part. */
export const shown = (text: string, stand = "…"): string => text.replace(MARKS, stand);

/** The lines of a stream, without the empty one after its last newline. */
export const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));

export const fromLines = (lines: readonly string[], end = "\n"): string => lines.map((line) => line + end).join("");
