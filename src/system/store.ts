import fs from "node:fs";
import { dirname } from "node:path";
import { isMissing, makePrivateDir, readText, writeAtomically } from "./files.ts";
import { parseJson } from "./json.ts";

/** Everything Pawl stores names its format's version as `v`, so that a later release can tell what it is reading. */
export interface Versioned {
  readonly v: number;
}

function parseVersioned<T extends Versioned>(text: string, version: T["v"]): T | undefined {
  const value = parseJson(text) as T | null | undefined;
  return value?.v === version ? value : undefined;
}

/** A stored document; `undefined` if it is missing, damaged or of another version. */
export function readDocument<T extends Versioned>(path: string, version: T["v"]): T | undefined {
  const text = readText(path);
  return text ? parseVersioned<T>(text, version) : undefined;
}

export function writeDocument<T extends Versioned>(path: string, document: T): void {
  writeAtomically(path, `${JSON.stringify(document)}\n`);
}

/**
 * Adds records to a log in one write, which keeps parallel writers apart without a lock.
 * The leading newline cuts off whatever a killed writer left half done.
 */
export function appendRecords<T extends Versioned>(path: string, ...records: T[]): void {
  const lines = `\n${records.map((record) => JSON.stringify(record)).join("\n")}\n`;
  try {
    fs.appendFileSync(path, lines, { mode: 0o600 });
  } catch (error) {
    if (!isMissing(error)) throw error;
    makePrivateDir(dirname(path));
    fs.appendFileSync(path, lines, { mode: 0o600 });
  }
}

/** The whole records in a log's text, oldest first. */
export function parseRecords<T extends Versioned>(text: string, version: T["v"]): T[] {
  return text.split("\n").flatMap((line) => (line && parseVersioned<T>(line, version)) || []);
}

export function readRecords<T extends Versioned>(path: string, version: T["v"]): T[] {
  return parseRecords<T>(readText(path) ?? "", version);
}
