import { byName } from "../../tables.ts";
import type { Api, Constant, Library } from "../process.ts";
import { ANYTHING, Arguments, dictionary, itemsOf, list, texts, type Value } from "../values.ts";
import * as common from "./common.ts";

/** PHP names a callback with a string. */
const map: Api = (args, process) => {
  const api = process.library.functions.get(args.text(0));
  const apply = (item: Value): Value | undefined =>
    api ? api(new Arguments([item]), process) : args.callback?.run([item]);
  return list(itemsOf(args.values[1]).map((item) => apply(item) ?? ANYTHING));
};

export const php = (): Library => ({
  language: "php",
  functions: byName<Api>({
    "echo print print_r var_dump var_export printf die": common.print,
    phpinfo: (_, process) => common.print(new Arguments([process.environment()]), process),
    file_get_contents: common.readFile,
    file: common.readLines,
    "readfile highlight_file show_source": (args, process) => void process.call.print(process.read(args.text(0))),
    parse_ini_file: (args, process) => dictionary(common.variablesIn(process.read(args.text(0)))),
    file_put_contents: (args, process) =>
      void process.write(args.text(0), args.text(1), args.values.length > 2 ? "append" : undefined),
    fopen: common.openFile,
    "fwrite fputs": (args, process) => void process.writeTo(args.values[0], args.text(1)),
    "fread fgets stream_get_contents json_encode json_decode base64_encode trim": common.reshape,
    unlink: common.removeFiles,
    rename: common.transfer({ move: true }),
    copy: common.transfer({}),
    glob: common.glob,
    scandir: common.listNames,
    file_exists: common.exists,
    getcwd: common.workingFolder,
    chdir: common.changeFolder,
    sys_get_temp_dir: common.tempFolder,
    getenv: common.getVariable,
    "system passthru": common.system(true),
    "exec shell_exec": common.system(false),
    array_map: map,
    array_keys: common.keys,
    implode: common.join,
  }),
  constants: byName<Constant>({
    "$_ENV $_SERVER": (process) => process.environment(),
    $argv: ({ argv }) => texts(argv),
  }),
});
