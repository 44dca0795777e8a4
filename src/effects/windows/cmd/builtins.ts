import { posix } from "node:path";
import type { Behaviour, Invocation } from "../../invocation.ts";
import { fromLines, isKnown } from "../../marks.ts";
import { listing } from "../../programs/shell/variables.ts";
import { byName } from "../../tables.ts";
import { spelling } from "../environment.ts";
import { Files, wildcard } from "../files.ts";

const SWITCHES = /^(?:\/\/?-?[a-z?](?::[^/]*|(?<=a)-?[dhrsa])?)+$/i;
const ALL_OF_ROOT = /^[\\/]+(?:\*(?:\.\*)?)?$/;

/** Sorts `/s /q` from operands. Only single letters count, so that an absolute path is not taken for a switch. */
export function switchesOf({ args }: Invocation): { has: (name: string) => boolean; operands: string[] } {
  const switches = args
    .filter((arg) => SWITCHES.test(arg))
    .flatMap((arg) => arg.toLowerCase().replace(":", "").split("/"));
  return { has: (name) => switches.includes(name), operands: args.filter((arg) => !SWITCHES.test(arg)) };
}

/** The paths that a pattern names, where a folder stands for what is in it and `deep` looks in every subfolder. */
export function matching(files: Files, pattern: string, deep: boolean): string[] {
  const path = files.resolve(pattern);
  if (files.isFolder(path)) return files.list(path, deep);
  if (!deep || files.isUnseen(path) || !isKnown(path)) return files.expand(path);
  return files.search(posix.dirname(path), path);
}

const builtin =
  (act: (files: Files, operands: string[], has: (name: string) => boolean, call: Invocation) => void): Behaviour =>
  (call) => {
    const { has, operands } = switchesOf(call);
    call.hasOutput = true;
    if (!has("?")) act(new Files(call), operands, has, call);
  };

const transfer = (move: boolean): Behaviour =>
  builtin((files, [from = "", to = "."]) =>
    /^nul$/i.test(from) ? files.write(to, "") : files.transfer(from, to, { move }),
  );

export const removeFolder: Behaviour = builtin((files, operands, has) => {
  if (has("s")) for (const path of operands) files.remove(path, true);
});

export const removeFiles: Behaviour = builtin((files, operands, has, { disk }) => {
  // The root of the current drive is judged whole, as `D:\` is, and not by a walk of the disk.
  if (operands.some((pattern) => ALL_OF_ROOT.test(pattern))) return files.remove("/", true);
  for (const path of operands.flatMap((pattern) => matching(files, pattern, has("s")))) {
    if (!files.isFolder(path)) files.remove(path, has("s") && !disk.kind(path));
  }
});

function set(call: Invocation): void {
  const { scope, frame } = call;
  const text = switchesOf(call).operands.join(" ");
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name !== undefined) return scope.set(spelling(frame, name), value || undefined, true);
  call.print(listing(scope, scope.names(true).filter(wildcard(`${text}*`))));
}

/** The commands that are part of cmd itself, by name in lower case. */
export const builtins = (): ReadonlyMap<string, Behaviour> => {
  const folders: string[] = [];
  return byName<Behaviour>({
    "rd rmdir": removeFolder,
    "del erase": removeFiles,
    copy: transfer(false),
    move: transfer(true),
    set,
    "ren rename": builtin((files, [from = "", name = ""]) => {
      for (const path of files.expand(from))
        files.transfer(path, `${posix.dirname(path)}/${name}`, { move: true, keep: true });
    }),
    "md mkdir": builtin((files, operands, _, { disk }) => {
      for (const path of operands) disk.makeFolder(files.resolve(path));
    }),
    "cd chdir pushd": builtin((files, operands, _, call) => {
      if (call.name === "pushd") folders.push(call.scope.cwd);
      files.changeFolder(operands.join(" ") || ".");
    }),
    popd: ({ scope }) => {
      scope.cwd = folders.pop() ?? scope.cwd;
    },
    "type more": builtin((files, operands, _, call) =>
      call.print(operands.length > 0 ? operands.map((path) => files.read(path)).join("") : (call.stdin() ?? "")),
    ),
    dir: builtin((files, [pattern = "."], has, call) =>
      call.printIfWanted(() => {
        const paths = matching(files, pattern, has("s")).filter((path) => !has("ad") || files.isFolder(path));
        return has("b") ? fromLines(has("s") ? paths : paths.map((path) => posix.basename(path))) : undefined;
      }),
    ),
    echo: (call) => call.print(`${call.args.join(" ")}\n`),
    format: builtin((_, [drive], __, call) => call.destroy("disk", drive)),
    "setlocal endlocal cls title pause goto exit color chcp ver break": () => {},
  });
};
