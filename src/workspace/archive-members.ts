import fs from "node:fs";
import zlib from "node:zlib";
import { expecting, UNREADABLE } from "../system/expected.ts";
import { lstat } from "../system/files.ts";

const MAX_BYTES = 32 * 1024 * 1024;
const BLOCK = 512;
const DAMAGED_OR_HUGE = ["Z_DATA_ERROR", "Z_BUF_ERROR", "Z_NEED_DICT", "RangeError"];

function tarMembers(bytes: Buffer): string[] {
  const field = (at: number, length: number): string => bytes.toString("utf8", at, at + length).split("\0")[0] ?? "";
  const names: string[] = [];
  let longName: string | undefined;
  for (let at = 0; at + BLOCK <= bytes.length && field(at + 257, 5) === "ustar"; ) {
    const size = Math.abs(Number.parseInt(field(at + 124, 12), 8)) || 0;
    const [type, prefix] = [field(at + 156, 1), field(at + 345, 155)];
    if (type === "" || type === "0") names.push(longName ?? (prefix ? `${prefix}/` : "") + field(at, 100));
    // A name that does not fit comes first, in an entry of its own: GNU's `L` or the pax format's `x`.
    longName =
      type === "L"
        ? field(at + BLOCK, size)
        : type === "x"
          ? /^\d+ path=(.*)$/m.exec(field(at + BLOCK, size))?.[1]
          : undefined;
    at += BLOCK * (1 + Math.ceil(size / BLOCK));
  }
  return names;
}

function zipMembers(bytes: Buffer): string[] {
  const names: string[] = [];
  let at = bytes.readUInt32LE(bytes.lastIndexOf("PK\x05\x06") + 16);
  while (bytes.toString("latin1", at, at + 4) === "PK\x01\x02") {
    const length = bytes.readUInt16LE(at + 28);
    names.push(bytes.toString("utf8", at + 46, at + 46 + length));
    at += 46 + length + bytes.readUInt16LE(at + 30) + bytes.readUInt16LE(at + 32);
  }
  return names.filter((name) => !name.endsWith("/"));
}

/** The files in a tar, gzipped tar or zip archive of modest size; none if it is anything else. */
export function archiveMembers(path: string): string[] {
  const stats = lstat(path);
  if (!stats?.isFile() || stats.size > MAX_BYTES) return [];
  const members = (): string[] => {
    const bytes = fs.readFileSync(path);
    if (bytes.toString("latin1", 0, 2) === "PK") return zipMembers(bytes);
    return tarMembers(bytes[0] === 0x1f ? zlib.gunzipSync(bytes, { maxOutputLength: 4 * MAX_BYTES }) : bytes);
  };
  return expecting([...UNREADABLE, ...DAMAGED_OR_HUGE], members) ?? [];
}
