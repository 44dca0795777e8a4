import { Args } from "../../args.ts";
import type { Behaviour, Invocation } from "../../invocation.ts";
import { isKnown, linesOf, UNKNOWN } from "../../marks.ts";
import { standIns } from "../../shell/control.ts";
import type { Programs } from "../program.ts";
import { copy, paste } from "../text/clipboard.ts";
import { DESCRIBED, WRAPS } from "../traits.ts";
import { ASSIGNMENT, environment } from "./variables.ts";

/** A program that runs the rest of its command line, after its own options and `skip` operands. */
const prefix =
  (valued = "", skip = 0): Behaviour =>
  (call) =>
    call.exec(call.parse({ valued, optionsFirst: true }).operands.slice(skip));

/** Splits `A=1 B=2 program …`. */
export function takeAssignments(words: readonly string[]): { env: Record<string, string | undefined>; argv: string[] } {
  const end = words.findIndex((word) => !ASSIGNMENT.test(word));
  const assignments = (end < 0 ? words : words.slice(0, end)).map((word) => ASSIGNMENT.exec(word)?.slice(1) ?? []);
  return { env: Object.fromEntries(assignments), argv: end < 0 ? [] : words.slice(end) };
}

function env(call: Invocation): void {
  const args = call.parse({ valued: "-u --unset -C --chdir -S --split-string -P", optionsFirst: true });
  const words = [
    ...splitWords(args.value("-S --split-string") ?? ""),
    ...args.operands.filter((word, index) => word !== "-" || index > 0),
  ];
  const { env: added, argv } = takeAssignments(words);
  for (const name of args.values("-u --unset")) added[name] = undefined;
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
  call.exec(argv.length === 0 && args.has("-s -i --shell --login") ? ["sh"] : argv, {
    env: added,
    cwd: args.value("-D --chdir"),
  });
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
  const valued =
    "-I -J -n --max-args -L --max-lines -P --max-procs -d --delimiter -a --arg-file -s --max-chars -E -R -S";
  const args = call.parse({ valued, optionsFirst: true });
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
  const split = operands.indexOf(":::");
  const template = (split < 0 ? operands : operands.slice(0, split)).join(" ");
  const items = split < 0 ? linesOf((call.stdin() ?? UNKNOWN).replaceAll("\0", "\n")) : operands.slice(split + 1);
  const script = template.includes("{}") ? template.replaceAll("{}", '"$1"') : `${template} "$1"`;
  forEachItem(call, items, (item) => call.script(template === "" ? item : script, { args: [call.name, item] }));
}

/** `tmux new -d 'command'`, `tmux send-keys 'command' Enter`. */
function tmux(call: Invocation): void {
  const args = call.parse({ valued: "-L -S -f", optionsFirst: true });
  const [verb = "", ...rest] = args.operands;
  if (
    verb === "kill-server" &&
    !args.has("-L -S") &&
    !call.scope.assigned("TMUX_TMPDIR") &&
    !call.scope.machine?.ephemeral
  )
    call.destroy("processes", "every tmux session");
  const { operands } = new Args(rest, { valued: "-t -s -n -c -e -x -y -F -l -p", optionsFirst: true });
  if (/^(?:load-buffer|loadb)$/.test(verb)) copy(call, call.read(rest.at(-1) ?? "-"));
  else if (/^(?:show-buffer|showb)$/.test(verb)) paste(call);
  const typed = operands.filter((word) => !/^(?:Enter|C-\w|Escape)$/.test(word) && isKnown(word));
  if (/^(?:new|split|respawn|run|send)/.test(verb) && typed.length > 0) call.script(typed.join(" "), { stdin: null });
}

