import { dirname } from "node:path";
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
  if (!args.has("-f")) call.needs(args.operands);
  if (!recursive && args.operands.some((path) => call.disk.kind(path) === "folder")) call.mayFail();
  // rm itself refuses `.` and `..`, but an agent that asks for them means all that is there.
  for (const path of args.operands) call.disk.remove(path, { recursive, sweeping });
}

function truncate(call: Invocation): void {
  const args = call.parse();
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
  const appends = operand("oflag")?.includes("append") && operand("conv")?.includes("notrunc");
  call.write(operand("of") ?? "-", text, appends ? "append" : "replace");
}

function shred(call: Invocation): void {
  for (const path of call.parse({}, call.args, "shred").operands) {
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
  call.needs(paths);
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
  const holder = paths.map((path) => call.disk.holder(path)).find(Boolean);
  if (holder && feeder?.program === "git" && feeder.args[0] === "diff")
    call.exec(["git", ...feeder.args], { stdout: { ...DISCARD, whenSaved: (keep) => keep(holder) } });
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
  // e.g. rmdir notes → pass
  rmdir: fullyDescribed((call) => {
    for (const path of call.parse().operands)
      if (call.disk.list(path)?.length === 0) call.disk.remove(path, { recursive: true });
  }),
  // e.g. mkdir out/a; cd out/a; rm -rf notes → files.unsaved
  // e.g. mkdir work; cd work; rm -rf * → pass
  "mkdir mkdirp": fullyDescribed((call) => {
    const args = call.parse({}, call.args, "mkdir");
    const makesParents = call.name === "mkdirp" || args.has("-p --parents");
    for (const path of args.operands) {
      const isTaken = makesParents ? call.disk.kind(path) === "file" : call.disk.kind(path) !== undefined;
      if (isTaken || !(makesParents || call.disk.canCreate(path))) call.mayFail();
      else call.disk.makeFolder(path);
    }
  }),
  // e.g. touch notes/draft.md → pass
  touch: fullyDescribed((call) => {
    for (const path of call.parse().operands) {
      call.needs([dirname(path)]);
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
