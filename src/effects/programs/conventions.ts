import type { Invocation } from "../invocation.ts";
import { isKnown, UNKNOWN } from "../marks.ts";

/** The commands that print where a tool keeps what it can fetch or build again, and that folder's usual place in a home. */
const FOLDERS: ReadonlyMap<string, string> = new Map([
  ["npm config get cache", ".npm"],
  ["npm get cache", ".npm"],
  ["yarn cache dir", ".cache/yarn"],
  ["pnpm store path", ".local/share/pnpm/store"],
  ["bun pm cache", ".bun/install/cache"],
  ["pip cache dir", ".cache/pip"],
  ["pip3 cache dir", ".cache/pip"],
  ["uv cache dir", ".cache/uv"],
  ["poetry config cache-dir", ".cache/pypoetry"],
  ["poetry env info -p", ".cache/pypoetry/virtualenvs/project"],
  ["poetry env info --path", ".cache/pypoetry/virtualenvs/project"],
  ["pipenv --venv", ".local/share/virtualenvs/project"],
  ["go env GOCACHE", ".cache/go-build"],
  ["go env GOMODCACHE", "go/pkg/mod"],
  ["composer config cache-dir", ".cache/composer"],
  ["brew --cache", ".cache/Homebrew"],
]);

/** Answers such a command, so that `rm -rf "$(pip cache dir)"` has a target. The real folder may differ, but is as disposable. */
export function printCacheFolder(call: Invocation): void {
  const folder = FOLDERS.get([call.name, ...call.args].join(" "));
  const home = call.scope.get("HOME");
  if (folder && home) call.print(`${home}/${folder}\n`);
}

const OUTPUT_OPTIONS = "-o --output --out --outfile --out-file --outFile --output-file --outputFile --output-path";
const IN_PLACE_OPTIONS = "-w --write --fix -I --in-place --inplace";

/**
 * For a program that is not described: what its command line says by near-universal convention.
 * Its files are then snapshotted, protected and credited to the agent like any others.
 */
export function followConventions(call: Invocation, isDescribed: (name: string) => boolean): void {
  // `-var-file=prod.tfvars` is one long option, and no cluster with an `-o` in it.
  const words = call.args.map((word) => word.replace(/^-(?=[a-z][\w-]+=)/, "--"));
  const args = call.skim({ valued: `${OUTPUT_OPTIONS} --exec` }, words);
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
