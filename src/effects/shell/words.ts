import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { Disk } from "../disk.ts";
import { Capture, type Frame, type Status } from "../frame.ts";
import { escapeGlob, isGlob } from "../glob.ts";
import { UNKNOWN } from "../marks.ts";
import { expandBraces } from "./braces.ts";
import { fileNames } from "./file-names.ts";
import { expandParameter, expandSimple, lookUp, type Operands } from "./parameters.ts";
import {
  checkSyntax,
  forEachChild,
  type HereDoc,
  type ParsedScript,
  parseWord,
  type SyntaxNode,
  type Word,
  type WordPart,
} from "./syntax.ts";
import { withBraces, zshParameter } from "./zsh/parameters.ts";

export type RunScript = (script: ParsedScript, frame: Frame) => Status;

/** A stretch of an expanded word. A `split` one is split into fields, a `glob` matches files, and an `open` one does both. */
type Piece = { readonly text: string; readonly as: "quoted" | "split" | "glob" | "open" | "break" };

/** Stands between the items of an array. */
const BREAK: Piece = { text: " ", as: "break" };

/** zsh runs the code in a glob qualifier `(e:…:)` and in `${(e)…}`; bash's grammar sees neither as code. */
const ZSH_CODE = /^\$\{\([^)]*e[^)]*\)|^[*?]\((?:[^)|]*[,^.@/])?(?:e[^\w\s|.)-]|\+\w)/;

/** Word expansion: braces, tilde, parameters and substitutions, field splitting, then file names. */
export class Words implements Operands {
  readonly #frame: Frame;
  readonly #run: RunScript;
  /** The status of the last command substitution, which is that of a command made only of assignments. */
  status: Status = true;
  /** Set once a pattern has matched nothing in zsh, which then skips the command. */
  isUnmatched = false;
  /** Set once zsh has left whole what bash would split, and no file has that name. It was written for bash, and fails. */
  isUnsplit = false;

  constructor(frame: Frame, run: RunScript) {
    this.#frame = frame;
    this.#run = run;
  }

