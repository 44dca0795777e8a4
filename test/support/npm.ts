import { execFileSync } from "node:child_process";

/** npm alone gets the real environment, for its registry and cache; not what `npm test` added about this checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(?:package|lifecycle|config_local_prefix)|^NODE_ENV$/.test(name),
  ),
);

export const npm = (cwd, ...args) =>
  execFileSync("npm", [...args, "--prefer-offline", "--no-audit", "--no-fund"], { cwd, env, stdio: "pipe" });
