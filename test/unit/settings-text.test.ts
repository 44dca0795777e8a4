import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { installer } from "../../src/hosts/claude-code/install.ts";
import { launcherWith } from "../../src/runtime/install/launcher.ts";

const launcherAt = (home, bash = "/bin/bash") => launcherWith(bash, { home }, installer.host);
const launcher = launcherAt("/home/dev");
const add = (text, receipt = {}) => installer.register(text, launcher, receipt);
const take = ({ text, receipt }) => installer.unregister(text, launcher, receipt);
const parse = (text) => JSON.parse(text.trim());

const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "~/.pawl/hook.bash.mine claude-code" }] };
const pretty = (value, step = 2) => `${JSON.stringify(value, null, step)}\n`;
const livedIn = { model: "opus", hooks: { PreToolUse: [theirs], Stop: [] }, env: { GREETING: "你好 \u2028" } };

const AWKWARD = {
  "no file": undefined,
  "an empty file": "",
  "only white space": " \r\n",
  "only a byte-order mark": "\uFEFF",
  "an empty object": "{}",
  "an empty object with room in it": "\n{ \n\n}\n\n",
  "an empty table": '{ "hooks": {\n} }',
  "empty lists": '{"hooks":{"Stop":[ ],"PreToolUse":[\n\n]}}',
  "two spaces": pretty(livedIn),
  tabs: pretty(livedIn, "\t"),
  "CRLF and a byte-order mark": `\uFEFF${pretty(livedIn, 4).replaceAll("\n", "\r\n")}`,
  "one line": JSON.stringify(livedIn),
  "commas first": '{ "a": 1\n, "hooks":\n  { "Stop": []\n  , "Other": []\n  }\n}',
  "a key given twice": '{"hooks":{"Stop":[]},"hooks":{"Stop":[{"hooks":[]}],"Stop":[]}}',
  "numbers and escapes that would not survive parsing": '{"n":1.50e+3,"big":12345678901234567890,"s":"\\u00e9\\/"}',
  "a __proto__ key": '{"__proto__":{"hooks":1},"hooks":{"__proto__":[]}}',
  "junk among the groups": '{"hooks":{"Stop":[null,3,{"hooks":[null,{"command":7}]}]}}',
};

describe.each(Object.entries(AWKWARD))("%s", (_name, original) => {
  test("gets one hook on each event", () => {
    const { hooks } = parse(add(original).text);
    for (const event of installer.events) {
      expect(hooks[event].at(-1).hooks[0].command).toContain(`hook.bash claude-code ${event} `);
    }
  });

  test("is left alone the second time", () => {
    const first = add(original);
    expect(add(first.text, first.receipt)).toEqual(first);
  });

  test("comes back byte for byte", () => {
    expect(take(add(original))).toBe(original);
  });

  test("comes back after the entries were replaced by those of a moved home folder", () => {
    const old = installer.register(original, launcherAt("/Users/it's me"), {});
    const moved = add(old.text, old.receipt);
    expect(moved.text).toBe(add(original).text);
    expect(take(moved)).toBe(original);
  });
});

test.each([2, 4, "\t"])("new entries follow an indentation of %j", (step) => {
  const { text } = add(pretty(livedIn, step));
  expect(text).toBe(pretty(parse(text), step));
});

test("new lines end as the others do", () => {
  expect(add(AWKWARD["CRLF and a byte-order mark"]).text).not.toMatch(/[^\r]\n/);
});

test("what the person changed in between stays, whether before, after or among the entries", () => {
  const edit = (settings) => {
    settings.hooks.PreToolUse.push(theirs);
    settings.hooks.SessionEnd = [...(settings.hooks.SessionEnd ?? []), theirs];
    return pretty({ theme: "dark", ...settings, model: "haiku", last: true });
  };
  const { text, receipt } = add(pretty(livedIn));
  expect(take({ text: edit(parse(text)), receipt })).toBe(edit(structuredClone(livedIn)));
});

test("a file that Pawl created stays once the person has put something in it", () => {
  const { text, receipt } = add(undefined);
  expect(take({ text: pretty({ ...parse(text), model: "opus" }), receipt })).toBe(pretty({ model: "opus" }));
});

test("someone else's handler in Pawl's group stays", () => {
  const settings = parse(add("{}").text);
  settings.hooks.Stop[0].hooks.push(theirs.hooks[0]);
  expect(parse(take({ text: pretty(settings), receipt: {} }))).toEqual({ hooks: { Stop: [{ hooks: theirs.hooks }] } });
});

test("entries whose keys the host has reordered still count", () => {
  const reverse = (_key, value) => (value?.type ? Object.fromEntries(Object.entries(value).reverse()) : value);
  const text = JSON.stringify(parse(add("{}").text), reverse);
  expect(add(text).text).toBe(text);
});

test.each([
  ["narrowed", (groups) => Object.assign(groups[0], { matcher: "Read" })],
  ["put behind a condition", (groups) => Object.assign(groups[0].hooks[0], { if: "Bash(rm *)" })],
  ["doubled", (groups) => groups.push(groups[0])],
])("an entry that was %s is put right", (_name, change) => {
  const good = parse(add("{}").text);
  const settings = structuredClone(good);
  change(settings.hooks.PreToolUse);
  expect(parse(add(pretty(settings)).text)).toEqual(good);
});

test("without bash, Node is started directly and the host's own option fails closed", () => {
  const direct = launcherWith(undefined, { home: "/home/dev" }, installer.host);
  const added = installer.register("{}", direct, {});
  expect(parse(added.text).hooks.PreToolUse[0].hooks[0]).toMatchObject({
    command: process.execPath,
    args: ["/home/dev/.pawl/hook.cjs", "claude-code", "PreToolUse", "block"],
    onFailure: "block",
  });
  expect(take(added)).toBe("{}");
});

test.each([
  ['{\n  // mine\n  "a": 1\n}', "line 2: JSON allows no comments"],
  ['{\n  "a": 1,\n}', "line 3: JSON allows no comma before a closing bracket"],
  ['{\n  "a": [1', "line 2: the file ends too soon"],
  ["{'a': 1}", "line 1: this is not valid JSON"],
  ["{}\n{}", "line 2: this is not valid JSON"],
  ["\n[]", "line 2: the file must hold an object"],
  ['{\n"hooks": null}', 'line 2: "hooks" must be an object'],
  ['{"hooks": {\n\n"Stop": {}}}', 'line 3: "hooks.Stop" must be a list'],
  [`{"a":${"[".repeat(100_000)}`, "nested too deeply"],
])("refusal %#", (text, message) => {
  expect(() => add(text)).toThrow(message);
});

test("any settings, spaced in any way, come back byte for byte", () => {
  const groups = fc.array(fc.constant(theirs), { maxLength: 2 });
  const hooks = fc.dictionary(fc.constantFrom(...installer.events, "Notification"), groups);
  const settings = fc.record({ a: fc.jsonValue({ maxDepth: 2 }), hooks, z: fc.string() }, { requiredKeys: [] });
  const gaps = fc.infiniteStream(fc.constantFrom("", "", " ", "\n", "\r\n", "\n\t", "\n\n  "));
  fc.assert(
    fc.property(settings, gaps, (value, gap) => {
      const spaced = JSON.stringify(value).replace(/"(?:\\.|[^"\\])*"|[{}[\],:]/g, (token) => token + gap.next().value);
      const added = add(spaced);
      expect(parse(added.text).hooks.Stop.length).toBe((value.hooks?.Stop?.length ?? 0) + 1);
      expect(take(added)).toBe(spaced);
    }),
    { numRuns: 300 },
  );
});
