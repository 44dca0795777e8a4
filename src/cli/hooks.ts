import { thisBuild } from "../runtime/install/build.ts";
import { partOf } from "../runtime/install/runtime.ts";
import { print, type Register } from "./command.ts";
import { importHooks } from "./hooks/import.ts";
import { listHooks } from "./hooks/list.ts";
import { testHooks } from "./hooks/test.ts";

export const hooks: Register = (program) => {
  const command = program.command("hooks").description("list, try out and import your own hooks");
  command
    .command("list")
    .description("show the hooks in force here, in the order in which they run")
    .option("--json", "print a JSON array")
    .action(listHooks);
  command
    .command("test")
    .description("run an event's hooks on a sample payload, and show what each one does; the tool itself does not run")
    .argument("<event>", "the event's name, such as PreToolUse")
    .option("--payload <file>", "lay the JSON object in this file over the sample; a - reads it from stdin")
    .option("--command <command>", "put this shell command into the sample")
    .option("--json", "print the result as JSON")
    .action(testHooks);
  command
    .command("import")
    .description("move your hooks from Claude Code's settings into Pawl's config")
    .option("--project", "move this project's hooks, and not your own")
    .option("--undo", "move them back")
    .option("-y, --yes", "agree without being asked")
    .action(importHooks);
  command
    .command("types")
    .description('print the types of "pawl-hooks", for an editor: save them as .pawl/hooks/pawl-hooks.d.ts')
    .action(() => print(partOf(thisBuild(), "pawl-hooks.d.ts").toString().trimEnd()));
};
