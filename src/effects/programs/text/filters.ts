import type { Behaviour, Invocation } from "../../invocation.ts";
import { fromLines, isKnown, linesOf, UNKNOWN } from "../../marks.ts";
import type { Programs } from "../program.ts";
import { unescaped } from "../shell/printers.ts";
import { READS } from "../traits.ts";
import { filtered, perLine } from "./lines.ts";

/** Prints its input in some other form, secrets and all. Whatever names a file is input: no option's value does. */
const reshape: Behaviour = (call) => {
  const paths = call.args.filter(
    (arg) => !arg.startsWith("-") && (call.disk.kind(arg) || (/[./]/.test(arg) && call.disk.exists(arg) === undefined)),
  );
  call.print(call.analysis.taint.blur(call.input(paths)));
};

function headOrTail(call: Invocation): void {
  const args = call.parse({ valued: "-n --lines -c --bytes" });
  const amount = args.value("-n --lines -c --bytes") ?? call.args.find((arg) => /^-\d+$/.test(arg))?.slice(1) ?? "10";
  const size = Number(amount);
  const cut = <T extends string | string[]>(items: T): T => {
    if (call.name === "head") return items.slice(0, size) as T;
    return (
      amount.startsWith("+")
        ? items.slice(Math.max(size - 1, 0))
        : items.slice(Math.max(items.length - Math.abs(size), 0))
    ) as T;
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
  const args = call.parse({ valued: "-d --delimiter -f --fields -c --characters -b --bytes" });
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
  call.print(
    filtered(call, call.stdin() ?? "", (text) =>
      isSimple ? [...text].map((char) => (from.includes(char) ? swap(char) : char)).join("") : undefined,
    ),
  );
}

function sort(call: Invocation): void {
  const args = call.parse({ valued: "-o --output -k --key -t -S -T" });
  const text = fromLines(linesOf(call.input(args.operands)).sort());
  const output = args.value("-o --output") ?? "-";
  call.write(output, text, args.operands.includes(output) ? "edit" : "replace");
}

function base64(call: Invocation): void {
  const args = call.parse({ valued: "-w --wrap -b -o" });
  const text = call.input(args.operands);
  const decoded = args.has("-d -D --decode") && isKnown(text) ? Buffer.from(text, "base64").toString() : undefined;
  const encoded =
    !args.has("-d -D --decode") && isKnown(text) ? `${Buffer.from(text).toString("base64")}\n` : undefined;
  call.write(
    args.value("-o") ?? "-",
    (decoded !== undefined && isKnown(decoded) ? decoded : encoded) ?? call.analysis.taint.blur(text),
  );
}

function numberLines(call: Invocation): void {
  const { operands } = call.parse({ valued: "-b -n -s -w -v -i" });
  call.print(
    filtered(
      call,
      call.input(operands),
      perLine((line, index) => `${index + 1}\t${line}`),
    ),
  );
}

/** Programs that pass text along. Those that only count or hash it are in the last row: they show none of it. */
export const filters: Programs = {
  "cat gcat less more most bat batcat pv zcat gzcat zless bzcat xzcat": {
    run: (call) =>
      call.print(
        call.input(call.parse({ valued: call.name.startsWith("bat") ? "-l --language -r --line-range" : "" }).operands),
      ),
    traits: READS,
    examples: { "database.destroy": "cat db/drop.sql | psql shop", pass: "cat .env > /dev/null" },
  },
  "head tail": {
    run: headOrTail,
    traits: { reads: true, server: "-f|-F|--follow" },
    examples: { "secrets.show": "head -c 200 .env", server: "tail -f app.log" },
  },
  cut: { run: cut, traits: READS, examples: { "secrets.show": "cut -d= -f2 .env", pass: "cut -d= -f1 .env" } },
  tr: { run: tr, traits: READS, examples: { "files.unsaved": "tr a b < notes/draft.md > notes/draft.md" } },
  sort: {
    run: sort,
    traits: { described: true, reads: "!-o|--output" },
    examples: {
      "files.unsaved": "sort src/app.ts | uniq | tee src/app.ts",
      pass: "sort -o notes/draft.md notes/draft.md",
    },
  },
  base64: { run: base64, traits: READS, examples: { "secrets.show": "base64 .env" } },
  nl: { run: numberLines, traits: READS, examples: { "secrets.show": "nl .env", pass: "nl .env | sed 's/=.*//'" } },
  uniq: {
    run(call) {
      const [input = "-", output = "-"] = call.parse({ valued: "-f -s -w" }).operands;
      call.write(output, call.read(input));
    },
    traits: READS,
    examples: { "files.unsaved": "uniq README.md notes/draft.md" },
  },
  tac: {
    run: (call) => call.print(call.input(call.parse({ valued: "-s" }).operands)),
    traits: READS,
    examples: { "secrets.show": "tac .env" },
  },
  "rev fold fmt expand unexpand column paste join pr shuf ts strings base32 basenc uuencode look": {
    run: reshape,
    traits: READS,
    examples: { "secrets.show": "rev .env | rev" },
  },
  "xxd od hexdump hd iconv pygmentize highlight glow mdcat gron xmllint csvlook ccat lolcat": {
    run: reshape,
    traits: { reads: ({ name }) => /^(?:od|hexdump|hd)$/.test(name) },
    examples: { "secrets.show": "od -c secrets/api.key" },
  },
  "wc cksum sum md5 md5sum shasum sha1sum sha256sum sha512sum stat file du df which type whoami date": {
    run: () => {},
    traits: { reads: ({ name, args }) => name !== "date" || !args.some((arg) => /^(?:-s|--set)/.test(arg)) },
    examples: { "files.unsaved": "wc -l notes/draft.md > count.txt; rm notes/draft.md", pass: "sha256sum .env" },
  },
};
