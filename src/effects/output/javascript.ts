import { type Format, firstFrame, messageFrom, type Surroundings } from "./reader.ts";

const STACK_FRAME = /^\s*(?:at \S|❯ )/;
const CODE_FRAME = /^\s*(?:>?\s*\d+ ?\||\| )/;

function beforeTrace(lines: readonly string[]): string {
  const end = lines.findIndex((line) => STACK_FRAME.test(line) || CODE_FRAME.test(line));
  return messageFrom(end < 0 ? lines : lines.slice(0, end));
}

/** node:test says only "test failed" of a file that crashed. The error is in what that file printed before. */
function crashAbove(around: Surroundings, boundary: RegExp): string | undefined {
  const printed = around.since(boundary).map((line) => line.replace(/^# /, ""));
  return printed.findLast((line) => /^\w*Error\b/.test(line));
}

const tap: Format = () => (line, around) => {
  const name = /^\s*not ok \d+ (?:- )?(.*)$/.exec(line)?.[1];
  if (name === undefined || /(?<!\\)# (?:TODO|SKIP)/i.test(name)) return undefined;
  const block = around.until(/^\s*(?:\.\.\.$|(?:not )?ok \d|\d+\.\.\d+$|# Subtest)/);
  const field = (key: string): string | undefined => {
    const start = block.findIndex((each) => each.trimStart().startsWith(`${key}: `));
    const [head, ...rest] = start < 0 ? [] : block.slice(start);
    const value = head?.trim().slice(key.length + 2);
    if (!head || !/^[|>]-?$/.test(value ?? "")) return value?.replace(/^(['"`])(.*)\1$/, "$2");
    const end = rest.findIndex((each) => each.trim() && each.search(/\S/) <= head.search(/\S/));
    return messageFrom(end < 0 ? rest : rest.slice(0, end));
  };
  if (field("failureType") === "subtestsFailed") return undefined;
  const crash = field("exitCode") && crashAbove(around, /^(?:not )?ok \d/);
  return {
    name,
    message: crash || (field("error") ?? messageFrom(block)),
    at: field("location")?.replace(/:\d+$/, ""),
  };
};

/** Node 20 gives a failure's details where it happens and again at the end; later versions only at the end. */
const nodeSpec: Format = () => {
  const crashes = new Map<string, string | undefined>();
  let isSummary = false;
  return (line, around) => {
    if (/^(?:✖ failing tests:|ℹ tests \d+)$/.test(line)) isSummary = line.startsWith("✖");
    const name = /^\s*✖ (.+) \([\d.]+ms\)$/.exec(line)?.[1];
    if (name === undefined) return undefined;
    if (!isSummary) {
      if (/\.[cm]?[jt]sx?$/.test(name)) crashes.set(name, crashAbove(around, /^\s*[✔✖▶] /));
      return undefined;
    }
    const at = /^test at (.+:\d+):\d+$/.exec(around.since(/^$/).at(-1) ?? "")?.[1];
    return { name, message: crashes.get(name) ?? beforeTrace(around.until(/^\S/)), at };
  };
};

const vitest: Format = () => (line, around) => {
  const name = /^ FAIL {2}(.+ > .+|.+(?= \[ .+ \]$))/.exec(line)?.[1];
  if (name !== undefined) {
    // Tests that failed with one error are listed together above it.
    const block = around.until(/^⎯/).filter((each) => !each.startsWith(" FAIL "));
    return { name, message: beforeTrace(block), at: firstFrame(block, name) };
  }
  const kind = /^⎯+ (Unhandled Rejection|Uncaught Exception|Unhandled Error) ⎯+$/.exec(line)?.[1];
  const block = kind ? around.until(/^⎯/) : [];
  return kind ? { name: kind, message: beforeTrace(block), at: firstFrame(block) } : undefined;
};

const jest: Format = () => {
  let file: string | undefined;
  let isRepeating = false;
  return (line, around) => {
    if (/^(?:Summary of all failing tests$|Test Suites: )/.test(line)) isRepeating = line.startsWith("Summary");
    file = /^ ?FAIL +(?:\.\/)?(.+?)(?: \([\d.]+ m?s\))?$/.exec(line)?.[1] ?? file;
    const title = /^ {2}● (.+)$/.exec(line)?.[1];
    if (title === undefined || title === "Console" || file === undefined || isRepeating) return undefined;
    const block = around.until(/^(?: {2}● | ?\S)/);
    return { name: `${file} › ${title}`, message: beforeTrace(block), at: firstFrame(block) };
  };
};

const tsc: Format = () => (line, around) => {
  const [, file, plain, pretty, message] =
    /^(?:(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) )?error (TS\d+: .*)$/.exec(line) ?? [];
  if (message === undefined) return undefined;
  const name = file ? `${file}:${plain ?? pretty}` : "tsc";
  return { name, message: messageFrom([message, ...around.until(/^(?! {2}\s*\S)/)]) };
};

const eslint: Format = () => {
  let file = "";
  return (line) => {
    if (/^\S/.test(line)) file = /\.\w+$/.test(line) ? line : "";
    const [, row, text] = /^ +(\d+):\d+ +error +(\S.*)$/.exec(line) ?? [];
    return file && text ? { name: `${file}:${row}`, message: text.replace(/(?<! ) {2,}(\S+)$/, " ($1)") } : undefined;
  };
};

export const JAVASCRIPT_FORMATS: readonly Format[] = [tap, nodeSpec, vitest, jest, tsc, eslint];
