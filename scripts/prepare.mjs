// What npm runs after it has installed the dependencies, and before it packs. It builds `dist/`.
import fs from "node:fs";

// For `npm install --global <git URL>`, npm runs this in a clone without installing that clone's dependencies.
if (process.env.npm_config_global === "true" && !fs.existsSync(new URL("../node_modules/esbuild", import.meta.url))) {
  console.error(`npm cannot build Pawl during a global install. Pack it first, from a git URL or in a clone after \`npm ci\`:
  npm pack [git URL]
  npm install --global ./pawl-hooks-*.tgz`);
  process.exit(1);
}

await import("./build.mjs");
