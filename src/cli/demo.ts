import { print, type Register } from "./command.ts";
import { Agent } from "./demo/agent.ts";
import { Stage } from "./demo/stage.ts";
import { STORY } from "./demo/story.ts";

export const demo: Register = (program) => {
  program
    .command("demo")
    .description(
      "watch Pawl guard a scripted agent in a throwaway project, which needs no key and changes nothing of yours",
    )
    .action(() => {
      const stage = new Stage();
      try {
        const agent = new Agent(stage);
        for (const act of STORY) act(agent, stage);
      } finally {
        stage.remove();
      }
      print("\nThe throwaway folder is gone. docs/guide.md takes you through the same steps with your own agent.");
    });
};
