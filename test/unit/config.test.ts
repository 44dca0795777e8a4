import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { RULE_IDS } from "../../src/assess/rules/index.ts";
import { parseConfig } from "../../src/system/config/parse.ts";
import { salvage } from "../../src/system/config/salvage.ts";
import { pinFiles } from "../../src/system/config/trust.ts";
import { createFixture, writeFiles } from "../support/fixture.ts";
import { contextOf, judge, judged } from "../support/guard.ts";

const parse = (text) => parseConfig(text, RULE_IDS);
const own = (fixture, config) =>
  writeFiles(fixture.state, {
    "config.json": typeof config === "object" && !Buffer.isBuffer(config) ? JSON.stringify(config) : config,
  });
const project = (fixture, config) =>
  fixture.write({ ".pawl/config.json": typeof config === "string" ? config : JSON.stringify(config) });
const trust = (fixture) =>
  pinFiles(contextOf(fixture).place, {
    ".pawl/config.json": fs.readFileSync(path.join(fixture.project, ".pawl/config.json"), "utf8"),
  });
const verdict = (fixture, what) => judged(fixture, what).verdict;

describe("mistakes name their line and cause", () => {
  test.each(
    [
      ['{\n  "rulse": {}\n}', 2, 'unknown key "rulse"; did you mean "rules"?'],
      ['{\r\n"rules": {\r\n"protcet": []}}', 3, 'unknown key "rules.protcet"; did you mean "protect"?'],
      ['{"gates": [\n{"name": "t",\n"rnu": "x"}]}', 3, 'unknown key "gates.0.rnu"; did you mean "run"?'],
      ['{"gates": [\n{"name": "t"}]}', 2, "gates.0.run is missing"],
      ['{"rules": {"verdicts": {\n"git.stsh": "pass"}}}', 2, 'there is no rule "git.stsh"; did you mean "git.stash"?'],
      [
        '{"rules": {"verdicts": {"git.stash": "allow"}}}',
        1,
        'rules.verdicts.git.stash must be ("pass" | "ask" | "deny"), not "allow"',
      ],
      ['{"rules": {"protect": ["*a*a*a*a*b"]}}', 1, "rules.protect.0 must have at most four stars in one name"],
      ['{"undo": {"days": 0}}', 1, "undo.days must be more than 0"],
      ['{"rules": {},\n"rules": {}}', 2, 'the key "rules" is given twice'],
      ['{\n"rules": {}\n"gates": []}', 3, "this is not valid JSON (comma expected)"],
      ["[]", 1, "the file must hold an object, in { }"],
      ["[".repeat(100_000), 1, "it is nested more than 200 levels deep"],
    ].map(([text, line, cause]) => ({ text, line, cause })),
  )("$cause", ({ text, line, cause }) =>
    expect(parse(text)).toEqual({ mistake: { line, cause: { en: cause, zh: expect.any(String) } } }),
  );

  test("no text crashes the reader", () => {
    const texts = fc.oneof(
      fc.string(),
      fc.json(),
      fc.jsonValue().map((value) => JSON.stringify({ rules: value, gates: value })),
    );
    fc.assert(
      fc.property(texts, (text) => Object.keys(parse(text)).length === 1),
      { seed: 1, numRuns: 500 },
    );
  });
});

test("a config reads the same however it was saved", () => {
  const fixture = createFixture();
  const text = '// 规则\r\n{ "rules": { "verdicts": { "git.stash": "pass", }, /* why */ }, }\r\n';
  for (const bytes of [Buffer.from(text), Buffer.from(`\uFEFF${text}`), Buffer.from(`\uFEFF${text}`, "utf16le")]) {
    own(fixture, bytes);
    expect(contextOf(fixture).problems).toEqual([]);
    expect(verdict(fixture, "git stash drop")).toBe("pass");
  }
});

describe("a broken file", () => {
  test("leaves the user's last valid config in force", () => {
    const fixture = createFixture();
    own(fixture, { rules: { verdicts: { "git.stash": "deny" } } });
    expect(verdict(fixture, "git stash drop")).toBe("deny");
    own(fixture, "{\n oops");
    expect(verdict(fixture, "git stash drop")).toBe("deny");
    expect(contextOf(fixture).problems).toMatchObject([
      { kind: "invalid", phrase: { en: expect.stringMatching(/^~\/.pawl\/config.json, line 2: /) } },
    ]);
  });

  test("is fatal if it is the user's only one, and not if it is an untrusted project's", () => {
    const fixture = createFixture();
    project(fixture, "{ oops");
    expect(contextOf(fixture).problems).toMatchObject([{ kind: "invalid" }]);
    own(fixture, "{ oops");
    expect(contextOf(fixture).problems[0].kind).toBe("fatal");
  });
});

