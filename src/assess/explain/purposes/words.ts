// How the words for a program are written, and the sentences that many programs share.

import type { Syntax } from "../../../effects/options/args.ts";

/**
 * One sentence in each language. A part in square brackets is left out if a slot in it is empty, and so is a sentence
 * with any other empty slot.
 *
 * | Slot | Stands for |
 * |---|---|
 * | `{}`, `{1}`, `{2}` | the operands after the verb: all of them, the first, and those from the second on |
 * | `{0}` | the verb's last word |
 * | `{*}` | every operand |
 * | `{@}` | the program |
 * | `{-k --filter}` | the values of these options |
 */
export type Words = readonly [en: string, zh: string];

export interface Entry extends Syntax {
  /**
   * By the patterns of `effects/programs/verbs.ts`. The first that fits decides, and `""` fits any command line.
   * An operand that begins with a dash needs a `*` before it, as in `*-` for standard input.
   */
  readonly says: Readonly<Record<string, Words>>;
  /** The words hold only for a run that is known just to read. */
  readonly whenReading?: boolean;
  /** It runs the project's scripts or tasks. Where those were followed, their commands take the place of its words. */
  readonly runsTasks?: boolean;
  /** It has nothing to add if a program that it starts has words. */
  readonly launches?: boolean;
}

/** Entries by program. A key may hold several names, separated by spaces. */
export type Entries = Readonly<Record<string, Entry>>;

export const always = (words: Words, valued?: string): Entry => ({ valued, says: { "": words } });

export const joined = (...parts: readonly Words[]): Words => [
  parts.map(([en]) => en).join(""),
  parts.map(([, zh]) => zh).join(""),
];

/** `filter` is the slot for whatever picks tests by name. */
export const tests = (kind: string, filter: string, where = "{}"): Words => [
  `Runs the ${kind} tests[ in ${where}][ that match “${filter}”]`,
  `运行[ ${where} 中的] ${kind} 测试[，只含匹配“${filter}”的]`,
];

export const LINTS: Words = ["Lints the code[ in {}] with {@}", "用 {@} 检查[ {} 中的]代码"];
export const FIXES: Words = [
  "Lints the code[ in {}] with {@}, and rewrites files to fix it",
  "用 {@} 检查[ {} 中的]代码，并改写文件以修复问题",
];
export const FORMATS: Words = ["Formats the files[ in {}] with {@}, in place", "用 {@} 就地格式化[ {} 中的]文件"];
export const CHECKS_FORMAT: Words = ["Checks the formatting[ of {}] with {@}", "用 {@} 检查[ {} 的]代码格式"];
export const CHECKS_TYPES: Words = ["Checks the types[ in {}] with {@}", "用 {@} 检查[ {} 中的]类型"];
export const BUILDS: Words = ["Builds the project with {@}", "用 {@} 构建项目"];
export const SERVES: Words = [
  "Starts the project's server with {@}[, on port {--port}]",
  "用 {@} 启动项目的服务器[，端口 {--port}]",
];
export const CLEANS: Words = ["Deletes the build output or caches of {@}", "删除 {@} 的构建产物或缓存"];
export const LISTS_PACKAGES: Words = ["Asks {@} about packages or dependencies: {*}", "用 {@} 查询软件包或依赖：{*}"];
export const AUDITS: Words = ["Looks for known vulnerabilities with {@}", "用 {@} 查找已知漏洞"];
export const LOCKS: Words = ["Resolves the dependencies, for the lock file of {@}", "解析依赖，用于 {@} 的锁文件"];
export const SYNCS: Words = ["Installs the project's dependencies with {@}", "用 {@} 安装项目的依赖"];
export const VERSION: Words = ["Asks {@} for its version", "查询 {@} 的版本"];
export const HELP: Words = ["Asks {@} for its help text", "查看 {@} 的帮助"];

/** For a task whose commands Pawl has not found. `names` is the slot that names it. */
export const task = (names: string): Words => [`Runs the task ${names} with {@}`, `用 {@} 运行任务 ${names}`];

export const linter = (valued?: string): Entry => ({ valued, says: { "--fix": FIXES, "": LINTS } });

/** A formatter that rewrites files unless it is told only to check. */
export const formatter = (valued?: string): Entry => ({
  valued,
  says: { "--check|--check-only|--diff": CHECKS_FORMAT, "": FORMATS },
});
