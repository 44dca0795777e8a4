import { posix } from "node:path";
import type { Method, Methods } from "./process.ts";
import { boolean, flatTexts, list, path, text, textOf, type Value } from "./values.ts";

const paths = (spelt: readonly string[]): Value => list(spelt.map((each) => path(each.replace(/^\.\//, ""))));

const isKind =
  (kind: string): Method =>
  (self, _, { call }) =>
    boolean(call.disk.exists(textOf(self)) && call.disk.kind(textOf(self)) === kind);

/** Python's `Path`, Ruby's `Pathname` and Bun's files. */
export const pathMethods: Methods = {
  "read_text read_bytes read text json": (self, _, process) => text(process.read(textOf(self))),
  "write_text write_bytes write": (self, args, process) => void process.write(textOf(self), args.text(0, "data")),
  open: (self, args, process) => process.open(textOf(self), args.text(0, "mode")),
  "unlink delete": (self, _, process) => void process.remove(textOf(self), false),
  rmtree: (self, _, process) => void process.remove(textOf(self), true),
  "rename replace": (self, args, process) => void process.transfer(textOf(self), args.text(0), { move: true }),
  chmod: (self, args, { call }) => void call.disk.chmod(textOf(self), { mode: args.text(0).replace(/^0o?/, "") }),
  "mkdir mkpath": (self, _, { call }) => void call.disk.makeFolder(textOf(self)),
  "iterdir children": (self, _, process) => paths(process.names(textOf(self)).map((name) => `${textOf(self)}/${name}`)),
  glob: (self, args, process) => paths(process.glob(args.text(0), { dir: textOf(self), dotfiles: true })),
  rglob: (self, args, process) => paths(process.glob(`**/${args.text(0)}`, { dir: textOf(self), dotfiles: true })),
  "exists exist?": (self, _, { call }) => boolean(call.disk.exists(textOf(self))),
  "is_file file? isFile": isKind("file"),
  "is_dir directory? isDirectory": isKind("folder"),
  "expanduser expand_path": (self, _, { home }) => path(textOf(self).replace(/^~(?=\/|$)/, () => home)),
  "resolve absolute": (self, _, { call }) => path(call.disk.absolute(textOf(self))),
  "joinpath join": (self, args) => path(joined([textOf(self), ...flatTexts(args.values)])),
  with_suffix: (self, args) => path(textOf(self).replace(/(?<=[^/])\.[^./]*$|$/, () => args.text(0))),
  with_name: (self, args) => path(`${posix.dirname(textOf(self))}/${args.text(0)}`),
  "as_posix to_s": (self) => text(textOf(self)),
};

/** Joins paths as Python does: an absolute one starts again. */
export function joined(steps: readonly string[]): string {
  const start = steps.findLastIndex((step) => step.startsWith("/"));
  return steps.slice(Math.max(start, 0)).join("/");
}
