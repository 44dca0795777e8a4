import { changeFile } from "../../file-actions.ts";
import type { Behaviour, Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import { actionsOfPatch } from "../../patch.ts";
import type { Programs } from "../program.ts";

/** The files that a unified diff changes, with `strip` leading folders taken off their names. */
export function patchedFiles(patch: string, strip: number): string[] {
  const names = [...patch.matchAll(/^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+)/gm)].map(([, before = "", after = ""]) =>
    after === "/dev/null" ? before : after,
  );
  return names.map((name) => name.split("/").slice(strip).join("/"));
}

/** The pathspecs of a `git diff` that feeds this command, if either of the two reverses it and so discards them. */
export function pipedDiff({ analysis, disk }: Invocation, reverses: boolean): string[] | undefined {
  const runs = analysis.effects
    .slice(analysis.pipelineStart)
    .flatMap((effect) => (effect.kind === "run" && effect.program === "git" ? [effect.args] : []));
  const diff = runs.findLast((args) => args.includes("diff"));
  return diff?.includes("-R") === reverses ? undefined : diff?.filter((arg) => disk.kind(arg));
}

function patch(call: Invocation): void {
  const args = call.parse();
  if (args.has("--dry-run --help")) return;
  const reversed = pipedDiff(call, args.has("-R --reverse"));
  if (reversed) return call.exec(["git", "restore", "--", ...(reversed.length > 0 ? reversed : ["."])]);
  const [target, file = args.value("-i --input") ?? "-"] = args.operands;
  const paths = target === undefined ? patchedFiles(call.read(file), Number(args.value("-p --strip") ?? 0)) : [target];
  for (const path of paths) call.disk.write(path, UNKNOWN, "edit");
}

/** Codex puts this on PATH. It takes the patch as its argument or on standard input. */
const applyPatch: Behaviour = (call) => {
  for (const action of actionsOfPatch(call.args[0] ?? call.stdin() ?? "")) changeFile(call, action);
};

/** An editor that is driven by a script. Without a command that saves, it only shows the file. */
function editor(call: Invocation): void {
  const args = call.parse({ valued: "-c --cmd -S -u" });
  const paths = args.operands.filter((word) => !word.startsWith("+") && word !== "-");
  const startup = args.operands.filter((word) => word.startsWith("+"));
  const script = [...args.values("-c --cmd"), ...startup, call.stdin() ?? ""].join("\n");
  const commands = script.split(/[\n|]/).map((command) => command.replace(/^[\s:+]+/, ""));
  if (!commands.some((command) => /^(?:w|wq|x|xit|write|update)!?\s*$/.test(command))) {
    return call.print(call.analysis.taint.blur(call.input(paths)));
  }
  const emptiesIt = commands.some((command) => /^(?:%|,|1,\$)\s*[dc]\s*$/.test(command));
  for (const path of paths) call.disk.write(path, UNKNOWN, emptiesIt ? "replace" : "edit");
}

/** `sd FIND REPLACEMENT FILE…` changes its files in place. With none it is a filter. */
const replacer: Behaviour = (call) => {
  const args = call.parse({ valued: "-f --flags -n --max-replacements" });
  const paths = args.operands.slice(2);
  if (paths.length === 0 || args.has("-p --preview")) return call.print(call.analysis.taint.blur(call.input(paths)));
  for (const path of paths) call.disk.write(path, UNKNOWN, "edit");
};

/** Formatters that rewrite the files they are given without being told to. Those that need a flag follow convention. */
const formatter: Behaviour = (call) => {
  const args = call.parse();
  if (args.has("--check --diff")) return;
  for (const path of args.operands) if (call.disk.kind(path) === "file") call.disk.write(path, UNKNOWN, "edit");
};

export const editors: Programs = {
  // e.g. git diff src | patch -Rp1 → git.discard
  patch,
  // e.g. apply_patch $'*** Begin Patch\n*** Delete File: notes/draft.md\n*** End Patch' → files.unsaved
  "apply_patch applypatch": applyPatch,
  // e.g. ex -sc '%s/morning/day/|x' notes/draft.md → pass
  "ed ex vi vim nvim view nano": editor,
  // e.g. sd a b ~/.pawl/config.json → self.state
  "sd rpl": replacer,
  // e.g. black notes/draft.md → pass
  "black rustfmt isort dos2unix unix2dos": formatter,
};
