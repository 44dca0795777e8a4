import type { Behaviour, Invocation } from "../../invocation.ts";
import { isKnown, linesOf, UNKNOWN } from "../../marks.ts";
import { Args } from "../../options/args.ts";
import { standIns } from "../../shell/control.ts";
import { fullyDescribed, onlyWraps, type Programs } from "../program.ts";
import { copy, paste } from "../text/clipboard.ts";
import { ASSIGNMENT, environment } from "./variables.ts";

/** A program that runs the rest of its command line, after its own options and `skip` operands. */
const prefix =
  (valued = "", skip = 0): Behaviour =>
  (call) =>
    call.exec(call.parse({ valued, optionsFirst: true }).operands.slice(skip));

/** Splits `A=1 B=2 program …`. */
export function takeAssignments(words: readonly string[]): { env: Record<string, string>; argv: string[] } {
  const end = words.findIndex((word) => !ASSIGNMENT.test(word));
  const assignments = (end < 0 ? words : words.slice(0, end)).map((word) => ASSIGNMENT.exec(word)?.slice(1) ?? []);
  return { env: Object.fromEntries(assignments), argv: end < 0 ? [] : words.slice(end) };
}

/** The words before the first that `marker` matches and, if there is one, those after it. */
export function splitAtWord(words: readonly string[], marker: RegExp): [before: readonly string[], after?: string[]] {
  const at = words.findIndex((word) => marker.test(word));
  return at < 0 ? [words] : [words.slice(0, at), words.slice(at + 1)];
}

function env(call: Invocation): void {
  const args = call.parse({ valued: "-P", optionsFirst: true });
  const words = [
    ...splitWords(args.value("-S --split-string") ?? ""),
    ...args.operands.filter((word, index) => word !== "-" || index > 0),
  ];
  const { env: given, argv } = takeAssignments(words);
  const added = { ...given, ...Object.fromEntries(args.values("-u --unset").map((name) => [name, undefined])) };
  const clearEnv = args.has("-i --ignore-environment");
  if (argv.length === 0 && Object.keys(added).length === 0 && !clearEnv) call.print(environment(call));
  else call.exec(argv.length > 0 ? argv : ["printenv"], { env: added, clearEnv, cwd: args.value("-C --chdir") });
}

function sudo(call: Invocation): void {
  const args = call.parse({
    valued: "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -r -t -T -U",
    optionsFirst: true,
  });
  if (args.has("-l --list -e --edit")) return;
  const { env: added, argv } = takeAssignments(args.operands);
  const startsShell = argv.length === 0 && args.has("-s -i --shell --login");
  call.exec(startsShell ? ["sh"] : argv, { env: added, cwd: args.value("-D --chdir") });
}

/** A program that takes a shell command with `-c`, and otherwise a command line after `skip` operands. */
const withCommandOption =
  (valued: string, skip: number): Behaviour =>
  (call) => {
    const args = call.parse({ valued: `-c --command ${valued}`, optionsFirst: true });
    const later = new Args(args.operands.slice(skip), { valued: "-c --command", optionsFirst: true });
    const command = args.value("-c --command") ?? later.value("-c --command");
    if (command !== undefined) call.script(command);
    else call.exec(args.operands.slice(args.has("-u") ? 0 : skip));
  };

function su(call: Invocation): void {
  const command = call.parse({ valued: "-c --command -s --shell -g -G" }).value("-c --command");
  call.script(command ?? call.stdin() ?? "");
}

/** Splits at white space, minding quotes and backslashes, as `xargs` does. */
export function splitWords(text: string): string[] {
  const words = text.match(/(?:"[^"\n]*"|'[^'\n]*'|\\.|[^\s"'\\])+/gs) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'|\\(.)/gs, "$1$2$3"));
}

const MAX_RUNS = 300;

/** Runs a command once for each item, or for stand-ins when there are too many. */
export function forEachItem(call: Invocation, items: readonly string[], run: (item: string) => void): void {
  for (const item of items.slice(0, MAX_RUNS)) run(item);
  if (items.length > MAX_RUNS) for (const item of standIns(items.slice(MAX_RUNS), call.frame)) run(item);
}

