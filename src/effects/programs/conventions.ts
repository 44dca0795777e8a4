import type { Invocation } from "../invocation.ts";
import { isKnown, UNKNOWN } from "../marks.ts";
import { printCacheFolder } from "./caches.ts";

const OUTPUT_OPTIONS = "-o --output --out --outfile --out-file --outFile --output-file --outputFile --output-path";
const IN_PLACE_OPTIONS = "-w --write --fix -I --in-place --inplace";

/**
 * For a program that is not described: what its command line says by near-universal convention.
 * Its files are then snapshotted, protected and credited to the agent like any others.
 */
export function followConventions(call: Invocation, isDescribed: (name: string) => boolean): void {
  const args = call.parse({ valued: `${OUTPUT_OPTIONS} --exec` });
  const { disk } = call;
  if (args.has("--help --version --dry-run --check")) return;
  printCacheFolder(call);

  // `dotnet ef` is the program `dotnet-ef`, as `cargo sqlx` is `cargo-sqlx`.
  const plugin = `${call.name}-${call.args[0]}`;
  if (isDescribed(plugin)) return call.exec([plugin, ...call.args.slice(1)]);

  const inputs = args.operands.filter((path) => isKnown(path) && disk.kind(path) === "file");
  // What it prints into a file is made from its inputs, so moving that over one of them is an edit.
  if (call.frame.stdout.file) for (const path of inputs) disk.touch(path);
  for (const path of args.values(OUTPUT_OPTIONS)) {
    // `-o json` names a format.
    if (disk.kind(path) !== "file" && !/^[^=,]*\w\.\w+$/.test(path)) continue;
    disk.write(path, UNKNOWN, inputs.some((input) => disk.locate(input) === disk.locate(path)) ? "edit" : "replace");
  }
  if (args.has(IN_PLACE_OPTIONS)) for (const path of inputs) disk.write(path, UNKNOWN, "edit");

  for (const command of args.values("--exec")) call.script(command);
  const wrapped = args.beforeDashes === undefined ? [] : args.operands.slice(args.beforeDashes);
  // After `cargo run --` come the arguments of the project's own program.
  if (!isDescribed(call.name) && !/^(?:go|dotnet|swift|zig)$/.test(call.name) && isDescribed(wrapped[0] ?? ""))
    call.exec(wrapped);
}
