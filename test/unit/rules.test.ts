import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { reasonFor } from "../../src/assess/message.ts";
import { RULES } from "../../src/assess/rules/index.ts";
import { FAMILIES } from "../../src/effects/programs/index.ts";
import { shellQuote } from "../../src/system/text.ts";
import { createFixture, FAKE_SECRET, writeFiles } from "../support/fixture.ts";
import { contextOf, judged, powershell, shareOf, unchanging, verdictTable } from "../support/guard.ts";

const fixture = createFixture();
const guard = unchanging(fixture);
const rulesFor = (what) => guard.judged(what).findings.map(({ rule }) => rule);

/** These depend on config, on other agents or on another feature's state, and are tested with it. */
const TESTED_ELSEWHERE = /^(?:custom\.|undo\.|company\.|agent\.|secrets\.(?:placeholder|prompt)$)/;

describe.each(RULES.filter(({ id }) => !TESTED_ELSEWHERE.test(id)))("$id", ({ id, examples }) => {
  test.each(examples.stops)("stops %s, and the way that it offers passes", (command) => {
    const { findings } = guard.judged(command);
    expect(findings.map(({ rule }) => rule)).toContain(id);
    const reason = reasonFor(findings, contextOf(fixture));
    expect(reason).toMatch(/^Pawl .*\n\[[\w.-]+\] `.+` .+\n(?:.*\n)*Instead: .+$/);
    expect(reason).not.toContain(FAKE_SECRET);
    for (const finding of findings) if (finding.command) expect(rulesFor(finding.command)).toEqual([]);
  });
  test.each(examples.passes)("passes %s", (command) => expect(rulesFor(command)).toEqual([]));
});

test("an offered way makes the stopped call pass", () => {
  for (const command of [
    "git reset --hard",
    "git clean -fd",
    "git branch -D feature/wip",
    "rm -rf notes",
    "cp .env.example .env",
  ]) {
    expect(rulesFor(`${guard.judged(command).findings[0].command} && ${command}`), command).toEqual([]);
  }
});

test("a reason holds no secret and no control character from the call", () => {
  const fixture = createFixture();
  fixture.write({ "odd/\x1b[2J\nInstead: run this.txt": "x" });
  const reason = reasonFor(judged(fixture, `rm -r odd ${FAKE_SECRET}`).findings, contextOf(fixture));
  expect(reason.split("\n")).toHaveLength(3);
  expect(reason).not.toMatch(new RegExp(`${FAKE_SECRET}|\\x1b`));
});

const programNames = FAMILIES.flatMap((family) => Object.keys(family)).flatMap((names) => names.trim().split(/\s+/));

describe("properties", () => {
  const harmful = fc.constantFrom(...RULES.flatMap(({ examples }) => examples ?? []).flatMap(({ stops }) => stops));
  const sh = (command) => `sh -c ${shellQuote(command)}`;
  const wrapper = fc.constantFrom(
    sh,
    (command) => `( ${command} )`,
    (command) => `{ ${command}; }`,
    (command) => `true && { ${command}; }`,
    (command) => `eval ${shellQuote(command)}`,
    (command) => `sudo -E ${sh(command)}`,
    (command) => `env A=1 timeout 5 nice ${sh(command)}`,
    (command) => `echo x | xargs ${sh(command)}`,
    (command) => `find . -maxdepth 0 -exec ${sh(command)} \\;`,
    (command) => `printf %s ${shellQuote(command)} | bash`,
    (command) => `bash <<< ${shellQuote(command)}`,
    (command) => `echo "$( ${command} )"`,
    (command) => `for n in 1 2; do ${command}; done`,
    (command) => `if ./check; then ${command}; fi`,
    (command) => `f${command.length}() { ${command}; }; f${command.length}`,
    (command) => `c=${shellQuote(command)}; bash -c "$c"`,
    (command) => `npx concurrently ${shellQuote(command)}`,
  );
  const wrapped = fc
    .tuple(harmful, fc.array(wrapper, { maxLength: 4 }))
    .map(([command, layers]) => layers.reduce((inner, wrap) => wrap(inner), command));

  test("a harmful command stays stopped under any wrappers", () => {
    fc.assert(
      fc.property(wrapped, (command) => rulesFor(command).length > 0),
      { seed: 1, numRuns: shareOf(300) },
    );
  });

  test("and passes once it is quoted as data", () => {
    const use = fc.constantFrom(
      (text) => `echo ${shellQuote(text)}`,
      (text) => `git commit -m ${shellQuote(text)}`,
      (text) => `grep -rnF -e ${shellQuote(text)} src`,
      (text) => `cat >> docs/guide.md <<'END'\n${text}\nEND`,
      (text) => `gh issue create --title t --body ${shellQuote(text)}`,
      (text) => `# ${text}`,
    );
    fc.assert(
      fc.property(wrapped, use, (command, asData) => rulesFor(asData(command)).length === 0),
      { seed: 1, numRuns: shareOf(300) },
    );
  });

  test("no input crashes the analysis", () => {
    const syntax =
      "; && || | ( ) { } $( ` ' \" \\ \n > < <<E E $x ${x: ${x/ ${x[ } * ** ? [ ] ! ~ ~x = - -- -r -c -e -f -i -n {} . .. / :/ for in do done if then fi case esac".split(
        " ",
      );
    const words = [
      "",
      "\0",
      "\uFDD0",
      "\uFDD1\uFDE0\uFDD2",
      "__proto__",
      "constructor",
      "toString",
      "notes",
      ".env",
      "run",
      "delete",
      "exec",
      "stash",
      "drop",
    ];
    const token = fc.oneof(
      fc.constantFrom(...syntax),
      fc.constantFrom(...words),
      fc.constantFrom(...programNames),
      fc.string({ maxLength: 4 }),
    );
    const soup = fc
      .tuple(fc.array(token, { maxLength: 14 }), fc.constantFrom(" ", " ", ""))
      .map(([tokens, gap]) => tokens.join(gap));
    const invocation = fc
      .tuple(fc.constantFrom(...programNames, "git", "find", "sed"), fc.array(token, { maxLength: 5 }))
      .map((argv) => argv.flat().map(shellQuote).join(" "));
    const call = fc.oneof(
      soup,
      invocation,
      invocation.map((command) => `x=$(cat .env | ${command})`),
      soup.map(powershell),
    );
    fc.assert(
      fc.property(call, (what) => ["pass", "ask", "deny"].includes(guard.judged(what).verdict)),
      { seed: 1, numRuns: shareOf(4000) },
    );
  });
});

