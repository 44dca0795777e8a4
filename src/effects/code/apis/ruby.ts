import { byName } from "../../tables.ts";
import type { Api, Constant, Library } from "../process.ts";
import { ANYTHING, list, path, texts } from "../values.ts";
import * as common from "./common.ts";

/** With a block, these hand their result to it. */
const yielding =
  (api: Api, each = false): Api =>
  (args, process) => {
    const result = api(args, process) ?? ANYTHING;
    if (!args.callback) return result;
    return list((each ? process.iterate(result) : [result]).map((item) => args.callback?.run([item]) ?? item));
  };

export const ruby = (): Library => ({
  language: "ruby",
  functions: byName<Api>({
    "puts print p pp printf warn $stdout.puts $stdout.write STDOUT.puts STDOUT.write": common.print,
    "File.read File.binread IO.read": common.readFile,
    "File.readlines File.foreach IO.readlines IO.foreach": yielding(common.readLines, true),
    "File.write File.binwrite IO.write": (args, process) =>
      void process.write(args.text(0), args.text(1), args.text(2, "mode").startsWith("a") ? "append" : undefined),
    "File.open File.new open": yielding(common.openFile),
    "File.truncate": common.truncate,
    "File.delete File.unlink FileUtils.rm FileUtils.rm_f FileUtils.remove FileUtils.remove_file": common.removeFiles,
    [`FileUtils.rm_r FileUtils.rm_rf FileUtils.rmtree FileUtils.remove_dir FileUtils.remove_entry
      FileUtils.remove_entry_secure`]: common.removeTrees,
    "File.rename FileUtils.mv FileUtils.move": common.transfer({ move: true, into: true }),
    "FileUtils.cp FileUtils.copy FileUtils.cp_r": common.transfer({ into: true }),
    "FileUtils.mkdir_p Dir.mkdir": common.makeFolder,
    "File.exist? Dir.exist?": common.exists,
    "File.file?": common.isKind("file"),
    "File.directory?": common.isKind("folder"),
    "File.join": common.joinPaths,
    "File.expand_path": common.expandHome,
    "File.dirname": common.dirname,
    "File.basename": common.basename,
    "Pathname Pathname.new": (args) => path(args.text(0)),
    "Dir.home": common.homeFolder,
    "Dir.pwd": common.workingFolder,
    "Dir.chdir": yielding(common.changeFolder),
    "Dir.tmpdir": common.tempFolder,
    "Dir.mktmpdir": yielding(common.tempPath),
    "Dir.glob": yielding(common.glob, true),
    "Dir.children Dir.entries": common.listNames,
    "system exec spawn": common.system(true),
    "JSON.parse JSON.generate JSON.pretty_generate YAML.load YAML.safe_load": common.reshape,
    "YAML.load_file": common.readData,
    "Dotenv.load Dotenv.parse": (args, process) => common.loadDotenv(args.text(0), process),
  }),
  constants: byName<Constant>({
    ENV: (process) => process.environment(),
    ARGV: ({ argv }) => texts(argv.slice(1)),
    "STDIN $stdin": (process) => process.open("-", "r"),
  }),
});
