import { changesIn, type DiffGap, diffOf, type FileChange } from "../features/undo/turn-changes.ts";
import { DOUBTS } from "../features/undo/words.ts";
import { count } from "../system/text.ts";
import { nameIn } from "../workspace/git/files.ts";
import { projectFolderIn, workTreeAt } from "../workspace/work-trees.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { print, printJson, type Register } from "./command.ts";
import { heading, hintOfEarlier, show, tellOfDropped, turnNamed, withHistory } from "./restoring.ts";
import { paint } from "./style.ts";

const COLOURS = { added: "green", modified: "yellow", deleted: "red" } as const;

const GAPS: Readonly<Record<DiffGap, string>> = {
  secret: "(a file with secrets; its lines are not shown)",
  opaque: "(no text to compare: it is binary, too large or no longer kept)",
  same: "(only its mode or its line ends changed)",
};

const linesOf = (file: FileChange, workspace: Workspace): string[] =>
  diffOf(file, workspace).flatMap((part) => (typeof part === "string" ? GAPS[part] : part));

/** From the project's folder, or from its like in the linked work tree that holds the path. */
function projectPath(path: string, workspace: Workspace): string {
  const root = workTreeAt(path, workspace);
  return nameIn(root ? projectFolderIn(root, workspace) : workspace.place.project, path);
}

export const changes: Register = (program) => {
  program
    .command("changes")
    .description("show which files a turn changed")
    .argument("[id]", "the id of a turn or of one of its calls; the default is the latest turn")
    .option("--diff", "also show the changed lines")
    .option("--json", "print a JSON array")
    .action((id: string | undefined, { diff, json }: { diff?: boolean; json?: boolean }) =>
      withHistory((history, place) => {
        const { workspace } = history.observer;
        if (json && id === undefined && history.turnsOf(history.snapshots()).length === 0) return printJson([]);
        const turn = turnNamed(id, history);
        const files = changesIn(turn, workspace);
        const rowOf = (file: FileChange): object => ({
          path: projectPath(file.path, workspace),
          change: file.change,
          ...(file.doubt && { uncertain: true }),
          ...(diff && { diff: linesOf(file, workspace).join("\n") }),
        });
        tellOfDropped(turn.calls, place);
        if (json) return printJson(files.map(rowOf));

        print(heading(turn, turn.label));
        for (const file of files) {
          const doubt = file.doubt ? ` (the author is not certain, since ${DOUBTS[file.doubt].en})` : "";
          print(`  ${paint(COLOURS[file.change], file.change.padEnd(8))}  ${show(file.path, place)}${doubt}`);
          for (const line of diff ? linesOf(file, workspace) : [])
            print(line[0] === "+" ? paint("green", line) : line[0] === "-" ? paint("red", line) : line);
        }
        print(
          files.length > 0
            ? `${count(files.length, "file")} changed.`
            : `This turn changed no file.${hintOfEarlier(turn, "changes", history)}`,
        );
      }),
    );
};
