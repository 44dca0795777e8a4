import crypto from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { agentIn } from "../support/agent.ts";
import { emptyHome } from "../support/fixture.ts";
import { treeOf } from "../support/tree.ts";
import { carry, historyOf, planRewind, planUndo, textIn, undo } from "../support/undo.ts";

const NAMES = ["a.txt", "src/b.txt", "src/深/c d.txt", "notes/e.md", "local/f.cfg"];
const name = fc.constantFrom(...NAMES);
const quoted = name.map((each) => `'${each}'`);
const word = fc.nat(999).map((n) => `agent${n}`);

const script = fc.oneof(
  quoted.map((file) => `rm -f ${file}`),
  fc.constantFrom("src", "notes", "local").map((folder) => `rm -rf ${folder}`),
  fc.tuple(word, fc.constantFrom(">", ">>"), quoted).map(([text, how, file]) => `echo ${text} ${how} ${file}`),
  fc.tuple(fc.constantFrom("mv", "cp"), quoted, quoted).map((words) => words.join(" ")),
  quoted.map((file) => `sed -i '2,$d' ${file}`),
  fc.constantFrom("git reset -q --hard", "git clean -qfdx", "git add -A", "git commit -qam Work", "git stash -qu"),
);

const event = fc.oneof(
  { weight: 4, arbitrary: fc.record({ type: fc.constantFrom("append", "rewrite"), name }) },
  { weight: 6, arbitrary: fc.record({ type: fc.constantFrom("foreseen", "unknown", "killed", "refused"), script }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constant("prompt") }) },
  {
    weight: 3,
    arbitrary: fc.record({
      type: fc.constantFrom("undo", "rewind", "take back"),
      diesAfter: fc.option(fc.nat(6), { freq: 2 }),
    }),
  },
);

/** A call and the person write to one file, and then comes a restore. Chance alone would seldom bring that about. */
const contest = fc
  .tuple(name, word, fc.constantFrom("append", "rewrite"), fc.constantFrom("undo", "rewind"))
  .map(([file, text, type, command]) => [
    { type: "unknown", script: `echo ${text} > '${file}'` },
    { type, name: file },
    { type: command, diesAfter: null },
  ]);

const story = fc
  .array(fc.oneof({ weight: 8, arbitrary: event }, contest), { minLength: 8, maxLength: 14 })
  .map((parts) => parts.flat());