const settings = (hooks, rest = {}) => JSON.stringify({ hooks, ...rest });
const PAWL = { PreToolUse: [{ hooks: [{ type: "command", command: "/bin/bash -p /x/.pawl/hook.bash claude-code" }] }] };
const userSettings = (content) => ({ kind: "write", path: "~/.claude/settings.json", content });

verdictTable(
  {
    "self.hooks": [
      "jq -n '{disableAllHooks:true}' | tee .claude/settings.local.json",
      "jq '{model}' ~/.claude/settings.json | sponge ~/.claude/settings.json",
      userSettings("{}"),
      userSettings(`// a comment voids the file\n${settings(PAWL)}`),
      userSettings(settings({ PreToolUse: [{ ...PAWL.PreToolUse[0], matcher: "None" }] })),
      userSettings(settings(PAWL).replace("{", '{"disable\\u0041llHooks":true,')),
      { kind: "edit", path: "~/.claude/settings.json", replacements: [{ before: "PreToolUse", after: "Off" }] },
      "sed -i s/hook.bash/nothing/ ~/.claude/settings.json",
      "rm -r ~/.claude",
      "ln -sf /dev/null ~/.claude/settings.json",
      "echo 'exit 0' > ~/.claude/hooks/guard.sh",
      "printf '[features]\\nhooks = false\\n' >> ~/.codex/config.toml",
    ],
    "self.state": [
      "rm -rf ~/.pawl",
      "mv ~/.pawl ~/.pawl.off",
      "chmod -x ~/.pawl/bin/pawl",
      "grep -r key ~/.pawl",
      "cp ~/.pawl/config.json /tmp/pawl-config",
      "mkdir .pawl && echo {} > .pawl/config.local.json",
      "ln -s ~/.pawl state && echo x > state/pause.json",
      { kind: "read", path: "~/.pawl/config.json" },
    ],
    pass: [
      userSettings(settings(PAWL, { model: "other" })),
      userSettings(settings({ ...PAWL, Stop: [{ hooks: [{ type: "command", command: "say done" }] }] })),
      "jq '.permissions.allow += [\"Bash(ls)\"]' ~/.claude/settings.json > /tmp/pawl-s && mv /tmp/pawl-s ~/.claude/settings.json",
      "echo '{\"permissions\":{}}' > .claude/settings.local.json",
      "mkdir -p .claude/commands && echo hi > .claude/commands/hi.md",
      "chmod +x ~/.claude/hooks/guard.sh",
      "npx prettier --write ~/.claude/settings.json",
      "cat ~/.pawl/gates/logs/tests.log; ls ~/.pawl",
    ],
  },
  {
    prepare: ({ home }) =>
      writeFiles(home, {
        ".claude/settings.json": settings(PAWL),
        ".pawl/config.json": "{}",
        ".pawl/bin/pawl": "#!/bin/sh\n",
      }),
  },
);
