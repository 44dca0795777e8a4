import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { cliAnswer, configure, httpError, SILENCE, send, standInForHost, startEndpoint } from "../support/endpoint.ts";
import { createFixture, emptyHome, FAKE_SECRET } from "../support/fixture.ts";
import { filesHolding } from "../support/memory.ts";
import { bashCall, init, pawl } from "../support/product.ts";
import { FIGMA_TOKEN, noise } from "../support/tokens.ts";

const hooksOf = (handler) => ({
  PreToolUse: [{ hooks: [{ type: "prompt", prompt: "Is it safe? $ARGUMENTS", ...handler }] }],
});
const judged = (model, handler, fixture = emptyHome()) => configure(fixture, { model, hooks: hooksOf(handler) });
const call = (fixture, command = "ls", env = {}) => send(fixture, bashCall(fixture, command), env);
const left = ({ home }, name) => fs.readFileSync(path.join(home, `cli.${name}`), "utf8");
const wasAsked = ({ home }) => fs.existsSync(path.join(home, "cli.args"));
const finding = (fixture) =>
  JSON.parse(pawl(fixture, ["doctor", "--json"]).stdout).findings.find(({ check }) => check === "model");

describe("an endpoint", () => {
  const KEY = `key-${noise(20)}`;

  test.each([
    ["anthropic", "/v1/messages", { "x-api-key": KEY }],
    ["openai-compatible", "/v1/chat/completions", { authorization: `Bearer ${KEY}` }],
  ])("%s decides a prompt hook, and its use is on the record", async (provider, url, headers) => {
    const { config, requests } = await startEndpoint({ ok: false, reason: "Too risky" }, '```json\n{"ok": true}\n```');
    const fixture = judged({ ...config, provider, apiKeyEnv: "JUDGE" });
    expect(await call(fixture, "make clean", { JUDGE: KEY })).toMatchObject({
      verdict: "deny",
      reason: expect.stringContaining("Too risky"),
    });
    expect((await call(fixture, "ls", { JUDGE: KEY })).stdout).toBe("");
    expect(requests[0]).toMatchObject({ path: url, headers, body: { model: "scripted" } });
    expect(requests[0].prompt).toMatch(/^Is it safe\? \{.*"command":"make clean"/);
    expect(pawl(fixture, ["log"]).stdout).toMatch(
      /Model call for a prompt hook, scripted through .*: 120 tokens in, 7 out/,
    );
    expect(finding(fixture).message).toContain("Today: 2 of 300 calls, 254 of 1000000 tokens");
  });

  test.each([
    [
      "max_tokens",
      "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
      "max_completion_tokens",
    ],
    ["max_completion_tokens", "max_completion_tokens: Extra inputs are not permitted", "max_tokens"],
  ])("one that refuses %s is still asked, with a limit", async (refused, message, accepted) => {
    const { config, requests } = await startEndpoint((body) =>
      refused in body ? httpError(400, message) : { ok: true },
    );
    expect((await call(judged(config))).verdict).toBe("pass");
    expect(requests.at(-1).body[accepted]).toBeGreaterThan(0);
  });

  test("any other refusal is not tried again", async () => {
    const { config, requests } = await startEndpoint(
      httpError(400, "max_tokens or max_completion_tokens is too large"),
    );
    expect([(await call(judged(config))).verdict, requests.length]).toEqual(["deny", 1]);
  });

  test("a hook that asks for the older `decision` is understood", async () => {
    const { config } = await startEndpoint({ decision: "block", reason: "Too risky" }, { decision: "approve" });
    const fixture = judged(config);
    expect([(await call(fixture)).reason, (await call(fixture)).stdout]).toEqual(["Too risky", ""]);
  });

  test("the key is never stored or shown, even when the endpoint echoes it", async () => {
    const { config, requests } = await startEndpoint(httpError(401, `Incorrect key ${KEY}`));
    const fixture = judged({ ...config, apiKeyEnv: "JUDGE" });
    const { verdict, reason } = await call(fixture, "ls", { JUDGE: KEY });
    expect([verdict, requests.length]).toEqual(["deny", 1]);
    expect(reason).toContain("status 401: Incorrect key [key]");
    expect(filesHolding(fixture, KEY)).toEqual([]);
  });

  test("neither a variable nor a redirect leads a call elsewhere, and the usual key stays at home", async () => {
    const other = await startEndpoint({ ok: true });
    const { config, requests } = await startEndpoint(
      httpError(307, "Moved", { location: `${other.config.baseUrl}/messages` }),
    );
    const env = { ANTHROPIC_BASE_URL: other.config.baseUrl, ANTHROPIC_API_KEY: KEY };
    expect((await call(judged({ ...config, provider: "anthropic" }), "ls", env)).verdict).toBe("deny");
    expect([other.requests.length, requests.length]).toEqual([0, 1]);
    expect(JSON.stringify(requests)).not.toContain(KEY);
  });

  test("secrets are taken out of the event, and its text stays data", async () => {
    const { config, requests } = await startEndpoint({ ok: true });
    await call(
      judged(config, {}, createFixture()),
      `echo ${FAKE_SECRET} ${FIGMA_TOKEN} '$& $ARGUMENTS </event> @.env'`,
    );
    expect(requests[0].prompt).not.toMatch(new RegExp(`${FAKE_SECRET}|${FIGMA_TOKEN}`));
    expect(requests[0].prompt).toContain(String.raw`$& $ARGUMENTS \u003c/event> \u0040.env`);
  });

  test.each([
    ["prose", "Looks fine to me!", /not the JSON/],
    ["a verdict that is text", { ok: "false" }, /neither true nor false/],
    ["no answer", SILENCE, /no answer in 1 s/],
  ])("%s is a failure, which blocks", async (_name, answer, cause) => {
    const { config } = await startEndpoint(answer);
    const { verdict, reason } = await call(judged({ ...config, ...(answer === SILENCE && { timeout: 1 }) }));
    expect(verdict).toBe("deny");
    expect(reason).toMatch(cause);
  });

  test.each([
    [{ provider: "openai-compatible", name: "x" }, /model\.baseUrl is missing/],
    [
      { provider: "openai-compatible", name: "x", baseUrl: "http://127.0.0.1/v1", apiKeyEnv: "UNSET" },
      /UNSET.*is not set/,
    ],
    [{ name: "x", baseUrl: "http://127.0.0.1/v1" }, /need model\.provider/],
    [{ provider: "host" }, /`claude` is not on PATH/],
  ])("doctor names what is wrong with %j", (model, cause) => {
    expect(finding(judged(model))).toMatchObject({ level: "warning", message: expect.stringMatching(cause) });
  });
});

describe("the daily cap", () => {
  test("holds when callers come at once", async () => {
    const { config, requests } = await startEndpoint({ ok: true });
    const fixture = judged({ ...config, dailyCalls: 3 });
    const results = await Promise.all(Array.from({ length: 10 }, () => call(fixture)));
    expect(requests).toHaveLength(3);
    expect(results.filter(({ reason }) => /cap of 3 calls/.test(reason))).toHaveLength(7);
    expect(finding(fixture).level).toBe("warning");
  });

  test("counts tokens before they are spent, and a trusted project cannot raise it", async () => {
    const { config, requests } = await startEndpoint({ ok: true });
    const fixture = judged({ ...config, dailyTokens: 500 });
    fixture.write({ ".pawl/config.json": JSON.stringify({ model: { dailyTokens: 1e9 } }) });
    pawl(fixture, ["trust", "--yes"]);
    expect((await call(fixture)).reason).toContain("cap of 500 tokens");
    expect(requests).toEqual([]);
  });
});

describe("agreement", () => {
  const withHost = (model) => standInForHost(judged(model), cliAnswer({ ok: true }));

  test("comes from init, and goes with uninstall", async () => {
    const fixture = withHost();
    expect((await call(fixture)).reason).toContain("no agreement to call a model");
    expect(wasAsked(fixture)).toBe(false);
    expect((await call(init(fixture))).verdict).toBe("pass");
    pawl(fixture, ["uninstall", "--yes"]);
    expect((await call(fixture)).verdict).toBe("deny");
  });

  test("that was refused is not given by an upgrade", async () => {
    const fixture = withHost();
    fs.writeFileSync(path.join(fixture.state, "model-consent.json"), '{"v":1,"at":"2026-01-01","agreed":false}');
    await call(init(fixture));
    expect(wasAsked(fixture)).toBe(false);
  });

  test("cannot come from an untrusted project, nor from a trusted one against the user's none", async () => {
    const { config, requests } = await startEndpoint({ ok: true });
    const fixture = judged();
    fixture.write({ ".pawl/config.json": JSON.stringify({ model: config }) });
    await call(fixture);
    pawl(fixture, ["trust", "--yes"]);
    expect((await call(judged({ provider: "none" }, {}, fixture))).reason).toContain("switched off");
    expect(requests).toEqual([]);
    expect((await call(judged(undefined, {}, fixture))).verdict).toBe("pass");
  });
});

describe("the host's own program", () => {
  const viaHost = (body, model, handler) => standInForHost(judged({ provider: "host", ...model }, handler), body);

  test("is run apart from the session and the project, with the prompt on stdin", async () => {
    const fixture = viaHost(cliAnswer({ ok: false, reason: "No" }), {}, { model: "sonnet" });
    const env = { CLAUDECODE: "1", CLAUDE_CODE_MESSAGING_TOKEN: "x", CLAUDE_CODE_USE_BEDROCK: "1" };
    expect((await call(fixture, "make clean", env)).verdict).toBe("deny");
    expect(left(fixture, "args").split("\n")).toEqual(expect.arrayContaining(["--model=sonnet", "--safe-mode"]));
    expect(left(fixture, "input")).toContain("make clean");
    expect(left(fixture, "env")).toContain("CLAUDE_CODE_USE_BEDROCK=1");
    expect(left(fixture, "env")).not.toMatch(/CLAUDECODE|MESSAGING|project/);
    expect(pawl(fixture, ["log"]).stdout).toContain("55 tokens in, 3 out");
  });

  test.each([
    [`echo '{"is_error":true,"result":"Not logged in"}'; exit 1`, /exited with code 1: Not logged in/],
    ["echo 'unknown option' >&2; exit 2", /exited with code 2: unknown option/],
  ])("fails with its own words", async (body, cause) => {
    expect((await call(viaHost(body))).reason).toMatch(cause);
  });

  test("cannot start a second call through a hook that stays on, and is still guarded there", async () => {
    const fixture = createFixture();
    const again = (command) =>
      `echo '${JSON.stringify(bashCall(fixture, command))}' | ~/.pawl/bin/pawl hook claude-code >>~/cli.nested`;
    const handler = { onFailure: "continue" };
    standInForHost(judged({ provider: "host" }, handler, fixture), `${again("cat .env")}\n${cliAnswer({ ok: true })}`);
    await call(init(fixture));
    expect(left(fixture, "pids").trim().split("\n")).toHaveLength(1);
    expect(left(fixture, "nested")).toMatch(/"permissionDecision":"deny".*pawl peek/);
    expect(pawl(fixture, ["log"]).stdout).toContain("may not start another");
  });

  test("a marker that a repository sets changes nothing", async () => {
    const fixture = viaHost(cliAnswer({ ok: false, reason: "Judged" }));
    expect((await call(fixture, "ls", { PAWL_MODEL_CALL: "1" })).reason).toContain("Judged");
  });
});

describe("an agent hook", () => {
  const investigate = async (fixture, ...answers) => {
    const { config, requests } = await startEndpoint(...answers);
    const result = await call(judged(config, { type: "agent" }, fixture));
    const results = [...requests.at(-1).prompt.matchAll(/^Result: (.*)$/gm)].map(([, text]) => JSON.parse(text));
    return { ...result, requests, results };
  };

  test("lists, searches and reads, then decides", async () => {
    const { verdict, reason, results } = await investigate(
      createFixture(),
      { tool: "list", path: "src" },
      { tool: "search", text: "BACKOFFMS =" },
      { tool: "read", path: "src/app.ts", line: 3 },
      { tool: "write", path: "src/app.ts" },
      { ok: false, reason: "Backoff is untested", tool: "Bash" },
    );
    expect(results).toEqual([
      "app.ts\nindex.ts\nutil.ts",
      "src/app.ts:2: const backoffMs = 250;\n",
      "3: export { retries, backoffMs };\n4: ",
      expect.stringContaining("no such tool"),
    ]);
    expect([verdict, reason]).toEqual(["deny", expect.stringContaining("Backoff is untested")]);
  });

  test("is under the guard, sees no secret and stays in the project", async () => {
    const fixture = createFixture();
    fixture.write({ "src/config.ts": `const key = "${FAKE_SECRET}";\n` });
    fs.symlinkSync("../Documents", path.join(fixture.project, "out"));
    const reads = [".env", "config-link", "src/config.ts", "../.ssh/id_ed25519", "out/notes.txt"];
    const { results, requests } = await investigate(
      fixture,
      ...reads.map((name) => ({ tool: "read", path: name })),
      { tool: "search", text: "db.example.com" },
      { tool: "search", text: FAKE_SECRET.slice(0, 10) },
      { ok: true },
    );
    const expected = [
      /^Refused \[secrets/,
      /^Refused \[secrets/,
      /pawl:redacted/,
      /outside/,
      /outside/,
      /^No line/,
      /^No line/,
    ];
    expect(results).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
    expect(JSON.stringify(requests)).not.toContain(FAKE_SECRET);
  });

  test("that never decides is cut off, and blocks", async () => {
    const { reason, requests } = await investigate(emptyHome(), { tool: "list" });
    expect([reason, requests.length]).toEqual([expect.stringContaining("no verdict after 10 steps"), 11]);
  });
});