function xargs(call: Invocation): void {
  const args = call.parse({ valued: "-J -R -S", optionsFirst: true });
  const argv = args.operands.length > 0 ? args.operands : ["echo"];
  const input = call.input(args.values("-a --arg-file"));
  const placeholder = args.value("-I -J --replace") ?? (args.has("-i --replace") ? "{}" : undefined);
  const delimiter = args.has("-0 --null")
    ? "\0"
    : args.value("-d --delimiter")?.replace("\\n", "\n").replace("\\0", "\0");
  const pieces = delimiter
    ? input.split(delimiter)
    : placeholder
      ? linesOf(input).map((line) => line.trim())
      : splitWords(input);
  const items = pieces.filter(Boolean);

  call.print("");
  const run = (words: readonly string[]): void => call.exec(words, { stdin: null });
  if (placeholder)
    forEachItem(call, items, (item) => run(argv.map((word) => word.replaceAll(placeholder, () => item))));
  else if (args.value("-n --max-args -L") === "1") forEachItem(call, items, (item) => run([...argv, item]));
  else if (items.length > 0 || !args.has("-r --no-run-if-empty")) run([...argv, ...items]);
  call.status = undefined;
}

function parallel(call: Invocation): void {
  const { operands } = call.parse({
    valued: "-j --jobs -P -n -N -I --halt --joblog --delay --timeout",
    optionsFirst: true,
  });
  if (call.args.includes("--dry-run")) return;
  const [command, given] = splitAtWord(operands, /^:::$/);
  const template = command.join(" ");
  const items = given ?? linesOf((call.stdin() ?? UNKNOWN).replaceAll("\0", "\n"));
  const script = template.includes("{}") ? template.replaceAll("{}", '"$1"') : `${template} "$1"`;
  forEachItem(call, items, (item) => call.script(template === "" ? item : script, { args: [call.name, item] }));
}

/** `tmux new -d 'command'`, `tmux send-keys 'command' Enter`. */
function tmux(call: Invocation): void {
  const args = call.parse({ valued: "-L -S -f", optionsFirst: true });
  const [verb = "", ...rest] = args.operands;
  const isOwnServer = args.has("-L -S") || call.scope.assigned("TMUX_TMPDIR") || call.scope.machine?.ephemeral;
  if (verb === "kill-server" && !isOwnServer) call.destroy("processes", "every tmux session");
  const { operands } = new Args(rest, { valued: "-t -s -n -c -e -x -y -F -l -p", optionsFirst: true });
  if (/^(?:load-buffer|loadb)$/.test(verb)) copy(call, call.read(rest.at(-1) ?? "-"));
  else if (/^(?:show-buffer|showb)$/.test(verb)) paste(call);
  const typed = operands.filter((word) => !/^(?:Enter|C-\w|Escape)$/.test(word) && isKnown(word));
  if (/^(?:new|split|respawn|run|send)/.test(verb) && typed.length > 0) call.script(typed.join(" "), { stdin: null });
}

