import { messageOf } from "../engine/errors.ts";
import { handOff } from "../features/gate/unchecked-work.ts";
import { oneLine } from "../system/text.ts";
import { print, type Register, UserError } from "./command.ts";
import { commandContext } from "./context.ts";

const HANDED_OFF =
  "The agent may now stop. Its gates will not run, and the person will see the turn as unverified, with this reason. Say in your reply what is left to do.";

function record(reason: string): string {
  try {
    const { workspace } = commandContext();
    const isWaiting = handOff(workspace, workspace.secrets.mask(reason));
    return isWaiting ? HANDED_OFF : "No agent has work here that waits for a gate, so this changes nothing.";
  } catch (error) {
    // A host's sandbox may keep a command out of Pawl's folder, though not the hook that saw the call.
    return `This command could not record it (${oneLine(messageOf(error), 200)}). If an agent ran it, its hook has. ${HANDED_OFF}`;
  }
}

export const handoff: Register = (program) => {
  program
    .command("handoff")
    .description("hand work back to the person; an agent runs this when it cannot get the gates to pass")
    .argument("<reason...>", "what is still wrong, and why")
    .allowUnknownOption() // the hook takes such a word as part of the reason too
    .action((words: string[]) => {
      const reason = words.join(" ").trim();
      if (!reason) throw new UserError("Give a reason: it is what the person will read.");
      print(`Handing off: ${oneLine(reason, 600)}\n${record(reason)}`);
    });
};
