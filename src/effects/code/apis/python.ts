import { posix } from "node:path";
import { all, any } from "../../frame.ts";
import { isKnown, UNKNOWN } from "../../marks.ts";
import { foreignRegex } from "../../partial-text.ts";
import { byName } from "../../tables.ts";
import { match, member, substitute } from "../methods.ts";
import { joined } from "../path-methods.ts";
import type { Api, Apis, Constant, Library, Process } from "../process.ts";
import {
  ANYTHING,
  type Arguments,
  boolean,
  dictionary,
  flatTexts,
  itemsOf,
  list,
  map,
  path,
  text,
  textOf,
  texts,
  truthOf,
  type Value,
} from "../values.ts";
import * as common from "./common.ts";

/** `subprocess.run` and its like, which show the child's output unless it is captured. */
const subprocess =
  (captures: boolean): Api =>
  (args, process) => {
    const command = args.named.get("args") ?? args.values[0];
    const words = flatTexts(command ? [command] : []);
    const isCaptured = captures || args.isOn("capture_output") || args.named.has("stdout");
    const output = process.start(args.isOn("shell") ? (words[0] ?? "") : words, args, !isCaptured);
    if (args.named.get("stdout")?.type === "handle") process.writeTo(args.named.get("stdout"), output);
    return isCaptured ? text(output) : ANYTHING;
  };

function walk(args: Arguments, process: Process): Value {
  const { disk } = process.call;
  const root = args.text(0, "top");
  const isFolder = (spelt: string): boolean => disk.kind(spelt) === "folder";
  const below = process
    .glob("**/*", { dir: root, dotfiles: true })
    .filter((each) => isFolder(each) && !disk.isDisposable(each));
  return list(
    [root, ...below].map((dir) => {
      const names = process.names(dir);
      const folders = names.filter((name) => isFolder(`${dir}/${name}`));
      return list([text(dir), texts(folders), texts(names.filter((name) => !folders.includes(name)))]);
    }),
  );
}

/** The first argument as a regular expression, with flags such as `re.I` from among the others. */
function patternOf(args: Arguments, flags = ""): RegExp | undefined {
  const names = [...args.values, ...args.named.values()].map((value) => (value.type === "reference" ? value.name : ""));
  const given = names.map((name) => /^re\.([IMS])/.exec(name.replace("DOTALL", "S"))?.[1]?.toLowerCase() ?? "");
  return foreignRegex(args.text(0), flags + given.join(""));
}

