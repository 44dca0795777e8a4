import { basename, dirname } from "node:path";
import { wordSet } from "../../../system/values.ts";
import { all, any, not, type Status } from "../../frame.ts";
import { globMatcher } from "../../glob.ts";
import type { Invocation } from "../../invocation.ts";
import { fromLines, isKnown, UNKNOWN } from "../../marks.ts";
import type { Programs } from "../program.ts";
import { forEachItem, splitAtWord } from "../shell/wrappers.ts";
import { toRegExp } from "../text/lines.ts";
import { type Visit, walk } from "./walk.ts";

/** A test or an action. One that cannot be foreseen, such as any that depends on the time, is `undefined` and counts both ways. */
type Expression = (visit: Visit) => Status;

const VALUED = wordSet(`
  -mtime -mmin -atime -amin -ctime -cmin -Btime -newer -anewer -cnewer -newermt -newerct -perm -user -group -uid
  -gid -links -inum -samefile -fstype -lname -ilname -xtype -used -regextype
`);
export const KINDS: Readonly<Record<string, string>> = { f: "file", d: "folder", l: "link" };

/** Links may lead in a circle. */
const MAX_LINK_DEPTH = 8;

const UNITS: Readonly<Record<string, number>> = { c: 1, w: 2, b: 512, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };

/** GNU's `-size` rounds a size up to whole units, so that only an empty file is under `1k`. BSD's compares bytes. */
function hasSize(bytes: number | undefined, wanted: string): Status {
  const [, sign, digits, letter] = /^([-+]?)(\d+)([cwbkMG]?)$/.exec(wanted) ?? [];
  const unit = UNITS[letter || "b"];
  if (bytes === undefined || digits === undefined || unit === undefined) return undefined;
  const limit = Number(digits);
  const holds = (size: number): boolean => (sign === "+" ? size > limit : sign === "-" ? size < limit : size === limit);
  const rounded = holds(Math.ceil(bytes / unit));
  return !letter || rounded === holds(bytes / unit) ? rounded : undefined;
}

/** Reads a `find` expression, and notes for each of its actions the paths that reach it. */
class Finder {
  readonly actions: { readonly paths: string[]; run(paths: string[]): void }[] = [];
  readonly expression: Expression;
  minDepth = 0;
  maxDepth = Infinity;
  isPruned = false;
  /** Whether the present path is sure to have come this far in the expression. */
  isSure = true;
  /** What a path that cannot be seen would be called, going by the last `-name` that it met. */
  #guess: string | undefined;
  readonly #call: Invocation;
  readonly #words: string[];
  readonly #hasTerms: boolean;
  /** In one reading, every path that may pass the tests does. In the other none does, so none is backed up. */
  readonly #doubt: string;

  constructor(call: Invocation, words: readonly string[]) {
    this.#call = call;
    this.#words = [...words];
    this.#hasTerms = words.length > 0;
    this.#doubt = `nothing passes ${splitAtWord(words, /^-(?:exec|ok|delete|f?print)/)[0].join(" ")}`;
    const tests = this.#list();
    this.expression = this.actions.length === 0 ? this.#both([tests, this.#printing("\n")]) : tests;
  }

  /** A comma evaluates both of its sides. */
  #list(): Expression {
    const parts = [this.#or()];
    while (this.#words[0] === "," && this.#words.shift()) parts.push(this.#or());
    return (visit) => parts.map((part) => part(visit)).at(-1);
  }

  #after(sofar: Status, next: Expression, visit: Visit): Status[] {
    if (sofar === undefined) this.isSure = false;
    return [sofar, next(visit)];
  }

