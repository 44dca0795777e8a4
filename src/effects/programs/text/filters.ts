import type { Behaviour, Invocation } from "../../invocation.ts";
import { FIGURE, fromLines, isKnown, linesOf, UNKNOWN } from "../../marks.ts";
import { onlyReads, type Programs } from "../program.ts";
import { unescaped } from "../shell/printers.ts";
import { filtered, perLine } from "./lines.ts";

/** Prints its input in some other form, secrets and all. Whatever names a file is input: no option's value does. */
const reshape: Behaviour = (call) => {
  const paths = call.args.filter(
    (arg) => !arg.startsWith("-") && (call.disk.kind(arg) || (/[./]/.test(arg) && call.disk.exists(arg) === undefined)),
  );
  call.print(call.analysis.taint.blur(call.input(paths)));
};

function headOrTail(call: Invocation): void {
  const args = call.parse();
  const amount = args.value("-n --lines -c --bytes") ?? call.args.find((arg) => /^-\d+$/.test(arg))?.slice(1) ?? "10";
  const size = Number(amount);
  const cut = <T extends string | string[]>(items: T): T => {
    const start = amount.startsWith("+") ? size - 1 : items.length - Math.abs(size);
    return (call.name === "head" ? items.slice(0, size) : items.slice(Math.max(start, 0))) as T;
  };
  const change = (text: string): string | undefined => {
    if (Number.isNaN(size) || text.includes(UNKNOWN)) return undefined;
    if (!args.has("-c --bytes")) return fromLines(cut(linesOf(text)));
    return size <= 8 && size >= 0 && !amount.startsWith("+") && !isKnown(text) ? UNKNOWN : cut(text);
  };
  for (const path of args.operands.length > 0 ? args.operands : ["-"]) {
    const text = call.read(path);
    // Lines that cannot be known are still the only lines that can come out.
    call.print(text.includes(UNKNOWN) && !args.has("-c --bytes") ? text : filtered(call, text, change));
  }
}

function cut(call: Invocation): void {
  const args = call.parse();
  const delimiter = args.has("-f --fields") ? (args.value("-d --delimiter") ?? "\t") : "";
  const ranges = (args.value("-f --fields -c --characters -b --bytes") ?? "")
    .split(",")
    .map((range) => range.split("-"));
  const isChosen = (position: number): boolean =>
    ranges.some(([from, to = from]) => position >= Number(from || 1) && position <= Number(to || Infinity)) !==
    args.has("--complement");
  const change = perLine((line) => {
    if (!line.includes(delimiter)) return args.has("-s --only-delimited") ? [] : line;
    return line
      .split(delimiter)
      .filter((_, index) => isChosen(index + 1))
      .join(delimiter);
  });
  call.print(filtered(call, call.input(args.operands), change));
}

function tr(call: Invocation): void {
  const args = call.parse();
  const [from = "", to = ""] = args.operands.map(unescaped);
  // Letters and ranges would turn a secret into something that no longer looks like it, and still is.
  const isSimple = !args.has("-c -C") && !/[\p{L}\p{N}]|.-./u.test(from);
  const swap = (char: string): string => (args.has("-d") ? "" : (to[from.indexOf(char)] ?? to.at(-1) ?? char));
  const change = (text: string): string | undefined =>
    isSimple ? [...text].map((char) => (from.includes(char) ? swap(char) : char)).join("") : undefined;
  call.print(filtered(call, call.stdin() ?? "", change));
}

function base64(call: Invocation): void {
  const args = call.parse({ valued: "-w --wrap -b -o" });
  const text = call.input(args.operands);
  const decodes = args.has("-d -D --decode");
  const converted = decodes ? Buffer.from(text, "base64").toString() : `${Buffer.from(text).toString("base64")}\n`;
  call.write(args.value("-o") ?? "-", isKnown(text + converted) ? converted : call.analysis.taint.blur(text));
}

function numberLines(call: Invocation): void {
  const { operands } = call.parse({ valued: "-b -n -s -w -v -i" });
  const change = perLine((line, index) => `${index + 1}\t${line}`);
  call.print(filtered(call, call.input(operands), change));
}

/** Programs that pass text along. Those that only count or hash it are in the last row: they show none of it. */
export const filters: Programs = {
  // e.g. cat db/drop.sql | psql shop → database.destroy
  // e.g. cat .env > /dev/null → pass
  "cat gcat less more most bat batcat pv zcat gzcat zless bzcat xzcat": onlyReads((call) => {
    const valued = call.name.startsWith("bat") ? "-l --language -r --line-range" : "";
    const { operands } = call.parse({ valued });
    call.needs(operands);
    call.print(call.input(operands));
  }),
  // e.g. head -c 200 .env → secrets.show
  // e.g. tail -f app.log → server
  "head tail": { run: headOrTail, traits: { reads: true, server: "-f|-F|--follow" } },
  // e.g. cut -d= -f2 .env → secrets.show
  // e.g. cut -d= -f1 .env → pass
  cut: onlyReads(cut),
  // e.g. tr a b < notes/draft.md > notes/draft.md → files.unsaved
  tr: onlyReads(tr),
  // e.g. base64 .env → secrets.show
  base64: onlyReads(base64),
  // e.g. nl .env → secrets.show
  // e.g. nl .env | sed 's/=.*//' → pass
  nl: onlyReads(numberLines),
  // e.g. rev .env | rev → secrets.show
  "rev fold fmt expand unexpand column paste join pr ts strings base32 basenc uuencode look": onlyReads(reshape),
  // e.g. od -c secrets/api.key → secrets.show
  "xxd od hexdump hd iconv pygmentize highlight glow mdcat gron xmllint csvlook ccat lolcat": {
    run: reshape,
    traits: { reads: ({ name }) => /^(?:od|hexdump|hd)$/.test(name) },
  },
  // e.g. wc -l notes/draft.md > count.txt; rm notes/draft.md → files.unsaved
  // e.g. sha256sum .env → pass
  "wc cksum sum md5 md5sum shasum sha1sum sha256sum sha512sum stat file du df which type whoami date": {
    run: (call) => call.print(/^(?:wc|md5|.*sum)$/.test(call.name) ? FIGURE : UNKNOWN),
    traits: { reads: ({ name, args }) => name !== "date" || !args.some((arg) => /^(?:-s|--set)/.test(arg)) },
  },
};
