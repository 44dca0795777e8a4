// Files in which a few secrets stand among ordinary settings, which must stay usable in code and commits.
import { expect, test } from "vitest";
import { createFixture, writeFiles } from "../../support/fixture.ts";
import { judged } from "../../support/guard.ts";
import { secretsOf } from "../../support/secrets.ts";
import { noise } from "../../support/tokens.ts";

const KEY = noise(24);

/** A name that starts with `~/` is in the home folder. */
function projectWith(files) {
  const fixture = createFixture("clean");
  for (const [name, text] of Object.entries(files))
    writeFiles(name.startsWith("~/") ? fixture.home : fixture.project, { [name.replace("~/", "")]: text });
  return { fixture, secrets: secretsOf(fixture) };
}

const manifest = (data) => `apiVersion: v1\nkind: Secret\n${data}\n`;
const SETTINGS = `accept: application/octet-stream\nlisten: 0.0.0.0:8080\npassword: ${KEY}`;
const EMBEDDED = manifest(`stringData:\n  config.yaml: |\n${SETTINGS.replace(/^/gm, "    ")}`);

test.each([
  { "~/.zshrc": `export OPENWEATHER=${KEY}` },
  { "~/.zshrc": `alias deploy='API_TOKEN=${KEY} ./deploy'` },
  { "~/.zshrc": '[ -f ~/.mine ] && . "$HOME/.mine"', "~/.mine": `export MAIL_TOKEN=${KEY}` },
  { "~/.bashrc": 'source "$HOME/我的 keys.sh"\r\n', "~/我的 keys.sh": `\uFEFFexport MAIL_TOKEN=${KEY}\r\n` },
  { "~/.bashrc": "source ~/my\\ keys.sh", "~/my keys.sh": `export MAIL_TOKEN=${KEY}` },
  { "~/.oh-my-zsh/custom/work.zsh": `export MAIL_TOKEN=${KEY}` },
  { "~/.claude.json": JSON.stringify({ mcpServers: { a: { url: `https://mcp.example.com/s/${KEY}/mcp` } } }) },
  { "~/.codex/config.toml": `[mcp_servers.a]\nurl = "https://mcp.example.com/s/${KEY}/mcp"` },
  { "infra/a/b/main.tf": `locals {\n  db_password = <<-EOT\n    ${KEY}\n  EOT\n}` },
  { "deploy/a/b/app.json": JSON.stringify({ kind: "Secret", data: { smtp: btoa(KEY) } }) },
  { "deploy/app.yaml": manifest(`stringData:\n  hook-url: https://a.example.com/in/${KEY}`) },
  { "deploy/app.yaml": manifest(`stringData:\n  smtp: |\n    ${KEY}`) },
  { "deploy/app.yaml": manifest(`data:\n  config.yaml: ${btoa(SETTINGS)}`) },
  { "deploy/app.yaml": EMBEDDED },
])("the key in %j is known", (files) => {
  expect(projectWith(files).secrets.redact(`got ${KEY}.`)).toMatch(/^got \[pawl:redacted:[\w-]+\]\.$/);
});

test.each([
  ["npx playwright test", { "~/.zshrc": "alias pw='npx playwright test'" }],
  ["id_ed25519", { "~/.zshrc": "export SSH_KEY=id_ed25519" }],
  ["PLATFORM2", { ".env": "JIRA_PROJECT_KEY=PLATFORM2" }],
  ["next-auth.session-token", { ".env": "SESSION_COOKIE=next-auth.session-token" }],
  ["application/octet-stream 0.0.0.0:8080", { "deploy/app.yaml": EMBEDDED }],
  ["production-europe", { "deploy/app.yaml": manifest("stringData:\n  ENVIRONMENT: production-europe") }],
  ["created_at_v2 RSA_2048", { "main.tf": 'range_key = "created_at_v2"\ncustomer_master_key_spec = "RSA_2048"' }],
  ["db-credentials-v2", { "main.tf": 'secret = "db-credentials-v2"' }],
])("%s may be shown and posted", (text, files) => {
  const { fixture, secrets } = projectWith(files);
  expect(secrets.redact(text)).toBe(text);
  expect(judged(fixture, `gh issue create -t About -b '${text}'`).findings).toEqual([]);
});

test("words under a name that may mean a secret are hidden beside it, and under a password's name anywhere", () => {
  const { secrets } = projectWith({ ".env": "VAULT_KEY=correct-horse-battery\nPASSWORD=staple-lantern-winter" });
  expect(secrets.redact("VAULT_KEY=correct-horse-battery, staple-lantern-winter")).toBe(
    "VAULT_KEY=[pawl:redacted:VAULT_KEY], [pawl:redacted:PASSWORD]",
  );
});

test("a value that says it is for development may be committed as an example", () => {
  const line = "JWT_SECRET=dev-only-jwt-secret\n";
  const { fixture } = projectWith({ ".env": line, ".env.example": line });
  expect(judged(fixture, "git add .env.example && git commit -m Example").findings).toEqual([]);
});
