import { beforeTrace, crashIn, type Format, firstFrame, messageFrom } from "./reader.ts";

/** Node 20 gives a failure's details where it happens and again at the end; later versions only at the end. */
const nodeSpec: Format = () => {
  const crashes = new Map<string, string | undefined>();
  let isSummary = false;
  return (line, around) => {
    if (/^(?:✖ failing tests:|ℹ tests \d+)$/.test(line)) isSummary = line.startsWith("✖");
    const name = /^\s*✖ (.+) \([\d.]+ms\)$/.exec(line)?.[1];
    if (name === undefined) return undefined;
    if (!isSummary) {
      if (/\.[cm]?[jt]sx?$/.test(name)) crashes.set(name, crashIn(around.since(/^\s*[✔✖▶] /)));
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

/** `(fail) cart > adds prices [0.2ms]`, or with colours `✗ cart > adds prices`. */
const BUN_RESULT = /^(?:\((?:pass|fail|skip|todo)\)|[✓✗»]) /;

/** Bun prints an error first, and the name of its test below it. */
const bun: Format = () => {
  let isRunning = false;
  let file = "";
  const errorIn = (lines: readonly string[]): string => {
    const start = lines.findLastIndex((line) => /^(?:error|\w*Error)\b/.test(line));
    return start < 0 ? "" : beforeTrace(lines.slice(start)).replace(/^error: /, "");
  };
  return (line, around) => {
    // A long run ends with a list that repeats the names.
    if (/^(?:bun test v\d|\d+ tests? failed:$)/.test(line)) isRunning = line.startsWith("bun");
    if (!isRunning) return undefined;
    file = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/.exec(line)?.[1] ?? file;
    if (line === "# Unhandled error between tests")
      return { name: file, message: errorIn(around.until(/^$/).slice(0, -1)) || errorIn(around.until(BUN_RESULT)) };
    const title = /^(?:\(fail\)|✗) (.+?)(?: \[[\d.]+m?s\])?$/.exec(line)?.[1];
    if (title === undefined) return undefined;
    const above = around.since(BUN_RESULT);
    const timeout = messageFrom(around.until(/^(?!\s+\^ )/));
    return { name: `${file} > ${title}`, message: timeout || errorIn(above), at: firstFrame(above) };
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

export const JAVASCRIPT_FORMATS: readonly Format[] = [nodeSpec, vitest, jest, bun, tsc, eslint];
