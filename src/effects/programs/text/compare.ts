import type { Args } from "../../args.ts";
import type { Invocation } from "../../invocation.ts";
import { fromLines, known, linesOf, UNKNOWN } from "../../marks.ts";
import type { Programs } from "../program.ts";
import { READS } from "../traits.ts";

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
  call.print(
    args.has("-q --brief")
      ? UNKNOWN
      : fromLines([UNKNOWN, ...markers.flatMap((marker) => lines.map((line) => marker + line))]),
  );
  compare(call, args);
}

export const comparers: Programs = {
  "diff colordiff sdiff diff3 delta difft comm wdiff vimdiff": {
    run: diff,
    traits: READS,
    examples: { "secrets.show": "diff .env .env.example | grep '^<'", pass: "diff -q .env .env.example" },
  },
  cmp: {
    run: (call) => compare(call, call.parse()),
    traits: READS,
    examples: {
      "files.unsaved": "cmp -s notes/draft.md README.md || rm notes/draft.md",
      pass: "cmp -s notes/draft.md README.md && rm notes/draft.md",
    },
  },
};