  /** The arguments that a word becomes. */
  fields(word: Word): string[] {
    const hasBraces = word.parts?.some(({ type }) => type === "BraceExpansion");
    const words = hasBraces ? expandBraces(word.text).flatMap((text) => parseWord(text) ?? []) : [word];
    return words.flatMap((each) => this.#split(this.#pieces(each))).flatMap((field) => this.#matchFiles(field));
  }

  /** A word where nothing is split or matched, as in an assignment. */
  text(word: Word): string {
    return textOf(this.#pieces(word));
  }

  /** A word as a pattern, in which whatever was quoted matches only itself. */
  pattern(word: Word): string {
    return patternOf(this.#pieces(word));
  }

  hereDocument({ body, delimiter, operator }: HereDoc): string {
    const plain = delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, "$1");
    const text =
      body.parts && !delimiter?.quoted ? textOf(body.parts.flatMap((part) => this.#part(part, true))) : plain;
    return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
  }

  /** Runs the substitutions inside something whose own value is not worked out, such as arithmetic. */
  visit(node: SyntaxNode): void {
    if (node.type === "Script") this.#substitute(node, "");
    else this.#frame.analysis.nested(() => forEachChild(node, (child) => this.visit(child)));
  }

  #pieces(given: Word): Piece[] {
    const braced = given.text.includes("$") ? withBraces(given.text) : given.text;
    const word = (braced !== given.text && this.#frame.scope.isZsh() && parseWord(braced)) || given;
    const parts = word.parts ?? [{ type: "Literal", text: word.text, value: word.value, pos: 0, end: 0 } as const];
    const pieces = parts.flatMap((part) => this.#part(part, false));
    const [first] = parts;
    if (first?.type !== "Literal") return pieces;
    const [tilde, user = ""] = /^~([\w.+-]*)(?=\/|$)/.exec(parts.length > 1 ? `${first.text}\0` : first.text) ?? [];
    if (tilde) pieces[0] = { text: this.#home(user) + first.value.slice(tilde.length), as: "quoted" };
    return pieces;
  }

  #home(user: string): string {
    const { scope, analysis } = this.#frame;
    const { home } = analysis.workspace.place;
    if (user === "") return scope.get("HOME") ?? home;
    if (user === "+" || user === "-") return user === "+" ? scope.cwd : (scope.get("OLDPWD") ?? UNKNOWN);
    if (!scope.machine && user === (scope.get("USER") ?? userInfo().username)) return home;
    return user === "root" ? "/root" : join(scope.machine ? "/home" : dirname(home), user);
  }

  #part(part: WordPart, quoted: boolean): Piece[] {
    const frame = this.#frame;
    const expanded = (items: readonly string[], flags = ""): Piece[] => this.#expanded(items, quoted, flags);
    const zsh = part.type.endsWith("Expansion") && zshParameter(part.text, frame, (name) => lookUp(name, frame));
    if (zsh) return this.#expanded(quoted ? [zsh.items.join(" ")] : zsh.items, quoted && zsh.flags !== "=", zsh.flags);
    if (ZSH_CODE.test(part.text) && part.type !== "Literal") frame.analysis.emit({ kind: "unreadable", why: "syntax" });

    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return [{ text: part.value, as: "quoted" }];
      case "DoubleQuoted":
      case "LocaleString":
        return part.parts.length === 0
          ? [{ text: "", as: "quoted" }]
          : part.parts.flatMap((inner) => this.#part(inner, true));
      case "Glob":
        return [{ text: part.value, as: quoted ? "quoted" : "glob" }];
      case "ExtendedGlob":
        this.visit(part);
        return [{ text: part.text.replace(/["']/g, ""), as: "glob" }];
      case "BraceExpansion":
        this.visit(part);
        return [{ text: part.text, as: "quoted" }];
      case "SimpleExpansion":
        return expanded(expandSimple(part.text.slice(1), frame));
      case "ParameterExpansion": {
        // zsh's flags, as in ${(f)"$(…)"}, leave what follows them unparsed.
        const rest =
          part.operation?.type === "Unknown" ? parseWord(part.text.replace(/^\$\{(?:\([^)]*\))?|\}$/g, "")) : undefined;
        if (rest) this.visit(rest);
        return expanded(frame.analysis.nested(() => expandParameter(part, frame, this)));
      }
      case "CommandExpansion":
        return expanded([this.#substitute(part.script, part.text).replace(/\n+$/, "")], "=");
      case "ArithmeticExpansion":
        this.visit(part);
        return expanded([UNKNOWN]);
      case "ProcessSubstitution":
        return [{ text: this.#processFile(part.script, part.operator, part.text), as: "quoted" }];
    }
  }

  /** bash splits an unquoted value and matches files with it. zsh does the first only with the flag `=`, and the second with `~`. */
  #expanded(items: readonly string[], quoted: boolean, flags: string): Piece[] {
    const { scope } = this.#frame;
    const treatment = (text: string): Piece["as"] => {
      if (quoted) return "quoted";
      const splits = flags.includes("=") || scope.options.has("shwordsplit");
      const globs = flags.includes("~") || scope.options.has("globsubst");
      const differs = (!splits && splitAt(text, this.#separators()).length > 1) || (!globs && isGlob(text));
      if (!differs || !scope.isZsh()) return "open";
      this.isUnsplit ||= !splits && scope.shell !== "zsh" && new Disk(this.#frame).exists(text) === false;
      return splits ? "split" : globs ? "glob" : "quoted";
    };
    return items.flatMap((text): Piece[] => [BREAK, { text, as: treatment(text) }]).slice(1);
  }

  #separators(): string {
    return this.#frame.scope.assigned("IFS") ?? " \t\n";
  }

  #substitute(script: ParsedScript | undefined, source: string): string {
    if (!script) return UNKNOWN;
    const { analysis, scope } = this.#frame;
    const outer = analysis.source;
    checkSyntax(script, source, analysis, scope);
    const stdout = new Capture();
    this.status = analysis.nested(() => this.#run(script, { ...this.#frame, scope: scope.fork(), stdout }));
    analysis.source = outer;
    return stdout.text;
  }

  /** `<(…)` names a file that holds the output. What is written to `>(…)` is not followed. */
  #processFile(script: ParsedScript | undefined, operator: string, source: string): string {
    const { analysis } = this.#frame;
    const text = this.#substitute(script, source);
    if (operator === ">") return "/dev/stdout";
    const path = `/dev/fd/${100 + analysis.steps++}`;
    analysis.overlay.put(analysis.overlay.resolve(path, true), { type: "file", text, sources: [] });
    return path;
  }

  #split(pieces: readonly Piece[]): Piece[][] {
    const fields: Piece[][] = [[]];
    for (const piece of pieces) {
      if (piece === BREAK) fields.push([]);
      else if (piece.as !== "open" && piece.as !== "split") fields.at(-1)?.push(piece);
      else {
        for (const [index, text] of splitAt(piece.text, this.#separators()).entries()) {
          if (index > 0) fields.push([]);
          if (text !== "") fields.at(-1)?.push({ text, as: piece.as });
        }
      }
    }
    return fields.filter((field) => field.length > 0);
  }

  #matchFiles(field: readonly Piece[]): string[] {
    const text = textOf(field);
    const { scope } = this.#frame;
    const isNegated = text.startsWith("^") && scope.options.has("extendedglob");
    if (scope.options.has("noglob") || !(isNegated || field.some(matchesFiles))) return [text];
    const names = fileNames(patternOf(field), text, this.#frame);
    this.isUnmatched ||= names === undefined;
    return names ?? [text];
  }
}

const matchesFiles = ({ as }: Piece): boolean => as === "glob" || as === "open";

const textOf = (pieces: readonly Piece[]): string => pieces.map(({ text }) => text).join("");

const patternOf = (pieces: readonly Piece[]): string =>
  pieces
    // A backslash in a value is far more often part of a Windows path than an escape.
    .map(({ text, as }) => (as === "glob" ? text : as === "open" ? text.replaceAll("\\", "\\\\") : escapeGlob(text)))
    .join("");

export function splitAt(text: string, separators: string): string[] {
  if (separators === "") return [text];
  return text.split(new RegExp(`[${separators.replace(/[\\\]^-]/g, "\\$&")}]`));
}
