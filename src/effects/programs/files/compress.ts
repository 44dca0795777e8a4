import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { fullyDescribed, type Programs } from "../program.ts";

const SUFFIXES: Readonly<Record<string, string>> = { gzip: ".gz", pigz: ".gz", bzip2: ".bz2", xz: ".xz", zstd: ".zst" };

/** With any other option, the packed file may not be made. */
const SAFE_FOR_BACKUP = "-k -f -q -v -n -N -r -T -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 --keep --force";

/** The packed file goes, and its content stays under the name without the suffix. Only `-f` overwrites a file of that name. */
function decompress(call: Invocation, args: Args): void {
  const { disk, analysis } = call;
  for (const packed of args.operands.flatMap((path) => disk.locate(path) ?? [])) {
    const unpacked = args.value("-o") ?? packed.replace(/\.(?:gz|bz2|xz|zst)$/, "");
    if (unpacked === packed) continue;
    if (disk.downloadAt(packed)) disk.write(unpacked, disk.downloadAt(packed));
    else if (!disk.kind(unpacked)) analysis.keep({ path: packed }, disk.absolute(unpacked));
    else if (args.has("-f --force") && disk.exists(packed) !== false) disk.write(unpacked, UNKNOWN);
  }
  call.unknown();
}

function toOutput(call: Invocation, args: Args): void {
  const { disk, analysis, frame } = call;
  const text = call.input(args.operands);
  // A packed script of SQL is read as its first statements, and any other packed file as bytes that are no text.
  const isUnpacked = (!SUFFIXES[call.name] || args.has("-d --decompress")) && !text.includes("\uFFFD");
  call.print(isUnpacked ? text : analysis.taint.blur(text));
  const packs = SUFFIXES[call.name] !== undefined && args.hasOnly(`${SAFE_FOR_BACKUP} -c --stdout`);
  const files = args.operands.flatMap((path) => (packs && disk.kind(path) === "file" && disk.locate(path)) || []);
  for (const path of files) frame.stdout.whenSaved?.((holder) => analysis.keep({ path }, holder));
}

function compress(call: Invocation): void {
  const args = call.parse({ valued: "-S -T -o" });
  const { disk } = call;
  if (args.operands.length === 0 || args.has("-c --stdout")) return toOutput(call, args);
  if (args.has("-l -t --list --test")) return call.unknown();
  const suffix = SUFFIXES[call.name];
  if (args.has("-d --decompress") || !suffix) return decompress(call, args);
  const removes = !args.has("-k --keep") && call.name !== "zstd";
  call.copying(args.hasOnly(`${SAFE_FOR_BACKUP} -o`), () => {
    for (const path of args.operands.filter((each) => disk.kind(each) !== "folder")) {
      const packed = args.value("-o") ?? path + suffix;
      if (disk.kind(packed) && !args.has("-f --force")) continue;
      if (removes) disk.move(path, packed);
      else disk.copy(path, packed);
    }
  });
}

export const compressors: Programs = {
  // e.g. gunzip -c /tmp/pawl-nightly.sql.gz | psql -h prod-db.example.com shop → database.destroy
  // e.g. gzip notes/draft.md → pass
  // e.g. cp README.md notes/draft.md.gz; gunzip -f notes/draft.md.gz → files.unsaved
  "gzip pigz bzip2 xz zstd gunzip bunzip2 unxz unzstd": fullyDescribed(compress),
};
