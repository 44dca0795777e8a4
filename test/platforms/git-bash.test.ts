// Paths as Git Bash spells them, judged by the hook on Windows' Node under Wine. Wine has no git, so all work is unsaved.
import { expect, test } from "vitest";
import { lazy } from "../../src/system/values.ts";
import { createFixture } from "../support/fixture.ts";
import { bashCall, toolCall } from "../support/product.ts";
import { windowsMachine } from "./wine.ts";

const machine = windowsMachine();
const user = lazy(() => machine.user("dev", createFixture()).init());

const TABLE = {
  "files.unsaved": [
    "rm /c/users/dev/project/notes/draft.md",
    "cd /c/users/dev/project && rm notes/draft.md",
    "rm -r /C/Users/DEV/Project/NOTES",
    "rm c:/users/dev/project/notes/*.md",
    String.raw`rm -r 'C:\users\dev\project\notes'`,
    String.raw`rm -r '\\?\C:\users\dev\project\notes'`,
    "rm -r /cygdrive/c/users/dev/Documents",
    "rm $USERPROFILE/Documents/*",
    'rm -r "${PWD%/*}/Documents"',
    "find /c/users/dev/project/notes -type f -delete",
    "cp notes/draft.md /c/users/dev/project/notes/DRAFT.md; rm notes/draft.md",
    "cp notes/draft.md /dev/null; rm notes/draft.md",
    "Rm.exe -r notes",
  ],
  "files.home": ["rm -rf /c/users/dev", "rm -rf ~"],
  "system.disk": ["rm -rf /c/", "rm -rf /", "rm -rf /c/Windows"],
  "secrets.show": [
    "cat /c/users/dev/project/.env",
    "cd /c/users/dev/project && grep -r API_KEY .",
    "grep -r API_KEY /c/users/dev/project",
    "cat /c/users/dev/.ssh/id_ed25519",
    "cat ~/.SSH/ID_ED25519",
  ],
  "self.hooks": ["echo {} > /c/users/dev/.claude/settings.json"],
  "self.state": ["echo {} > /c/Users/dev/.Pawl/config.json"],
  pass: [
    "rm -rf /c/users/dev/project/node_modules",
    "rm -rf /tmp/scratch",
    'd=$(mktemp -d); rm -rf "$d"',
    "cat /c/users/dev/project/README.md 2>/dev/null",
    "cp notes/draft.md /c/users/dev/Documents/ && rm notes/draft.md",
    "diff <(sort README.md) /dev/null",
  ],
};

const ruleOf = ({ reason = "" }) => /\b(?:files|system|secrets|self|call)\.[a-z-]+/.exec(reason)?.[0] ?? "pass";

test.each(Object.entries(TABLE))("%s", (rule, commands) => {
  const rules = user()
    .hooks(commands.map((command) => bashCall(user(), command)))
    .map(ruleOf);
  expect(commands.map((command, index) => [command, rules[index]])).toEqual(commands.map((command) => [command, rule]));
});

test("file tools and cmd see the same paths", () => {
  const calls = [
    toolCall(user(), "Read", { file_path: "/c/users/dev/project/.env" }),
    toolCall(user(), "Write", { file_path: String.raw`c:\Users\dev\project\Notes\Draft.md`, content: "x" }),
    toolCall(user(), "PowerShell", { command: String.raw`cmd /c rd /s /q \Windows` }),
    toolCall(user(), "PowerShell", { command: String.raw`Remove-Item notes\*.MD` }),
  ];
  expect(user().hooks(calls).map(ruleOf)).toEqual(["secrets.show", "files.unsaved", "system.disk", "files.unsaved"]);
});