  #both(terms: readonly Expression[]): Expression {
    return (visit) =>
      terms.reduce<Status>((sofar, next) => (sofar === false ? false : all(this.#after(sofar, next, visit))), true);
  }

  #or(): Expression {
    const choices = [this.#and()];
    while (/^-or?$/.test(this.#words[0] ?? "") && this.#words.shift()) choices.push(this.#and());
    return (visit) =>
      choices.reduce<Status>((sofar, next) => (sofar === true ? true : any(this.#after(sofar, next, visit))), false);
  }

  #and(): Expression {
    const terms: Expression[] = [];
    while (this.#words.length > 0 && !/^(?:-or?|,|\))$/.test(this.#words[0] ?? "")) terms.push(this.#term());
    // Nothing beside an operator is an error, for which find lists no file.
    const isMissing = terms.length === 0 && this.#hasTerms;
    return isMissing ? () => undefined : this.#both(terms);
  }

  #term(): Expression {
    const word = this.#words.shift() ?? "";
    const value = (): string => this.#words.shift() ?? "";
    const { disk, analysis } = this.#call;
    switch (word) {
      case "!":
      case "-not": {
        const inner = analysis.nested(() => this.#term());
        return (visit) => {
          const guess = this.#guess;
          const status = not(inner(visit));
          this.#guess = guess;
          return status;
        };
      }
      case "(": {
        const inner = analysis.nested(() => this.#list());
        value();
        return inner;
      }
      case "-name":
      case "-iname":
      case "-path":
      case "-ipath":
      case "-wholename":
        return this.#matching(word, value());
      case "-regex":
      case "-iregex": {
        const pattern = value();
        const regex = toRegExp(pattern, /\\[(|]/.test(pattern) ? "basic" : "extended");
        const whole = regex && new RegExp(`^(?:${regex.source})$`, word === "-iregex" ? "i" : "");
        return ({ path }) => (isKnown(path) ? whole?.test(path) : undefined);
      }
      case "-type": {
        const kinds = value()
          .split(",")
          .map((letter) => KINDS[letter]);
        return ({ kind }) => kind && kinds.includes(kind);
      }
      case "-empty":
        return ({ path, kind }) => kind && (kind === "folder" ? disk.list(path)?.length === 0 : disk.peek(path) === "");
      case "-size": {
        const wanted = value();
        return ({ path, kind }) => (kind === "link" ? undefined : hasSize(disk.stats(path)?.size, wanted));
      }
      case "-fprint":
      case "-fprint0":
      case "-fprintf":
      case "-fls": {
        this.#call.write(value(), UNKNOWN);
        if (word === "-fprintf") value();
        return this.#action(() => {});
      }
      case "-maxdepth":
        this.maxDepth = Number(value()) || 0;
        return () => true;
      case "-mindepth":
        this.minDepth = Number(value()) || 0;
        return () => true;
      case "-prune":
        return () => {
          this.isPruned ||= this.isSure;
          return true;
        };
      case "-print":
      case "-print0":
      case "-printf":
        return this.#printing(word === "-print0" ? "\0" : "\n", word === "-printf" && !/^%p\\[n0]$/.test(value()));
      case "-delete":
        return this.#action((paths) => {
          // A folder goes only once it is empty, which is why find works from the bottom up.
          for (const path of paths)
            disk.remove(path, { recursive: disk.list(path)?.length === 0 || !isKnown(path), sweeping: true });
        });
      case "-exec":
      case "-execdir":
      case "-ok":
      case "-okdir":
        return this.#executing(word.endsWith("dir"));
      default:
        if (VALUED.has(word)) value();
        return /^-(?:a|and|d|depth|xdev|mount|true|follow|regextype)$/.test(word) ? () => true : () => undefined;
    }
  }

  #matching(test: string, pattern: string): Expression {
    const matches = globMatcher(pattern, { ignoreCase: test.startsWith("-i") });
    return (visit) => {
      const text = test.endsWith("name") && test !== "-wholename" ? basename(visit.path) : visit.path;
      if (isKnown(text)) return matches(text) && (isKnown(pattern) || undefined);
      if (test.endsWith("name")) this.#guess = pattern.replace(/[*?]+/g, UNKNOWN);
      return undefined;
    };
  }

  #action(run: (paths: string[]) => void): Expression {
    const paths: string[] = [];
    this.actions.push({ paths, run });
    return ({ path }) => {
      if (!this.isSure && isKnown(path) && this.#call.analysis.reading.assumes(this.#doubt)) return undefined;
      return paths.push(path.endsWith(UNKNOWN) && this.#guess ? path.slice(0, -1) + this.#guess : path) > 0;
    };
  }

  #printing(end: string, isReshaped = false): Expression {
    return this.#action((paths) => this.#call.print(isReshaped ? UNKNOWN : fromLines(paths, end)));
  }

  #executing(inFolder: boolean): Expression {
    const end = this.#words.findIndex(
      (word, index) => word === ";" || (word === "+" && this.#words[index - 1] === "{}"),
    );
    const argv = this.#words.splice(0, end < 0 ? Infinity : end);
    const isBatch = this.#words.shift() === "+" && !inFolder;
    const call = this.#call;
    const collect = this.#action((paths) => {
      if (isBatch) return paths.length > 0 ? call.exec([...argv.slice(0, -1), ...paths], { stdin: null }) : undefined;
      forEachItem(call, paths, (path) => {
        const name = inFolder ? `./${basename(path)}` : path;
        call.exec(
          argv.map((word) => word.replaceAll("{}", () => name)),
          { stdin: null, cwd: inFolder ? dirname(path) : undefined },
        );
      });
    });
    return (visit) => collect(visit) && undefined;
  }
}

/** The options before the paths are GNU's or BSD's. BSD's `-f` names a path. */
function readCommand(args: readonly string[]): { letters: string; starts: string[]; words: string[] } {
  const words = [...args];
  const starts: string[] = [];
  let letters = "";
  while (/^-(?:[HLPEXdsx]+f?|f|D|O\d+|-)$/.test(words[0] ?? "")) {
    letters += words.shift();
    if (letters.endsWith("f")) starts.push(...words.splice(0, 1));
    else if (letters.endsWith("D")) words.shift();
  }
  const first = words.findIndex((word) => /^[-!(]/.test(word));
  starts.push(...words.splice(0, first < 0 ? Infinity : first));
  return { letters, starts: starts.length > 0 ? starts : ["."], words };
}

function find(call: Invocation): void {
  const { letters, starts, words } = readCommand(call.args);
  if (!call.frame.stdout.wanted && !words.some((word) => /^-(?:delete|exec|ok|fprint|fls)/.test(word))) return;

  const finder = new Finder(call, words);
  const isBottomUp = letters.includes("d") || words.some((word) => /^-(?:delete|depth|d)$/.test(word));
  const enter = (visit: Visit): boolean => {
    finder.isPruned = false;
    finder.isSure = true;
    if (visit.depth >= finder.minDepth || !isKnown(visit.path)) finder.expression(visit);
    return !finder.isPruned || isBottomUp;
  };
  const mode = words.includes("-follow") ? "L" : letters.match(/[HLP]/g)?.at(-1);
  const linkDepth = mode === "L" ? MAX_LINK_DEPTH : mode === "H" ? 0 : -1;
  for (const start of starts) walk(call.disk, start, { maxDepth: finder.maxDepth, enter, skipGit: false, linkDepth });
  call.print("");
  for (const { paths, run } of finder.actions) run(isBottomUp ? paths.reverse() : paths);
  call.status = undefined;
}

export const finders: Programs = {
  // e.g. find notes -type f -mtime +1 -delete → files.unsaved
  // e.g. find . -name '*.log' -delete → pass
  // e.g. find -d dist -delete → pass
  // e.g. find notes src -type f -size 0 -delete → pass
  // e.g. find . -name '*.ts' → reads
  "find gfind bfs": {
    run: find,
    singleDash: true,
    traits: { described: true, reads: "!-delete|-fprint|-fprint0|-fprintf|-fls" },
  },
};
