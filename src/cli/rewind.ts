import { rewindOf, unfinishedRestore } from "../features/undo/requests.ts";
import type { Register } from "./command.ts";
import { hintOfEarlier, offer, type RestoreOptions, tellOfDropped, turnNamed, withHistory } from "./restoring.ts";

export const rewind: Register = (program) => {
  program
    .command("rewind")
    .description("take back what a turn and those after it did to the files, and keep what you wrote")
    .argument("[id]", "the id of a turn or of one of its calls; the default is the latest turn")
    .option("-y, --yes", "rewind without asking")
    .option("--json", "print JSON")
    .action((id: string | undefined, options: RestoreOptions) =>
      withHistory((history, place) => {
        const turn = turnNamed(id, history);
        const restore = unfinishedRestore(turn.id, history) ?? rewindOf(turn, history);
        tellOfDropped(turn.calls, place);
        return offer(
          restore,
          `Turn ${turn.id} has left nothing to take back.${hintOfEarlier(turn, "rewind", history)}`,
          place,
          options,
        );
      }),
    );
};
