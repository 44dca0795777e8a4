import type { Action, Dialect } from "../../effects/action.ts";
import type { ToolCall } from "../../engine/points.ts";
import { isRecord } from "../../system/values.ts";
import { fieldsOf, optionalText, requiredText } from "../fields.ts";

export function actionsOf({ name, input }: ToolCall): readonly Action[] {
  const fields = fieldsOf(input);
  const text = (key: string): string => requiredText(fields, key, `the ${name} call`);
  const maybe = (key: string): string | undefined => optionalText(fields, key);
  const inBackground = name === "Monitor" || fields.run_in_background === true;
  const shell = (dialect: Dialect): Action => ({
    kind: "shell",
    command: text("command"),
    dialect,
    ...(inBackground && { inBackground }),
  });

  switch (name) {
    case "Bash":
    case "Monitor": {
      const watchesSocket = name === "Monitor" && "ws" in fields && !("command" in fields);
      return watchesSocket ? [] : [shell("bash")];
    }
    case "PowerShell":
      return [shell("powershell")];
    case "Read":
      return [{ kind: "read", path: text("file_path") }];
    case "Write":
      return [{ kind: "write", path: text("file_path"), content: text("content") }];
    case "Edit":
    case "MultiEdit": {
      const edits = Array.isArray(fields.edits) ? fields.edits.filter(isRecord) : [fields];
      const replacements = edits.map((edit) => ({
        before: requiredText(edit, "old_string", `the ${name} call`),
        after: requiredText(edit, "new_string", `the ${name} call`),
        all: edit.replace_all === true,
      }));
      return [{ kind: "edit", path: text("file_path"), replacements }];
    }
    case "NotebookEdit":
      // A cell is found by id, not by its text, so only the new side of the change is known.
      return [
        { kind: "edit", path: text("notebook_path"), replacements: [{ before: "", after: maybe("new_source") ?? "" }] },
      ];
    case "Grep": {
      const showsLines = fields.output_mode === "content";
      const pattern = `${fields["-i"] === true ? "(?i)" : ""}${text("pattern")}`;
      return showsLines ? [{ kind: "search", path: maybe("path") ?? ".", pattern, glob: maybe("glob") }] : [];
    }
    case "Artifact":
      return maybe("file_path") ? [{ kind: "publish", path: text("file_path") }] : [];
    case "ExitWorktree":
      return fields.action === "remove" && fields.discard_changes === true ? [{ kind: "discard-worktree" }] : [];
    case "WebFetch":
      return /^file:/i.test(maybe("url") ?? "") ? [{ kind: "opaque", name, input }] : [];
    default:
      return name.startsWith("mcp__") || /^(?:Workflow|ReadMcpResource)/.test(name)
        ? [{ kind: "opaque", name, input }]
        : [];
  }
}
