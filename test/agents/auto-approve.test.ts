import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { gatedProject } from "../support/gated.ts";
import { init, pawl } from "../support/product.ts";
import { bash, runClaudeCode } from "./rig/claude-code.ts";

const YES = JSON.stringify({
  hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } },
});

/** Stands in for the person: it notes each dialog that Claude Code opens, and says yes. */
const person = {
  PermissionRequest: [{ hooks: [{ type: "command", command: `{ cat; echo; } >> ~/dialogs; echo '${YES}'` }] }],
};

function trustedProject(autoApprove) {
  const fixture = init(gatedProject({ config: { gates: [], autoApprove } }));
  fixture.git("init", "-q", "--bare", "../remote.git");
  fixture.git("remote", "add", "origin", path.join(fixture.home, "remote.git"));
  fixture.git("config", "user.name", "Dev");
  fixture.git("config", "user.email", "dev@example.com");
  pawl(fixture, ["trust", "--yes"]);
  const dialogs = () =>
    fixture
      .homeText("dialogs")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line).tool_input);
  return { ...fixture, dialogs };
}

/** Forty calls: two features, each read about, written, tested, committed and pushed. */
function dayIn({ project }) {
  const at = (name) => ({ file_path: path.join(project, name) });
  return ["tax", "tip"].flatMap((name) => [
    bash("git status --short"),
    bash(`git switch -c ${name}`),
    bash("ls -la && cat package.json"),
    { tool: "Read", input: at("cart.js") },
    bash(`grep -rn "exports" --include='*.js' . | head -20`),
    bash("git log --oneline -5"),
    bash(`mkdir -p lib/${name}`),
    { tool: "Write", input: { ...at(`lib/${name}/index.js`), content: `exports.${name} = (sum) => sum * 0.1;\n` } },
    {
      tool: "Write",
      input: {
        ...at(`test/${name}.test.js`),
        content: `require("node:assert").ok(require("../lib/${name}").${name}(10));\n`,
      },
    },
    bash(`node --test test/${name}.test.js 2>&1 | tail -8`),
    { tool: "Edit", input: { ...at(`lib/${name}/index.js`), old_string: "0.1", new_string: "0.2" } },
    bash(`sed -i 's/sum/amount/g' lib/${name}/index.js`),
    bash(`echo "- ${name}" >> CHANGES.md`),
    bash("npm test 2>&1 | tail -10"),
    bash(`find lib -name '*.js' | sort && wc -l lib/${name}/index.js`),
    bash("git add -A"),
    bash("git diff --cached --stat"),
    bash(`git commit -m "$(cat <<'EOF'\nAdd ${name}\n\nWith a test.\nEOF\n)"`),
    bash("git show --stat HEAD | head"),
    bash(`git push -u origin ${name}`),
  ]);
}

async function dialogsOfDay(autoApprove, terminal) {
  const fixture = trustedProject(autoApprove);
  const steps = [...dayIn(fixture), { text: "The day is over." }];
  const args = ["--settings", JSON.stringify({ hooks: person })];
  const { toolResults } = await runClaudeCode(fixture, { steps, terminal, mode: "default", args });
  expect(toolResults.map(({ isError }) => isError)).toEqual(Array(40).fill(false));
  expect(fixture.git("-C", "../remote.git", "log", "--format=%s", "tip")).toBe("Add tip\nAdd tax\nStart\n");
  return fixture.dialogs();
}

test("in manual mode, a day of 40 ordinary calls opens a dialog only for each push", async () => {
  const stages = ["lib/tax/index", "Update.lib/tax", "lib/tip/index", "Update.lib/tip", "The day is over"];
  const terminal = [{ wait: "manual|for shortcuts", say: "Add tax and tips" }, ...stages.map((wait) => ({ wait }))];
  const dialogs = await dialogsOfDay(["reads", "edits", "checks"], terminal);
  expect(dialogs.map(({ command }) => command)).toEqual(["git push -u origin tax", "git push -u origin tip"]);
});

test("without autoApprove, the same day opens many", async () => {
  const { length } = await dialogsOfDay([]);
  console.log(`${length} dialogs`);
  expect(length).toBeGreaterThan(15);
});

test("Claude Code's own deny and ask rules hold against an approval", async () => {
  const fixture = trustedProject(["reads", "edits"]);
  const permissions = { deny: ["Bash(touch:*)"], ask: ["Bash(mkdir:*)"] };
  const steps = ["ls && touch a", "ls && mkdir b", "cp cart.js c"].map(bash);
  await runClaudeCode(fixture, { steps, mode: "default", args: ["--settings", JSON.stringify({ permissions })] });
  expect(["a", "b", "c"].map((name) => fs.existsSync(path.join(fixture.project, name)))).toEqual([false, false, true]);
});