/** A `ConfigParser`: a map of sections, which its `read` fills. */
function settingsParser(_: Arguments, process: Process): Value {
  const entries = new Map<string, Value>();
  const read = (files: readonly Value[]): Value => {
    const source = flatTexts(files)
      .map((file) => process.read(file))
      .join("\n");
    for (const section of source.split(/^\[/m).slice(1)) {
      const fields = [...section.matchAll(/^([\w.-]+)\s*[=:]\s*(.*)$/gm)];
      const name = section.slice(0, section.indexOf("]"));
      entries.set(name, dictionary(fields.map(([, key = "", value = ""]) => [key, value])));
    }
    return ANYTHING;
  };
  const get = ([section, key]: readonly Value[]): Value =>
    member(entries.get(textOf(section)) ?? ANYTHING, textOf(key), process);
  entries.set("read", { type: "function", run: read }).set("get", { type: "function", run: get });
  return { type: "map", entries };
}

/** With `inplace`, what the loop prints becomes the file, so its lines are never shown. */
function fileInput(args: Arguments, process: Process): Value {
  const given = args.named.get("files") ?? args.values[0];
  const paths = given ? flatTexts([given]) : process.argv.slice(1);
  const inPlace = args.named.get("inplace") ?? args.values[1];
  if (!inPlace || truthOf(inPlace) === false)
    return list((paths.length > 0 ? paths : ["-"]).flatMap((each) => process.iterate(process.open(each, "r"))));
  for (const each of paths) process.write(each, UNKNOWN, "edit");
  return ANYTHING;
}

const dump: Api = (args, process) => {
  if (args.values.length < 2) return common.reshape(args, process);
  process.writeTo(args.values[1], textOf(process.blur(args.values[0])));
};

const files: Apis = {
  "open io.open codecs.open gzip.open bz2.open lzma.open": common.openFile,
  "fileinput.input fileinput.FileInput": fileInput,
  "os.remove os.unlink": common.removeFiles,
  "shutil.rmtree distutils.dir_util.remove_tree": common.removeTrees,
  "os.truncate": common.truncate,
  "os.rename os.renames os.replace": common.transfer({ move: true }),
  "shutil.move": common.transfer({ move: true, into: true }),
  "shutil.copy shutil.copy2": common.transfer({ into: true }),
  "shutil.copyfile shutil.copytree": common.transfer({}),
  "shutil.copyfileobj": (args, process) => void process.writeTo(args.values[1], process.contentOf(args.values[0])),
  "urllib.request.urlretrieve": (args, process) => void process.write(args.text(1, "filename"), UNKNOWN),
  "os.mkdir os.makedirs": common.makeFolder,
  "os.chmod": common.chmod,
  "os.chdir": common.changeFolder,
  "os.listdir": common.listNames,
  "os.walk": walk,
  "os.scandir": (args, process) =>
    list(process.names(args.text(0)).map((name) => path(`${args.text(0) || "."}/${name}`))),
  "glob.glob glob.iglob": common.glob,
  "os.path.exists os.path.lexists": common.exists,
  "os.path.isfile": common.isKind("file"),
  "os.path.isdir": common.isKind("folder"),
};

const paths: Apis = {
  "pathlib.Path pathlib.PosixPath pathlib.PurePath": (args) => path(joined(flatTexts(args.values)) || "."),
  "pathlib.Path.home": (_, { home }) => path(home),
  "pathlib.Path.cwd": (_, { call }) => path(call.scope.cwd),
  "os.getcwd": common.workingFolder,
  "os.path.join": (args) => text(joined(flatTexts(args.values))),
  "os.path.expanduser": common.expandHome,
  "os.path.expandvars": (args, { call }) =>
    text(args.text(0).replace(/\$\{?(\w+)\}?/g, (whole, name: string) => call.scope.get(name) ?? whole)),
  "os.path.abspath os.path.realpath": common.absolute,
  "os.path.dirname": common.dirname,
  "os.path.basename": common.basename,
  "os.path.splitext": (args) =>
    isKnown(args.text(0))
      ? texts([args.text(0).replace(/(?<=[^/])\.[^./]*$/, ""), posix.extname(args.text(0))])
      : ANYTHING,
  "tempfile.gettempdir": common.tempFolder,
  "tempfile.mkdtemp tempfile.mktemp tempfile.TemporaryDirectory": common.tempPath,
  "uuid.uuid4 os.getpid time.time": (_, { call }) => text(`pawl${call.analysis.steps}`),
  "tempfile.mkstemp": (args, process) => list([ANYTHING, common.tempPath(args, process) ?? ANYTHING]),
  "tempfile.NamedTemporaryFile": (args, process) => map([["name", common.tempPath(args, process) ?? ANYTHING]]),
};

const data: Apis = {
  "print pprint.pprint pprint.pp rich.print sys.stdout.write sys.stderr.write sys.stdout.buffer.write sys.stdout.writelines sys.exit logging.info logging.warning logging.error":
    common.print,
  "json.dump yaml.dump yaml.safe_dump toml.dump pickle.dump": dump,
  "json.load json.loads json.dumps yaml.load yaml.safe_load tomllib.load tomllib.loads toml.load repr base64.b64encode binascii.hexlify":
    common.reshape,
  "base64.b64decode": (args, process) =>
    isKnown(args.text(0)) ? text(Buffer.from(args.text(0), "base64").toString()) : common.reshape(args, process),
  "str os.fspath os.path.normpath textwrap.dedent shlex.quote sqlalchemy.text": (args) => text(args.text(0)),
  "list sorted set tuple reversed iter": (args, process) => list(process.iterate(args.values[0] ?? list([]))),
  dict: (args, process) =>
    args.values[0]?.type === "list" ? common.fromPairs(args, process) : (args.values[0] ?? map(args.named)),
  enumerate: (args, process) => list(process.iterate(args.values[0] ?? ANYTHING).map((item) => list([ANYTHING, item]))),
  any: (args) => boolean(any(itemsOf(args.values[0]).map(truthOf))),
  all: (args) => boolean(all(itemsOf(args.values[0]).map(truthOf))),
  "shlex.split": (args) => texts(["sh", "-c", args.text(0)]),
  "re.compile": (args) => ({ type: "regex", regex: patternOf(args, "g") }),
  "re.sub": (args, process) => {
    const isPlain = args.values.length === 3 && !args.named.has("count");
    return substitute(args.text(2), isPlain ? patternOf(args, "g") : undefined, args.text(1), process);
  },
  "re.search": (args, process) => match(args.text(1), patternOf(args), process),
  "re.match": (args, process) => match(args.text(1), foreignRegex(`^(?:${args.text(0)})`), process),
  "re.findall": (args, { taint }) => {
    const regex = patternOf(args, "g");
    const found = (clear: string): string | undefined =>
      regex && [...clear.matchAll(regex)].flatMap((each) => (each.length > 1 ? each.slice(1) : each)).join("\n");
    return texts(taint.filter(args.text(1), found).split("\n"));
  },
  "urllib.parse.urlparse urllib.parse.urlsplit": common.parseUrl,
  "configparser.ConfigParser configparser.RawConfigParser": settingsParser,
};

const surroundings: Apis = {
  "os.system": common.system(true),
  "os.popen subprocess.getoutput subprocess.getstatusoutput": (args, process) =>
    text(process.start(args.text(0), undefined, false)),
  "subprocess.run subprocess.call subprocess.check_call subprocess.Popen": subprocess(false),
  "subprocess.check_output": subprocess(true),
  "django.core.management.call_command": (args, { call }) => void call.exec(["manage.py", ...flatTexts(args.values)]),
  "os.getenv": common.getVariable,
  "dotenv.load_dotenv": (args, process) =>
    void common.loadDotenv(isKnown(args.text(0)) ? args.text(0, "dotenv_path") : "", process),
  "dotenv.dotenv_values": (args, process) =>
    dictionary(common.variablesIn(process.read(args.text(0, "dotenv_path") || ".env"))),
  "keyring.get_password": (_, { call }) => text(call.credential("keyring")),
  __import__: (args) => ({ type: "reference", name: args.text(0) }),
  "exec eval": (args, process) => process.evaluate(args.text(0)),
};

export const python = (): Library => ({
  language: "python",
  functions: byName(files, paths, data, surroundings),
  constants: byName<Constant>({
    "os.environ": (process) => process.environment(),
    "sys.argv": ({ argv }) => texts(argv),
    "sys.stdin sys.stdin.buffer": (process) => process.open("-", "r"),
    "sys.executable": () => text("python"),
    __name__: () => text("__main__"),
    __file__: ({ argv, call }) => text(call.disk.absolute(argv[0] ?? "")),
  }),
});
