import { parseDotenv } from "../../../workspace/secrets/dotenv.ts";
import type { Invocation } from "../../invocation.ts";
import { fromLines } from "../../marks.ts";
import type { Programs } from "../program.ts";
import { splitAtWord, takeAssignments } from "../shell/wrappers.ts";

/** The variables that files add to a child's environment. Loading a secret does not disclose it. */
export function dotenvFiles(call: Invocation, paths: readonly string[]): Record<string, string> {
  const entries = paths.flatMap((path) => parseDotenv(call.disk.peek(path)));
  return Object.fromEntries(entries.flatMap((entry) => ("name" in entry ? [[entry.name, entry.value]] : [])));
}

const orDefault = (paths: readonly string[]): readonly string[] => (paths.length > 0 ? paths : [".env"]);

/** Prints the variables that are named; with no names, all of them. */
function show(call: Invocation, env: Readonly<Record<string, string>>, names: readonly string[]): void {
  const all = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  call.print(fromLines(names.length > 0 ? names.map((name) => env[name] ?? "") : all));
}

/** The `dotenv` of Node, Python and Ruby, and `dotenvx`, whose command lines do not clash. */
function dotenv(call: Invocation): void {
  const valued = "-e --env -f --file --env-file -c -v -p -q --format --convention";
  const [, command] = splitAtWord(call.args, /^--$/);
  const hasVerb = call.name === "dotenvx" || call.args.includes("get") || call.args.includes("list");
  const syntax = { valued: call.name === "dotenvx" ? valued.replace(" -q", "") : valued };
  const args = call.parse({ ...syntax, optionsFirst: !command && !hasVerb });
  if (args.has("-h --help")) return;
  const files = args.values("-e --env -f --file --env-file").flatMap((value) => value.split(","));
  const env = dotenvFiles(call, orDefault(files.filter((file) => !file.includes("="))));
  const [verb, ...rest] = args.operands;

  if (args.has("-p")) show(call, env, args.values("-p"));
  else if (verb === "get" || verb === "list") show(call, env, rest);
  else if (verb === "keypair" || (verb === "decrypt" && args.has("--stdout"))) call.print(call.credential(verb));
  else if (verb === "run" || command || (call.name !== "dotenvx" && verb !== "set" && verb !== "unset")) {
    const argv = command ?? (verb === "run" ? rest : args.operands);
    call.exec(argv, { env: { ...env, ...takeAssignments(args.values("-v")).env } });
  }
}

function direnv(call: Invocation): void {
  const [verb, first = ".", ...rest] = call.args;
  const envIn = (folder: string): Record<string, string> => {
    const loadsDotenv = /^\s*dotenv/m.test(call.disk.peek(`${folder}/.envrc`));
    return dotenvFiles(call, [`${folder}/.envrc`, ...(loadsDotenv ? [`${folder}/.env`] : [])]);
  };
  if (verb === "exec") call.exec(rest, { env: envIn(first) });
  else if (verb === "export") show(call, envIn("."), []);
  else if (verb === "dotenv") show(call, dotenvFiles(call, orDefault(rest)), []);
}

export const dotenvLoaders: Programs = {
  // e.g. dotenv -e .env -- rm -rf notes → files.unsaved
  // e.g. dotenvx get -f .env.example → pass
  "dotenv dotenvx godotenv": dotenv,
  // e.g. direnv exec . rm -rf notes → files.unsaved
  direnv,
  // e.g. env-cmd printenv API_KEY → secrets.show
  "env-cmd": (call) => {
    const args = call.parse({ valued: "-f --file -e --environments -r --rc-file", optionsFirst: true });
    call.exec(args.operands, { env: dotenvFiles(call, orDefault(args.values("-f --file"))) });
  },
};
