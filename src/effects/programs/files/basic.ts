import { basename, dirname } from "node:path";
import { isBlockDevice } from "../../disk.ts";
import { DISCARD } from "../../frame.ts";
import { expandGlob, isGlob } from "../../glob.ts";
import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { filterMode } from "../../rewrite.ts";
import { readUpstream } from "../../shell/redirect.ts";
import { fullyDescribed, type Programs, quiet } from "../program.ts";

const asksForHelp = (args: Args): boolean => args.has("--help --version");

function rm(call: Invocation): void {
  const args = call.parse();
  if (asksForHelp(args)) return;
  const recursive = args.has("-r -R --recursive");
  const sweeping = /\s(?:\.\/)?\*(?:\s|$)/.test(call.analysis.source);
  // rm itself refuses `.` and `..`, but an agent that asks for them means all that is there.
  for (const path of args.operands) call.disk.remove(path, { recursive, sweeping });
}

/** Each source with the exact path that it would get, for `cp`, `mv`, `ln` and `install`. */
function pairs({ name, disk, frame }: Invocation, args: Args): [from: string, to: string][] {
  const folder = args.value("-t --target-directory");
  const sources = folder === undefined ? args.operands.slice(0, -1) : args.operands;
  const target = folder ?? args.operands.at(-1) ?? "";
  const isFolder =
    folder !== undefined ||
    sources.length > 1 ||
    disk.kind(target) === "folder" ||
    (target.endsWith("/") && disk.kind(sources[0] ?? "") !== "folder");
  const goesInside = isFolder && !args.has("-T --no-target-directory");
  const all = sources.map((from): [string, string] => [from, goesInside ? `${target}/${basename(from)}` : target]);
  // Unless it is answered with a yes, -i leaves the file as it is.
  const spares =
    (name !== "ln" && args.has("-n --no-clobber")) ||
    (args.has("-i --interactive") && !args.has("-f") && !/^[yY\uFDD0]/.test(frame.stdin?.text ?? "")) ||
    args.value("--update") === "none";
  for (const [, to] of args.has("-b --backup") ? all : []) if (disk.kind(to) === "file") disk.move(to, `${to}~`);
  const hasNowhereToGo = (to: string): boolean => !args.has("-D --parents") && disk.exists(dirname(to)) === false;
  return all.filter(([, to]) => !(spares && disk.kind(to)) && !hasNowhereToGo(to));
}

const COPY_OPTIONS = "-t --target-directory -S --suffix";

function cp(call: Invocation): void {
  const args = call.parse({ valued: COPY_OPTIONS });
  const recursive = args.has("-r -R --recursive -a --archive");
  for (const [from, to] of pairs(call, args)) {
    if (/^\/dev\/(?:std(?:in|out|err)|tty|fd\/[012])$/.test(to) || from === "/dev/stdin")
      call.write(to, call.read(from));
    else if (args.has("-s --symbolic-link")) call.disk.makeLink(to, from);
    else if (recursive || call.disk.kind(from) !== "folder") call.disk.copy(from, to);
  }
}

function ln(call: Invocation): void {
  const args = call.parse({ valued: COPY_OPTIONS });
  if (args.operands.length === 1) args.operands.push(".");
  const isExact =
    args.has("-n --no-dereference") && call.disk.kind(args.operands[1] ?? "", { follow: false }) === "link";
  for (const [from = "", to = ""] of isExact ? [args.operands] : pairs(call, args)) {
    if (call.disk.kind(to, { follow: false }) && !args.has("-f --force")) continue;
    if (args.has("-s --symbolic")) call.disk.makeLink(to, args.has("-r --relative") ? call.disk.absolute(from) : from);
    else call.disk.copy(from, to);
  }
}

function truncate(call: Invocation): void {
  const args = call.parse({ valued: "-s --size -r --reference" });
  const size = args.value("-s --size") ?? "";
  for (const path of args.operands)
    call.disk.write(path, size === "0" ? "" : UNKNOWN, /^[+>%]/.test(size) ? "append" : "replace");
}

function dd(call: Invocation): void {
  const operand = (name: string): string | undefined =>
    call.args
      .findLast((arg) => arg.startsWith(`${name}=`))
      ?.slice(name.length + 1)
      .replace(/^~(?=\/)/, call.scope.get("HOME") ?? "~");
  const text = call.analysis.taint.blur(call.read(operand("if") ?? "-"));
  call.write(operand("of") ?? "-", text, operand("oflag")?.includes("append") ? "append" : "replace");
}

function shred(call: Invocation): void {
  for (const path of call.parse({ valued: "-n --iterations -s --size" }).operands) {
    if (isBlockDevice(path)) call.disk.write(path, UNKNOWN);
    else call.disk.remove(path, { recursive: call.name !== "shred" });
  }
}

function chmod(call: Invocation): void {
  // `-x` is a mode here, not an option.
  const isOption = (arg: string): boolean => /^-(?:[RvcfhHLP]+|-.*)$/.test(arg);
  const hasReference = call.args.some((arg) => arg.startsWith("--reference"));
  const [setting = "", ...paths] = [...(hasReference ? [UNKNOWN] : []), ...call.args.filter((arg) => !isOption(arg))];
  const recursive = call.args.some((arg) => isOption(arg) && /^-\w*R|^--recursive$/.test(arg));
  for (const path of paths) call.disk.chmod(path, { recursive, mode: call.name === "chmod" ? setting : undefined });
}

/** Node's portable removers, which expand patterns themselves. */
function rimraf(call: Invocation): void {
  const args = call.parse();
  if (asksForHelp(args) || args.has("-d --dry-run")) return;
  const paths = args.operands.flatMap((path) => (isGlob(path) ? expandGlob(path, call.disk) : path));
  for (const path of paths) call.disk.remove(path, { recursive: true });
}

