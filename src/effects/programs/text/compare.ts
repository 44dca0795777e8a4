import type { Invocation } from "../../invocation.ts";
import { fromLines, known, linesOf, UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { onlyReads, type Programs } from "../program.ts";

/** Foretells whether two files are the same. If they are, each is a copy of the other. */
function compare(call: Invocation, { operands, options }: Args): void {
  const { disk, analysis } = call;
  const isExact = options.every(({ name }) => /^(?:-[qsu]|--(?:brief|silent|quiet))$/.test(name));
  const [first, second] = operands.map((path) => (disk.kind(path) === "file" ? disk.locate(path) : undefined));
  if (!/^(?:diff|cmp)$/.test(call.name) || !isExact || !first || !second || analysis.unknownProgramRan) return;
  const [one, other] = [known(disk.peek(first)), known(disk.peek(second))];
  if (one === undefined || other === undefined) return;
  call.status = one === other;
  analysis.keepCopied(call.status ? [first] : [], other, second);
  analysis.keepCopied(call.status ? [second] : [], one, first);
}

function diff(call: Invocation): void {
  const args = call.parse({ valued: "-U -C -x --exclude -I --label -W" });
  const { taint } = call.analysis;
  const texts = args.operands.map((path) =>
    call.disk.kind(path) === "folder" ? (args.has("-r") ? call.disk.readAll(path) : "") : call.read(path),
  );
  // Any line may be shown. Those with secrets keep their shape, so that a filter can still cut the values off.
  const lines = texts.flatMap(linesOf).filter((line) => taint.secretsIn(line).length > 0);
  const markers = call.name === "comm" ? ["", "\t"] : args.has("-u -U") ? ["-", "+", " "] : ["< ", "> "];
  const marked = markers.flatMap((marker) => lines.map((line) => marker + line));
  call.print(args.has("-q --brief") ? UNKNOWN : fromLines([UNKNOWN, ...marked]));
  compare(call, args);
}

export const comparers: Programs = {
  // e.g. diff .env .env.example | grep '^<' → secrets.show
  // e.g. diff -q .env .env.example → pass
  "diff colordiff sdiff diff3 delta difft comm wdiff vimdiff": onlyReads(diff),
  // e.g. cmp -s notes/draft.md README.md || rm notes/draft.md → files.unsaved
  // e.g. cmp -s notes/draft.md README.md && rm notes/draft.md → pass
  cmp: onlyReads((call) => compare(call, call.parse())),
};
