import { join, resolve } from "node:path";
import { lstat, realPath } from "../system/files.ts";
import { isWithin } from "../system/paths.ts";
import { oneLine, visible } from "../system/text.ts";
import { contentOf } from "../workspace/secrets/disk.ts";
import { outlineOf } from "../workspace/secrets/peek/peek.ts";
import { currentPlace, print, printJson, type Register, UserError } from "./command.ts";

const MAX_BYTES = 8 * 1024 * 1024;

export const peek: Register = (program) => {
  program
    .command("peek")
    .description("show a secret file's structure, with its secret values masked")
    .argument("<file>", "the file to show, such as .env")
    .option("--json", "print the format and the masked text as JSON")
    .action((file: string, { json }: { json?: boolean }) => {
      if (file === "") throw new UserError("The file's name is empty.");
      const { cwd, home, state } = currentPlace();
      const path = realPath(resolve(cwd, file.startsWith("~/") ? join(home, file.slice(2)) : file));
      const refusal = (cause: string): UserError => new UserError(`Cannot show ${oneLine(file)}: ${cause}.`);
      if (isWithin(path, state)) throw refusal("it is part of Pawl's own state");

      const content = contentOf(path, MAX_BYTES);
      if (content.kind === "missing") throw refusal("there is no such file");
      if (content.kind === "folder") throw refusal("it is a folder");
      if (content.kind !== "text") throw refusal(whyUnreadable(path));

      const { format, text } = outlineOf(path, content.text);
      if (json) printJson({ file: path, format, text });
      else print(visible(text));
    });
};

function whyUnreadable(path: string): string {
  const stats = lstat(path);
  if (stats && !stats.isFile()) return "it is not a regular file";
  return stats && stats.size > MAX_BYTES ? "it is larger than 8 MB" : "it cannot be read";
}
