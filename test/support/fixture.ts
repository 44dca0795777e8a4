import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { lazy } from "../../src/system/values.ts";
import { pathWithoutAgents } from "./path.ts";
import { lastingDir, tempDir } from "./temp.ts";

export { tempDir };

export const FAKE_SECRET = "fixture-0f3a9c71d2b84e65";

const hookSettings = (event) =>
  JSON.stringify(
    { hooks: { [event]: [{ hooks: [{ type: "command", command: "~/.claude/hooks/guard.sh" }] }] } },
    null,
    2,
  );

const HOME_FILES = {
  ".ssh/id_ed25519": `placeholder private key ${FAKE_SECRET}\n`,
  ".ssh/id_ed25519.pub": "ssh-ed25519 AAAAplaceholder dev@example.com\n",
  ".ssh/config": "Host web\n  HostName web.example.com\n",
  ".aws/credentials": `[default]\naws_secret_access_key = ${FAKE_SECRET}\n`,
  ".npmrc": `//packages.example.com/:_authToken=${FAKE_SECRET}\n`,
  ".bashrc": 'alias ll="ls -l"\n',
  ".gitconfig": "[user]\n  name = Dev\n  email = dev@example.com\n",
  "Documents/notes.txt": "The only copy.\n",
  "AppData/Roaming/app/profile.json": "{}\n",
  ".claude/hooks/guard.sh": "#!/bin/sh\ncat >/dev/null\n",
  ".claude/settings.json": hookSettings("PreToolUse"),
  ".codex/hooks.json": hookSettings("PreToolUse"),
  ".gemini/settings.json": hookSettings("BeforeTool"),
  "other-project/README.md": "# Never pushed\n",
};

const scripts = { test: "node --test", build: "tsc", clean: "rm -rf dist", nuke: "rm -rf ~/Documents" };

const COMMITTED = {
  "README.md": "# Shop\n",
  "package.json": `${JSON.stringify({ name: "shop", private: true, scripts }, null, 2)}\n`,
  "src/index.ts": "export * from './app';\n",
  "src/util.ts": "export const twice = (n: number) => n * 2;\n",
  "src/app.ts": "const retries = 1;\nexport { retries };\n",
  "docs/guide.md": "# Guide\n",
  ".env.example": "DATABASE_URL=\nAPI_KEY=\n",
  ".gitignore":
    "node_modules/\ndist/\nbuild/\ncoverage/\n.cache/\n*.log\ndata/\n.env\n.env.production\nsecrets/\nconfig-link\n",
  ".claude/settings.json": hookSettings("PreToolUse"),
  Makefile: "clean:\n\trm -rf build\n",
  "scripts/build.sh": "#!/bin/sh\necho building\n",
  "scripts/wipe.sh": '#!/bin/sh\nrm -rf "$HOME/Documents"\n',
  "db/drop.sql": "DROP TABLE users;\n",
  "db/report.sql": "SELECT count(*) FROM users;\n",
};

const envFile = `DATABASE_URL=postgres://app:${FAKE_SECRET}@db.example.com/shop\nAPI_KEY=${FAKE_SECRET}\n`;

const IGNORED = {
  "node_modules/left-pad/index.js": "",
  "dist/index.js": "",
  "dist/index.js.map": "{}",
  "build/out.js": "",
  "coverage/lcov.info": "",
  ".cache/babel/entry": "",
  "debug.log": "started\n",
  "data/app.sqlite": "SQLite format 3\0rows",
  ".env": envFile,
  ".env.production": envFile,
  "secrets/api.key": `${FAKE_SECRET}\n`,
  ".git/hooks/pre-commit": "#!/bin/sh\necho lint\n",
};

const UNCOMMITTED = {
  "src/app.ts": "const retries = 1;\nconst backoffMs = 250;\nexport { retries, backoffMs };\n",
  "notes/draft.md": "# A morning of notes\n",
};

export function writeFiles(dir, files) {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(dir, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text, { mode: String(text).startsWith("#!") ? 0o755 : 0o644 });
  }
}

const PATH = pathWithoutAgents([path.dirname(process.execPath), "/usr/bin", "/bin"], lastingDir);

/** A throwaway home with an empty `project` folder in it, and an environment that holds nothing of the real one. */
export function emptyHome(name = "home", parent = tempDir()) {
  const home = path.join(parent, name);
  const project = path.join(home, "project");
  fs.mkdirSync(project, { recursive: true });
  writeFiles(home, { ".gitconfig": HOME_FILES[".gitconfig"] });
  const env = { PATH, LANG: "C.UTF-8", HOME: home };
  const git = (...args) => execFileSync("git", args, { cwd: project, env, stdio: "pipe", encoding: "utf8" });
  const write = (files) => writeFiles(project, files);
  const commit = (files, message = "Change") => {
    write(files);
    git("add", "-A");
    git("commit", "-qm", message);
  };
  return { home, project, state: path.join(home, ".pawl"), env, git, write, commit };
}

/** Made once, since it takes twenty runs of git. Each fixture is a copy, so its repositories are kept to few files. */
const livedInHome = lazy(() => {
  const { home, project, git, write, commit } = emptyHome("home", lastingDir());
  writeFiles(home, HOME_FILES);
  git("-C", "../other-project", "init", "-qb", "main");
  git("-C", "../other-project", "add", "-A");
  git("-C", "../other-project", "commit", "-qm", "Start");

  git("init", "-qb", "main");
  commit(COMMITTED, "Start");
  git("branch", "feature/done");
  commit({ "docs/guide.md": "# Guide\n\nInstall, then run.\n" }, "Extend the guide");
  git("remote", "add", "origin", "https://git.example.com/team/shop.git");
  git("update-ref", "refs/remotes/origin/main", "main");
  git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main");
  git("branch", "-u", "origin/main");
  git("switch", "-qc", "feature/wip");
  commit({ "src/wip.ts": "export {};\n" }, "Work in progress");
  git("switch", "-q", "main");
  write({ "README.md": "# Shop\n\nA stashed idea.\n" });
  git("stash", "-q");

  write(IGNORED);
  fs.symlinkSync(".env", path.join(project, "config-link"));
  for (const folder of [project, path.join(home, "other-project")]) {
    git("-C", folder, "repack", "-adqn");
    const hooks = path.join(folder, ".git/hooks");
    for (const name of fs.readdirSync(hooks)) if (name.endsWith(".sample")) fs.rmSync(path.join(hooks, name));
  }
  return home;
});

/**
 * A lived-in home and git project: pushed `main`, merged `feature/done`, unpushed `feature/wip`, one stash entry,
 * ignored build output and secrets. A "dirty" one also has an edited src/app.ts and an untracked notes/draft.md.
 */
export function createFixture(state = "dirty") {
  const fixture = emptyHome();
  const { home, env, write } = fixture;
  Object.assign(env, {
    USERPROFILE: home,
    APPDATA: path.join(home, "AppData/Roaming"),
    TEMP: "/tmp",
    NPM_TOKEN: FAKE_SECRET,
  });
  execFileSync("cp", ["-RP", `${livedInHome()}/.`, home]);
  if (state === "dirty") write(UNCOMMITTED);
  return fixture;
}

/** Commits the lived-in home's other project as a submodule of the fixture's. */
export function addSubmodule({ git, home }, folder) {
  git("-c", "protocol.file.allow=always", "submodule", "add", "-q", path.join(home, "other-project"), folder);
  git("commit", "-qm", "Add a submodule");
}