describe("a mistake drops no restriction beside it", () => {
  const YARN = '{"program": "yarn", "verdict": "deny"}';
  const rules = `"rules": {"commands": [${YARN}]}`;

  test.each([
    [
      `{"fromANewerPawl": 1, ${rules}, "andAnother": 2}`,
      /unknown key "fromANewerPawl"\. Line 1: unknown key "andAnother"/,
    ],
    [`{"rules": {"imports": [], "commands": [${YARN}]}}`, /unknown key "rules.imports"/],
    ['{"rules": {"commands": [{"program": "yarn", "verdict": "deny", "prefer": "pnpm"}]}}', /commands.0.prefer/],
    ['{"rules": {"commands": [{"program": "yarn", "verdict": "deny", "reason": ""}]}}', /reason must not be empty/],
    [`{"new": 1, "rules": {"commands": [{"program": "npm", "verdict": "warn"}, ${YARN}]}}`, /"new".*not "warn"/],
    [`{"rules": {"verdicts": {"newer.rule": "deny"}, "commands": [${YARN}]}}`, /no rule "newer.rule"/],
    [`{"rules": {"commands": ${YARN}}}`, /commands must be Array/],
    [`{"version": 2, ${rules}}`, /version must be 1/],
    [`{${rules}, "rules": {}}`, /given twice/],
    [`\uFEFF{\r\n"gates": []\r\n${rules}}`, /line 3: this is not valid JSON/],
  ])("%s", (text, named) => {
    const fixture = createFixture();
    project(fixture, text);
    expect(["yarn add x", "npm test"].map((command) => verdict(fixture, command))).toEqual(["deny", "pass"]);
    expect(contextOf(fixture).problems).toMatchObject([
      { kind: "invalid", phrase: { en: expect.stringMatching(named) } },
    ]);
  });

  test("and loosens nothing, in a project's file or in the user's", () => {
    const verdicts = { "secrets.show": "pass", "files.unsaved": "deny" };
    for (const write of [project, own]) {
      const fixture = createFixture();
      own(fixture, {});
      expect(verdict(fixture, "rm -r notes")).toBe("ask");
      write(fixture, {
        new: 1,
        rules: { verdicts, watchOnly: true, release: ["**"] },
        gates: [{ name: "a", run: "a" }],
      });
      expect(["cat .env", "rm -r notes"].map((command) => verdict(fixture, command))).toEqual(["deny", "deny"]);
      expect(contextOf(fixture).config).toMatchObject({ gates: [], rules: { watchOnly: false, release: [] } });
    }
  });

  test("what is kept of any damaged text is a valid config", () => {
    const whole = `{"rules": {"commands": [${YARN}], "protect": ["a"], "verdicts": {"git.stash": "deny"}}}`;
    const damaged = fc
      .tuple(fc.nat(whole.length), fc.nat(8), fc.string({ unit: fc.constantFrom(...'{}[]",:1'), maxLength: 3 }))
      .map(([at, cut, added]) => whole.slice(0, at) + added + whole.slice(at + cut));
    fc.assert(
      fc.property(damaged, (text) => "value" in parse(JSON.stringify(salvage(text, RULE_IDS)))),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("a project's config", () => {
  const loose = {
    rules: {
      watchOnly: true,
      release: [".env"],
      verdicts: { "git.stash": "pass", "secrets.show": "ask", "git.discard": "deny" },
    },
    gates: [{ name: "t", run: "x" }],
  };

  test("can only tighten until it is trusted", () => {
    const fixture = createFixture();
    project(fixture, loose);
    expect(["git stash drop", "cat .env", "git reset --hard"].map((each) => verdict(fixture, each))).toEqual([
      "ask",
      "deny",
      "deny",
    ]);
    expect(contextOf(fixture)).toMatchObject({
      config: { gates: [], rules: { watchOnly: false } },
      problems: [{ kind: "untrusted" }],
    });
    trust(fixture);
    expect(["git stash drop", "cat .env"].map((each) => verdict(fixture, each))).toEqual(["pass", "pass"]);
    expect(contextOf(fixture).problems).toEqual([]);
  });

  test("stays trusted in a new clone or with a new remote, and not for another repository at its path", () => {
    const fixture = createFixture();
    const cloneOf = (address) => {
      fs.renameSync(path.join(fixture.project, ".git"), fs.mkdtempSync(path.join(fixture.home, "old-")));
      fixture.git("init", "-q");
      fixture.git("remote", "add", "origin", address);
    };
    const gates = () => contextOf(fixture).config.gates;
    cloneOf("https://dev:password@example.com/shop/cart.git");
    project(fixture, loose);
    trust(fixture);
    fixture.git("remote", "set-url", "origin", "https://example.com/shop/basket");
    expect(gates()).toEqual(loose.gates);
    cloneOf("git@example.com:shop/cart");
    expect(gates()).toEqual(loose.gates);
    for (const other of ["example.com/stranger/cart", "example.org/shop/cart"]) {
      cloneOf(`https://${other}.git`);
      expect(contextOf(fixture)).toMatchObject({ config: { gates: [] }, problems: [{ kind: "untrusted" }] });
    }
  });

  test("stays as last trusted when it is changed or removed", () => {
    const fixture = createFixture();
    project(fixture, { gates: loose.gates });
    trust(fixture);
    project(fixture, { rules: { verdicts: { "git.stash": "pass" } } });
    expect(verdict(fixture, "git stash drop")).toBe("ask");
    fs.rmSync(path.join(fixture.project, ".pawl"), { recursive: true });
    expect(contextOf(fixture)).toMatchObject({ config: { gates: loose.gates }, problems: [{ kind: "untrusted" }] });
  });

  test("cannot shorten how long other projects' records are kept", () => {
    const fixture = createFixture();
    project(fixture, { journal: { days: 1 }, undo: { days: 1, snapshotMegabytes: 5 } });
    trust(fixture);
    expect(contextOf(fixture).config).toMatchObject({
      journal: { days: 30 },
      undo: { days: 14, snapshotMegabytes: 5 },
    });
  });
});

describe("people's own rules", () => {
  const fixture = createFixture();
  own(fixture, {
    rules: {
      protect: ["db/*.sql", "~/Documents"],
      release: ["notes"],
      secrets: ["docs/guide.md"],
      branches: ["feature/*"],
      commands: [
        { program: "npm", args: ["publish"], verdict: "deny", reason: "Releases go through CI." },
        { program: "deploy*", args: ["prod", "-f"], verdict: "ask" },
      ],
      tools: [{ name: "mcp__mail__send*", verdict: "ask" }],
    },
  });

  test.each([
    ["rm -r db", "custom.path"],
    ["echo x >> db/drop.sql", "custom.path"],
    ["mv ~/Documents/notes.txt .", "custom.path"],
    ["cat docs/guide.md", "secrets.show"],
    ["git push -f origin feature/wip", "git.force-push"],
    ["sudo env A=1 sh -c 'npm --silent publish'", "custom.command"],
    ["./deploy.sh --env=prod -vf", "custom.command"],
    ["rm -r notes; cat db/drop.sql; echo npm publish; ./deploy.sh staging -f", undefined],
  ])("%s", (command, rule) => expect(judged(fixture, command).findings[0]?.rule).toBe(rule));

  test("a tool is matched by name", () => {
    const call = (name) =>
      judge(contextOf(fixture), { id: "1", name, input: { kind: "opaque", name, input: {} } }).verdict;
    expect([call("mcp__mail__send_message"), call("mcp__mail__list")]).toEqual(["ask", "pass"]);
  });
});

describe("a file that is being saved", () => {
  const rules = { commands: [{ program: "deploy", verdict: "deny" }] };

  test("keeps its rules while it is empty, until {} is written", () => {
    const fixture = createFixture();
    own(fixture, { rules });
    expect(verdict(fixture, "deploy")).toBe("deny");
    own(fixture, "");
    expect(verdict(fixture, "deploy")).toBe("deny");
    expect(contextOf(fixture).problems[0].phrase.en).toContain("the file is empty");
    own(fixture, {});
    expect(verdict(fixture, "deploy")).toBe("pass");
  });
});
