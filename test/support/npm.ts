// For tests that have npm build and install the package, outside the checkout and from its cache where it can.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { emptyHome } from "./fixture.ts";
import { root } from "./package.ts";

const ABOUT_THIS_CHECKOUT = /^npm_(?:package|lifecycle|config_local_prefix)|^NODE_ENV$/;

/** npm alone gets the real environment, for its registry and cache. */
export const npmEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !ABOUT_THIS_CHECKOUT.test(name))),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_fund: "false",
};

export const npm = (cwd, ...args) => execFileSync("npm", args, { cwd, env: npmEnv, stdio: "pipe" });

/** Makes a repository of the working tree as it is now, with no build output, and returns its folder. */
export function repositoryOfSource() {
  const source = emptyHome();
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  for (const name of execFileSync("git", list, { cwd: root, encoding: "utf8" }).split("\0")) {
    if (name && fs.existsSync(path.join(root, name))) fs.cpSync(path.join(root, name), path.join(source.project, name));
  }
  source.git("init", "-q");
  source.commit({});
  return source.project;
}