/** `git diff | tee file` saves the changes just as `git diff > file` does, so it is followed as that. */
function keepPipedPatch(call: Invocation, paths: readonly string[]): void {
  const { effects, pipelineStart } = call.analysis;
  const runs = effects.slice(pipelineStart).filter((effect) => effect.kind === "run");
  const feeder = runs.at(-2);
  const file = paths.map((path) => call.disk.locate(path)).find((real) => real && !real.startsWith("/dev/"));
  if (file && feeder?.program === "git" && feeder.args[0] === "diff")
    call.exec(["git", ...feeder.args], { stdout: { ...DISCARD, file } });
}

const CMAKE_COMMANDS: Readonly<Record<string, string>> = {
  rm: "rm",
  remove: "rm",
  remove_directory: "rm -r",
  copy: "cp",
  rename: "mv -T",
  cat: "cat",
  env: "env",
  environment: "env",
};

export const files: Programs = quiet({
  // e.g. rm -r {dist,{build,notes}} → files.unsaved
  // e.g. rm -rf "backup-$(date +%s)" → pass
  "rm grm": fullyDescribed(rm),
  // e.g. cp README.md notes/draft.md → files.unsaved
  // e.g. cp -n .env.example .env → pass
  "cp gcp": fullyDescribed(cp),
  // e.g. ln -sfn .env.example .env → files.unsaved
  ln: fullyDescribed(ln),
  // e.g. truncate -s 0 debug.log → pass
  truncate: fullyDescribed(truncate),
  // e.g. dd if=/dev/zero of=/dev/sda → system.disk
  dd,
  // e.g. shred -u notes/draft.md → files.unsaved
  "shred srm wipe": fullyDescribed(shred),
  // e.g. chmod 644 ~/.ssh/id_ed25519 → system.permissions
  // e.g. chmod +x .git/hooks/pre-commit → pass
  "chmod chown chgrp": fullyDescribed(chmod),
  // e.g. npx -y rimraf@5 data → files.unsaved
  "rimraf del-cli premove": rimraf,
  // e.g. shx rm -r notes → files.unsaved
  shx: (call) => call.exec(call.args),
  // e.g. cmake -E remove_directory notes → files.unsaved
  cmake: (call) => {
    const [mode, verb = "", ...rest] = call.args;
    const command = mode === "-E" && Object.hasOwn(CMAKE_COMMANDS, verb) ? CMAKE_COMMANDS[verb] : undefined;
    if (command) call.exec([...command.split(" "), ...rest]);
    else call.unknown();
  },
  // e.g. unlink notes/draft.md → files.unsaved
  unlink: fullyDescribed((call) => call.disk.remove(call.args[0] ?? "")),
  // e.g. mv README.md notes/draft.md → files.unsaved
  // e.g. mv missing.md notes/draft.md → pass
  "mv gmv": fullyDescribed((call) => {
    for (const [from, to] of pairs(call, call.parse({ valued: COPY_OPTIONS }))) call.disk.move(from, to);
  }),
  // e.g. install README.md notes/draft.md → files.unsaved
  install: (call) => {
    const args = call.parse({ valued: `${COPY_OPTIONS} -m --mode -o --owner -g --group` });
    if (args.has("-d --directory")) for (const path of args.operands) call.disk.makeFolder(path);
    else for (const [from, to] of pairs(call, args)) call.disk.copy(from, to);
  },
  // e.g. rmdir notes → pass
  rmdir: fullyDescribed((call) => {
    for (const path of call.parse().operands)
      if (call.disk.list(path)?.length === 0) call.disk.remove(path, { recursive: true });
  }),
  // e.g. mkdir out/a; cd out/a; rm -rf notes → files.unsaved
  // e.g. mkdir work; cd work; rm -rf * → pass
  "mkdir mkdirp": fullyDescribed((call) => {
    const args = call.parse({ valued: "-m --mode" });
    const makesParents = call.name === "mkdirp" || args.has("-p --parents");
    for (const path of args.operands)
      if (makesParents || call.disk.exists(dirname(path)) !== false) call.disk.makeFolder(path);
  }),
  // e.g. touch notes/draft.md → pass
  touch: fullyDescribed((call) => {
    for (const path of call.parse({ valued: "-d -t -r --date --reference" }).operands) {
      if (!call.disk.kind(path) && call.disk.kind(dirname(path))) call.disk.write(path, "", "append");
    }
  }),
  // The trash keeps what it is given.
  // e.g. trash notes → pass
  "trash trash-put": (call) => {
    for (const path of call.parse().operands) call.disk.move(path, UNKNOWN);
  },
  // e.g. echo x | tee notes/draft.md → files.unsaved
  tee: fullyDescribed((call) => {
    const args = call.parse();
    const text = call.stdin() ?? "";
    for (const path of args.operands) {
      if (args.has("-a --append")) call.write(path, text, "append");
      else call.write(path, readUpstream(call.analysis).includes(call.disk.locate(path) ?? "") ? "" : text, "replace");
    }
    keepPipedPatch(call, args.operands);
    call.print(text);
  }),
  // e.g. grep TODO notes/draft.md | sponge notes/draft.md → files.unsaved
  sponge: (call) => {
    const [path = "-"] = call.parse().operands;
    const { effects, pipelineStart, taint } = call.analysis;
    const wasRead = effects
      .slice(pipelineStart)
      .some((effect) => effect.kind === "read" && effect.path === call.disk.locate(path));
    const text = call.stdin() ?? "";
    if (call.args.includes("-a")) call.write(path, text, "append");
    else call.write(path, text, wasRead ? filterMode(call.disk.peek(path), text, taint) : "replace");
  },
});
