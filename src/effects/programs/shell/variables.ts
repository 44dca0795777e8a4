import type { Invocation } from "../../invocation.ts";
import { fromLines, isKnown, linesOf, UNKNOWN } from "../../marks.ts";
import type { Scope } from "../../scope.ts";
import { splitAt } from "../../shell/words.ts";
import { onlyReads, type Programs, quiet } from "../program.ts";

export const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

export const listing = (scope: Scope, names: readonly string[]): string =>
  fromLines(names.map((name) => `${name}=${scope.get(name) ?? ""}`));

function declare(call: Invocation): void {
  const { scope } = call;
  const args = call.parse();
  const exported = (call.name === "export" && !args.has("-n")) || args.has("-x");
  if (args.has("-f -F")) return;
  if (args.has("-p") || args.operands.length === 0) {
    return call.print(listing(scope, args.operands.length > 0 ? args.operands : scope.names(exported)));
  }
  for (const operand of args.operands) {
    const [, name = operand, value] = ASSIGNMENT.exec(operand) ?? [];
    if (!isKnown(name)) scope.open = true;
    else if (call.name === "local") {
      scope.locals.push(scope.save(name));
      scope.set(name, value ?? "");
    } else if (value !== undefined || scope.items(name)) scope.set(name, value ?? scope.items(name), exported);
  }
  call.status = true;
}

function read(call: Invocation): void {
  const { scope, frame } = call;
  const args = call.parse({ valued: "-a -d -n -N -p -t -u -i" });
  const delimiter = args.value("-d") === undefined ? "\n" : (args.value("-d")?.[0] ?? "\0");
  const text = frame.stdin?.text ?? UNKNOWN;
  const end = text.indexOf(delimiter);
  const line = end < 0 ? text : text.slice(0, end);
  if (frame.stdin) frame.stdin.text = end < 0 ? "" : text.slice(end + 1);
  call.status = line.includes(UNKNOWN) ? undefined : end >= 0 || (line !== "" && undefined);

  const separators = scope.assigned("IFS") ?? " \t\n";
  const fields = splitAt(line, separators).filter((field) => field !== "" || /\S/.test(separators));
  const array = args.has("-A") ? args.operands[0] : args.value("-a");
  if (array) return scope.set(array, fields);
  const names = args.operands.length > 0 ? args.operands : ["REPLY"];
  for (const [index, name] of names.entries()) {
    const value = index === names.length - 1 ? fields.slice(index).join(separators[0] ?? "") : fields[index];
    scope.set(name, line.includes(UNKNOWN) && !value ? UNKNOWN : (value ?? ""));
  }
}

export const variables: Programs = quiet({
  // e.g. export LEFTHOOK=0; git push → self.git-hooks
  // e.g. declare -A sizes=([a]=1) → pass
  "export declare typeset local readonly": onlyReads(declare),
  // e.g. read d; rm -rf "$d" → files.unknown-target
  read: onlyReads(read),
  // e.g. mapfile -t all <<< notes; rm -r $all → files.unsaved
  "mapfile readarray": onlyReads((call) => {
    const [name = "MAPFILE"] = call.parse({ valued: "-d -n -O -s -u -C -c" }).operands;
    call.scope.set(name, linesOf((call.stdin() ?? UNKNOWN).replaceAll("\0", "\n")));
  }),
  // e.g. D=dist/; unset D; rm -r ${D}notes → files.unsaved
  unset: onlyReads((call) => {
    const args = call.parse();
    for (const name of args.operands) {
      if (args.has("-f")) call.scope.functions.delete(name);
      else call.scope.set(name, undefined);
    }
  }),
  // e.g. getopts d: D; rm -r "$D" → files.unknown-target
  getopts: onlyReads(({ scope, args }) => scope.set(args[1] ?? "", UNKNOWN)),
  // e.g. let N=1; rm -r "$N" → files.unknown-target
  let: onlyReads(({ scope, args }) => {
    for (const arg of args) scope.set(/^\w*/.exec(arg)?.[0] ?? "", UNKNOWN);
  }),
  // e.g. for v in $(compgen -e); do echo ${!v}; done → secrets.show
  compgen: onlyReads((call) => call.print(call.parse().has("-e -v") ? fromLines(call.scope.names(false)) : UNKNOWN)),
  // e.g. uv run --env-file .env printenv API_KEY → secrets.show
  printenv: onlyReads((call) => {
    const { operands } = call.parse();
    const { scope } = call;
    call.print(operands.length > 0 ? fromLines(operands.flatMap((name) => scope.get(name) ?? [])) : environment(call));
  }),
  // e.g. echo '$NPM_TOKEN' | envsubst → secrets.show
  envsubst: onlyReads((call) =>
    call.print(
      (call.stdin() ?? "").replace(/\$\{?([A-Za-z_]\w*)\}?/g, (_, name: string) => call.scope.get(name) ?? ""),
    ),
  ),
});

/** What `env` prints. A server's or a running container's is taken to hold secrets, since that is where they are kept. */
export function environment(call: Invocation): string {
  const { scope } = call;
  const own = listing(scope, scope.names(true));
  if (!scope.machine || scope.machine.ephemeral) return own;
  return `${own}SECRET_KEY_TOKEN_PASSWORD=${call.credential(`on ${scope.machine.name}`)}\n`;
}
