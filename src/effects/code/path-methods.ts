import { posix } from "node:path";
import * as common from "./apis/common.ts";
import type { Api, Method, Methods } from "./process.ts";
import { Arguments, flatTexts, list, path, text, textOf, type Value } from "./values.ts";

const paths = (spelt: readonly string[]): Value => list(spelt.map((each) => path(each.replace(/^\.\//, ""))));

/** The method that does to its path what a function does to its first argument. */
const onSelf =
  (api: Api): Method =>
  (self, _, process) =>
    api(new Arguments([self]), process);

/** Python's `Path`, Ruby's `Pathname` and Bun's files. */
export const pathMethods: Methods = {
  "read_text read_bytes read text json": onSelf(common.readFile),
  "write_text write_bytes write": (self, args, process) => void process.write(textOf(self), args.text(0, "data")),
  open: (self, args, process) => process.open(textOf(self), args.text(0, "mode")),
  "unlink delete": onSelf(common.removeFiles),
  rmtree: onSelf(common.removeTrees),
  "rename replace": (self, args, process) => void process.transfer(textOf(self), args.text(0), { move: true }),
  chmod: (self, args, { call }) => void call.disk.chmod(textOf(self), { mode: args.text(0).replace(/^0o?/, "") }),
  "mkdir mkpath": onSelf(common.makeFolder),
  "iterdir children": (self, _, process) => paths(process.names(textOf(self)).map((name) => `${textOf(self)}/${name}`)),
  glob: (self, args, process) => paths(process.glob(args.text(0), { dir: textOf(self), dotfiles: true })),
  rglob: (self, args, process) => paths(process.glob(`**/${args.text(0)}`, { dir: textOf(self), dotfiles: true })),
  "exists exist?": onSelf(common.exists),
  "is_file file? isFile": onSelf(common.isKind("file")),
  "is_dir directory? isDirectory": onSelf(common.isKind("folder")),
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
