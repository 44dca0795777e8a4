import fs from "node:fs";
import { isOneOf, UNREADABLE } from "../../system/expected.ts";

/** The end of a transcript, for what a host records there and leaves out of a payload. Empty if it cannot be read. */
export const tailOf = (file: string | undefined, bytes: number): string => endOf(file, bytes, "tail");

export const headOf = (file: string | undefined, bytes: number): string => endOf(file, bytes, "head");

function endOf(file: string | undefined, bytes: number, end: "head" | "tail"): string {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(file ?? "", fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    const { size } = fs.fstatSync(descriptor);
    const buffer = Buffer.allocUnsafe(Math.min(size, bytes));
    const from = end === "head" ? 0 : size - buffer.length;
    return buffer.toString("utf8", 0, fs.readSync(descriptor, buffer, 0, buffer.length, from));
  } catch (error) {
    if (isOneOf(error, UNREADABLE)) return "";
    throw error;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** The last line that holds `text`. */
export function lastLineWith(tail: string, text: string): string {
  const at = tail.lastIndexOf(text);
  const end = tail.indexOf("\n", at);
  return at < 0 ? "" : tail.slice(tail.lastIndexOf("\n", at) + 1, end < 0 ? undefined : end);
}
