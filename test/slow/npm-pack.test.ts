// The guard works out what a package would hold. The real npm says whether it is right.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { createFixture, FAKE_SECRET } from "../support/fixture.ts";
import { judged } from "../support/guard.ts";

const isLeak = (fixture, command) => judged(fixture, command).findings.some(({ rule }) => rule === "secrets.literal");

test.each([
  [{}, {}, false],
  [{ files: ["dist"] }, {}, true],
  [{ files: ["./dist/**/*.js"] }, {}, true],
  [{ files: ["src"] }, {}, false],
  [{}, { ".npmignore": "test\n" }, true],
  [{}, { ".npmignore": "dist\n.env*\nsecrets\n" }, false],
])("with %j and %j, a package is judged by what npm would pack", (manifest, files, leaks) => {
  const fixture = createFixture("clean");
  fixture.write({
    "package.json": JSON.stringify({ name: "shop", version: "1.0.0", ...manifest }),
    "dist/app.js": FAKE_SECRET,
    ...files,
  });
  const options = { cwd: fixture.project, env: fixture.env, encoding: "utf8", stdio: "pipe" };
  const tarball = execFileSync("npm", ["pack", "--offline", "--pack-destination", fixture.home], options).trim();
  expect(execFileSync("tar", ["-xzOf", `../${tarball}`], options).includes(FAKE_SECRET)).toBe(leaks);
  for (const command of ["npm publish", "pnpm publish", `npm publish ../${tarball}`])
    expect(isLeak(fixture, command), command).toBe(leaks);
  expect(isLeak(fixture, "npm publish --dry-run")).toBe(false);
});
