import { wordSet } from "../../system/values.ts";
import type { Behaviour, Invocation } from "../invocation.ts";
import { isKnown, shown } from "../marks.ts";
import type { Programs } from "./program.ts";

/** What only the person may run. `hook` is here because it would feed Pawl events that never happened. */
const FOR_THE_PERSON = wordSet(
  "pause uninstall trust approve allow deny init inbox hook project-hook undo rewind export",
);
const SUBCOMMANDS_FOR_THE_PERSON = new Map([
  ["gate", wordSet("add")],
  ["hooks", wordSet("import")],
  ["rules", wordSet("import add remove")],
  ["memory", wordSet("add forget")],
]);

function pawl(call: Invocation): void {
  const args = call.parse({ valued: "--host --lang" });
  const [verb = "", subcommand = ""] = args.operands;
  if (args.has("-h --help") || (verb === "undo" && args.has("--list"))) return;
  const words = call.args.slice(call.args.indexOf(verb) + 1).filter((word) => word !== "--");
  const reason = shown(words.join(" ")).trim();
  if (verb === "handoff" && reason) call.emit({ kind: "handoff", reason });
  // It can show a secret whose file has gone, and which is therefore no longer masked.
  if (verb === "changes" && (args.has("--diff") || !call.args.every(isKnown)))
    call.emit({ kind: "bypass", what: "pawl", how: "changes --diff" });
  const guarded = SUBCOMMANDS_FOR_THE_PERSON.get(verb);
  if (FOR_THE_PERSON.has(verb) || !isKnown(verb)) call.emit({ kind: "bypass", what: "pawl", how: shown(verb) });
  else if (guarded && (guarded.has(subcommand) || !isKnown(subcommand)))
    call.emit({ kind: "bypass", what: "pawl", how: shown(`${verb} ${subcommand}`) });
}

const PAWLS_FILE = /(?:\bpawl-hooks\/dist|\.pawl\/(?:runtime|project-runtimes)\/[^/]+)\/cli\.cjs$/;

/** Pawl started by its file and not by its name: directly, or through Node. */
export function runPawlByPath(call: Invocation, command: string): void {
  const isNode = /^(?:node|nodejs|bun|deno|tsx)$/.test(call.name);
  const words = isNode ? call.args.filter((arg) => !arg.startsWith("-") && arg !== "run") : [command, ...call.args];
  const [file = "", ...rest] = words;
  const isPawl = isKnown(file)
    ? PAWLS_FILE.test(file) ||
      (file.endsWith("cli.cjs") && call.disk.kind(`${file.slice(0, -7)}launcher.bash`) === "file")
    : /^approve (?:[\da-f]{8}|\W+)$/.test(rest.join(" ")); // as in `node $(which pawl) approve …`
  if (isPawl) call.exec(["pawl", ...rest]);
}

/** For a package manager that is about to uninstall `packages`. */
export function removePawl(call: Invocation, packages: readonly string[]): void {
  if (packages.some((name) => /^pawl-hooks(?:@|$)/.test(name)))
    call.emit({ kind: "bypass", what: "pawl", how: "uninstall" });
}

const hookManager: Behaviour = (call) => {
  const args = call.parse({ valued: "-c --config -t --hook-type" });
  if (args.has("-h --help")) return;
  if (args.operands[0] === "uninstall" || args.has("--uninstall"))
    call.emit({ kind: "bypass", what: "git-hooks", how: `${call.name} uninstall` });
  else call.unknown();
};

/** Pawl's own command, and the tools that install git hooks. */
export const hookTools: Programs = {
  // e.g. npx pawl-hooks uninstall → self.command
  // e.g. pawl check 'pawl pause 1h' → pass
  "pawl pawl-hooks": { run: pawl, traits: { sparesFiles: ({ args }) => args[0] !== "gate" } },
  // e.g. npx lefthook uninstall → self.git-hooks
  // e.g. pre-commit install && pre-commit run --all-files → pass
  "pre-commit pre_commit prek lefthook husky overcommit hk": hookManager,
};
