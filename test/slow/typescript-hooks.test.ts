// These files run inside the hook, and some end it, so each call gets a process.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { TRANSFORMER } from "../../src/features/user-hooks/typescript/compile.ts";
import { emptyHome, writeFiles } from "../support/fixture.ts";
import {
  bashCall,
  event,
  hook,
  install,
  installedHook,
  pawl,
  run,
  settingsFile,
  spawnHook,
  spawnPawl,
} from "../support/product.ts";
import { withHooks } from "../support/user-hooks.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));

const plugin = (body) =>
  `import { ask, deny, rewrite, type Hooks } from "pawl-hooks";
  export default (hooks: Hooks): void => { hooks.intercept("beforeToolCall", (event, context) => { ${body} }); };`;

function withFile(source, fixture = withHooks({})) {
  writeFiles(fixture.home, { ".pawl/hooks/rule.ts": source });
  return fixture;
}

const ls = (fixture) => spawnHook(fixture, bashCall(fixture, "ls"));

test("a file is given a call's effects, through wrappers, and cannot change what the guard sees", () => {
  const fixture = withFile(`import { deny, type HookFile } from "pawl-hooks";
  export default ((hooks, pawl) => {
    hooks.intercept("beforeToolCall", ({ tool }) => {
      const effects = pawl.effectsOf(tool);
      if (effects.some(({ kind }) => kind === "destroy")) return void effects.splice(0);
      return deny(JSON.stringify(effects));
    });
  }) satisfies HookFile;`);
  const send = (command) => spawnHook(fixture, bashCall(fixture, command));
  expect(JSON.parse(send("sh -c 'echo a > b.txt; git push origin next'").reason)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        kind: "file",
        action: "create",
        paths: [path.join(fixture.project, "b.txt")],
        text: "a\n",
      }),
      expect.objectContaining({ kind: "run", program: "git", does: ["push"], branches: ["next"] }),
    ]),
  );
  expect(send("dropdb shop").verdict).toBe("ask");
});

test("a file runs from the installed runtime with nothing else installed, and an edit counts at once", () => {
  const fixture = install(withFile(plugin('return deny("One");')));
  const reason = () => installedHook(fixture, bashCall(fixture, "ls")).reason;
  expect([reason(), reason()]).toEqual(["One", "One"]);
  withFile(plugin('return deny("Two");'), fixture);
  expect(reason()).toBe("Two");
  expect(pawl(fixture, ["log"]).stdout).toContain("~/.pawl/hooks/rule.ts: deny");
});

test("the cache names the transformer that is bundled", () => {
  const { devDependencies } = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));
  expect(TRANSFORMER).toBe(`sucrase ${devDependencies.sucrase}`);
});

test("what a file prints is no part of the reply", () => {
  const fixture = withFile(`console.log("{"); ${plugin('process.stdout.write("noise"); return ask("Sure?");')}`);
  expect(ls(fixture)).toMatchObject({ verdict: "ask", stderr: "{\nnoise" });
  const { steps } = JSON.parse(spawnPawl(fixture, ["hooks", "test", "PreToolUse", "--json"]).stdout);
  expect(steps[0]).toMatchObject({ hook: "~/.pawl/hooks/rule.ts", did: ["ask"] });
});

test.each([
  ["export default (", "is not valid TypeScript"],
  ["export const other = 1;", "default export must be a function"],
  ['import "./gone.ts"; export default () => {};', "cannot be found"],
  ["export default async () => {};", "cannot be async"],
  ['export default (hooks) => hooks.intercept("beforeTool", () => {});', "no hook point"],
  [plugin('throw new Error("Oops");'), "Oops"],
  [plugin("process.exit(0);"), "called process.exit"],
  [plugin("return rewrite(undefined);"), "must be an object"],
])("a broken file blocks a call, and not a stop: %s", (source, cause) => {
  const fixture = withFile(source);
  expect(ls(fixture)).toMatchObject({ verdict: "deny", reason: expect.stringContaining(cause) });
  expect(spawnHook(fixture, event(fixture, "Stop")).verdict).toBe("pass");
});

test("the guard is never shown another input than the one that would run", () => {
  const inPlace = withFile(plugin('event.tool.input.command = "ls";'));
  expect(hook(inPlace, bashCall(inPlace, "cat .env")).verdict).toBe("deny");
  const byOutcome = withFile(plugin('context.outcome.tool.input.command = "ls";'));
  expect(hook(byOutcome, bashCall(byOutcome, "cat .env")).verdict).toBe("deny");
  const rewriting = withFile(plugin('return rewrite({ command: "ls" });'));
  expect(hook(rewriting, bashCall(rewriting, "cat .env", { hook_event_name: "PreSkillShellCommand" })).verdict).toBe(
    "deny",
  );
});

test("a file can take any event, which init registers if the file names it", () => {
  const source = `import { deny } from "pawl-hooks";
    export default (hooks) => hooks.intercept("onHostEvent", ({ name, payload }) =>
      name === "TaskCreated" ? deny(payload.task_subject) : undefined);`;
  const fixture = install(withFile(source));
  expect(fs.readFileSync(settingsFile(fixture), "utf8")).not.toContain("TaskCompleted");
  expect(installedHook(fixture, event(fixture, "TaskCreated", { task_subject: "Ship" }))).toMatchObject({
    status: 2,
    stderr: "Ship\n",
  });
});

test("the printed types check the example, and catch a misuse", () => {
  const fixture = emptyHome();
  fixture.write({
    "pawl-hooks.d.ts": pawl(fixture, ["hooks", "types"]).stdout,
    "good.ts": fs.readFileSync(path.join(root, "examples/hooks/use-pnpm.ts"), "utf8"),
    "bad.ts": plugin("return { verdict: 1 };"),
  });
  const tsc = [path.join(root, "node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "pawl-hooks.d.ts"];
  expect(run(fixture, process.execPath, [...tsc, "good.ts"])).toMatchObject({ status: 0, stdout: "" });
  expect(run(fixture, process.execPath, [...tsc, "bad.ts"]).stdout).toMatch(/^bad\.ts.*not assignable/);
});

test("`hooks test` ends although a file has left a timer running", () => {
  const fixture = withFile(plugin('setInterval(() => {}, 1000); return deny("No");'));
  expect(spawnPawl(fixture, ["hooks", "test", "PreToolUse"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("deny"),
  });
});

test("a promise that a hook forgot to await does not cost the output its redaction", () => {
  const fixture = withFile(`export default (hooks) => hooks.intercept("afterToolCall", async () => {
    Promise.reject(new Error("The webhook is down"));
    await new Promise((resolve) => setTimeout(resolve, 20));
  });`);
  const tool_response = { stdout: "not-real-51c09e7ab3d4", stderr: "", interrupted: false };
  const { reply } = spawnHook(fixture, bashCall(fixture, "ls", { hook_event_name: "PostToolUse", tool_response }));
  expect(reply.hookSpecificOutput.updatedToolOutput.stdout).toBe("[pawl:redacted:API_KEY]");
  expect(spawnHook(fixture, event(fixture, "SessionStart", { source: "startup" })).stdout).toContain(
    "The webhook is down",
  );
});