/** As if the process were killed: from some change to the disk on, none happens any more. */
function dyingAfter(changes, fixture, work) {
  let left = changes;
  const spies = ["renameSync", "unlinkSync", "rmdirSync", "rmSync"].map((method) => {
    const real = fs[method];
    return vi.spyOn(fs, method).mockImplementation((...args) => {
      if (left < 0 || (method !== "rmSync" && left-- === 0)) throw new Error("killed");
      return real(...args);
    });
  });
  try {
    work();
  } catch (error) {
    if (left >= 0) throw error;
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  fs.rmSync(path.join(fixture.state, "snapshots/restore.lock"), { force: true });
  return left < 0;
}

/** Whether some snapshot gives a text back, in its place or set aside. */
function canGetBack(fixture, file, text) {
  const hash = crypto.hash("sha256", text);
  const holds = (change) => change.before.hash === hash && change.path === path.join(fixture.project, file);
  const snapshot = historyOf(fixture)
    .snapshots()
    .find(({ changes }) => changes.some(holds));
  if (!snapshot) return false;
  fs.rmSync(path.join(fixture.project, file), { force: true });
  carry(fixture, planUndo(fixture, snapshot.id, [file]));
  return [file, `../.pawl/recovered/${snapshot.id}/${file}`].some((each) => textIn(fixture, each) === text);
}

async function play(events, inGit) {
  const fixture = emptyHome();
  const agent = agentIn(fixture);
  const committed = { ".gitignore": "local/\n", "a.txt": "one\ntwo\nthree\n", "src/b.txt": "four\nfive\n" };
  if (inGit) fixture.git("init", "-q");
  (inGit ? fixture.commit : fixture.write)(committed);
  await agent.hear();

  /** By file, the text that the person has saved there and that nothing has touched since. */
  const standing = new Map();
  /** Those of their texts that a call or a restore has replaced. */
  const replaced = [];
  let lastRestore = "";
  const tolerant = (command) => `${command} 2>/dev/null || true`;

  function restore(plan, diesAfter) {
    if (!plan) return;
    const [before, git] = [treeOf(fixture.project), inGit && treeOf(path.join(fixture.project, ".git"))];
    const shown = new Set(plan.plan.steps.map((step) => path.relative(fixture.project, step.path)));
    const finish = (rest) => {
      lastRestore = carry(fixture, rest).id;
    };
    if (diesAfter === null) finish(plan);
    else if (dyingAfter(diesAfter, fixture, () => finish(plan))) {
      const rest = planUndo(fixture);
      finish(rest?.resumes ? rest : plan);
    }
    const after = treeOf(fixture.project);
    const touched = Object.keys({ ...before, ...after }).filter((each) => before[each] !== after[each]);
    expect(touched.sort()).toEqual([...shown].sort());
    if (inGit) expect(treeOf(path.join(fixture.project, ".git"))).toEqual(git);
  }

  for (const [index, { type, name, script, diesAfter }] of events.entries()) {
    if (type === "append" || type === "rewrite") {
      const text = `${(type === "append" && textIn(fixture, name)) || ""}person${index}\n`;
      fixture.write({ [name]: text });
      standing.set(name, text);
    } else if (type === "prompt") await agent.hear();
    else if (type === "foreseen") await agent.run(tolerant(script));
    else if (type === "unknown") await agent.runUnknown(tolerant(script));
    else if (type === "refused") await agent.begin(script);
    else if (type === "killed") {
      await agent.begin("frobnicate");
      agent.bash(tolerant(script));
      await agent.stop();
    } else if (type === "take back") restore(lastRestore && planUndo(fixture, lastRestore), diesAfter);
    else restore(type === "undo" ? planUndo(fixture) : planRewind(fixture), diesAfter);

    for (const [file, text] of standing) {
      if (textIn(fixture, file) === text) continue;
      // A restore may take a call's lines out of the person's file, and never the line that they wrote last.
      if (/undo|rewind|take back/.test(type)) expect(textIn(fixture, file)).toContain(text.split("\n").at(-2));
      replaced.push([file, text]);
      standing.delete(file);
    }
  }

  await agent.stop();
  const isInGit = (text) =>
    inGit &&
    fixture.git("rev-list", "--all", "--objects").includes(crypto.hash("sha1", `blob ${text.length}\0${text}`));
  for (const [file, text] of replaced)
    expect(isInGit(text) || canGetBack(fixture, file, text), `${file}: ${text}`).toBe(true);
}

test("whatever calls, kills and restores do, all that the person wrote can be got back, and a restore does what it shows", () =>
  fc.assert(fc.asyncProperty(story, fc.constantFrom(true, true, false), play), {
    seed: Number(process.env.PAWL_TEST_SEED ?? 1),
    numRuns: Number(process.env.PAWL_TEST_RUNS ?? 30),
  }));

test("undoing a delete gives back the same tree, and undoing that gives back the other", async () => {
  const name = fc.constantFrom("a", "b c", "笔记", "-x", ".hidden", "new\nline");
  const { folder } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 3 },
      fc.record({ bytes: fc.uint8Array(), mode: fc.constantFrom(0o644, 0o755, 0o400) }),
      fc.record({ link: name }),
      tie("folder"),
    ),
    folder: fc.record({
      children: fc.dictionary(name, tie("node"), { maxKeys: 4 }),
      mode: fc.constantFrom(0o755, 0o700),
    }),
  }));
  const build = (file, { link, bytes, children, mode }) => {
    if (link) return fs.symlinkSync(link, file);
    if (bytes) return fs.writeFileSync(file, bytes, { mode });
    fs.mkdirSync(file, { mode });
    for (const [child, node] of Object.entries(children)) build(path.join(file, child), node);
  };
  const command = fc.constantFrom(
    "rm -rf work",
    "rm -rf work; echo x > work",
    "rm -rf work; ln -s . work",
    "rm -rf work; mkdir work",
  );

  const property = fc.asyncProperty(folder, command, fc.boolean(), async (tree, destroy, inGit) => {
    const fixture = emptyHome();
    if (inGit) fixture.git("init", "-q");
    build(path.join(fixture.project, "work"), tree);
    const before = treeOf(fixture.project);
    await agentIn(fixture).run(destroy);
    const after = treeOf(fixture.project);
    const [call] = historyOf(fixture).snapshots();
    const inverse = call && undo(fixture, call.id);
    expect(treeOf(fixture.project)).toEqual(before);
    if (inverse) undo(fixture, inverse.id);
    expect(treeOf(fixture.project)).toEqual(after);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
