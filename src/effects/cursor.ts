import type { Analysis } from "./analysis.ts";

/** A place in some source text, which a parser moves forward with sticky patterns. */
export class Cursor {
  protected readonly source: string;
  protected readonly analysis: Analysis;
  protected at = 0;

  constructor(source: string, analysis: Analysis) {
    this.source = source;
    this.analysis = analysis;
  }

  protected sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.source);
  }

  protected take(pattern: RegExp, isAllowed = true): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = (isAllowed && pattern.exec(this.source)) || undefined;
    if (match) this.at = pattern.lastIndex;
    return match;
  }
}