export const wrappers: Programs = {
  env: {
    run: env,
    traits: WRAPS,
    examples: { "files.unsaved": "env -C notes rm draft.md", pass: "env | grep -i '^path='" },
  },
  "sudo doas pkexec run0 gsudo": {
    run: sudo,
    optionsFirst: true,
    traits: { wraps: "!-e|--edit" },
    examples: { "system.disk": "sudo mkfs.xfs -f /dev/nvme1n1p1" },
  },
  su: { run: su, examples: { "files.unsaved": "su -c 'rm -r notes' dev" } },
  xargs: { run: xargs, traits: WRAPS, examples: { "files.unsaved": "grep -rl morning . | xargs rm" } },
  parallel: { run: parallel, examples: { "files.unsaved": "echo notes | parallel rm -r" } },
  tmux: { run: tmux, examples: { "files.unsaved": "tmux new -d 'rm -r notes'", pass: "tmux -L test kill-server" } },
  "nohup setsid unbuffer chronic noglob nocorrect busybox toybox coproc torsocks winpty catchsegv": {
    run: prefix(),
    traits: DESCRIBED,
    examples: { "files.unsaved": "noglob repeat 2 command rm -r notes" },
  },
  exec: { run: prefix("-a"), traits: WRAPS, examples: { "files.unsaved": "exec > notes/draft.md" } },
  "time gtime": {
    run: prefix("-f --format -o --output"),
    traits: WRAPS,
    examples: { "files.unsaved": "gtime -p rm -r notes" },
  },
  "timeout gtimeout": {
    run: prefix("-s --signal -k --kill-after", 1),
    traits: WRAPS,
    examples: { "files.unsaved": "timeout -s KILL 5 rm -r notes" },
  },
  "nice ionice": {
    run: prefix("-n --adjustment -c --class -p"),
    traits: WRAPS,
    examples: { "files.unsaved": "nice -n 5 rm -r notes" },
  },
  stdbuf: { run: prefix("-i -o -e"), traits: WRAPS, examples: { "secrets.show": "stdbuf -o L cat .env" } },
  "chrt taskset repeat faketime gosu su-exec setarch": {
    run: prefix("", 1),
    examples: { "files.unsaved": "taskset 1 rm -r notes" },
  },
  caffeinate: { run: prefix("-t -w"), examples: { "files.unsaved": "caffeinate -t 60 rm -r notes" } },
  "strace ltrace": { run: prefix("-o -e -p -s -u -E -P"), examples: { "secrets.show": "strace -e file cat .env" } },
  "valgrind arch systemd-run systemd-inhibit prlimit unshare firejail": {
    run: prefix(),
    examples: { "secrets.show": "valgrind -q cat .env" },
  },
  "proxychains proxychains4": { run: prefix("-f"), examples: { "secrets.show": "proxychains -f my.conf cat .env" } },
  "xvfb-run": { run: prefix("-n -s -e -f -p -w"), examples: { "files.unsaved": "xvfb-run -n 9 rm -r notes" } },
  sshpass: { run: prefix("-p -f -d -P"), examples: { "system.processes": "sshpass -f pw ssh web reboot" } },
  screen: { run: prefix("-S -X -p -c -t"), examples: { "files.unsaved": "screen -dmS job rm -r notes" } },
  flock: {
    run: withCommandOption("-w --timeout -E", 1),
    examples: { "files.unsaved": "flock /tmp/lock -c 'rm -r notes'" },
  },
  "runuser sg": {
    run: withCommandOption("-u -g -G", 1),
    examples: { "files.unsaved": "runuser dev -c 'rm -r notes'" },
  },
  script: { run: withCommandOption("-t", 1), examples: { "secrets.show": "script -c 'cat .env'" } },
  "nix-shell": {
    run: (call) => call.script(call.parse({ valued: "--run --command" }).value("--run --command") ?? ""),
    examples: { "files.unsaved": "nix-shell --run 'rm -r notes'" },
  },
  watch: {
    run: (call) => call.script(call.parse({ valued: "-n --interval", optionsFirst: true }).operands.join(" ")),
    traits: { server: true },
    examples: { "files.unsaved": "watch -n 1 rm -r notes" },
  },
  "at batch": {
    run: (call) => call.script(call.stdin() ?? ""),
    examples: { "files.unsaved": "echo rm -r notes | at noon" },
  },
  hyperfine: {
    run(call) {
      const args = call.parse({
        valued: "-w --warmup -r --runs -m -M -p --prepare -s --setup -c --cleanup -n --export-json --export-markdown",
      });
      for (const command of [...args.values("-s --setup -p --prepare -c --cleanup"), ...args.operands])
        call.script(command);
    },
    examples: { "files.unsaved": "hyperfine -p 'rm -r notes' ls" },
  },
  "cross-env": {
    run(call) {
      const { env: added, argv } = takeAssignments(call.args);
      call.exec(argv, { env: added });
    },
    traits: WRAPS,
    examples: { "files.unsaved": "cross-env CI=1 rm -r notes" },
  },
  concurrently: {
    run(call) {
      for (const command of call.parse({ valued: "-n --names -c --prefix-colors -p --prefix -s --success" }).operands)
        call.script(command.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "));
    },
    examples: { "files.unsaved": "concurrently ls 'rm -r notes'" },
  },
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
    examples: { "files.unsaved": "nodemon --exec 'rm -r notes'" },
  },
  entr: {
    run: (call) => call.script(call.parse({ optionsFirst: true }).operands.join(" "), { stdin: null }),
    traits: { server: true },
    examples: { "files.unsaved": "ls | entr rm -r notes" },
  },
};
