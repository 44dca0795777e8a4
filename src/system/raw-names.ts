// A file's name need not be UTF-8. In a string, each byte of such a name from 0x80 up is a lone surrogate, so none is lost.
import { isUtf8 } from "node:buffer";

const ESCAPED = /([\uDC80-\uDCFF])/u;
const OFFSET = 0xdc00;

function decodeName(latin1: string): string {
  const bytes = Buffer.from(latin1, "latin1");
  if (isUtf8(bytes)) return bytes.toString();
  return latin1.replace(/[\x80-\xFF]/g, (byte) => String.fromCharCode(OFFSET + byte.charCodeAt(0)));
}

/** The text of a name, a path or a list of paths. `onDisk` is the way back. */
export const decodeNames = (bytes: Buffer): string =>
  isUtf8(bytes) ? bytes.toString() : bytes.toString("latin1").replace(/[^/\0\t]+/g, decodeName);

export const isRawName = (path: string): boolean => ESCAPED.test(path);

/** A path as the file system must be given it. */
export function onDisk(path: string): string | Buffer {
  if (!isRawName(path)) return path;
  const bytesOf = (part: string): Buffer =>
    isRawName(part) ? Buffer.of(part.charCodeAt(0) - OFFSET) : Buffer.from(part);
  return Buffer.concat(path.split(ESCAPED).map(bytesOf));
}
