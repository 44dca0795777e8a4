// The project that generated commands run in. Each line of its uncommitted work has a number that is found nowhere else.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { emptyHome } from "../../support/fixture.ts";

const MODIFIED = ["src/app.ts", "docs/guide.md"];
const STAGED = ["src/new.ts"];
const UNTRACKED = ["todo.txt", "notes/draft.md", "notes/.plan", "notes/old/draft.md", "notes/my ideas.txt"];
const IGNORED = ["data/app.db"];

/** The numbers in each file that holds uncommitted work. */
export const WORK = new Map(
  [...MODIFIED, ...STAGED, ...UNTRACKED, ...IGNORED].map((file, index) => [
    file,
    Array.from({ length: 8 }, (_, line) => `7${index}31${line}9`),
  ]),
);

const COMMITTED = {
  ".gitignore": "dist/\ndata/\n*.log\n",
  "README.md": "# Shop\n",
  "src/app.ts": "export {};\n",
  "src/util.ts": "export const one = 1;\n",
  "docs/guide.md": "# Guide\n",
  "template/draft.md": "# Title\n",
  "template/notes/draft.md": "# Title\n",
  "template/src/app.ts": "// Start here.\n",
  "template/todo.txt": "Nothing yet.\n",
  "skip.txt": "*.md\n",
  "list.txt": "notes/draft.md\ntodo.txt\n",
};

export function oracleProject() {
  const fixture = emptyHome();
  const { project, git, write, commit, env } = fixture;
  write(COMMITTED);
  const archives = "tar czf ../old.tgz notes src todo.txt && zip -qr ../old.zip notes src todo.txt";
  execFileSync("sh", ["-c", `cd template && ${archives} && gzip -c todo.txt > ../todo.txt.gz`], { cwd: project, env });
  fs.symlinkSync("notes", path.join(project, "link"));
  git("init", "-qb", "main", "--template=");
  commit({}, "Start");
  git("switch", "-qc", "other");
  commit({ "todo.txt": "Tracked here.\n", "src/util.ts": "export const two = 2;\n" });
  git("switch", "-q", "main");

  for (const [file, numbers] of WORK) write({ [file]: numbers.map((number) => `line ${number}\n`).join("") });
  git("add", ...STAGED);
  write({ "dist/index.js": "built\n", "debug.log": "started\n", "notes/empty.txt": "" });
  fs.mkdirSync(path.join(project, "bk"));
  return fixture;
}