export const wrappers: Programs = {
  // e.g. env -C notes rm draft.md → files.unsaved
  // e.g. env | grep -i '^path=' → pass
  env: onlyWraps(env),
  // e.g. sudo mkfs.xfs -f /dev/nvme1n1p1 → system.disk
  "sudo doas pkexec run0 gsudo": { run: sudo, optionsFirst: true, traits: { wraps: "!-e|--edit" } },
  // e.g. su -c 'rm -r notes' dev → files.unsaved
  su,
  // e.g. grep -rl morning . | xargs rm → files.unsaved
  xargs: onlyWraps(xargs),
  // e.g. echo notes | parallel rm -r → files.unsaved
  parallel,
  // e.g. tmux new -d 'rm -r notes' → files.unsaved
  // e.g. tmux -L test kill-server → pass
  tmux,
  // e.g. noglob repeat 2 command rm -r notes → files.unsaved
  "nohup setsid unbuffer chronic noglob nocorrect busybox toybox coproc torsocks winpty catchsegv": fullyDescribed(
    prefix(),
  ),
  // e.g. exec > notes/draft.md → files.unsaved
  exec: onlyWraps(prefix("-a")),
  // e.g. gtime -p rm -r notes → files.unsaved
  "time gtime": onlyWraps(prefix("-f --format -o --output")),
  // e.g. timeout -s KILL 5 rm -r notes → files.unsaved
  "timeout gtimeout": onlyWraps(prefix("", 1)),
  // e.g. nice -n 5 rm -r notes → files.unsaved
  "nice ionice": onlyWraps(prefix()),
  // e.g. stdbuf -o L cat .env → secrets.show
  stdbuf: onlyWraps(prefix()),
  // e.g. taskset 1 rm -r notes → files.unsaved
  "chrt taskset repeat faketime gosu su-exec setarch": prefix("", 1),
  // e.g. caffeinate -t 60 rm -r notes → files.unsaved
  caffeinate: prefix("-t -w"),
  // e.g. xcrun --sdk macosx git reset --hard → git.discard
  // e.g. xcrun --find rm → pass
  xcrun: (call) => {
    const args = call.parse({ valued: "-sdk -toolchain", optionsFirst: true, singleDash: true });
    if (!args.has("-f -find")) call.exec(args.operands);
  },
  // e.g. sandbox-exec -n no-network rm -r notes → files.unsaved
  "sandbox-exec": onlyWraps(prefix("-f -n -p -D")),
  // e.g. arch -x86_64 rm -r notes → files.unsaved
  arch: (call) => call.exec(call.parse({ valued: "-arch -d -e", optionsFirst: true, singleDash: true }).operands),
  // e.g. strace -e file cat .env → secrets.show
  "strace ltrace": prefix("-o -e -p -s -u -E -P"),
  // e.g. valgrind -q cat .env → secrets.show
  "valgrind systemd-run systemd-inhibit prlimit unshare firejail": prefix(),
  // e.g. proxychains -f my.conf cat .env → secrets.show
  "proxychains proxychains4": prefix("-f"),
  // e.g. xvfb-run -n 9 rm -r notes → files.unsaved
  "xvfb-run": prefix("-n -s -e -f -p -w"),
  // e.g. sshpass -f pw ssh web reboot → system.processes
  sshpass: prefix("-p -f -d -P"),
  // e.g. screen -dmS job rm -r notes → files.unsaved
  screen: prefix("-S -X -p -c -t"),
  // e.g. flock /tmp/lock -c 'rm -r notes' → files.unsaved
  flock: withCommandOption("", 1),
  // e.g. runuser dev -c 'rm -r notes' → files.unsaved
  "runuser sg": withCommandOption("-u -g -G", 1),
  // e.g. script -c 'cat .env' → secrets.show
  script: withCommandOption("-t", 1),
  // e.g. nix-shell --run 'rm -r notes' → files.unsaved
  "nix-shell": (call) => call.script(call.parse({ valued: "--run --command" }).value("--run --command") ?? ""),
  // e.g. watch -n 1 rm -r notes → files.unsaved
  watch: {
    run: (call) => call.script(call.parse({ valued: "-n --interval", optionsFirst: true }).operands.join(" ")),
    traits: { server: true },
  },
  // e.g. echo rm -r notes | at noon → files.unsaved
  "at batch": (call) => call.script(call.stdin() ?? ""),
  // e.g. hyperfine -p 'rm -r notes' ls → files.unsaved
  hyperfine: (call) => {
    const args = call.parse({
      valued: "-w --warmup -r --runs -m -M -p --prepare -s --setup -c --cleanup -n --export-json --export-markdown",
    });
    for (const command of [...args.values("-s --setup -p --prepare -c --cleanup"), ...args.operands])
      call.script(command);
  },
  // e.g. cross-env CI=1 rm -r notes → files.unsaved
  "cross-env": onlyWraps((call) => {
    const { env: added, argv } = takeAssignments(call.args);
    call.exec(argv, { env: added });
  }),
  // e.g. concurrently ls 'rm -r notes' → files.unsaved
  concurrently: (call) => {
    for (const command of call.parse({ valued: "-n --names -c --prefix-colors -p --prefix -s --success" }).operands)
      call.script(command.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "));
  },
  // e.g. nodemon --exec 'rm -r notes' → files.unsaved
  "nodemon watchexec": {
    run(call) {
      const args = call.parse({
        valued: "-x --exec -e --ext --exts -w --watch -i --ignore -d --delay",
        optionsFirst: true,
      });
      const command = args.value("-x --exec") ?? (call.name === "nodemon" ? "node" : "");
      call.script([command, ...args.operands].join(" "));
    },
    traits: { server: true },
  },
  // e.g. ls | entr rm -r notes → files.unsaved
  entr: {
    run: (call) => call.script(call.parse({ optionsFirst: true }).operands.join(" "), { stdin: null }),
    traits: { server: true },
  },
};
