import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { placeholder, replaceSpans } from "../../../src/workspace/secrets/spans.ts";
import { emptyHome, writeFiles } from "../../support/fixture.ts";
import { secretsOf } from "../../support/secrets.ts";
import { CERTIFICATE, FIGMA_TOKEN, GITHUB_TOKEN, KEY_LINES, noise, PRIVATE_KEY } from "../../support/tokens.ts";

const seeded = { seed: 20_261_225, numRuns: 300 };
const redact = (text, secrets) => secrets.redact(text);

const bare = emptyHome();
const nothingKnown = secretsOf(bare);

describe("known values", () => {
  test("come from the project, the home folder, listed files and the environment", () => {
    const fixture = emptyHome();
    const values = Array.from({ length: 9 }, (_, index) => `value-${index}-0f3a9c71`);
    fixture.write({
      ".env": `DATABASE_URL=postgres://app:${values[0]}@db/shop`,
      "apps/web/.env.local": `TOKEN='${values[1]}'`,
      "secrets/api.key": `${values[2]}\n`,
      ".envrc": `export API_KEY=${values[3]}`,
      "a/b/c/d/licence": values[4],
    });
    writeFiles(fixture.home, {
      ".netrc": `machine a login b password ${values[5]}`,
      ".pgpass": `db:5432:shop:app:${values[6]}`,
      ".aws/credentials": `[default]\naws_secret_access_key = ${values[7]}`,
    });
    fixture.env.NPM_TOKEN = values[8];
    const shown = redact(values.join(" "), secretsOf(fixture, { secrets: ["a/b/c/d/*"] }));
    expect(shown).not.toContain("0f3a9c71");
    expect(shown).toContain(placeholder("NPM_TOKEN"));
  });

  const project = (files, committed = {}) => {
    const fixture = emptyHome();
    fixture.git("init", "-q");
    fixture.commit({ ".gitignore": ".env\nprivate/\n*.local.json\n", ...committed });
    fixture.write(files);
    return fixture;
  };
  const VALUE = "winter-4821-lantern";
  const manifest = (data) => `apiVersion: v1\nkind: Secret\nmetadata:\n  name: shop-settings-2\n${data}\n`;

  test.each([
    ["a/b/c/d/e/f/g/h/i/j/k/l/m/n/.env", `TOKEN=${VALUE}`],
    ["private/deep/er/prod.env", `TOKEN=${VALUE}`],
    ["包 一/服务/.env.local", `TOKEN=${VALUE}`],
    ["api/settings.local.json", JSON.stringify({ db: { password: VALUE } })],
    ["a/b/c/nuget.config", `<add key="ClearTextPassword" value="${VALUE}" />`],
    ["infra/a/b/main.tf", `variable "db_password" {\n  type = string\n  default = "${VALUE}"\n}`],
    ["k8s/a/b/app.yml", manifest(`data:\n  smtp: ${btoa(VALUE)}`)],
    ["k8s/a/b/app.yaml", `kind: Service\n---\r\n${manifest(`stringData:\n  smtp: "${VALUE}"`)}`],
    ["../.zshrc", `alias ll='ls -l'\nexport OPENAI_API_KEY="${VALUE}" # work`],
    ["../.config/fish/config.fish", `set -gx NPM_TOKEN ${VALUE}`],
    ["../.claude.json", JSON.stringify({ notes: "x".repeat(1e6), mcpServers: { a: { args: ["--api-key", VALUE] } } })],
    ["../.cursor/mcp.json", JSON.stringify({ mcpServers: { a: { headers: { Authorization: `Bearer ${VALUE}` } } } })],
    [
      "../.gemini/settings.json",
      `// mine\n{ "mcpServers": { "a": { "url": "https://a.example.com/?token=${VALUE}" } } }`,
    ],
    ["../.codex/config.toml", `[mcp_servers.a]\nenv = { API_TOKEN = "${VALUE}" }`],
  ])("come from %s, committed or not", (name, text) => {
    for (const fixture of [project({ [name]: text }), project({}, { [name]: text })])
      expect(redact(`got ${VALUE}`, secretsOf(fixture))).toMatch(/^got \[pawl:redacted[\w:.-]*\]$/);
  });

  test("are not what only names or describes a secret, nor a committed fixture", () => {
    const fixture = project(
      {},
      {
        "main.tf":
          'key = "prod/us-east-1/shop.tfstate"\npassword = random_password.db2.result\nsecret_name = "shop-password-2"',
        "app.yaml": manifest("stringData:\n  host: db-1.internal.example.com\n  password: ${DB_PASSWORD}"),
        "test/fixtures/a/prod.env": `TOKEN=${VALUE}`,
        "../.codex/config.toml": 'env_key = "OPENAI_API_KEY"',
      },
    );
    const text = `prod/us-east-1/shop.tfstate random_password.db2.result shop-password-2 shop-settings-2 db-1.internal.example.com OPENAI_API_KEY ${VALUE}`;
    expect(redact(text, secretsOf(fixture))).toBe(text);
  });

  test("a short or wordlike one is hidden only beside its name, and a default one never", () => {
    const fixture = emptyHome();
    fixture.write({ ".env": "DB_PASSWORD=sunshine\nPG_PASSWORD=postgres\nPORT=3000\n" });
    expect(redact("sunshine DB_PASSWORD=sunshine PG_PASSWORD=postgres 3000", secretsOf(fixture))).toBe(
      `sunshine DB_PASSWORD=${placeholder("DB_PASSWORD")} PG_PASSWORD=postgres 3000`,
    );
  });

  test("one that stands in an example is public only once the example is committed", () => {
    const fixture = emptyHome();
    const text = "SESSION_SECRET=dev-secret-not-for-production";
    fixture.git("init", "-q");
    fixture.commit({ ".gitignore": ".env", ".env.example": "SESSION_SECRET=" });
    fixture.write({ ".env": text, ".env.example": text });
    expect(redact(text, secretsOf(fixture))).not.toContain("dev-secret");
    fixture.commit({});
    expect(redact(text, secretsOf(fixture))).toBe(text);
  });

  test("are hidden wherever they stand and however they are encoded", () => {
    const secret = fc.stringMatching(/^[A-Za-z0-9+/&%é"!]{8,40}$/).map((tail) => `k7Q2${tail}9z`);
    const base64 = (text) => Buffer.from(text).toString("base64");
    fc.assert(
      fc.property(secret, fc.string({ maxLength: 200, size: "max" }), fc.string(), (value, before, after) => {
        const secrets = secretsOf({ ...bare, env: { API_TOKEN: value } });
        const text = before + value + after;
        const forms = [text, JSON.stringify(text), encodeURIComponent(text), base64(text)];
        for (const form of [...forms, base64(text).replace(/.{76}/g, "$&\n"), Buffer.from(text).toString("hex")]) {
          expect(replaceSpans(form, secrets.find(form))).toContain(placeholder("API_TOKEN"));
        }
        expect(secrets.mask(text)).not.toContain(value);
      }),
      seeded,
    );
  });
});

describe("shapes", () => {
  const password = noise(20);
  const awsSecret = noise(40);
  test.each([
    [`token ${GITHUB_TOKEN}.`, `token ${placeholder("github-token")}.`],
    [`"a\\n${GITHUB_TOKEN}"`, `"a\\n${placeholder("github-token")}"`],
    [`\x1b[32m${GITHUB_TOKEN}`, `\x1b[32m${placeholder("github-token")}`],
    [FIGMA_TOKEN, placeholder("figma-token")],
    [`at postgres://app:${password}@db.internal/shop`, `at postgres://app:${placeholder("password")}@db.internal/shop`],
    [`https://dev:${password}@git.example.com/a`, `https://dev:${placeholder("password")}@git.example.com/a`],
    [`aws_secret_access_key = ${awsSecret}\nnext`, `aws_secret_access_key = ${placeholder("aws-token")}\nnext`],
    [`//r.example.com/:_authToken=${password}\nnext`, `//r.example.com/:_authToken=${placeholder("npm-token")}\nnext`],
  ])("redacts %j", (text, shown) => expect(redact(text, nothingKnown)).toBe(shown));

  test.each([
    ["whole", PRIVATE_KEY],
    ["in JSON", JSON.stringify({ key: PRIVATE_KEY })],
    ["cut off", PRIVATE_KEY.split("\n").slice(0, 3).join("\n")],
    ["in a diff", PRIVATE_KEY.replace(/^/gm, "-")],
    ["numbered", PRIVATE_KEY.replace(/^/gm, "    12\t")],
    ["by grep", PRIVATE_KEY.replace(/^/gm, "keys/a.txt:12:")],
  ])("redacts a private key %s", (_name, text) => {
    const shown = redact(text, nothingKnown);
    for (const line of KEY_LINES) expect(shown).not.toContain(line);
    expect(shown).toContain("BEGIN PRIVATE KEY");
  });

  test.each([
    'const password = form.get("password"); // token: string',
    "postgres://user:password@localhost/db mysql://root:${PASSWORD}@db/a https://user:mypassword1@example.com/",
    "//packages.example.com/:_authToken=${NPM_TOKEN} and `_authToken=` is documented here",
    `${"AKIA"}IOSFODNN7EXAMPLE ${"ghp"}_${"x".repeat(36)} sk-learn-is-a-library-for-machine-learning`,
    'if (text.startsWith("-----BEGIN PRIVATE KEY-----")) return parse(text);',
    `"integrity": "sha512-${noise(86)}==", commit ${noise(40, "", "0123456789abcdef")}`,
    "npm_config_user_agent=npm npm_package_dependencies_typescript_eslint hf_hub_download_with_a_long_name",
    CERTIFICATE,
  ])("leaves %j alone", (text) => expect(redact(text, nothingKnown)).toBe(text));

  test("finds every one of many tokens in a long text", () => {
    const text = Array.from({ length: 2000 }, (_, index) => `row ${["figd", noise(44, index)].join("_")}`).join("\n");
    expect(redact(text, nothingKnown)).not.toContain("figd_");
  });
});

describe("mask", () => {
  test.each([
    "deploy --password hunter2 now",
    "deploy --api-key='hunter2 too'",
    "DB_PASSWORD=hunter2 npm start",
    'curl -H "Authorization: Bearer hunter2" a',
    "curl -H 'X-Api-Key: hunter2' a",
    `curl -d '{"password": "hunter2"}' a`,
    'curl -d "{\\"password\\":\\"hunter2\\"}" a',
    "curl -u dev:hunter2 a",
    "curl 'https://a.example.com/?key=hunter2&b=1'",
    "git clone https://dev:hunter2@a.example.com/b",
    "mysql -u root -phunter2 shop",
    "docker login -u dev -p hunter2",
    "aws configure set aws_secret_access_key hunter2",
    "psql -c \"ALTER USER a PASSWORD 'hunter2'\"",
    "my password is hunter2",
    "the token for the staging API is hunter2",
    "记住：数据库密码是 hunter2",
    `use hunter2${noise(30)}`,
  ])("hides the secret in %s", (text) => expect(nothingKnown.mask(text)).not.toContain("hunter2"));

  test.each([
    "mkdir -p src/tokens && git commit -m 'Refresh the token'",
    'deploy --token "$TOKEN" --password-stdin',
    "docker run -u 1000:1000 -p 80:80 app",
    "git show 0f3a9c71d2b84e650f3a9c71d2b84e650f3a9c71 src/UserProfileSettingsPanelHeader.tsx",
    "Blocked [secrets.read]. It would show a secret: .env",
  ])("keeps %s", (text) => expect(nothingKnown.mask(text)).toBe(text));

  test("never throws, and leaves no token whatever stands around it", () => {
    const piece = fc.constantFrom(
      "--token ",
      "password=",
      '"',
      "'",
      "://",
      ":",
      "@",
      "\n",
      "\\",
      "a",
      "\ud800",
      placeholder(),
    );
    const around = fc.string({ unit: piece });
    fc.assert(
      fc.property(around, around, (before, after) => {
        expect(nothingKnown.mask(`${before} ${GITHUB_TOKEN} ${after}`)).not.toContain(GITHUB_TOKEN.slice(4));
      }),
      seeded,
    );
  });
});
