import { UNKNOWN } from "../../marks.ts";
import { byName } from "../../tables.ts";
import type { Api, Constant, Library } from "../process.ts";
import { ANYTHING, Arguments, itemsOf, list, text, textOf, texts, truthOf } from "../values.ts";
import * as common from "./common.ts";

/** Most of Perl's functions work on `$_` when they are given nothing. */
const onTopic =
  (api: Api): Api =>
  (args, process) =>
    api(args.values.length > 0 ? args : new Arguments([process.variables.get("$_") ?? ANYTHING]), process);

const open: Api = (args, process) => {
  const [handle] = args.values;
  const [, mode = "", path = ""] =
    /^\s*(>>|\+?[<>])?(?::\S+)?\s*(.*)$/s.exec(`${args.text(1)} ${args.text(2)}`.trim()) ?? [];
  const opened = process.open(path, mode === ">>" ? "a" : mode.includes(">") ? "w" : "r");
  if (handle?.type === "reference") process.variables.set(handle.name, opened);
};

const print: Api = ({ values }, process) => {
  const target = values[0]?.type === "handle" ? values[0] : undefined;
  const printed = target ? values.slice(1) : values;
  process.writeTo(target, printed.map(textOf).join(""));
};

export const perl = (): Library => ({
  language: "perl",
  functions: byName<Api>({
    open,
    "print say printf warn die": onTopic(print),
    unlink: onTopic(common.removeFiles),
    "rmtree remove_tree File::Path::rmtree File::Path::remove_tree": common.removeTrees,
    "rename move File::Copy::move": common.transfer({ move: true }),
    "copy File::Copy::copy": common.transfer({ into: true }),
    truncate: common.truncate,
    glob: (args, process) => {
      const patterns = args.text(0).split(" ");
      return texts(patterns.flatMap((each) => process.glob(each.replace(/^~/, () => process.home))));
    },
    chdir: common.changeFolder,
    "system exec": common.system(true),
    readline: (args, process) =>
      list(process.iterate(args.values[0]?.type === "handle" ? args.values[0] : text(UNKNOWN))),
    keys: (args) => list(itemsOf(args.values[0])),
    "sort reverse": (args) => args.values.at(-1),
    "values Dumper lc uc": common.reshape,
    join: common.join,
    split: (args, process) => process.blur(args.values[1] ?? process.variables.get("$_")),
    map: (args) => list(itemsOf(args.values[1]).map((item) => args.callback?.run([item]) ?? item)),
    grep: (args) =>
      list(itemsOf(args.values[1]).filter((item) => truthOf(args.callback?.run([item]) ?? ANYTHING) !== false)),
  }),
  constants: byName<Constant>({
    "$ENV %ENV": (process) => process.environment(),
    "@ARGV $ARGV": ({ argv }) => texts(argv.slice(1)),
    STDIN: (process) => process.open("-", "r"),
  }),
});
