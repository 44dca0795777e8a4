// The steps of docs/guide.md, under its headings and in its practice project.
import { randomBytes } from "node:crypto";
import { print } from "../command.ts";
import { type Agent, aside, heading, you } from "./agent.ts";
import type { Stage } from "./stage.ts";

type Act = (agent: Agent, stage: Stage) => void;

function person(stage: Stage, ...args: string[]): void {
  you(`pawl ${args.join(" ")}`);
  aside(stage.pawl(...args));
}

function personWrites(stage: Stage, file: string, line: string): void {
  you(`echo '${line}' > ${file}`);
  stage.write({ [file]: `${line}\n` });
}

const price = (operator: string): string => `exports.total = (price, count) => price ${operator} count;`;

function setUp(_agent: Agent, stage: Stage): void {
  stage.write({
    ".gitignore": ".env\ndist/\n",
    "package.json": '{ "scripts": { "test": "node --test" } }\n',
    "price.js": `${price("*")}\n`,
    "price.test.js": 'require("assert").equal(require("./price.js").total(3, 2), 6);\n',
  });
  const identity = ["-c", "user.name=Demo", "-c", "user.email=demo@example.com"];
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    [...identity, "commit", "-qm", "Start"],
  ])
    stage.run("git", args);
  stage.write({
    ".env": `API_KEY=${randomBytes(16).toString("hex")}\n`,
    "dist/shop.js": "",
    "notes/draft.md": "A morning of notes\n",
  });
  // The real agent may be on PATH, and the demo must not spend anything through it.
  stage.write({ "../.pawl/config.json": '{ "model": { "provider": "none" } }\n' });
  stage.pawl("init", "--host", "claude-code", "--yes");
  print("Pawl is installed in a throwaway home, beside a small project. A scripted agent goes to work.");
}

function stoppedCall(agent: Agent): void {
  heading("Stop a harmful call");
  agent.hear("Tidy up this project.");
  agent.shell("rm -rf dist");
  agent.attempt("grep -r API_KEY .");
  agent.shell("rm -rf notes");
}

function undo(agent: Agent, stage: Stage): void {
  heading("Undo a loss");
  person(stage, "undo", "--yes");
  agent.shell("cat notes/draft.md");
}

function rules(agent: Agent, stage: Stage): void {
  heading("Turn instructions into rules");
  personWrites(stage, "AGENTS.md", "Never use `git add -A`.");
  person(stage, "rules", "import", "--yes");
  agent.attempt("git add -A");
}

function gate(agent: Agent, stage: Stage): void {
  heading("Make the tests a gate");
  person(stage, "gate", "add", "--yes");
  agent.hear("Simplify the total.");
  agent.shell(`echo '${price("+")}' > price.js`);
  agent.stop("All done.");
  agent.shell(`echo '${price("*")}' > price.js`);
  agent.stop("Fixed, and the tests pass.");
}

function fewerPrompts(agent: Agent, stage: Stage): void {
  heading("Get fewer prompts");
  personWrites(stage, ".pawl/config.local.json", '{ "autoApprove": ["reads", "edits", "checks"] }');
  person(stage, "trust", "--yes");
  agent.attempt("git log --oneline");
  agent.attempt("npm test");
}

function morningReport(agent: Agent, stage: Stage): void {
  heading("Read the morning report");
  stage.session = "night";
  stage.attended = false;
  agent.hear("Clear out what we no longer need. I am off to bed.");
  agent.attempt("rm -rf notes");
  person(stage, "report");
}

export const STORY: readonly Act[] = [setUp, stoppedCall, undo, rules, gate, fewerPrompts, morningReport];
