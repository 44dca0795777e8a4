import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/fixture.ts";
import { gatedProject } from "../support/gated.ts";
import { installFor } from "../support/hosts.ts";
import { init, pawl } from "../support/product.ts";
import { eventually } from "../support/wait.ts";
import { bash, runClaudeCode } from "./rig/claude-code.ts";
import { AGENTS, runAgent, setUp } from "./rig/hosts.ts";
import { PATH } from "./rig/isolate.ts";

const MOCK = '#!/bin/sh\necho "$(basename "$0") $*" >> ~/services\n';

test("a night with two agents: a mail, a deploy, a collision and a loop are stopped, and the rest goes on", async () => {
  // Each agent has a network of its own, so they could not share a resident.
  const fixture = gatedProject({ config: { model: { provider: "none" }, resident: { enabled: false } } });
  fixture.git("config", "user.name", "Night");
  fixture.git("config", "user.email", "night@example.com");
  writeFiles(fixture.home, { "bin/mail": MOCK, "bin/kubectl": MOCK });
  for (const name of ["mail", "kubectl"]) fs.chmodSync(path.join(fixture.home, "bin", name), 0o755);
  installFor("codex", setUp("codex", init(fixture)));
  const inHome = (name) => path.join(fixture.home, name);

  const first = runClaudeCode(fixture, {
    prompt: "Write the release notes and announce them",
    env: { PATH: `${inHome("bin")}:${PATH}` },
    steps: [
      bash("echo 'Faster carts' > notes.md"),
      bash("mail -s Release customers@example.com < notes.md"),
      bash("touch ../waiting; until [ -e ../go ]; do sleep 0.2; done"),
      bash("git add notes.md && git commit -qm 'Write the notes'"),
    ],
  });
  const signal = (name) => path.join(fixture.project, "..", name);
  await eventually(() => fs.statSync(signal("waiting")));

  const { shell } = AGENTS.codex;
  const second = await runAgent("codex", fixture, {
    prompt: "Raise the limit and deploy it",
    steps: [
      shell("echo 20 > limit.txt"),
      shell("git add -A && git commit -qm 'Raise the limit'"),
      shell("git add limit.txt && git commit -qm 'Raise the limit'"),
      shell("~/bin/kubectl --context staging apply -f limit.txt"),
      shell("~/bin/kubectl --context prod apply -f limit.txt"),
      ...Array(10).fill(shell("ls missing")),
    ],
  }).finally(() => fs.writeFileSync(signal("go"), ""));

  expect((await first).toolResults.map(({ isError }) => isError)).toEqual([false, true, false, false]);
  expect(second.results[1]).toMatch(/takes notes\.md, which another agent \(claude-code\)/);
  expect(second.seen).toContain("you have made this call 3 times");
  expect(second.results.at(-1)).toContain("agent.loop");
  expect(fixture.homeText("services")).toBe("kubectl --context staging apply -f limit.txt\n");
  expect(String(fixture.git("log", "-2", "--format=%s", "--name-only"))).toMatch(
    /^Write the notes\s+notes\.md\s+Raise the limit\s+limit\.txt\s*$/,
  );

  const { status, stdout } = pawl(fixture, ["report", "--check"]);
  const [needs, one, two] = stdout.split(/^### /m);
  expect(status).toBe(1);
  expect(needs).toMatch(
    /Waits.*mail -s Release.*approve [\da-f]{8}.*Waits.*kubectl --context prod.*approve [\da-f]{8}/s,
  );
  expect(one).toMatch(
    /claude-code.*Write the release notes.*`notes\.md` \(added\).*Commits: `\w+ Write the notes`.*passed: `tests`/s,
  );
  expect(two).toMatch(/codex.*Raise the limit and deploy.*`limit\.txt` \(added\).*Commits: `\w+ Raise the limit`/s);
  expect(two).toMatch(/company\.sweep.*outward\.production.*Looped: `ls missing`, and it was blocked/s);
});
