// A repository that has Pawl among its dependencies and has registered it, and the teammates who clone it.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { lazy } from "../../src/system/values.ts";
import { emptyHome, FAKE_SECRET } from "./fixture.ts";
import { npm } from "./npm.ts";
import { root } from "./package.ts";
import { dist, interpret, run } from "./product.ts";
import { lastingDir } from "./temp.ts";

/** The build under test, as npm packs it. */
const tarball = lazy(() => {
  const folder = lastingDir();
  fs.cpSync(dist, path.join(folder, "package/dist"), { recursive: true });
  fs.copyFileSync(path.join(root, "package.json"), path.join(folder, "package/package.json"));
  execFileSync("tar", ["-czf", "pawl-hooks.tgz", "package"], { cwd: folder });
  return fs.readFileSync(path.join(folder, "pawl-hooks.tgz"));
});

export const TEAM_CONFIG = {
  rules: { commands: [{ program: "make", args: ["deploy"], verdict: "deny" }] },
  gates: [{ name: "tests", run: "test ! -e broken" }],
};

/** Runs the command that npm has installed in the project. */
export const localPawl = (fixture, args, options) =>
  run(fixture, path.join(options?.cwd ?? fixture.project, "node_modules/.bin/pawl"), args, options);

/** A project with Pawl installed as a dev dependency in `folder`, and not yet registered. */
export function withDependency(fixture, folder = ".") {
  fixture.git("init", "-qb", "main");
  fixture.write({
    ".gitignore": ".env\nnode_modules/\n",
    [`${folder}/package.json`]: '{ "name": "shop", "private": true }\n',
    [`${folder}/vendor/pawl-hooks.tgz`]: tarball(),
  });
  npm(path.join(fixture.project, folder), "install", "--save-dev", "--offline", "./vendor/pawl-hooks.tgz");
  return fixture;
}

const origin = lazy(() => {
  const author = withDependency(emptyHome("author", lastingDir()));
  const { status, stdout, stderr } = localPawl(author, ["init", "--project", "--yes"]);
  if (status !== 0) throw new Error(`pawl init --project failed:\n${stdout}${stderr}`);
  author.commit({ ".pawl/config.json": JSON.stringify(TEAM_CONFIG), "src/app.js": "" }, "Guard the team");
  return author.project;
});

/** A fresh clone, with a secret in it, in a home that has never seen Pawl. */
export function cloned(fixture = emptyHome()) {
  fixture.git("clone", "-q", origin(), ".");
  fixture.write({ ".env": `API_KEY=${FAKE_SECRET}\n` });
  return fixture;
}

export function npmCi(fixture) {
  npm(fixture.project, "ci", "--offline");
  return fixture;
}

/** Sends a payload to every hook in these settings files, from the home folder, as Claude Code does. Returns their results. */
export function sendToAll(fixture, payload, { files = [".claude", "project/.claude"], env, cwd } = {}) {
  return files
    .map((folder) => path.join(fixture.home, folder, "settings.json"))
    .filter((file) => fs.existsSync(file))
    .flatMap((file) => JSON.parse(fs.readFileSync(file, "utf8")).hooks?.[payload.hook_event_name] ?? [])
    .flatMap(({ hooks }) => hooks)
    .map(({ command }) => {
      const options = { input: JSON.stringify(payload), cwd, env: { CLAUDE_PROJECT_DIR: fixture.project, ...env } };
      return interpret(run(fixture, "/bin/sh", ["-c", command], options));
    });
}
